"""Sparse adjacency matrices, of SciPy and of PyTorch."""

import sys
from functools import cached_property
from typing import Any

import numpy as np

from goku._core import min_weight
from goku._errors import InputError
from goku.arrays.arguments import canonical_rows, read_reals, require_length
from goku.arrays.libraries import Array, is_scipy_sparse, is_sparse_tensor, is_tensor, library_of
from goku.forms.form import Form, Made, refuse_other_weights


def _read_entries(matrix: Any) -> tuple[Array, Array]:
    """The places and the values of the stored entries, row by row."""
    shape = tuple(matrix.shape)
    if shape != shape[:1] * 2 or (is_tensor(matrix) and matrix.dense_dim()):
        raise InputError(f"an adjacency matrix must be square, not {shape}")
    if is_tensor(matrix):
        entries = matrix.detach().to_sparse_coo().coalesce()
        return entries.indices(), entries.values()
    entries = canonical_rows(matrix).tocoo()
    return np.stack([entries.row, entries.col]).astype(np.int64), entries.data


class _Pattern(Form):
    """Where a matrix has entries. A solver keeps it, to read new weights by the matrix's rules."""

    nodes: int

    def __init__(self, edge_index: Array, nodes: int, is_row_by_row: bool = True) -> None:
        super().__init__(edge_index, None)
        self.nodes, self._is_row_by_row = nodes, is_row_by_row

    def edge_column(self, value: Any, name: str) -> Any:
        if is_scipy_sparse(value) or is_sparse_tensor(value):
            places, values = _read_entries(value)
            places = library_of(self.edge_index).adopt(places, name)
            is_alike = value.shape[0] == self.nodes and places.shape == self.edge_index.shape
            if not (is_alike and (places == self.edge_index).all()):
                raise InputError(
                    f"{name} must have the shape and the stored entries of the solver's matrix; "
                    "other edges need a new solver"
                )
            return self.symmetric(values)
        if not self._is_row_by_row:
            raise InputError(
                f"{name} must be a sparse matrix, since the solver's matrix did not store its "
                "entries as sorted compressed rows, and an array's order would be ambiguous"
            )
        return self.symmetric(value)

    @cached_property
    def _mirrors(self) -> tuple[Array, Array]:
        """Where each entry's mirror image is stored, and whether it is stored at all."""
        u, v = self.edge_index
        cells, mirrors = u * self.nodes + v, v * self.nodes + u
        places = library_of(u).xp.searchsorted(cells, mirrors) % max(len(cells), 1)
        return places, cells[places] == mirrors

    def symmetric(self, values: Array, is_weighted: bool = True) -> Array:
        """Checks the entries. Two mirrored entries that differ by rounding both get the larger."""
        library, (u, v) = library_of(self.edge_index), self.edge_index
        xp = library.xp
        values = library.adopt(values, "the matrix")
        rounding = {"float32": 1e-5, "float64": 1e-12}.get(library.dtype_name(values), 0)
        values = read_reals(library, values, "the matrix")
        require_length(values, len(u), "weights", "stored entry")
        # A stored zero is no edge, with or without the weights.
        values = library.cast(values if is_weighted else values != 0, "float64")

        def entry(is_bad: Array) -> str:
            i = xp.where(is_bad)[0][0]
            return f"entry ({int(u[i])}, {int(v[i])}) of the matrix is {float(values[i])}"

        if (is_bad := ~xp.isfinite(values)).any():
            raise InputError(f"{entry(is_bad)}, which is not finite")
        if (is_bad := (values < 0) & (u != v)).any():
            sums, sizes = (xp.bincount(u, weights=own) for own in (values, abs(values)))
            if (abs(sums) > 1e-5 * sizes).any():
                raise InputError(
                    f"{entry(is_bad)}, which is negative; nor is the matrix a Laplacian D - A, "
                    "since its diagonal is not the sum of each row's weights"
                )
            minus = "-L" if is_tensor(values) else "scipy.sparse.diags(L.diagonal()) - L"
            raise InputError(f"{entry(is_bad)}, which is negative; for a Laplacian L, pass {minus}")
        places, has_mirror = self._mirrors
        mirrored = values[places] * has_mirror
        if (is_bad := abs(values - mirrored) > rounding * abs(values)).any():
            both = "A + A.t()" if is_tensor(values) else "A.maximum(A.T)"
            raise InputError(
                f"the matrix is not symmetric: {entry(is_bad)}, but its mirror image is "
                f"{float(mirrored[is_bad][0])}; to make a matrix A undirected, pass {both}"
            )
        return xp.maximum(values, mirrored)


class MatrixForm(Form):
    """The listed edges are the stored entries, row by row."""

    nodes: int
    called = "the matrix"

    def __init__(self, matrix: Any, weights: Any) -> None:
        refuse_other_weights(weights)
        edge_index, values = _read_entries(matrix)
        self._like, self._library, self.nodes = matrix, library_of(matrix), matrix.shape[0]
        values = _Pattern(edge_index, self.nodes).symmetric(values, weights is not False)
        super().__init__(edge_index, values)

    def for_solver(self, edge_index: Array) -> Form:
        if is_tensor(self._like):
            is_row_by_row = self._like.layout == self._library.xp.sparse_csr
        else:
            is_row_by_row = self._like.format == "csr" and self._like.has_canonical_format
        return _Pattern(edge_index, self.nodes, is_row_by_row)

    def _make(self, edge_index: Array, values: Array, nodes: int) -> Any:
        if not is_tensor(self._like):
            entries = (values.copy(), tuple(edge_index))
            return type(self._like)(sys.modules["scipy.sparse"].csr_array(entries, (nodes, nodes)))
        make = self._library.xp.sparse_coo_tensor
        matrix = make(edge_index, values, (nodes, nodes), check_invariants=False)
        return matrix.coalesce().to_sparse(layout=self._like.layout)

    def write(self, made: Made) -> tuple[Any, dict[str, Any]]:
        return self._make(made.edge_index, made.weights, made.nodes), {}

    def on_edges(self, values: Array) -> Any:
        is_edge = (self.weights >= min_weight) & (self.edge_index[0] != self.edge_index[1])
        return self._make(self.edge_index[:, is_edge], values[is_edge], self.nodes)
