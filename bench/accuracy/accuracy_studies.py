"""The studies that train networks. Each returns Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from data_sets import WEB
from report import interval, plot_gains, table
from store import Store
from training import Training
from trials import (
    GROUP,
    ON_NODES,
    SETTINGS,
    Search,
    Trial,
    accuracies,
    scores_of,
    search,
    trials_of,
)

Column = tuple[str, str]
"""A model and a data set."""

PAPERS_COLUMNS = [
    *product(["gcn"], [*WEB, "MUTAG"]),
    *product(["gin"], [*WEB, "IMDB-BINARY"]),
]
ABLATED = ("goku-densify", "goku-sparsify")
ADD_NODES = ("hierarchy", "virtual-node")
COMPARED = [method for method in SETTINGS if method not in (*ABLATED, *ADD_NODES)]


@dataclass(frozen=True)
class Lab:
    store: Store
    folder: Path
    splits: int | None = None
    epochs: int | None = None

    def search(self, column: Column, method: str) -> Search:
        model, data = column
        return search(data, model, method, self.splits or (20 if data in WEB else 10), self.epochs)

    def measure(
        self, title: str, columns: Sequence[Column], methods: Sequence[str]
    ) -> dict[str, dict[str, np.ndarray]]:
        """The test accuracies of each column and method."""
        self.store.complete(
            title, trials_of([self.search(*both) for both in product(columns, methods)])
        )
        return {
            _name(column): {
                method: accuracies(self.store, self.search(column, method)) for method in methods
            }
            for column in columns
        }


def _name(column: Column) -> str:
    return f"{column[0].upper()}, {column[1]}"


def _gains(results: dict[str, dict[str, np.ndarray]]) -> dict[str, dict[str, np.ndarray]]:
    return {
        column: {method: values - own["none"] for method, values in own.items() if method != "none"}
        for column, own in results.items()
    }


def comparison(lab: Lab, columns: Sequence[Column], methods: Sequence[str]) -> str:
    methods = list(dict.fromkeys(["none", *methods]))
    results = lab.measure("comparison", columns, methods)
    means = [[own[method].mean() for method in methods] for own in results.values()]
    ranks = rankdata(-np.round(means, 3), axis=1).mean(0)
    plot_gains(_gains(results), lab.folder / "gains.svg")
    rows = [
        [method, *(interval(own[method]) for own in results.values()), f"{rank:.1f}"]
        for method, rank in zip(methods, ranks, strict=True)
    ]
    return table(["Method", *results, "Average rank"], rows) + "\n\n![Gains](gains.svg)"


def pull(lab: Lab) -> str:
    """goku-features at each pull, and with the pull that validation picks."""
    columns = list(product(["gcn"], [*WEB, "cora", "citeseer"]))
    results = lab.measure("pull", columns, ["none", "goku-features"])
    rows = [["none", *(interval(own["none"]) for own in results.values())]]
    for value in (0.0, 0.5, 1.0, None):
        cells = []
        for column in columns:
            settings = lab.search(column, "goku-features")
            chosen = [groups for groups in settings if value in (None, groups[0].options["pull"])]
            gain = accuracies(lab.store, chosen) - results[_name(column)]["none"]
            cells.append(interval(gain, "+"))
        rows.append(["by validation" if value is None else f"pull {value:g}", *cells])
    return table(["", *results], rows)


def lighter(lab: Lab) -> str:
    """Whether a GCN passes the MLP once its edges are light."""
    methods, scales = ("none", "goku-features"), (0.3, 0.1, 0.03)

    def settings(data: str, method: str) -> Search:
        return [
            [replace(trial, training=replace(trial.training, scale=scale)) for trial in groups]
            for scale in scales
            for groups in lab.search(("gcn", data), method)[: len(ON_NODES)]
        ]

    mlp = lab.measure("mlp", list(product(["gcn"], WEB)), ["mlp"])
    lab.store.complete("lighter", trials_of([settings(*both) for both in product(WEB, methods)]))
    rows = [["mlp", *(interval(own["mlp"]) for own in mlp.values())]]
    for method in methods:
        rows.append([method, *(interval(accuracies(lab.store, settings(d, method))) for d in WEB)])
    return table(["Method", *mlp], rows)


def ablation(lab: Lab) -> str:
    methods = ["none", *ABLATED, "goku"]
    columns = list(product(["gcn"], ["MUTAG", "chameleon", "cora"]))
    results = lab.measure("ablation", columns, methods)
    rows = [[method, *(interval(own[method]) for own in results.values())] for method in methods]
    return table(["Method", *results], rows)


def protocol(lab: Lab) -> str:
    """The authors' GCN, which ignores weights, scored in ways that use more and more test data."""
    how = Training(layers=4, width=128, epochs=lab.epochs or 150, rate=1e-3, decay=0, dropout=0)
    groups = range((lab.splits or 30) // GROUP)
    grid = [{"alpha": a, "beta": b} for a, b in product((20, 5, 30), (1.0, 0.8, 0.6))]

    def settings(data: str, method: str) -> Search:
        options = [{}] if method == "none" else [own | {"output_weights": False} for own in grid]
        return [[Trial(data, "gcn", method, own, how, g) for g in groups] for own in options]

    methods = ("none", "goku-paper")
    lab.store.complete("protocol", trials_of([settings(*both) for both in product(WEB, methods)]))

    def best_of_three(trials: list[Trial]) -> np.ndarray:
        tests = 100 * np.array(scores_of(lab.store, trials))[:, 2]
        return np.array([tests[i : i + 3].max() for i in range(0, len(tests) - 2, 3)])

    def ladder(own: Search) -> list[np.ndarray]:
        return [
            accuracies(lab.store, own[:1]),
            accuracies(lab.store, own),
            best_of_three(own[0]),
            max(map(best_of_three, own), key=np.mean),
        ]

    steps = [
        "Mean of the splits, α = 20 and β = 1",
        "The same, α and β by validation",
        "Best test score of three splits, α = 20 and β = 1",
        "The same, α and β by test score",
    ]
    cells = {f"{d}, {method}": ladder(settings(d, method)) for d, method in product(WEB, methods)}
    rows = [[step, *(interval(own[i]) for own in cells.values())] for i, step in enumerate(steps)]
    return table(["", *cells], rows)
