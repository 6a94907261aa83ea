"""A solver's new weights, against SciPy."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.sparse.linalg
import torch

import goku
from graphs import assert_close, grid, laplacian, resistances


def random_pairs(nodes, count, seed):
    """Distinct edges. The first of them make a path through all the nodes."""
    pairs = np.sort(np.random.default_rng(seed).integers(nodes, size=(2, count)), axis=0)
    line = np.stack([np.arange(nodes - 1), np.arange(1, nodes)])
    return np.hstack([line, np.unique(pairs[:, pairs[1] - pairs[0] > 1], axis=1)])


def matrix_of(edges, weights):
    upper = scipy.sparse.csr_array((weights, tuple(edges)), (edges.max() + 1,) * 2)
    return upper + upper.T


def residual(edges, weights, b, x):
    matrix = matrix_of(edges, weights)
    return np.linalg.norm(b - matrix.sum(1) * x + matrix @ x) / np.linalg.norm(b)


EXPANDER = random_pairs(1500, 12000, 0)
GRAPHS = {
    "factor": grid(20),
    "jacobi": EXPANDER,
    "multigrid": np.hstack([EXPANDER, EXPANDER + 1500, [[0], [1500]]]),
}


@pytest.mark.parametrize("path", GRAPHS)
def test_each_path_is_kept_and_solves_with_the_new_weights(path):
    edges, random = GRAPHS[path], np.random.default_rng(1)
    solver = goku.LaplacianSolver(edges, device="cpu")
    b = random.normal(size=solver.nodes)
    b -= b.mean()
    for dtype in (np.float64, np.float32):
        weights = random.uniform(100, 400, edges.shape[1]).astype(dtype)
        report = solver.set_weights(weights)
        assert (report.path, report.setups, report.fallback) == (path, 0, "")
        assert residual(edges, weights.astype(float), b, solver.solve(b).x) <= 1.001e-8


def test_weights_that_cut_an_expander_get_a_fresh_set_up():
    solver = goku.LaplacianSolver(EXPANDER, device="cpu")
    weights = np.where(EXPANDER[0] % 2 == EXPANDER[1] % 2, 1, 1e-6)
    report = solver.set_weights(weights)
    assert (report.path, report.setups) == ("multigrid", 1)
    assert "fresh set-up" in report.fallback
    b = (-1.0) ** np.arange(1500)
    assert residual(EXPANDER, weights, b, solver.solve(b).x) <= 1.001e-8


@pytest.mark.parametrize("device", ["cpu", "reference"])
def test_the_boundary_stays_and_a_pickle_has_the_new_weights(device):
    edges, fixed, random = grid(7), [9, 2, 3], np.random.default_rng(2)
    ground, b = random.uniform(0, 1, (2, 49))
    weights = random.uniform(0.1, 10, edges.shape[1])
    matrix = laplacian(edges, weights) + np.diag(ground)
    matrix[fixed] = np.eye(49)[fixed]
    expected = scipy.sparse.linalg.spsolve(scipy.sparse.csr_array(matrix), b)

    solver = goku.LaplacianSolver(edges, ground=ground, fixed=fixed, device=device)
    solver.set_weights(weights)
    weights[0] = -1
    with pytest.raises(goku.InputError, match="edge 0 has the negative weight"):
        solver.set_weights(weights)
    for own in (solver, pickle.loads(pickle.dumps(solver))):
        assert_close(own.solve(b, values=b[fixed], tolerance=1e-12).x, expected, atol=1e-9)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([1, 1], r"shape \(3,\), one for each listed edge"),
        ([1, np.nan, 0], "not finite"),
        ([1, 0, 0], "would remove it"),
        ([1, 1, 1], "had the weight 0"),
        (None, "weights must be an array"),
    ],
)
def test_bad_weights_are_named_and_change_nothing(weights, words):
    with pytest.warns(goku.GokuWarning, match="weight 0"):
        solver = goku.LaplacianSolver([[0, 1, 0], [1, 2, 2]], [2, 2, 0])
    with pytest.raises(goku.InputError, match=words):
        solver.set_weights(weights)
    assert_close(solver.resistances([[0], [2]]), [1])


def test_repeats_and_loops_follow_the_rules_of_the_constructor():
    solver = goku.LaplacianSolver([[0, 0, 1], [1, 1, 1]], duplicates="sum")
    solver.set_weights([1, 3, np.nan])
    assert_close(solver.resistances([[0], [1]]), [1 / 4])
    solver = goku.LaplacianSolver([[0, 1], [1, 0]])
    with pytest.warns(goku.GokuWarning, match="take the largest"):
        solver.set_weights([1, 5])
    assert_close(solver.resistances([[0], [1]]), [1 / 5])


def test_a_matrix_takes_a_matrix_or_the_data_of_its_rows():
    edges = grid(4)
    weights = np.random.default_rng(3).uniform(1, 5, edges.shape[1])
    before, after = matrix_of(edges, np.ones(len(weights))), matrix_of(edges, weights)
    expected = resistances(edges, weights)[0, 15]
    as_tensor = lambda matrix: torch.tensor(matrix.toarray()).to_sparse()  # noqa: E731
    for graph, new in [
        (before, after.data),
        (before.tocoo(), after.tocsc()),
        (as_tensor(before), as_tensor(after)),
    ]:
        solver = pickle.loads(pickle.dumps(goku.LaplacianSolver(graph)))
        solver.set_weights(new)
        assert_close(solver.resistances([[0], [15]]), [expected])

    solver = goku.LaplacianSolver(before)
    for bad, words in [
        (np.arange(1.0, after.nnz + 1), "not symmetric"),
        (after.data[1:], "one for each stored entry"),
        (after + scipy.sparse.eye(16), "the stored entries of the solver's matrix"),
        (after[[1, 0, *range(2, 16)]], "the stored entries of the solver's matrix"),
    ]:
        with pytest.raises(goku.InputError, match=words):
            solver.set_weights(bad)
    with pytest.raises(goku.InputError, match="must be a sparse matrix"):
        goku.LaplacianSolver(before.tocoo()).set_weights(after.data)


def test_named_edges_take_their_weights_by_name():
    graph = nx.path_graph("abc")
    solver = goku.LaplacianSolver(graph)
    solver.set_weights({("c", "b"): 4, ("a", "b"): 2})
    assert_close(solver.resistances([("a", "b")]), [1 / 2])
    nx.set_edge_attributes(graph, 8, "later")
    solver.set_weights("later")
    assert_close(solver.resistances([("a", "b")]), [1 / 8])

    solver = goku.LaplacianSolver(pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}))
    solver.set_weights(pd.Series({1: 4, 0: 2}))
    assert_close(solver.resistances([("a", "b")]), [1 / 2])
