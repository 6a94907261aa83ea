"""The Laplacian encoding's time on Peptides-func, beside the usual ways to get it."""

from collections.abc import Callable
from time import process_time
from timeit import repeat

import numpy as np
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.transforms import AddLaplacianEigenvectorPE

from accuracy_studies import Lab
from goku.pyg import LaplacianPE
from range_tasks import TASKS
from report import table

_VECTORS = 10


def _seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs, since the first also pays for fresh memory."""
    return min(repeat(work, timer=process_time, repeat=3, number=1))


def _by_numpy(graph: Data) -> object:
    u, v = graph.edge_index.numpy()
    scale = np.bincount(u, minlength=graph.num_nodes).clip(1) ** -0.5
    matrix = np.eye(graph.num_nodes)
    matrix[u, v] = -scale[u] * scale[v]
    return np.linalg.eigh(matrix)[1][:, 1 : _VECTORS + 1].copy()


def encodings(_: Lab) -> str:
    """On one thread, for every fifth graph that PyTorch Geometric can take."""
    torch.set_num_threads(1)
    graphs = [graph for part in TASKS["Peptides-func"].sets(0) for graph in part][::5]
    graphs = [graph for graph in graphs if graph.num_nodes > _VECTORS + 1]
    batch = Batch.from_data_list(graphs)
    ours, theirs = (
        LaplacianPE(_VECTORS, threads=1),
        AddLaplacianEigenvectorPE(_VECTORS, is_undirected=True),
    )
    times = {
        "`LaplacianPE`, in one call": _seconds(lambda: ours(batch)),
        "`LaplacianPE`, graph by graph": _seconds(lambda: list(map(ours, graphs))),
        "NumPy's `eigh`": _seconds(lambda: list(map(_by_numpy, graphs))),
        "`AddLaplacianEigenvectorPE`": _seconds(lambda: list(map(theirs, graphs))),
    }
    first = next(iter(times.values()))
    rows = [
        [name, f"{1e3 * own / len(graphs):.3f}", f"{own / first:.1f}×"]
        for name, own in times.items()
    ]
    return table(["", "Milliseconds a graph", "Ratio"], rows)
