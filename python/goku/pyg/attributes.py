"""Whether each attribute of a `Data` belongs to its edges, to its nodes or to the whole graph.

An attribute's length decides. Its name counts only where two lengths are equal, or where
PyTorch Geometric or goku itself defines that name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data
from torch_geometric.data.storage import N_KEYS

from goku.arrays.libraries import Array

_OF_NODES = {*N_KEYS, "y", "z", "normal", "train_mask", "val_mask", "test_mask", "parent_index"}
_OF_NODES |= {"laplacian_eigenvector_pe", "random_walk_pe"}
_BOOKKEEPING = {"edge_index", "num_nodes", "input_id", "num_sampled_nodes", "num_sampled_edges"}
_NODE_TUPLES = re.compile(
    r"face|(pair|src|dst_pos|dst_neg|((pos|neg)_)?edge_label|(train|val|test)_(pos|neg)_edge)_index"
)


def _length(value: Any) -> int | None:
    if isinstance(value, list | tuple):
        return len(value)
    return next(iter(getattr(value, "shape", ())), None)


def _is_of_pairs(value: Any) -> bool:
    """Whether a table is an adjacency or distance matrix, and not just square by chance."""
    shape: Any = getattr(value, "shape", ())
    if len(shape) != 2 or shape[0] != shape[1] or shape[0] < 4:
        return False
    is_dense = isinstance(value, np.ndarray) or getattr(value, "layout", None) == torch.strided
    return not is_dense or bool((value == value.T).all() or (value.diagonal() == 0).all())


@dataclass
class Layout:
    """How graphs are laid side by side in one `Data`. A lone graph is a batch of one."""

    data: Any
    edge_index: Array
    """The data's, with the nodes numbered graph by graph."""
    node_offsets: Array
    slices: dict[str, Any]
    """Where each graph begins in each attribute. It is empty where that is not known."""
    is_batch: bool
    """Whether the attributes `batch` and `ptr`, if the data has them, say which graph is which."""

    def is_list_of_graphs(self, key: str) -> bool:
        """Whether a batch keeps this attribute as a list with an item for each graph."""
        return key in self.slices and isinstance(self.data[key], list)

    def axis_of(self, key: str, count: int) -> int | None:
        """An array's axis of `count` entries. The axis that joins graphs is tried first."""
        shape = getattr(self.data[key], "shape", ())
        axes = [self.data.__cat_dim__(key, self.data[key]), *range(len(shape))] if shape else []
        return next((own for own in axes if isinstance(own, int) and shape[own] == count), None)

    def _fits(self, key: str, count: int, offsets: Array | None) -> bool:
        """Whether there are `count` entries, divided among the graphs by `offsets` if known."""
        value, own = self.data[key], self.slices.get(key)
        if self.is_list_of_graphs(key):
            return offsets is not None and list(map(_length, value)) == offsets.diff().tolist()
        if isinstance(value, list | tuple):
            return len(value) == count
        shape: Any = getattr(value, "shape", ())
        # In a lone graph, a first axis of `count` entries is enough, even if a batch would join
        # graphs along another axis.
        if count not in shape or (own is None and shape[0] == count):
            return count in shape
        if self.axis_of(key, count) != self.data.__cat_dim__(key, value):
            return False
        # PyTorch Geometric stores a sparse tensor's slices as a column.
        return offsets is None or own is None or bool(own.flatten().equal(offsets))

    def fits_edges(self, key: str) -> bool:
        return self._fits(key, self.edge_index.shape[1], self.slices.get("edge_index"))

    def fits_nodes(self, key: str) -> bool:
        return self._fits(key, int(self.node_offsets[-1]), self.node_offsets.cpu())

    def fits_graphs(self, key: str) -> bool:
        return self._fits(key, len(self.node_offsets) - 1, torch.arange(len(self.node_offsets)))

    def hides(self, key: str, count: int) -> bool:
        """Whether the attribute has `count` entries along a later axis, or in a dict or a list."""
        value = self.data[key]
        if isinstance(value, Mapping | list | tuple) and not self.is_list_of_graphs(key):
            parts = value.values() if isinstance(value, Mapping) else value
            return any(_length(part) == count > 1 for part in parts)
        # Graphs with such an array can be joined only if all have the same count, so a batch shows
        # the count of one graph.
        each = count / max(len(self.node_offsets) - 1, 1) if self.slices else count
        return each > 1 and each in getattr(value, "shape", ())[1:]

    def holds_positions(self, key: str) -> bool:
        """Whether PyTorch Geometric shifts these integers in a batch, as it does an index."""
        value = self.data[key]
        if not torch.is_tensor(value) or value.is_floating_point() or value.dtype == torch.bool:
            return False
        if type(self.data).__inc__ is Data.__inc__:
            return "index" in key
        return bool(torch.as_tensor(self.data.__inc__(key, value)).any())

    def node_tuples(self) -> list[str]:
        """The attributes that are known to hold nodes' numbers, such as links to predict."""
        keys = self.data._store
        prefixed = {f"{key[:-6]}index" for key in keys if key.endswith("_edge_origin")}
        return [key for key in keys if key in prefixed or _NODE_TUPLES.fullmatch(key)]


