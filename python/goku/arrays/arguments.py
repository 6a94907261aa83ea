"""Checks of the caller's arrays, and their conversion to the types that the extension takes."""

import math
import numbers
import operator
from typing import Any, Literal

import numpy as np

from goku._core import label_key
from goku._errors import InputError
from goku.arrays.libraries import Array, Library, is_scipy_sparse, is_sparse_tensor, library_of

MAX_COUNT = 2_147_483_646
Duplicates = Literal["max", "min", "sum", "mean", "first", "error"]


def read_count(value: Any, name: str, most: int = MAX_COUNT) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not 0 <= count <= most:
        raise InputError(f"{name} must be from 0 to {most}, not {count}")
    return count


def read_integers(library: Library, value: Any, name: str) -> Array:
    array = library.adopt(value, name)
    dtype = library.dtype_name(array)
    if "int" not in dtype and 0 not in array.shape:
        raise InputError(f"{name} must hold integers, not {dtype}")
    return library.cast(array, "int32" if dtype == "int32" else "int64")


def read_reals(library: Library, value: Any, name: str) -> Array:
    array = library.adopt(value, name)
    fits_float32 = ("float32", "float16", "bool", "int8", "uint8", "int16", "uint16")
    narrow = library.dtype_name(array) in fits_float32
    return library.cast(array, "float32" if narrow else "float64")


def read_pairs(library: Library, value: Any, name: str) -> Array:
    array = read_integers(library, value, name)
    shape = tuple(array.shape)
    if len(shape) != 2 or shape[0] != 2:
        hint = "; transpose it" if shape[1:] == (2,) else ""
        raise InputError(f"{name} must have the shape (2, count), not {shape}{hint}")
    # Two tuples could be two rows or two pairs, and the shape cannot tell which.
    if shape == (2, 2) and isinstance(value, list | tuple) and isinstance(value[0], tuple):
        rows, columns = array.tolist(), array.T.tolist()
        if rows != columns:
            raise InputError(
                f"{name} is ambiguous as two tuples; write {columns} for the pairs "
                f"{tuple(rows[0])} and {tuple(rows[1])}, or {rows} for "
                f"{tuple(columns[0])} and {tuple(columns[1])}"
            )
    return array


def require_length(array: Array, length: int, name: str, item: str) -> None:
    if (got := tuple(array.shape)) != (length,):
        raise InputError(f"{name} must have the shape ({length},), one for each {item}, not {got}")


def read_rows(library: Library, value: Any, name: str) -> Array:
    """A vector or a matrix, with a row for each node."""
    array = read_reals(library, value, name)
    if array.ndim not in (1, 2):
        raise InputError(f"{name} must have 1 or 2 dimensions, not the shape {tuple(array.shape)}")
    return array


def read_labels(library: Library, value: Any) -> Array:
    """A class for each node, from whole numbers or words. A negative number means no class."""
    classes: dict[Any, int] = {}

    def number(label: Any) -> Any:
        if isinstance(label, str):
            label = label_key(label)
        elif not isinstance(label, numbers.Real | np.bool_):
            return math.nan
        elif not (float(label) >= 0 and float(label).is_integer()):
            return label
        return classes.setdefault(label, len(classes))

    if library_of(value).xp is np:
        value = np.asarray(value, object if isinstance(value, list | tuple) else None)
        if value.dtype.kind in "OU":
            value = np.reshape([number(label) for label in value.ravel()], value.shape)
    array = library.adopt(value, "labels")
    if array.ndim == 0 or tuple(array.shape[1:]) not in ((), (1,)):
        raise InputError(f"labels must have the shape (nodes,), not {tuple(array.shape)}")
    array = array.reshape(len(array))
    if "float" in library.dtype_name(array):
        if (is_missing := array != array).any():
            raise InputError(
                f"the label of node {int(library.xp.where(is_missing)[0][0])} is missing; "
                "give every unlabelled node the label -1"
            )
        if (is_fraction := array % 1 != 0).any():
            raise InputError(f"labels must be classes, but one is {float(array[is_fraction][0])}")
    return library.cast(array, "int64")


def canonical_rows(matrix: Any) -> Any:
    """A SciPy matrix in compressed rows, with sorted and distinct columns."""
    if matrix.ndim != 2:
        raise InputError(f"a sparse matrix must have 2 dimensions, not the shape {matrix.shape}")
    rows = matrix.tocsr(copy=True)
    try:
        rows.check_format()
    except ValueError as error:
        raise InputError(f"a sparse matrix is malformed: {error}") from None
    rows.sum_duplicates()
    return rows


def read_features(library: Library, value: Any) -> tuple[int, dict[str, Any]]:
    """The number of rows, and the keywords of `_core.Graph`."""
    if is_scipy_sparse(value):
        matrix = canonical_rows(value)
        values, offsets, indices = matrix.data, matrix.indptr, matrix.indices
    elif is_sparse_tensor(value):
        if value.sparse_dim() != 2 or value.dim() != 2:
            raise InputError("sparse features must have 2 dimensions, both sparse")
        matrix = value.detach().to_sparse_coo().coalesce()
        values, (row_ids, indices) = matrix.values(), matrix.indices()
        torch = library_of(value).xp
        offsets = torch.searchsorted(row_ids, torch.arange(len(matrix) + 1, device=value.device))
    else:
        array = read_rows(library, value, "features")
        columns = 1 if array.ndim == 1 else array.shape[1]
        return array.shape[0], {"columns": columns, "values": array} if columns else {}
    rows, columns = matrix.shape
    keywords = {
        "columns": columns,
        "values": read_reals(library, values, "features"),
        "offsets": read_integers(library, offsets, "features"),
        "indices": read_integers(library, indices, "features"),
    }
    return rows, keywords if columns else {}
