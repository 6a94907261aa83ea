"""Awkward input works, and bad input gets a clear error."""

import numpy as np
import pytest
import torch
from scipy.sparse import coo_array, csr_array, diags
from torch_geometric import EdgeIndex

import goku
from graphs import adjacency, assert_close, assert_equal, laplacian, path


def read_only(array):
    array.flags.writeable = False
    return array


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "change",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        read_only,
        misaligned,
        lambda array: array[:, ::-1],
        lambda array: array.astype(np.int32),
        lambda array: array.astype(np.uint8),
        lambda array: array.astype(">i8"),
        lambda array: torch.tensor(array.T.copy(), dtype=torch.int16).T,
        lambda array: torch.tensor(np.vstack([array, array]))[2:],
        lambda array: EdgeIndex(torch.tensor(array)),
    ],
)
def test_any_layout_of_edge_index(change):
    weights = read_only(np.full(8, 2.0))[::-1]
    assert_close(goku.effective_resistance(change(path(5)), weights, pairs=[[0], [4]]).values, [2])


def test_weights_that_require_gradients():
    weights = torch.tensor([2.0, 4.0], requires_grad=True)
    values = goku.effective_resistance(torch.tensor([[0, 1], [1, 2]]), weights).values
    assert_close(values, [0.5, 0.25])


def test_a_matrix_means_what_scipy_says_and_is_left_alone():
    matrix = csr_array(([1.0, 1.0, 2.0], [1, 1, 0], [0, 2, 3]), shape=(2, 2))
    assert_close(goku.fiedler(matrix).eigenvalues, [4])
    assert_equal(matrix.indices, [1, 1, 0])


def test_a_matrix_may_be_symmetric_up_to_rounding():
    assert_close(goku.fiedler(csr_array([[0, 0.1 + 0.2], [0.3, 0]])).eigenvalue, 0.6)
    with pytest.raises(goku.InputError, match="symmetric"):
        goku.fiedler(csr_array([[0, 0.300001], [0.3, 0]]))


def test_faint_weights_are_dropped_with_a_word():
    with pytest.warns(goku.GokuWarning, match="1e-100"):
        values = goku.effective_resistance([[0, 1, 0], [1, 2, 2]], [1, 2, 1e-200]).values
    assert_close(values[:2], [1, 0.5])
    assert np.isnan(values[2])


def test_two_tuples_are_refused_with_both_ways_to_write_them():
    with pytest.raises(goku.InputError, match=r"\[\[0, 1\], \[5, 2\]\].*\[\[0, 5\], \[1, 2\]\]"):
        goku.effective_resistance(path(6), pairs=[(0, 5), (1, 2)])
    assert_close(goku.effective_resistance(path(6), pairs=[[0, 1], [5, 2]]).values, [5, 1])
    assert_close(goku.effective_resistance(path(6), pairs=[[0, 5], [1, 2]]).values, [1, 3])


def test_the_advice_for_a_laplacian_works():
    matrix = csr_array(laplacian(path(3)))
    with pytest.raises(goku.InputError, match=r"\(0, 1\) of the matrix is -1.*L.diagonal\(\)"):
        goku.fiedler(matrix)
    assert_close(goku.fiedler(diags(matrix.diagonal()) - matrix).eigenvalues, [1])


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (path(3).T, {}, "transpose"),
        ([0, 1], {}, "shape"),
        ([[0, 1], [1]], {}, "not an array"),
        (None, {}, "not NoneType"),
        ("graph.mtx", {}, "graph.mtx: cannot read"),
        (path(3) * 1.0, {}, "integers, not float64"),
        (torch.eye(2, dtype=torch.bool), {}, "integers, not bool"),
        (adjacency(path(3)), {}, "adjacency matrix as a sparse one"),
        (torch.ones(2, 3).to_sparse(), {}, "square"),
        ([[0], [-1]], {}, r"\(0, -1\)"),
        ([[0], [2**40]], {}, "number of nodes"),
        (path(3), {"nodes": 2}, "outside"),
        (path(3), {"nodes": -1}, "nodes must be"),
        (path(3), {"weights": [1, 1]}, r"shape \(4,\)"),
        (path(2), {"weights": [1, np.nan]}, "not finite"),
        (path(2), {"weights": [1, -1]}, "negative"),
        (path(2), {"weights": [1j, 1j]}, "real numbers"),
        (path(3), {"features": np.ones((2, 4))}, "2 in the features"),
        (path(3), {"features": np.ones((4, 4)), "nodes": 3}, "3 nodes, but 4 in the features"),
        (path(3), {"features": np.ones((3, 2, 2))}, "dimensions"),
        (path(3), {"features": np.full((3, 2), np.inf)}, "not finite"),
        (csr_array(np.triu(adjacency(path(3)))), {}, r"not symmetric: entry \(0, 1\)"),
        (csr_array(np.ones((2, 3))), {}, "square"),
        (coo_array(np.full((2, 2), np.nan)), {}, "not finite"),
        (csr_array(np.ones((2, 2))), {"weights": [1] * 4}, "own weights"),
        (csr_array(np.ones((2, 2))), {"nodes": 3}, "2 in the matrix"),
        (path(3), {"method": "gokuu"}, "choose from goku, "),
        (path(3), {"beta": np.nan}, "beta"),
        (path(3), {"alpha": -1}, "alpha"),
        (path(3), {"device": "gpu"}, "device must be"),
        (path(3), {"threads": -1}, "threads"),
    ],
)
def test_bad_values(graph, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        goku.rewire(graph, **options)
    assert caught.type is goku.InputError


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("alpha", 0.5),
        ("alpha", np.float32(2.5)),
        ("alpha", "2"),
        ("beta", "1"),
        ("seed", -1),
        ("verify", "no"),
        ("nodes", 3.0),
        ("verfy", True),
        ("method", None),
    ],
)
def test_bad_types_name_the_option(key, value):
    with pytest.raises(TypeError, match=key):
        goku.rewire(path(3), **{key: value})


def test_a_missing_gpu_is_an_error():
    if goku.built_with_cuda and torch.cuda.is_available():
        pytest.skip("this machine has a GPU")
    with pytest.raises(goku.DeviceError, match="CUDA"):
        goku.fiedler(path(3), device="cuda")
    assert_close(goku.fiedler(path(3), device="auto").eigenvalues, [1])


def test_other_devices_are_refused():
    with pytest.raises(goku.DeviceError, match="meta"):
        goku.fiedler(torch.tensor(path(3), device="meta"))
