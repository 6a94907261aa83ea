"""Trains on each split, and reads the test accuracy at the epoch that validation picks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch_geometric.data import Batch, Data
from torch_geometric.nn import global_mean_pool

from data_sets import split
from networks import Network, propagation, sparse_features


@dataclass(frozen=True)
class Training:
    layers: int = 2
    width: int = 64
    epochs: int = 100
    rate: float = 0.01
    decay: float = 5e-4
    dropout: float = 0.5
    scale: float = 1
    """Multiplies the edges' weights, and so lets a node's own features count for more or less."""


# For each split: the validation accuracy, the negated validation loss and the test accuracy.
Scores = list[list[float]]


def better(best: list[float], new: list[float]) -> list[float]:
    """Validation alone decides, by accuracy and then by loss. NaN never wins."""
    return new if not math.isnan(new[1]) and new[:2] > best[:2] else best


NOTHING = [-math.inf, 0.0, math.nan]


def _network(
    model: str, data: Data, how: Training, copies: int
) -> tuple[Network, torch.optim.Adam]:
    widths = [data.x.shape[1], *[how.width] * (how.layers - 1), int(data.y.max()) + 1]
    network = Network(model, widths, how.dropout, copies)
    return network, torch.optim.Adam(
        network.parameters(), how.rate, weight_decay=how.decay, fused=True
    )


def _measure(logits: Tensor, y: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
    """Each copy's accuracy and loss on its own column of `items`."""
    own = logits[items, torch.arange(items.shape[1])]
    loss = cross_entropy(own.permute(0, 2, 1), y[items], reduction="none")
    return (own.argmax(-1) == y[items]).float().mean(0), loss.mean(0)


def _scores(logits: Tensor, y: Tensor, validation: Tensor, test: Tensor) -> Scores:
    accuracy, loss = _measure(logits, y, validation)
    scores: Scores = torch.stack([accuracy, -loss, _measure(logits, y, test)[0]], 1).tolist()
    return scores


def train_nodes(model: str, graphs: Sequence[Data], how: Training, seeds: Sequence[int]) -> Scores:
    """Layer i uses graphs[i]. Splits are 60/20/20."""
    data = graphs[0]
    # Any nodes that a method added come last, and have a negative label.
    splits = [split(int((data.y >= 0).sum()), 0.6, seed) for seed in seeds]
    train, validation, test = (torch.stack(part, 1) for part in zip(*splits, strict=True))
    torch.manual_seed(seeds[0])
    network, optimizer = _network(model, data, how, len(seeds))
    x = sparse_features(data.x)
    mixes = [propagation(model, graph, how.scale) for graph in graphs]
    best = [NOTHING] * len(seeds)
    for _ in range(how.epochs):
        h = network.start(x, mixes)
        with torch.no_grad():
            now = _scores(network.finish(h, mixes, training=False), data.y, validation, test)
        best = list(map(better, best, now))
        optimizer.zero_grad()
        _measure(network.finish(h, mixes, training=True), data.y, train)[1].sum().backward()
        optimizer.step()
    return best


class _Graphs:
    """Some graphs of a collection, ready for a network."""

    def __init__(
        self, model: str, scale: float, layers: Sequence[list[Data]], chosen: Tensor
    ) -> None:
        batches = {
            id(own): Batch.from_data_list([own[i] for i in chosen.tolist()]) for own in layers
        }
        mixes = {key: propagation(model, batch, scale) for key, batch in batches.items()}
        self.data = batches[id(layers[0])]
        self.mixes = [mixes[id(own)] for own in layers]

    def logits(self, network: Network, training: bool) -> Tensor:
        h = network.finish(network.start(self.data.x[:, None], self.mixes), self.mixes, training)
        return global_mean_pool(h[:, 0], self.data.batch)


def train_graphs(
    model: str, graphs: Sequence[Batch], how: Training, seeds: Sequence[int]
) -> Scores:
    """Layer i uses graphs[i]. Splits are 80/10/10, and an epoch has eight steps."""
    lists = {id(batch): batch.to_data_list() for batch in graphs}
    layers = [lists[id(batch)] for batch in graphs]
    scores = []
    for seed in seeds:
        train, validation, test = split(len(layers[0]), 0.8, seed)
        steps = [_Graphs(model, how.scale, layers, chosen) for chosen in train.tensor_split(8)]
        held = _Graphs(model, how.scale, layers, torch.cat([validation, test]))
        places = torch.arange(len(held.data.y))[:, None].tensor_split([len(validation)])
        torch.manual_seed(seed)
        network, optimizer = _network(model, graphs[0], how, 1)
        best = NOTHING
        for _ in range(how.epochs):
            for step in torch.randperm(len(steps)).tolist():
                optimizer.zero_grad()
                cross_entropy(steps[step].logits(network, True), steps[step].data.y).backward()
                optimizer.step()
            with torch.no_grad():
                logits = held.logits(network, False)[:, None]
                best = better(best, _scores(logits, held.data.y, *places)[0])
        scores.append(best)
    return scores
