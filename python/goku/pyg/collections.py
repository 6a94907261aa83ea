"""How PyTorch Geometric lays graphs side by side, in batches and in-memory data sets."""

import copy
from collections.abc import Callable, Container, Iterator
from typing import Any

import torch
from torch_geometric.data import Batch, Data
from torch_geometric.data.storage import N_KEYS

from goku._errors import InputError
from goku.arrays.libraries import Array, library_of
from goku.pyg.attributes import Layout

_INDEXES = ("edge_index", "pair_index", "parent_index")
"""The name endings of the attributes in which goku writes nodes' numbers."""


def offsets_of(sizes: Array) -> Array:
    return torch.cat([sizes.new_zeros(1), sizes.cumsum(0)])


def spread(offsets: Array, values: Array) -> Array:
    """Each graph's value, once for each of its entries."""
    return values.repeat_interleave(offsets.to(values.device).diff())


def graph_of(offsets: Array, nodes: Array) -> Array:
    """The graph that each of `nodes` lies in."""
    return torch.searchsorted(offsets, nodes.contiguous(), right=True) - 1


def slices_of(data: Any, node_offsets: Array) -> dict[str, Any]:
    """Where each graph begins in each attribute, on the CPU. It is empty for a lone graph."""
    slices: dict[str, Any] = getattr(data, "_slice_dict", {})
    if (old := slices.get("edge_index")) is None:
        return slices
    sources = data.edge_index[0]
    # A transform that ran on the whole batch may have changed the edges without updating their
    # slices. Such stale slices are dropped.
    graphs = torch.arange(len(node_offsets) - 1, device=sources.device)
    if spread(old, graphs).equal(graph_of(node_offsets, sources)):
        return slices
    is_stale = {key: torch.is_tensor(own) and own.equal(old) for key, own in slices.items()}
    return {key: own for key, own in slices.items() if key in N_KEYS or not is_stale[key]}


def find_graphs(data: Any) -> tuple[Array | None, Array | None]:
    """Where each graph's nodes begin, or None for a lone graph; and the nodes in that order.

    The order is None unless a `batch` vector mixes the graphs, as a disjoint sampler's does.
    """
    arcs, batch = data.edge_index, data._store.get("batch")
    if hasattr(data, "_node_offsets"):
        return data._node_offsets, None
    if isinstance(data, Batch) and "ptr" in data:
        return data.ptr.to(arcs.device), None
    is_vector = torch.is_tensor(batch) and batch.ndim == 1 and not batch.is_floating_point()
    if is_vector and len(batch) == data.num_nodes and not hasattr(data, "_slice_dict"):
        batch = batch.to(arcs.device).long()
        within = arcs[:, ((arcs >= 0) & (arcs < len(batch))).all(0)]
        if (batch < 0).any() or not batch[within[0]].equal(batch[within[1]]):
            raise InputError(
                "batch should give each node's graph, but an entry is negative or an edge joins "
                "two graphs; if it holds something else, write data.group = data.pop('batch')"
            )
        order = None if (batch.diff() >= 0).all() else batch.argsort(stable=True)
        return offsets_of(batch.bincount(minlength=len(data._store.get("ptr", [0])) - 1)), order
    if isinstance(data, Batch):
        raise InputError(
            "this Batch does not say which nodes each graph has; "
            "make it with Batch.from_data_list, from Data objects that have x or num_nodes"
        )
    return None, None


def record(data: Any, changed: dict[str, Array], node_offsets: Array) -> None:
    """Tells `to_data_list` and `follow_batch` where each graph begins in the `changed` keys."""
    for key, offsets in changed.items():
        if f"{key}_ptr" in data._store:
            graphs = torch.arange(len(offsets) - 1, device=offsets.device)
            data.update({f"{key}_ptr": offsets, f"{key}_batch": spread(offsets, graphs)})
    if not hasattr(data, "_slice_dict"):
        return
    slices = {key: own for key, own in data._slice_dict.items() if key in data._store}
    steps, starts = dict(data._inc_dict), node_offsets[:-1].cpu()
    for key, offsets in changed.items():
        if torch.is_tensor(data[key]):
            is_column = key in slices and data[key].layout != torch.strided
            slices[key] = offsets.cpu()[:, None] if is_column else offsets.cpu()
        if key.endswith(_INDEXES):
            steps[key] = starts
        steps.setdefault(key, torch.zeros_like(starts))
    data._slice_dict, data._inc_dict = slices, steps


