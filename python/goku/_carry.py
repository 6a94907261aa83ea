"""Carrying attributes to the rewired edges or nodes, and filling them in for new ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from goku._edge_attributes import Layout, is_list_for_each_graph
from goku._errors import InputError
from goku._libraries import Array


def read_fill_value(fill_value: Any) -> Any:
    """In Python's own types, so that its `repr`, which PyTorch Geometric compares, is whole."""
    if isinstance(fill_value, Mapping):
        if not all(isinstance(key, str) for key in fill_value):
            raise TypeError("the keys of fill_value must be the names of attributes")
        return {key: _plain(value) for key, value in fill_value.items()}
    value = _plain(fill_value)
    if value is not None and np.asarray(value).dtype.kind not in "biuf":
        raise TypeError(f"fill_value must be a number, a row or a dict by name, not {value!r}")
    return value


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, torch.Tensor | np.ndarray | np.generic) else value


def kind_of(array: Any) -> str:
    """NumPy's letter for the type."""
    if isinstance(array, np.ndarray):
        return str(array.dtype.kind)
    if array.dtype == torch.bool:
        return "b"
    if array.dtype == torch.uint8:
        return "u"
    return "f" if array.is_floating_point() or array.is_complex() else "i"


def _fill_for(key: str, array: Any, fill_value: Any, item: str) -> Any:
    kind = kind_of(array)
    if isinstance(fill_value, dict) and key in fill_value:
        return fill_value[key]
    if key == "e_id" and kind == "i":
        return -1
    if kind not in "iufc":
        return {"b": False, "M": "NaT", "m": "NaT", "O": None}.get(kind, "")
    if fill_value is not None and not isinstance(fill_value, dict):
        return fill_value
    if kind in "iu":
        wanted = (fill_value or {}) | {key: -1 if kind == "i" else 0}
        raise InputError(
            f"{key} holds integers, so 0 on a new {item} would pass for a real value; choose one, "
            f"as in goku.pyg.Rewire(fill_value={wanted})"
        )
    return 0


def _fill_row(key: str, rows: Any, fill: Any) -> Any:
    """One more row for `rows`. A value that its type would change, beyond rounding, is refused."""
    shape = (1, *rows.shape[1:])
    try:
        if isinstance(rows, np.ndarray):
            # Text may be longer than the old entries.
            row = np.full(shape, fill, None if rows.dtype.kind == "U" else rows.dtype)
        else:
            row = torch.tensor(fill, dtype=rows.dtype, device=rows.device).expand(shape)
        if kind_of(rows) in "biu" and not np.all(np.asarray(row.tolist()) == np.asarray(fill)):
            raise ValueError
    except (OverflowError, RuntimeError, TypeError, ValueError):
        raise InputError(
            f"the fill_value {fill!r} does not fit {key}, whose entries are {rows.dtype} "
            f"of the shape {shape[1:]}"
        ) from None
    return row


def _gather(key: str, value: Any, axis: int, origins: Array, fill_value: Any, item: str) -> Any:
    if isinstance(value, list | tuple):
        fill = fill_value.get(key) if isinstance(fill_value, dict) else None
        return type(value)(value[i] if i >= 0 else fill for i in origins.tolist())
    if isinstance(value, torch.Tensor) and value.layout != torch.strided:
        raise InputError(f"the {item} attribute {key} must be dense, not {value.layout}")
    xp: Any = np if isinstance(value, np.ndarray) else torch
    rows = xp.moveaxis(value, axis, 0)
    if (origins < 0).any():
        # An origin of -1 finds the last row.
        rows = xp.concatenate([rows, _fill_row(key, rows, _fill_for(key, rows, fill_value, item))])
    chosen = origins.cpu().numpy() if xp is np else origins.to(value.device)
    return xp.moveaxis(rows[chosen], 0, axis)


def carry(
    data: Any,
    layout: Layout,
    key: str,
    origins: Array,
    local: list[Array],
    fill_value: Any,
    item: str = "edge",
) -> Any:
    """An attribute's entries at `origins`, and its share of `fill_value` for each new `item`.

    `local` is `origins` graph by graph, for attributes that are kept as a list of graphs.
    """
    value = data[key]
    if is_list_for_each_graph(layout, key, value):
        parts = zip(value, local, strict=True)
        return [_gather(key, part, 0, own, fill_value, item) for part, own in parts]
    return _gather(key, value, data.__cat_dim__(key, value), origins, fill_value, item)
