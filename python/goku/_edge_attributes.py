"""Finding the edge attributes of PyTorch Geometric's data, and carrying them to new edges."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from goku._errors import InputError
from goku._libraries import Array


@dataclass(frozen=True)
class Layout:
    """How graphs are laid side by side in one `Data`."""

    node_offsets: Array
    """Where each graph's nodes begin, and the last one's end."""
    slices: dict[str, Any]
    """The same for each attribute, on the CPU. Empty where that is not known."""


def _could_be_other(data: Any, layout: Layout, key: str) -> bool:
    """Whether an attribute as long as the edges has also one entry a node, or one a graph."""
    if key in layout.slices and "edge_index" in layout.slices:
        sizes = layout.slices["edge_index"].diff()
        return bool(torch.equal(sizes, layout.node_offsets.diff().cpu()) or (sizes == 1).all())
    return data.edge_index.shape[1] in (int(layout.node_offsets[-1]), len(layout.node_offsets) - 1)


def _is_list_for_each_graph(layout: Layout, key: str, value: Any) -> bool:
    return key in layout.slices and isinstance(value, list)


def _has_entry_for_each_edge(data: Any, layout: Layout, key: str) -> bool:
    value, edges = data[key], layout.slices.get("edge_index")
    if _is_list_for_each_graph(layout, key, value):
        return (
            edges is not None
            and all(isinstance(part, list | tuple) or np.ndim(part) > 0 for part in value)
            and [len(part) for part in value] == edges.diff().tolist()
        )
    if isinstance(value, list | tuple):
        return bool(len(value) == data.edge_index.shape[1])
    if not isinstance(value, torch.Tensor | np.ndarray) or value.ndim == 0:
        return False
    axis = data.__cat_dim__(key, value)
    if not isinstance(axis, int) or value.shape[axis] != data.edge_index.shape[1]:
        return False
    return edges is None or key not in layout.slices or torch.equal(layout.slices[key], edges)


def edge_keys(data: Any, layout: Layout) -> list[str]:
    """The attributes that follow the columns of `edge_index`."""
    keys = []
    attributes = data.to_dict()
    for key in attributes:
        # Node ids, such as edge_label_index, their companions, and what batching adds.
        if "index" in key or f"{key}_index" in attributes or key in ("face", "batch", "ptr"):
            continue
        if key.startswith("_") or key.endswith(("_batch", "_ptr")):
            continue
        named = "edge" in key or key == "e_id"
        if _has_entry_for_each_edge(data, layout, key) and (
            named or not _could_be_other(data, layout, key)
        ):
            keys.append(key)
    return keys


def _gather(value: Any, axis: int, origins: Array) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(value[i] if i >= 0 else None for i in origins.tolist())
    # An origin of -1 finds the zeros at the end.
    if isinstance(value, np.ndarray):
        rows = np.moveaxis(value, axis, 0)
        padded = np.concatenate([rows, np.zeros((1, *rows.shape[1:]), rows.dtype)])
        return np.moveaxis(padded[origins.cpu().numpy()], 0, axis)
    rows = value.movedim(axis, 0)
    padded = torch.cat([rows, rows.new_zeros((1, *rows.shape[1:]))])
    return padded[origins.to(value.device)].movedim(0, axis)


def carry(data: Any, layout: Layout, key: str, origins: Array, local: list[Array]) -> Any:
    """An attribute's entries at `origins`, and zeros for new edges, or None in a list.

    `local` is `origins` graph by graph, for attributes that are kept as a list of graphs.
    """
    value = data[key]
    if _is_list_for_each_graph(layout, key, value):
        return [_gather(part, 0, own) for part, own in zip(value, local, strict=True)]
    if isinstance(value, torch.Tensor) and value.layout != torch.strided:
        raise InputError(f"the edge attribute {key} must be dense, not {value.layout}")
    return _gather(value, data.__cat_dim__(key, value), origins)
