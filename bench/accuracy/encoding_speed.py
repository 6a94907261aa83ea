"""The transforms' times on Peptides-func, beside the usual ways, and walks on large graphs."""

from collections.abc import Callable
from functools import partial
from time import process_time
from timeit import repeat
from typing import Any

import numpy as np
import scipy.io
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.transforms import AddLaplacianEigenvectorPE, AddRandomWalkPE, Compose
from torch_geometric.utils import from_scipy_sparse_matrix

from accuracy_studies import Lab
from data_sets import data_folder
from goku.pyg import LaplacianPE, RandomWalkPE, ResistanceEncoding, Rewire, transform_dataset
from range_tasks import TASKS
from report import table

_VECTORS = 10
_STEPS = 20


def _seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs, since the first also pays for fresh memory."""
    return min(repeat(work, timer=process_time, repeat=3, number=1))


def _by_numpy(graph: Data) -> object:
    u, v = graph.edge_index.numpy()
    scale = np.bincount(u, minlength=graph.num_nodes).clip(1) ** -0.5
    matrix = np.eye(graph.num_nodes)
    matrix[u, v] = -scale[u] * scale[v]
    return np.linalg.eigh(matrix)[1][:, 1 : _VECTORS + 1].copy()


def _on_peptides() -> str:
    """For every fifth graph that PyTorch Geometric can take."""
    graphs = [graph for part in TASKS["Peptides-func"].sets(0) for graph in part][::5]
    graphs = [graph for graph in graphs if graph.num_nodes > _VECTORS + 1]
    batch = Batch.from_data_list(graphs)

    def each(transform: Callable[[Data], object]) -> str:
        return f"{1e3 * _seconds(lambda: list(map(transform, graphs))) / len(graphs):.3f}"

    def together(work: Callable[[], object]) -> str:
        return f"{1e3 * _seconds(work) / len(graphs):.3f}"

    ours: dict[str, Any] = {
        "`LaplacianPE`": LaplacianPE(_VECTORS, threads=1),
        "`RandomWalkPE`": RandomWalkPE(_STEPS, threads=1),
        "`ResistanceEncoding`": ResistanceEncoding(threads=1),
        "`Rewire()`": Rewire(threads=1),
        '`Rewire("hierarchy")`': Rewire("hierarchy", threads=1),
    }
    theirs = {
        "`AddLaplacianEigenvectorPE`": AddLaplacianEigenvectorPE(_VECTORS, is_undirected=True),
        "NumPy's `eigh`": _by_numpy,
        "`AddRandomWalkPE`": AddRandomWalkPE(_STEPS),
    }
    rows = [[name, together(partial(own, batch)), each(own)] for name, own in ours.items()]
    both = Compose([ours["`LaplacianPE`"], ours["`RandomWalkPE`"], ours['`Rewire("hierarchy")`']])
    bulk = together(partial(transform_dataset, both, graphs))
    rows.append(["Both encodings and `hierarchy`, by `transform_dataset`", bulk, each(both)])
    rows += [[name, "", each(own)] for name, own in theirs.items()]
    return table(["Milliseconds a graph", "In one call", "Graph by graph"], rows)


def _on_large_graphs() -> str:
    """road_ny's parts are its first nodes, with the edges among them."""

    def row(name: str, matrix: Any, error: float | None = None) -> list[str]:
        data = Data(edge_index=from_scipy_sparse_matrix(matrix)[0], num_nodes=matrix.shape[0])
        transform = RandomWalkPE(_STEPS, error=error, threads=1)
        seconds = _seconds(lambda: transform(data))
        return [
            name,
            f"{data.num_nodes:,}",
            f"{seconds:.2f}",
            f"{1e6 * seconds / data.num_nodes:.1f}",
        ]

    roads, papers = (
        scipy.io.mmread(data_folder() / "graphs" / name).tocsr()
        for name in ("road_ny.mtx.gz", "pubmed.mtx")
    )
    parts = {"An eighth": 8, "A quarter": 4, "Half": 2, "All": 1}
    sizes = {name: roads.shape[0] // share for name, share in parts.items()}
    rows = [row(f"{name} of road_ny", roads[:n, :n]) for name, n in sizes.items()]
    rows += [row("pubmed", papers), row("pubmed, `error=0.05`", papers, 0.05)]
    return table([f"`RandomWalkPE({_STEPS})`", "Nodes", "Seconds", "Microseconds a node"], rows)


def encodings(_: Lab) -> str:
    """On one thread."""
    torch.set_num_threads(1)
    return f"{_on_peptides()}\n\n{_on_large_graphs()}"
