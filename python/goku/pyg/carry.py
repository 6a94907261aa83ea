"""Carrying attributes to the rewired edges or nodes, and filling them in for the new ones."""

import functools
from typing import Any

import numpy as np
import torch

from goku._errors import InputError
from goku.arrays.libraries import Array, is_sparse_tensor
from goku.pyg.attributes import Layout
from goku.pyg.collections import spread
from goku.pyg.writing import Writing

MEAN = "mean"
_TIMES = ("time", "edge_time", "node_time", "timestamp", "t")
_IGNORED_CLASS = -100
"""The class that PyTorch's losses skip."""


def as_one(value: Any) -> Any:
    """The rows of all graphs, where PyTorch Geometric keeps an array for each graph in a list."""
    if not isinstance(value, list) or not value:
        return value
    if all(isinstance(part, list) for part in value):
        return [entry for part in value for entry in part]
    if all(isinstance(part, np.ndarray) and part.ndim for part in value):
        return np.concatenate(value)
    if all(torch.is_tensor(part) and part.ndim for part in value):
        return torch.cat([part.to_sparse() for part in value])
    return value


def kind_of(array: Any) -> str:
    """NumPy's letter for the type. A list has that of objects."""
    if not torch.is_tensor(array):
        return str(array.dtype.kind) if isinstance(array, np.ndarray) else "O"
    if array.dtype in (torch.bool, torch.uint8):
        return "b" if array.dtype == torch.bool else "u"
    return "f" if array.is_floating_point() else "c" if array.is_complex() else "i"


def choose_fills(values: dict[str, Any], items: dict[str, str], writing: Writing) -> dict[str, Any]:
    """What a new "edge" or "node", as `items` says, gets in each attribute of `values`.

    One error names every attribute that has no safe default.
    """
    lone = None if isinstance(writing.fill_value, dict) else writing.fill_value
    chosen = {
        key: _default_fill(key, values[key], item, lone)
        for key, item in items.items()
        if key not in writing.fills
    }
    fills = {key: fill for key, (fill, _) in chosen.items()}
    integers = [key for key in chosen if kind_of(values[key]) in "iu"]
    if reasons := {key: reason for key, (_, reason) in chosen.items() if reason}:
        # The message advises a dict in place of a single fill_value, so the dict must also name the
        # attributes that the single value filled.
        wanted = {key: fills[key] for key in (*reasons, *(() if lone is None else integers))}
        raise InputError(
            f"{'; '.join(reasons.values())}; choose, as in "
            f"{writing.spell('fill_value', writing.fills | wanted)}. A category there is one above "
            "this data's largest, so for a whole data set use its number of categories"
        )
    reals = [key for key in chosen if items[key] == "edge" and kind_of(values[key]) == "f"]
    if lone and reals and not integers:
        raise InputError(
            "a lone fill_value is for integers, and the data has none; "
            f"write {writing.spell('fill_value', dict.fromkeys(reals, lone))}"
        )
    return fills | writing.fills


def _default_fill(key: str, value: Any, item: str, lone: Any) -> tuple[Any, str | None]:
    """A fill, and None; or, if no default is safe, a suggested fill and the reason for refusing.

    `lone` is a `fill_value` that was given as one value for all attributes, or None.
    """
    kind = kind_of(value)
    if key in ("e_id", "n_id") and kind == "i":
        return -1, None
    if item == "node" and key == "y" and kind in "bu":
        return 0, f"y's {value.dtype} has no value that a loss ignores, for the new nodes"
    if item == "node" and key == "y" and kind in "if":
        return _IGNORED_CLASS if kind == "i" else float("nan"), None
    if kind == "b" or (item == "node" and key.rpartition("_")[2] == "mask"):
        return False, None
    if kind in "iu" and lone is not None:
        return lone, None
    if kind in "iu":
        reason = f"{key} holds integers, so 0 on a new {item} would pass for a real one"
        return _above(value), reason
    if key in _TIMES:
        return _above(value), f"{key} orders events, so a new {item} needs a time"
    real = MEAN if item == "node" else 0
    return {"f": real, "c": 0, "M": "NaT", "m": "NaT", "O": None}.get(kind, ""), None


def _above(value: Any) -> Any:
    """One more than the largest entry, in each column if the table has few."""
    if kind_of(value) not in "iuf" or 0 in value.shape:
        return {"M": "NaT", "m": "NaT", "O": None}.get(kind_of(value), 0)
    if torch.is_tensor(value):
        wide = torch.float64 if value.is_floating_point() else torch.int64
        value = value.detach().to_dense().to("cpu", wide).numpy()
    largest = value.max(0 if value.ndim == 2 and value.shape[1] <= 16 else None)
    return (largest + np.int64(1)).tolist()