@dataclass
class Owners:
    edges: list[str] = field(default_factory=list)
    nodes: list[str] = field(default_factory=list)
    ties: dict[str, str] = field(default_factory=dict)
    """Attributes that may belong to the edges or to something else, each with the reason."""
    unknown: dict[str, str] = field(default_factory=dict)
    """Attributes that may depend on the edges in a way that goku cannot follow, with reasons."""
    by_length: dict[str, str] = field(default_factory=dict)
    """The owner, "edge", "node" or "graph", of each attribute that only its length decided."""


def find_owners(
    layout: Layout, stated: Mapping[str, bool], skipped: set[str], adds_nodes: bool
) -> Owners:
    """Finds what each attribute belongs to. `stated` has the user's own `edge_attrs`."""
    store, tuples = layout.data._store, layout.node_tuples()
    found = Owners([key for key in stated if stated[key]])
    followed = [key for key in store if f"{key}_batch" in store and f"{key}_ptr" in store]
    skipped = {*skipped, *_BOOKKEEPING, *tuples, *found.edges}
    skipped |= {f"{key}_{ending}" for key in followed for ending in ("batch", "ptr")}
    # from_networkx renames the edges' weight to edge_weight where the nodes have a weight too.
    named_for_edges = ("e_id",) if "edge_weight" in store else ("e_id", "weight")
    for key in (key for key in store if key not in skipped):
        # edge_label and edge_label_time, for instance, go with the columns of edge_label_index.
        beside = [own for own in tuples if f"{key}_".startswith(own.removesuffix("index"))]
        if any(_length(store[key]) == store[own].shape[-1] for own in beside if own != "face"):
            continue
        of_edges, of_nodes = key not in stated and layout.fits_edges(key), layout.fits_nodes(key)
        of_graphs = (of_edges or of_nodes) and layout.fits_graphs(key)
        first_word = key.partition("_")[0]
        is_named = key in stated or key in _OF_NODES or first_word in ("edge", "node")
        if key not in (*stated, "parent_index") and layout.holds_positions(key):
            found.unknown[key] = "is an index, and may hold positions of the old columns"
        elif (of_edges or of_nodes) and not is_named and _is_of_pairs(store[key]):
            found.unknown[key] = "has an entry for each pair, and may describe the old edges"
        elif of_edges and not (of_nodes or of_graphs) and key == "y":
            found.ties[key] = "has an entry for each edge, but may be the graph's target"
        elif of_edges and not (of_nodes or of_graphs):
            found.edges.append(key)
            found.by_length[key] = "edge"
        elif of_edges and (first_word == "edge" or key in named_for_edges):
            found.edges.append(key)
        elif of_edges or of_nodes:
            if of_edges and first_word != "node" and key not in _OF_NODES:
                other = "node" if of_nodes else "graph"
                found.ties[key] = f"has an entry for each edge, but also one for each {other}"
            # In a graph of one node, a `y` of one entry is taken for the graph's target.
            if of_nodes and not (of_graphs and key == "y"):
                found.nodes.append(key)
            if not (of_edges or of_graphs):
                found.by_length[key] = "node"
        elif key in stated or (first_word != "edge" and layout.fits_graphs(key)):
            found.by_length[key] = "graph"
        elif layout.hides(key, layout.edge_index.shape[1]):
            found.unknown[key] = "has an entry for each edge, but not along its first axis"
        elif adds_nodes and layout.hides(key, int(layout.node_offsets[-1])):
            found.ties[key] = "has an entry for each node, but not along its first axis"
        else:
            found.by_length[key] = "graph"
    return found
