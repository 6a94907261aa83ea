"""Grounded and fixed nodes, masses and null vectors, against SciPy."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.sparse
import torch

import goku
from graphs import assert_close, grid, laplacian

GRAPH = grid(11)
NODES = 11 * 11
NUMBERS = np.random.default_rng(0).uniform(0.5, 3, (NODES, 4))


@pytest.mark.parametrize("device", ["cpu", "reference"])
def test_ground_and_fixed_nodes_survive_pickling(device):
    ground, b, fixed = NUMBERS[:, 0].copy(), NUMBERS[:, 1:], [40, 2, 3]
    values = np.arange(9.0).reshape(3, 3)
    matrix = laplacian(GRAPH) + np.diag(ground)
    found = goku.LaplacianSolver(GRAPH, ground=ground, device=device).solve(b, tolerance=1e-12)
    assert_close(found.x, scipy.linalg.solve(matrix, b), atol=1e-9)

    solver = goku.LaplacianSolver(GRAPH, ground=ground, fixed=fixed, device=device)
    ground[:] = 0
    matrix[fixed], rhs = np.eye(NODES)[fixed], b.copy()
    rhs[fixed] = values
    for own in (solver, pickle.loads(pickle.dumps(solver))):
        found = own.solve(b, values=values, tolerance=1e-12)
        assert_close(found.x, scipy.linalg.solve(matrix, rhs), atol=1e-9)


def test_named_nodes_are_fixed_by_name():
    solver = goku.LaplacianSolver(nx.path_graph("abc"), fixed=["c", "a"])
    found = solver.solve(dict.fromkeys("abc", 0), values=[3, 1])
    assert found.x == pytest.approx({"a": 1, "b": 2, "c": 3})


@pytest.mark.parametrize("keyed", [dict, pd.Series])
def test_the_values_of_named_nodes_are_matched_by_key(keyed):
    solver = goku.LaplacianSolver(nx.path_graph("abc"), fixed=["c", "a"])
    for own in (solver, pickle.loads(pickle.dumps(solver))):
        assert_close(own.solve([0, 0, 0], values=keyed({"a": 1, "c": 3})).x, [1, 2, 3])
    with pytest.raises(goku.InputError, match="lacks the fixed node 'c'"):
        solver.solve([0, 0, 0], values=keyed({"a": 1, "b": 3}))
    with pytest.raises(goku.InputError, match="3 entries, but there are 2 fixed"):
        solver.solve([0, 0, 0], values=keyed({"a": 1, "b": 2, "c": 3}))


def test_a_mask_marks_the_fixed_nodes():
    line, mask = [[0, 1], [1, 2]], [True, False, True]
    for graph, fixed in [
        (line, np.array(mask)),
        (torch.tensor(line), torch.tensor(mask)),
        (nx.path_graph(3), mask),
        (nx.path_graph("abc"), {"b": False, "a": True, "c": True}),
    ]:
        found = goku.LaplacianSolver(graph, fixed=fixed).solve([0, 0, 0], values=[1, 3])
        assert_close(found.x, [1, 2, 3])
    with pytest.raises(goku.InputError, match=r"fixed must have the shape \(3,\)"):
        goku.LaplacianSolver(line, nodes=3, fixed=[True, False])


@pytest.mark.parametrize("device", ["cpu", "reference"])
@pytest.mark.parametrize("zeros", [False, True])
def test_a_mass_gives_the_generalized_pairs(device, zeros):
    mass = NUMBERS[:, 0]
    pairs = goku.fiedler(GRAPH, count=5, mass=mass, zeros=zeros, tolerance=1e-9, device=device)
    wanted = [0, 4] if zeros else [1, 5]
    values, vectors = scipy.linalg.eigh(laplacian(GRAPH), np.diag(mass), subset_by_index=wanted)
    assert_close(pairs.eigenvalues, values, atol=1e-9)
    assert_close(abs(vectors.T * mass @ pairs.vectors), np.eye(5), atol=1e-6)


def test_the_row_sums_of_a_scipy_matrix_serve_as_a_mass():
    matrix = scipy.sparse.csr_matrix(nx.to_numpy_array(nx.cycle_graph(12)))
    pairs = goku.fiedler(matrix, mass=matrix.sum(axis=1), tolerance=1e-9)
    assert_close(pairs.eigenvalues, [1 - np.cos(np.pi / 6)])
    matrix.resize(13, 13)
    with pytest.raises(goku.InputError, match="row 12; if the node is isolated"):
        goku.fiedler(matrix, mass=matrix.sum(axis=1))


def test_a_batch_takes_a_mass_but_no_zeros():
    batch = {"graph": [[0, 2], [1, 3]], "node_offsets": [0, 2, 4]}
    pairs = goku.fiedler(**batch, mass=[1, 1, 2, 2])
    assert_close(pairs.eigenvalues, [[2], [1]])
    assert_close(pairs.vectors[:, 0], [0.5**0.5, -(0.5**0.5), 0.5, -0.5])
    with pytest.raises(goku.InputError, match="zeros is for one graph"):
        goku.fiedler(**batch, zeros=True)


@pytest.mark.parametrize("bad", [np.ones(NODES + 1), np.ones((NODES, 2)), -np.ones(NODES)])
def test_a_bad_ground_or_mass_is_named(bad):
    with pytest.raises(goku.InputError, match="ground must"):
        goku.LaplacianSolver(GRAPH, ground=bad)
    with pytest.raises(goku.InputError, match="mass must"):
        goku.fiedler(GRAPH, mass=bad)


def test_values_must_match_the_fixed_nodes():
    with pytest.raises(goku.InputError, match=r"values must have the shape \(2, 4\)"):
        goku.LaplacianSolver(GRAPH, fixed=[0, 1]).solve(NUMBERS, values=[1, 2])
    with pytest.raises(goku.InputError, match="no fixed nodes"):
        goku.LaplacianSolver(GRAPH).solve(NUMBERS, values=[1, 2])