def _fill_row(key: str, rows: Any, fill: Any) -> Any:
    """One more row for `rows`. A value that its type would change, beyond rounding, is refused."""
    shape = (1, *rows.shape[1:])
    try:
        if isinstance(rows, np.ndarray):
            # Text gets a dtype of its own, since the fill may be longer than the old entries.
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


def _gather(key: str, value: Any, axis: int, origins: Array, fill: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(value[i] if i >= 0 else fill for i in origins.tolist())
    if not isinstance(value, np.ndarray) and getattr(value, "layout", None) != torch.strided:
        raise InputError(f"{key} must be a dense tensor, a NumPy array or a list, to be carried")
    xp: Any = np if isinstance(value, np.ndarray) else torch
    rows = xp.moveaxis(value, axis, 0)
    if (origins < 0).any():
        # An origin of -1 indexes the last row, which holds the fill.
        rows = xp.concatenate([rows, _fill_row(key, rows, fill)])
    chosen = origins.cpu().numpy() if xp is np else origins.to(value.device)
    return xp.moveaxis(rows[chosen], 0, axis)


def within_graphs(positions: Array, offsets: Array, old_offsets: Array | None) -> Array:
    """Turns positions in a whole batch into positions within each graph. A -1 stays.

    `offsets` says where each graph begins in `positions`, and `old_offsets` in what they point to.
    """
    if old_offsets is None or len(old_offsets) == 2:
        return positions
    starts = spread(offsets, old_offsets[:-1].to(positions.device))
    return torch.where(positions < 0, -1, positions - starts)


def carry(
    layout: Layout, key: str, origins: Array, offsets: Array, old_offsets: Array | None, fill: Any
) -> Any:
    """An attribute's entries at `origins`, and `fill` where an origin is -1.

    The two offsets say where each graph begins, in `origins` and in the attribute.
    """
    value = layout.data[key]
    if layout.is_list_of_graphs(key):
        local = within_graphs(origins, offsets, old_offsets).split(offsets.diff().tolist())
        return [_gather(key, part, 0, own, fill) for part, own in zip(value, local, strict=True)]
    count = layout.edge_index.shape[1] if old_offsets is None else int(old_offsets[-1])
    out = _gather(key, value, layout.axis_of(key, count) or 0, origins, fill)
    # Splitting a batch subtracts each graph's offset from an index, so a fill gains that offset.
    steps: Any = getattr(layout.data, "_inc_dict", {}).get(key)
    if torch.is_tensor(steps) and steps.any() and out.shape[-1] == len(origins):
        out = out + (origins < 0) * spread(offsets, steps.to(out))
    return out


def with_means(key: str, value: Any, levels: Array, parents: Array) -> Array:
    """A row for each node of the result, in which a cluster has the mean of its members' rows."""
    if kind_of(value) != "f" or (is_sparse_tensor(value) and value.ndim != 2):
        raise InputError(f"{key} must be dense reals or a sparse matrix, to give clusters a mean")
    if isinstance(value, np.ndarray):
        return with_means(key, torch.from_numpy(value.copy()), levels, parents).numpy()
    levels, parents = levels.to(value.device), parents.to(value.device)
    count = len(levels)
    # Entry 0 stands for the parent of the top nodes, and entry u + 1 for node u.
    above = parents + 1
    share = torch.bincount(above, minlength=count + 1).double().reciprocal()[above]
    order, sizes = levels.argsort(stable=True), levels.bincount(minlength=1).tolist()
    old, depth = order[: sizes[0]], len(sizes) - 1
    if value.layout == torch.strided:
        rows = value.new_zeros(count + 1, *value.shape[1:], dtype=torch.float64)
        rows.index_copy_(0, old + 1, value.double())
        columns = order + 1, above[order], share[order].view(-1, *[1] * (value.ndim - 1))
        by_level = zip(*(own.split_with_sizes(sizes)[:depth] for own in columns), strict=True)
        for members, clusters, shares in by_level:
            rows.index_add_(0, clusters, rows.index_select(0, members) * shares)
        return rows[1:].to(value.dtype)

    def moved(table: Array, rows: Array, scale: Array) -> Array:
        at = table.indices()
        stays = rows[at[0]] >= 0
        at = torch.stack([rows[at[0]], at[1]])[:, stays]
        values = (table.values() * scale[table.indices()[0]])[stays]
        size = (count, value.shape[1])
        return torch.sparse_coo_tensor(at, values, size, check_invariants=True).coalesce()

    parts = [moved(value.to_sparse().coalesce(), old, torch.ones_like(share))]
    for _ in range(depth):
        parts.append(moved(parts[-1], parents, share))
    whole = functools.reduce(torch.add, parts)
    return whole.coalesce().to(value.dtype).to_sparse(layout=value.layout)
