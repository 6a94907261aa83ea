"""The tasks on which distance matters: their examples, splits and scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import torch
from scipy.sparse.csgraph import dijkstra
from scipy.stats import rankdata
from torch import Tensor
from torch.nn import functional
from torch_geometric.data import Data
from torch_geometric.utils import one_hot, to_scipy_sparse_matrix, to_undirected

import range_graphs
from data_sets import data_folder, load

Sets = tuple[list[Data], list[Data], list[Data]]
"""Graphs for training, validation and testing. `y` is for the `asked` nodes, or for the graph."""


def accuracy(out: Tensor, y: Tensor) -> float:
    return 100 * float((out.argmax(1) == y).float().mean())


def roc_auc(out: Tensor, y: Tensor) -> float:
    ranks, positives = rankdata(out[:, 1] - out[:, 0]), int(y.sum())
    below = ranks[y == 1].sum() - positives * (positives + 1) / 2
    return float(100 * below / (positives * (len(y) - positives)))


def average_precision(out: Tensor, y: Tensor) -> float:
    hits = y.gather(0, out.argsort(0, descending=True))
    precision = hits.cumsum(0) / torch.arange(1, len(y) + 1)[:, None]
    return 100 * float(((precision * hits).sum(0) / hits.sum(0)).mean())


def _distance_loss(out: Tensor, y: Tensor) -> Tensor:
    """The network answers in tens of hops."""
    return functional.l1_loss(10 * out[:, 0], y)


@dataclass(frozen=True)
class Task:
    sets: Callable[[int], Sets]
    outputs: int
    runs: int
    steps: int
    layers: int
    deep: int
    """The layers of the deep network."""
    batch: int = 1
    rates: tuple[float, ...] = (0.01,)
    """The learning rates that every arm may choose from."""
    loss: Callable[[Tensor, Tensor], Tensor] = functional.cross_entropy
    score: Callable[[Tensor, Tensor], float] = accuracy
    """Higher is better."""


def _on_nodes(name: str, parts: np.ndarray) -> Sets:
    """`parts` has 0, 1 or 2 for each node."""
    data = load(name)
    x = (data.x - data.x.mean(0)) / data.x.std(0).clamp(min=1e-6)
    masks = [torch.tensor(parts == k) for k in range(3)]
    train, validation, test = ([Data(x, data.edge_index, y=data.y[m], asked=m)] for m in masks)
    return train, validation, test


def _streets(name: str, seed: int) -> Sets:
    """10/10/80 at random."""
    count = load(name).num_nodes
    tenth = np.random.default_rng(seed).permutation(count) * 10 // count
    return _on_nodes(name, tenth.clip(max=2))


def _districts(name: str, seed: int) -> Sets:
    """40/20/40 by whole districts: the nodes nearest to each of 40 random ones."""
    data = load(name)
    centres = np.random.default_rng(seed).choice(data.num_nodes, 40, replace=False)
    matrix = to_scipy_sparse_matrix(data.edge_index).tocsr()
    district = dijkstra(matrix, indices=centres, unweighted=True).argmin(0)
    return _on_nodes(name, np.digitize(district, [16, 24]))


def _minesweeper(seed: int) -> Sets:
    splits = np.loadtxt(data_folder() / "nodes/minesweeper/splits.txt.gz")
    return _on_nodes("minesweeper", splits[:, seed % 10])


def _generated(make: Callable[[np.random.Generator], Data], train: int, seed: int) -> Sets:
    random = np.random.default_rng(seed)
    first, second, third = ([make(random) for _ in range(count)] for count in (train, 200, 400))
    return first, second, third


@cache
def _peptides() -> Sets:
    def part(name: str) -> Tensor:
        file = data_folder() / f"collections/Peptides-func/Peptides-func_{name}.txt.gz"
        return torch.tensor(np.loadtxt(file, delimiter=",", dtype=np.int64))

    sizes = (part("graph_indicator") - 1).bincount()
    starts = sizes.cumsum(0) - sizes
    arcs = to_undirected(part("A").T - 1)
    own_arcs = arcs.tensor_split(torch.searchsorted(arcs[0].contiguous(), starts[1:]), dim=1)
    atoms = one_hot(part("node_labels").unique(return_inverse=True)[1]).split(sizes.tolist())
    graphs = zip(atoms, own_arcs, starts, part("graph_labels"), part("graph_split"), strict=True)
    sets: Sets = ([], [], [])
    for x, own, start, y, k in graphs:
        sets[k].append(Data(x, own - start, y=y[None].float()))
    return sets


def _transfer(shape: str) -> Task:
    sets = partial(_generated, partial(range_graphs.transfer, shape), 640)
    return Task(sets, range_graphs.CLASSES, runs=3, steps=400, layers=6, deep=30, batch=16)


def _street_task(sets: Callable[[int], Sets], runs: int) -> Task:
    return Task(sets, 10, runs, steps=150, layers=4, deep=16, rates=(0.01, 0.003))


STREETS = ("huangpu", "pasadena")
SHAPES = ("ring", "crossed ring", "clique")
TASKS = {
    **{name: _street_task(partial(_streets, name), 8) for name in STREETS},
    **{f"{name}, by district": _street_task(partial(_districts, name), 5) for name in STREETS},
    "minesweeper": Task(_minesweeper, 2, runs=3, steps=100, layers=4, deep=16, score=roc_auc),
    **{shape: _transfer(shape) for shape in SHAPES},
    "NeighborsMatch": Task(
        partial(_generated, range_graphs.neighbours_match, 4096),
        range_graphs.KEYS,
        runs=3,
        steps=2500,
        layers=6,
        deep=16,
        batch=64,
    ),
    "shortest paths": Task(
        partial(_generated, range_graphs.shortest_paths, 1024),
        1,
        runs=3,
        steps=600,
        layers=6,
        deep=30,
        batch=16,
        loss=_distance_loss,
        score=lambda out, y: -float(_distance_loss(out, y)),
    ),
    "Peptides-func": Task(
        lambda _: _peptides(),
        10,
        runs=3,
        steps=1700,
        layers=4,
        deep=16,
        batch=64,
        rates=(0.003,),
        loss=functional.binary_cross_entropy_with_logits,
        score=average_precision,
    ),
}
