"""SciPy adjacency matrices, to and from an `edge_index`."""

import sys
from typing import Any

import numpy as np

from goku._arguments import canonical_rows, read_reals
from goku._errors import InputError
from goku._libraries import Array, Library


def read_matrix(matrix: Any) -> tuple[Array, Array]:
    """The `edge_index` and weights of the entries, row by row."""
    rows = canonical_rows(matrix)
    if rows.shape[0] != rows.shape[1]:
        raise InputError(f"an adjacency matrix must be square, not {rows.shape}")
    weights = read_reals(Library(), rows.data, "the matrix")
    u = np.repeat(np.arange(rows.shape[0], dtype=rows.indices.dtype), np.diff(rows.indptr))
    v = rows.indices

    bad = np.flatnonzero(~np.isfinite(weights) | ((weights < 0) & (u != v)))
    if bad.size:
        entry = f"entry ({u[bad[0]]}, {v[bad[0]]}) of the matrix is {weights[bad[0]]}"
        if not np.isfinite(weights[bad[0]]):
            raise InputError(f"{entry}, which is not finite")
        raise InputError(
            f"{entry}, which is negative; "
            "if this is a Laplacian L, pass scipy.sparse.diags(L.diagonal()) - L"
        )
    # Entries that differ by rounding are one edge, with the larger weight.
    tolerance = {"float32": 1e-5, "float64": 1e-12}.get(rows.dtype.name, 0)
    reals = rows.astype(np.float64)
    differing = (abs(reals - reals.T) > tolerance * abs(reals)).tocoo()
    if differing.nnz:
        i, j = differing.row[0], differing.col[0]
        raise InputError(
            f"the matrix is not symmetric: entry ({i}, {j}) is {rows[i, j]}, but ({j}, {i}) is "
            f"{rows[j, i]}; to make a matrix A undirected, pass A.maximum(A.T)"
        )
    if (reals != reals.T).nnz:
        weights = np.maximum(weights, np.asarray(rows[v, u]).ravel())
    return np.stack([u, v]), weights


def make_matrix(like: Any, edge_index: Array, values: Array, nodes: int) -> Any:
    """A matrix of the class of `like`."""
    entries = (values.copy(), (edge_index[0], edge_index[1]))
    return type(like)(sys.modules["scipy.sparse"].csr_array(entries, shape=(nodes, nodes)))
