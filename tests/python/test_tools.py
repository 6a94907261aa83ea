"""The spectral tools, against closed forms and dense algebra."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import torch
from torch_geometric.data import Data

import goku
from graphs import (
    adjacency,
    assert_close,
    assert_equal,
    assert_follows,
    barbell,
    clique,
    grid,
    laplacian,
    path,
    petersen,
    resistances,
    total_resistance,
)

SPLIT = [[0, 1, 0, 3], [1, 2, 2, 4]]


def as_matrix(edge_index):
    return scipy.sparse.csr_array(adjacency(edge_index))


@pytest.mark.parametrize("kind", [np.asarray, torch.from_numpy, as_matrix])
def test_fiedler_finds_a_repeated_eigenvalue(kind):
    result = goku.fiedler(kind(grid(20)), count=3, tolerance=1e-9)
    assert torch.is_tensor(result.vectors) == torch.is_tensor(result.eigenvalues)
    assert torch.is_tensor(result.vectors) == (kind is torch.from_numpy)
    values, vectors = np.asarray(result.eigenvalues), np.asarray(result.vectors)
    assert_close(values, 4 * np.sin(np.pi / 40) ** 2 * np.array([1, 1, 2]), rtol=1e-8)
    assert_close(laplacian(grid(20)) @ vectors, vectors * values, atol=1e-5)
    assert_close(vectors.T @ vectors, np.eye(3), atol=1e-8)


def test_fiedler_normalized_clamped_and_disconnected():
    assert_close(goku.fiedler(petersen(), normalized=True).eigenvalue, 2 / 3, rtol=1e-6)
    with pytest.warns(goku.GokuWarning, match="only 2"):
        assert_close(goku.fiedler(path(3), count=5).eigenvalues, [1, 3])
    with pytest.warns(goku.GokuWarning, match="only 0"):
        assert goku.fiedler([[], []], nodes=3).vectors.shape == (3, 0)
    result = goku.fiedler(SPLIT, nodes=6)
    assert result.eigenvalue == 0 and result.vectors.shape == (6, 1)
    assert_equal(result.component_sizes, [3, 2, 1])
    assert_close(result.component_eigenvalues, [3, 2, 0])


@pytest.mark.parametrize("kind", [np.asarray, torch.as_tensor])
def test_edge_resistances_follow_the_columns(kind):
    given = kind([[2, 1, 1, 0, 0], [1, 1, 0, 1, 2]])
    with pytest.warns(goku.GokuWarning, match="weight 0"):
        result = goku.effective_resistance(given, kind([4, 5, 2, 2, 0]), error=0)
    assert type(result.values) is type(given) and result.exact
    assert_close(result.values[:4], [0.25, 0, 0.5, 0.5])
    assert np.isnan(float(result.values[4]))


def test_edge_resistances_of_a_matrix_are_a_matrix():
    looped = scipy.sparse.coo_matrix(adjacency(petersen()) + np.eye(10))
    values = goku.effective_resistance(looped, error=0).values
    assert type(values) is type(looped) and values.nnz == 30
    assert_close(values.toarray(), 0.6 * adjacency(petersen()))


def test_resistances_of_pairs():
    assert_close(goku.effective_resistance(path(2000), pairs=[[0], [1999]]).values, [1999])
    apart = goku.effective_resistance(SPLIT, nodes=6, pairs=[[0, 0, 5], [1, 3, 5]])
    assert_close(apart.values, [2 / 3, np.inf, 0])
    pairs = np.stack([np.arange(200), 399 - np.arange(200)])
    sketched = goku.effective_resistance(grid(20), pairs=pairs, error=0.05)
    assert apart.exact and not sketched.exact
    assert_close(sketched.values, resistances(grid(20))[tuple(pairs)], rtol=0.25)


def test_solver_answers_in_the_shape_and_kind_of_b():
    solver = goku.LaplacianSolver(SPLIT, nodes=6)
    b, x = np.array([1, -1, 0, 2, -2, 0]), np.array([1 / 3, -1 / 3, 0, 1, -1, 0])
    assert_close(solver.solve(b).x, x, atol=1e-9)
    columns = solver.solve(torch.tensor(np.stack([b, 2 * b])).T).x
    assert torch.is_tensor(columns)
    assert_close(columns, np.stack([x, 2 * x], axis=1), atol=1e-9)
    assert_close(solver.resistances([[3, 0], [4, 3]]), [1, np.inf])
    for bad in ([1, 0, 0, -1, 0, 0], [1, -1], [np.nan] * 6, np.zeros((6, 1, 1))):
        with pytest.raises(goku.InputError):
            solver.solve(bad)


def test_solver_keeps_its_own_graph_and_serves_several_threads():
    given = grid(30)
    solver = goku.LaplacianSolver(given)
    given[:] = 0
    x = np.random.default_rng(0).normal(size=(8, 900))
    x -= x.mean(1, keepdims=True)
    with ThreadPoolExecutor(4) as pool:
        found = list(
            pool.map(lambda b: solver.solve(b, tolerance=1e-12).x, x @ laplacian(grid(30)))
        )
    assert_close(found, x, atol=1e-7)


def test_sparsify_keeps_the_quadratic_form():
    given = clique(150)
    result = goku.sparsify(given, epsilon=0.6)
    assert_follows(result.graph, result.origins, given)
    assert result.graph.shape[1] == 2 * result.edges_after < given.shape[1]
    assert_close(np.linalg.eigvalsh(laplacian(result.graph, result.weights))[1:], 150, rtol=0.6)


def test_sparsify_to_a_count_keeps_the_bridge():
    result = goku.sparsify(as_matrix(barbell(20)), edges=100)
    assert result.graph.nnz == 200 and result.graph[19, 20] > 0
    assert goku.sparsify(barbell(20), edges=100, sampling="uss").edges_after == 100


def test_compare_takes_a_result_with_its_weights():
    given = barbell(8)
    rewired = goku.rewire(given)
    result = goku.compare(given, rewired, labels=np.arange(16) // 8)
    before, after = laplacian(given), laplacian(rewired.graph, rewired.weights)
    assert_close(result.spectrum_after, np.linalg.eigvalsh(after), atol=1e-9)
    assert_close(result.total_resistance_before, total_resistance(given))
    assert_close(result.homophily_before, 56 / 57)
    ratios = scipy.linalg.eigvalsh(after[1:, 1:], before[1:, 1:])
    assert_close([result.quadratic_form_min, result.quadratic_form_max], ratios[[0, -1]], rtol=1e-2)
    assert result.added == (rewired.origins < 0).sum() // 2


def test_compare_settles_on_one_set_of_nodes():
    result = goku.compare(path(3), torch.from_numpy(path(5)), weights_after=np.full(8, 2))
    assert (result.components_before, result.added, result.homophily_before) == (3, 2, None)
    assert_close(result.total_resistance_after, 10)
    with pytest.raises(goku.InputError, match="3 nodes, but 5"):
        goku.compare(as_matrix(path(3)), as_matrix(path(5)))
    with pytest.raises(goku.InputError, match="5 nodes, but 2 in the labels"):
        goku.compare(path(3), path(5), nodes=5, labels=[0, 1])


def test_total_resistance_is_exact_or_within_its_standard_error():
    exact = goku.total_resistance(path(50), error=0)
    assert exact.exact and exact.standard_error == 0
    assert_close(exact.value, (50**3 - 50) / 6)
    # An expander has no cheap factor.
    nodes = np.arange(4000).reshape(4, -1) % 1000
    tangle = np.array([nodes.ravel(), np.random.default_rng(0).permuted(nodes, axis=1).ravel()])
    tangle = np.unique(np.sort(tangle[:, tangle[0] != tangle[1]], axis=0), axis=1)
    tangle = np.hstack([tangle, tangle[::-1]])
    rough = goku.total_resistance(tangle)
    assert not rough.exact and 0 < rough.standard_error <= 0.05 * rough.value
    assert_close(rough.value, total_resistance(tangle), atol=4 * rough.standard_error)


def test_likelihood_of_keeping_one_of_two_like_edges():
    result = goku.likelihood(path(2), as_matrix(path(3)), samples=3)
    assert_close([result.log_likelihood, result.samples], [np.log(7 / 8 / 8), 3])
    assert goku.likelihood(path(3), path(2)).log_likelihood == -np.inf


def test_an_array_too_short_for_the_edges_is_named():
    with pytest.raises(goku.InputError, match="5 nodes, but there are 2 in the labels"):
        goku.compare(path(5), path(5), labels=[0, 1])
    with pytest.raises(goku.InputError, match="5 nodes, but there are 4 in the features"):
        goku.sparsify(path(5), edges=4, features=np.eye(4))
    with pytest.raises(goku.InputError, match="5 nodes, but there are 2 in start"):
        goku.rewire(path(5), method="fosr", start=[1, 2])


def test_direct_false_takes_no_factor_also_in_a_solvers_copy():
    b = laplacian(grid(30)) @ np.arange(900.0) ** 2
    assert goku.LaplacianSolver(grid(30)).solve(b).solver.path == "factor"
    solver = goku.LaplacianSolver(grid(30), direct=False)
    for own in (solver, pickle.loads(pickle.dumps(solver))):
        assert own.solve(b).solver.path in ("jacobi", "multigrid")
    with pytest.raises(TypeError, match="direct must be True or False"):
        goku.fiedler(path(3), direct="no")


def test_memory_limit_reaches_calls_and_transforms():
    data = Data(edge_index=torch.from_numpy(grid(40)), num_nodes=1600)
    tight = goku.pyg.Rewire(memory_limit=1000, direct=False)
    for call in (lambda: goku.fiedler(grid(40), memory_limit=1000), lambda: tight(data)):
        with pytest.raises(goku.DeviceError, match="the memory limit is 1000"):
            call()
    assert repr(tight) == repr(goku.pyg.Rewire())
    found = goku.fiedler(grid(40), memory_limit=2**21).eigenvalue
    assert_close(found, 4 * np.sin(np.pi / 80) ** 2, rtol=1e-6)
    with pytest.raises(goku.InputError, match="memory_limit must be from 0"):
        goku.fiedler(path(3), memory_limit=-1)
