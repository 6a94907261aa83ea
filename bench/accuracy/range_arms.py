"""What the long-range study compares: the graph that a network gets, and its kinds of edge."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch_geometric.data import Batch, Data
from torch_geometric.transforms import VirtualNode

from goku.pyg import Rewire


def _plain(graphs: list[Data], _: int) -> Batch:
    batch = Batch.from_data_list(graphs)
    batch.edge_type = torch.zeros_like(batch.edge_index[0])
    return batch


def _rewired(method: str, graphs: list[Data], seed: int, **options: Any) -> Batch:
    return Rewire(method, seed=seed, threads=1, **options)(Batch.from_data_list(graphs))


def _with_second_relation(batch: Batch, arcs: torch.Tensor) -> Batch:
    batch.edge_type = torch.cat([torch.zeros_like(batch.edge_index[0]), torch.ones_like(arcs[0])])
    batch.edge_index = torch.cat([batch.edge_index, arcs], 1)
    return batch


def _random_edges(graphs: list[Data], seed: int) -> Batch:
    """As many in each graph as its hierarchy has."""
    grown, batch = _rewired("hierarchy", graphs, seed), Batch.from_data_list(graphs)
    sources, targets = grown.edge_index
    graph = grown.batch[sources[(grown.edge_type > 0) & (sources < targets)]]
    chance = torch.rand(2, len(graph), generator=torch.Generator().manual_seed(seed))
    ends = batch.ptr[graph] + (chance * batch.ptr.diff()[graph]).long()
    return _with_second_relation(batch, torch.cat([ends, ends.flip(0)], 1))


def _expander(graphs: list[Data], seed: int) -> Batch:
    batch = _rewired("expander", graphs, seed, whole=True, prefix="cayley")
    return _with_second_relation(batch, batch.cayley_edge_index)


def _virtual_node(graphs: list[Data], _: int) -> Batch:
    return Batch.from_data_list(list(map(VirtualNode(), graphs)))


def _untyped(graphs: list[Data], seed: int) -> Batch:
    batch = _rewired("hierarchy", graphs, seed)
    batch.edge_type.zero_()
    return batch


@dataclass(frozen=True)
class Arm:
    graph: Callable[[list[Data], int], Batch]
    relations: int
    """The network has weights for each `edge_type` below this."""
    is_deep: bool = False


ARMS = {
    "no rewiring": Arm(_plain, 1),
    "no rewiring, deep": Arm(_plain, 1, is_deep=True),
    "MLP": Arm(_plain, 0),
    "random edges": Arm(_random_edges, 2),
    "VirtualNode": Arm(_virtual_node, 3),
    "goku": Arm(partial(_rewired, "goku"), 2),
    "swap": Arm(partial(_rewired, "swap"), 2),
    "expander": Arm(_expander, 2),
    "hierarchy": Arm(partial(_rewired, "hierarchy"), 4),
    "hierarchy, types ignored": Arm(_untyped, 1),
}
