"""The studies that measure graphs and train nothing. NumPy and SciPy do the measuring."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from timeit import repeat
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.spatial.distance import pdist

import goku
from accuracy_studies import Lab
from data_sets import COLLECTIONS, load
from report import interval, save, table


def _laplacian(arcs: np.ndarray, weights: np.ndarray | None, nodes: int) -> np.ndarray:
    values = np.ones(arcs.shape[1]) if weights is None else weights
    return np.asarray(laplacian(coo_array((values, tuple(arcs)), shape=(nodes, nodes))).toarray())


@dataclass(frozen=True)
class _Measures:
    spectrum: np.ndarray
    total_resistance: float
    components: int


def _measure(matrix: np.ndarray) -> _Measures:
    count, label = connected_components(coo_array(matrix), directed=False)
    parts = [np.linalg.eigvalsh(matrix[np.ix_(label == c, label == c)]) for c in range(count)]
    total = sum(len(values) * (1 / values[1:]).sum() for values in parts)
    return _Measures(np.sort(np.concatenate(parts)), total, count)


@cache
def _input_measures(name: str) -> _Measures:
    data = load(name)
    return _measure(_laplacian(data.edge_index.numpy(), None, data.num_nodes))


def _homophily(arcs: np.ndarray, labels: np.ndarray) -> float:
    return float(np.mean(labels[arcs[0]] == labels[arcs[1]]))


@dataclass(frozen=True)
class Effect:
    data: str
    method: str
    options: dict[str, Any]

    def run(self) -> list[str]:
        data, before = load(self.data), _input_measures(self.data)
        arcs, x = data.edge_index.numpy(), coo_array(data.x.numpy()).tocsr()

        def rewire() -> Any:
            return goku.rewire(
                arcs, features=x, method=self.method, device="cpu", threads=1, **self.options
            )

        result = rewire()
        seconds = min(repeat(rewire, number=1, repeat=3))
        after = _measure(_laplacian(result.graph, result.weights, data.num_nodes))
        error = np.linalg.norm(after.spectrum - before.spectrum) / np.linalg.norm(before.spectrum)
        return [
            f"{result.edges_after:,}",
            str(after.components),
            f"{after.total_resistance / before.total_resistance:.3f}",
            f"{error:.3f}",
            f"{_homophily(result.graph, data.y.numpy()):.2f}",
            f"{1000 * seconds:.1f}",
        ]


_SIDE_BY_SIDE: list[tuple[str, dict[str, Any]]] = [
    ("goku", {}),
    ("goku", {"guide": "resistance"}),
    ("goku-paper", {}),
    ("goku-features", {"pull": 0.5}),
    ("goku-features", {}),
    ("swap", {}),
    ("sdrf", {"steps": 50}),
    ("fosr", {"steps": 50}),
    ("borf", {}),
    ("gtr", {"steps": 50, "exact": True}),
    ("gtr", {"steps": 50, "exact": False}),
    ("delaunay", {}),
    ("laser", {"density": 0.15}),
    ("expander", {}),
    ("complete", {}),
]


def side_by_side(lab: Lab) -> str:
    header = ["Edges", "Components", "Total resistance", "Spectral error", "Homophily", "ms"]
    tables = []
    for name in ("texas", "cora"):
        jobs = [Effect(name, *entry) for entry in _SIDE_BY_SIDE]
        lab.store.complete(f"side-by-side, {name}", jobs)
        data = load(name)
        homophily = _homophily(data.edge_index.numpy(), data.y.numpy())
        components = str(_input_measures(name).components)
        rows = [["input", f"{data.num_edges // 2:,}", components, "1", "0", f"{homophily:.2f}", ""]]
        for job in jobs:
            options = [f"{key}={value}" for key, value in job.options.items()]
            rows.append([", ".join([job.method, *options]), *lab.store[job]])
        tables.append(table([name, *header], rows))
    return "\n\n".join(tables)


_PAIR_BINS = np.linspace(0, 1, 51)


@dataclass(frozen=True)
class Blocks:
    """300 nodes in 3 blocks, of mean degree 8. A node's features are its block's, plus noise."""

    homophily: float
    method: str
    seed: int

    def run(self) -> dict[str, Any]:
        random, nodes = np.random.default_rng(self.seed), 300
        labels = np.arange(nodes) // 100
        within, between = 8 * self.homophily / 99, 8 * (1 - self.homophily) / 200
        chance = np.where(labels[:, None] == labels, within, between)
        upper = np.triu(random.random((nodes, nodes)) < chance, 1)
        arcs, weights = np.array(np.nonzero(upper | upper.T)), None
        x = random.choice([-1.0, 1.0], (3, 16))[labels] + random.normal(size=(nodes, 16))
        if self.method != "none":
            result = goku.rewire(arcs, features=x, method=self.method, seed=self.seed, threads=1)
            arcs, weights = result.graph, result.weights
        matrix = _laplacian(arcs, weights, nodes)
        inverse = np.linalg.pinv(matrix, hermitian=True, rcond=1e-10)
        label = connected_components(coo_array(matrix), directed=False)[1]
        u, v = np.nonzero(np.triu(label[:, None] == label, 1))
        resistances = inverse[u, u] + inverse[v, v] - 2 * inverse[u, v]
        return {
            "homophily": _homophily(arcs, labels),
            "resistance": resistances.mean(),
            "counts": np.histogram(resistances, _PAIR_BINS)[0].tolist(),
        }


def blocks(lab: Lab) -> str:
    levels, methods = (0.2, 0.385, 0.8), ("none", "goku", "goku-paper", "goku-features")
    jobs = {key: [Blocks(*key, seed) for seed in range(20)] for key in product(levels, methods)}
    lab.store.complete("blocks", [job for own in jobs.values() for job in own])

    def values(level: float, method: str, field: str) -> np.ndarray:
        return np.array([lab.store[job][field] for job in jobs[level, method]])

    figure = Figure((9, 2.6))
    for panel, level in zip(figure.subplots(1, len(levels), sharey=True), levels, strict=True):
        for method in methods:
            panel.stairs(values(level, method, "counts").mean(0), _PAIR_BINS, label=method)
        panel.set_title(f"Homophily {level}", fontsize=10)
    figure.axes[0].set_ylabel("Pairs")
    figure.axes[-1].legend(fontsize=9)
    figure.supxlabel("Effective resistance", fontsize=10)
    save(figure, lab.folder / "blocks.svg")

    def cell(level: float, method: str) -> str:
        ratio = values(level, method, "resistance") / values(level, "none", "resistance")
        return f"{values(level, method, 'homophily').mean():.3f}, {interval(ratio, digits=3)}"

    header = ["Homophily, and mean resistance as a share of the input's", *map(str, levels)]
    rows = [[method, *(cell(level, method) for level in levels)] for method in methods]
    return table(header, rows) + "\n\n![Resistances](blocks.svg)"


@dataclass(frozen=True)
class Spectra:
    """The mean distance between graphs of one class, over that between graphs of two."""

    data: str

    def run(self) -> list[str]:
        graphs = load(self.data).to_data_list()
        labels = load(self.data).y.numpy()
        spectra = [
            np.linalg.eigvalsh(_laplacian(graph.edge_index.numpy(), None, graph.num_nodes))
            for graph in graphs
        ]
        sizes = np.array([len(values) for values in spectra])
        padded = [np.pad(values, (sizes.max() - len(values), 0)) for values in spectra]
        quantiles = [np.quantile(values, np.linspace(0, 1, 32)) for values in spectra]
        u, v = np.triu_indices(len(graphs), 1)
        random = np.random.default_rng(0)
        orders = [labels, *(random.permutation(labels) for _ in range(199))]
        cells = []
        for points in (padded, quantiles, sizes[:, None]):
            distance = pdist(points)
            alike = (order[u] == order[v] for order in orders)
            ratios = np.array([distance[same].mean() / distance[~same].mean() for same in alike])
            cells.append(f"{ratios[0]:.2f} (p = {np.mean(ratios <= ratios[0]):.3f})")
        return cells


def spectra(lab: Lab) -> str:
    lab.store.complete("spectra", map(Spectra, COLLECTIONS))
    header = ["", "Spectra, padded with zeros", "32 quantiles of the spectra", "Node counts alone"]
    return table(header, ([name, *lab.store[Spectra(name)]] for name in COLLECTIONS))
