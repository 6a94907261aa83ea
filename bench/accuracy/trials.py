"""One method at one setting on a few splits, and the search that every method gets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from torch_geometric.data import Data

from data_sets import COLLECTIONS, load
from goku.pyg import Rewire
from store import Store
from training import NOTHING, Scores, Training, better, train_graphs, train_nodes

GROUP = 5
"""This many splits are trained side by side, and share the seed of their rewiring."""

Options = dict[str, Any]


def _each(name: str, *values: object) -> list[Options]:
    return [{name: value} for value in values]


_BUDGETS: list[Options] = [{}, {"beta": 0.8}, {"alpha": 30}]
_DROPOUTS = _each("dropout", 0.5, 0.2, 0.7)
SETTINGS: dict[str, list[Options]] = {
    "none": _DROPOUTS,
    "mlp": _DROPOUTS,
    "goku": _BUDGETS,
    "goku-paper": _BUDGETS,
    "goku-features": _each("pull", 1.0, 0.5, 0.0),
    "goku-densify": [{}, *_each("alpha", 10, 30)],
    "goku-sparsify": _each("beta", 0.8, 0.9, 0.6),
    "sdrf": _each("steps", 10, 25, 50),
    "fosr": _each("steps", 10, 25, 50),
    "borf": _each("steps", 3, 1, 2),
    "gtr": _each("steps", 10, 25, 50),
    "delaunay": _DROPOUTS,
    "laser": _each("density", 0.15, 0.05, 0.5),
    "expander": _DROPOUTS,
    "complete": _DROPOUTS,
    "hierarchy": _each("ratio", 8, 4, 16),
    "virtual-node": _DROPOUTS,
}
"""Three for each method. One that has no option of its own spends them on the network."""

ON_NODES = (Training(decay=5e-4), Training(decay=5e-3))
ON_GRAPHS = (Training(layers=4, epochs=30, rate=0.003, decay=0),)


def _layers(name: str, method: str, options: Options, depth: int, seed: int) -> list[Data]:
    """The graph that each layer uses."""
    data = load(name)
    if method in ("none", "mlp"):
        return [data] * depth
    if method == "virtual-node":
        method, options = "hierarchy", {"ratio": 2**31 - 2}
    rewired = Rewire(method, seed=seed, device="cpu", threads=1, **options)(data)
    if method == "expander":
        return [rewired if layer % 2 else data for layer in range(depth)]
    if method == "complete":
        return [data] * (depth - 1) + [rewired]
    return [rewired] * depth


@dataclass(frozen=True)
class Trial:
    data: str
    model: str
    method: str
    options: Options
    training: Training
    group: int

    def run(self) -> Scores:
        layers = _layers(self.data, self.method, self.options, self.training.layers, self.group)
        train = train_graphs if self.data in COLLECTIONS else train_nodes
        seeds = range(GROUP * self.group, GROUP * (self.group + 1))
        return train(self.model, layers, self.training, seeds)


Search = list[list[Trial]]
"""For each setting, a trial for each group of splits."""


def search(data: str, model: str, method: str, splits: int, epochs: int | None = None) -> Search:
    found = []
    for setting, how in product(SETTINGS[method], ON_GRAPHS if data in COLLECTIONS else ON_NODES):
        options = dict(setting)
        how = replace(how, dropout=options.pop("dropout", how.dropout), epochs=epochs or how.epochs)
        network = "mlp" if method == "mlp" else model
        found.append(
            [Trial(data, network, method, options, how, group) for group in range(splits // GROUP)]
        )
    return found


def trials_of(searches: Sequence[Search]) -> list[Trial]:
    return [trial for settings in searches for groups in settings for trial in groups]


def scores_of(store: Store, groups: Sequence[Trial]) -> Scores:
    return [scores for trial in groups for scores in store[trial]]


def accuracies(store: Store, settings: Search) -> np.ndarray:
    """Each split's test accuracy in percent, at the setting that its own validation picks."""
    by_split = zip(*(scores_of(store, groups) for groups in settings), strict=True)
    return np.array([100 * reduce(better, scores, NOTHING)[2] for scores in by_split])
