"""Telling the edge attributes of PyTorch Geometric's data from its other attributes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch_geometric.data.storage import N_KEYS

from goku._errors import InputError
from goku._libraries import Array


@dataclass(frozen=True)
class Layout:
    """How graphs are laid side by side in one `Data`."""

    node_offsets: Array
    """Where each graph's nodes begin, and the last one's end."""
    slices: dict[str, Any]
    """The same for each attribute, on the CPU. Empty where that is not known."""


def is_list_for_each_graph(layout: Layout, key: str, value: Any) -> bool:
    return key in layout.slices and isinstance(value, list)


def _has_entries(data: Any, layout: Layout, key: str, count: int, offsets: Array | None) -> bool:
    """Whether there are `count` entries, divided among the graphs by `offsets` if that is known."""
    value = data[key]
    if is_list_for_each_graph(layout, key, value):
        return (
            offsets is not None
            and all(
                isinstance(part, list | tuple) or getattr(part, "ndim", 0) > 0 for part in value
            )
            and [len(part) for part in value] == offsets.diff().tolist()
        )
    if isinstance(value, list | tuple):
        return len(value) == count
    if not isinstance(value, torch.Tensor | np.ndarray) or value.ndim == 0:
        return False
    axis = data.__cat_dim__(key, value)
    if not isinstance(axis, int) or value.shape[axis] != count:
        return False
    if offsets is None or key not in layout.slices:
        return True
    # A sparse tensor's slices are a column.
    return bool(torch.equal(layout.slices[key].flatten(), offsets))


def has_entry_for_each_edge(data: Any, layout: Layout, key: str) -> bool:
    edges = layout.slices.get("edge_index")
    return _has_entries(data, layout, key, data.edge_index.shape[1], edges)


def has_entry_for_each_node(data: Any, layout: Layout, key: str) -> bool:
    return _has_entries(data, layout, key, int(layout.node_offsets[-1]), layout.node_offsets.cpu())


def other_owner(data: Any, layout: Layout, key: str) -> str | None:
    """For an attribute as long as the edges, what else it has an entry for, if anything."""
    if key in layout.slices and "edge_index" in layout.slices:
        sizes = layout.slices["edge_index"].diff()
        by_node = torch.equal(sizes, layout.node_offsets.diff().cpu())
        by_graph = bool((sizes == 1).all())
    else:
        by_node = data.edge_index.shape[1] == int(layout.node_offsets[-1])
        by_graph = data.edge_index.shape[1] == len(layout.node_offsets) - 1
    return "node" if by_node else "graph" if by_graph else None


def _is_reserved(key: str, keys: Collection[str]) -> bool:
    """Whether PyTorch Geometric gives this name to something other than an edge attribute."""
    is_link_label = "label" in key and any("label" in other and "index" in other for other in keys)
    return (
        key in N_KEYS
        or key in ("y", "face", "ptr", "input_id")
        or key.startswith(("_", "num_"))
        or key.endswith(("_batch", "_ptr"))
        or "index" in key
        or f"{key}_index" in keys
        or ("_edge_" in key and f"{key.rpartition('_edge_')[0]}_edge_index" in keys)
        or is_link_label
    )


def _is_named_for_edges(key: str, keys: Collection[str]) -> bool:
    # from_networkx renames the edges' weight where the nodes have one too.
    return "edge" in key or key == "e_id" or (key == "weight" and "edge_weight" not in keys)


def _is_named_for_nodes(key: str) -> bool:
    return "node" in key or key == "z" or key.endswith(("mask", "_pe"))


def edge_keys(
    data: Any, layout: Layout, stated: Collection[str], may_ask: bool
) -> tuple[list[str], list[str]]:
    """The attributes that follow the columns of `edge_index`, and those that may or may not.

    `stated` ones do. Unless `may_ask`, none is left in doubt.
    """
    for key in stated:
        if key not in data._store:
            raise InputError(f"the data has no attribute {key!r}")
        if not has_entry_for_each_edge(data, layout, key):
            raise InputError(f"{key} must have an entry for each column of edge_index")
    following, doubtful = list(stated), []
    keys = data.to_dict()
    for key in keys:
        if key in stated or _is_reserved(key, keys):
            continue
        if not has_entry_for_each_edge(data, layout, key):
            continue
        if _is_named_for_edges(key, keys) or not other_owner(data, layout, key):
            following.append(key)
        elif may_ask and not _is_named_for_nodes(key):
            doubtful.append(key)
    return following, doubtful


def doubt(data: Any, layout: Layout, keys: list[str]) -> InputError:
    return InputError(
        f"{keys[0]} has an entry for each edge, but also one for each "
        f"{other_owner(data, layout, keys[0])}; write Rewire(edge_attrs={keys}) with "
        "those that belong to the edges, or edge_attrs=[] if none does"
    )