def renumber(data: Any, layout: Layout, offsets: Array, replaced: Container[str]) -> None:
    """Updates the attributes that count or index nodes, after new nodes changed `offsets`."""
    old, steps = layout.node_offsets, getattr(data, "_inc_dict", {})
    if "num_nodes" in data._store:
        data.num_nodes = int(offsets[-1])
    if hasattr(data, "_num_nodes"):
        data._num_nodes = offsets.diff().tolist()
    for key, value in data.to_dict().items() if len(old) > 2 else ():
        step: Any = steps.get(key) if key in layout.slices else None
        if key not in replaced and torch.is_tensor(step) and step.cpu().equal(old[:-1].cpu()):
            axis = data.__cat_dim__(key, value)
            shifts = spread(layout.slices[key], (offsets - old)[:-1].to(value))
            data[key] = (value.movedim(axis, -1) + shifts).movedim(-1, axis)
            data._inc_dict = data._inc_dict | {key: offsets[:-1].cpu()}
        elif not steps and key in ("edge_index", *layout.node_tuples()):
            data[key] = value + (offsets - old)[graph_of(old, value.to(old))].to(value)
    if hasattr(data, "_node_offsets"):
        data._node_offsets = offsets
    elif layout.is_batch:
        data.batch = spread(offsets, torch.arange(len(offsets) - 1, device=offsets.device))
        if "ptr" in data._store:
            data.ptr = offsets


def says_its_nodes(data: Any) -> bool:
    """Whether PyTorch Geometric counts the nodes by something other than the edges."""
    return any(key in N_KEYS or "node" in key for key in data._store)


def _node_counts(dataset: Any) -> Array:
    if hasattr(dataset._data, "_num_nodes"):
        return torch.tensor(dataset._data._num_nodes)
    for key in dataset.slices:
        if key in N_KEYS and isinstance(dataset._data[key], torch.Tensor):
            return dataset.slices[key].diff()
    return torch.tensor([dataset.get(i).num_nodes for i in range(dataset.len())])


def _join(dataset: Any) -> Any:
    """An `InMemoryDataset` of several graphs as a batch, with the nodes numbered in turn."""
    data = copy.copy(dataset._data)
    counts = _node_counts(dataset).to(data.edge_index.device)
    offsets, edges = offsets_of(counts), dataset.slices["edge_index"]
    outside = ((data.edge_index < 0) | (data.edge_index >= spread(edges, counts))).any(0)
    if outside.any():
        column = int(outside.nonzero()[0])
        graph = int(torch.searchsorted(edges, column, right=True)) - 1
        raise InputError(
            f"graph {graph} has the edge {tuple(data.edge_index[:, column].tolist())}, "
            f"but {int(counts[graph])} nodes, which count from 0"
        )
    data.edge_index = data.edge_index + spread(edges, offsets[:-1])
    data._node_offsets, data._slice_dict = offsets, dataset.slices
    data._inc_dict = {"edge_index": offsets[:-1].cpu()}
    return data


def _split(data: Any) -> tuple[Any, dict[str, Any]]:
    """The reverse of `_join`: a data set's storage, and its slices."""
    slices, offsets = data._slice_dict, data._node_offsets
    for key in data._inc_dict:
        if key.endswith(_INDEXES):
            data[key] = data[key] - spread(slices[key], offsets[:-1])
    del data._node_offsets, data._slice_dict, data._inc_dict
    # The edges may have changed, so the number of nodes must not be inferred from them.
    if not says_its_nodes(data):
        data._num_nodes, data.num_nodes = offsets.diff().tolist(), int(offsets[-1])
    return data, slices


def stored_graphs(dataset: Any) -> Iterator[Any]:
    """A data set's graphs, before its own `transform`."""
    return map(dataset.get, dataset.indices())


def with_graphs(dataset: Any, graphs: list[Any]) -> Any:
    """A copy of an `InMemoryDataset` that holds `graphs` in place of its own."""
    out = copy.copy(dataset)
    out._data, out.slices = out.collate(graphs) if graphs else (Data(), {})
    out._indices = out._data_list = None
    return out


def in_dataset(dataset: Any, transform: Callable[[Any], Any]) -> Any:
    """A copy of an `InMemoryDataset`, after one call of `transform` on all its graphs."""
    out = copy.copy(dataset)
    if len(out) > 0 and out._indices is not None:
        out = out.copy()
    can_join = isinstance(out._data, Data) and torch.is_tensor(out._data.edge_index)
    if len(out) > 0 and (out.slices is None or not can_join):
        # The data set holds a single graph, or else `transform` raises an error that says what is
        # wrong with its data.
        out._data = transform(out._data)
    elif len(out) > 0:
        with library_of(out._data.edge_index).active():
            out._data, out.slices = _split(transform(_join(out)))
    # The data set caches the graphs that have been read from it.
    out._data_list = None
    return out
