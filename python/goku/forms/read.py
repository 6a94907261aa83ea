"""Chooses the `Form` that reads the kind of graph that the caller passed."""

import importlib
import os
from collections.abc import Sequence
from typing import Any, Literal

from goku._errors import InputError
from goku.arrays.libraries import is_of, is_scipy_sparse, is_sparse_tensor
from goku.calls.results import GraphResult
from goku.forms.file import FileForm, GraphFile, read_graph
from goku.forms.form import Form
from goku.forms.frame import FrameForm
from goku.forms.matrix import MatrixForm
from goku.forms.network import NetworkForm

Batches = Literal["refused", "whole", "divided"]
"""How a call takes a batch: not at all, as one disconnected graph, or graph by graph."""

_PYG = "torch_geometric.data"
_CONVERSIONS = {
    (_PYG, "HeteroData"): "graph.to_homogeneous(), or for one relation "
    "graph.edge_type_subgraph([relation]).to_homogeneous()",
    (_PYG, "TemporalData"): "torch_geometric.data.Data(edge_index=graph.edge_index, "
    "time=graph.t, num_nodes=graph.num_nodes)",
    ("dgl", "DGLGraph"): "torch_geometric.utils.from_dgl(graph)",
    ("igraph", "Graph"): "graph.to_networkx()",
}


def read(
    graph: Any,
    weights: Any = None,
    duplicates: Any = None,
    bipartite: bool = False,
    columns: Sequence[Any] = (),
    *,
    names: list[Any] | None = None,
    batches: Batches = "refused",
    writing: dict[str, Any] | None = None,
) -> Form:
    """Wraps any kind of graph in its `Form`. Named nodes are numbered as in `names`, if given.

    `writing` has the options of `Rewire` that say how a `Data` is written back.
    """
    if isinstance(graph, GraphResult):
        again: Any = graph._reading | ({} if weights is None else {"weights": weights})
        names = graph.names if names is None else names
        form = read(graph.graph, **again, names=names, batches=batches, writing=writing)
        form.nodes = graph.nodes if form.names is None else form.nodes
        return form
    for (module, kind), conversion in _CONVERSIONS.items():
        if is_of(graph, module, kind):
            raise InputError(f"goku does not take {module}.{kind}; pass {conversion}")
    first = graph[0] if isinstance(graph, list) and graph else None
    if is_of(graph, _PYG, "Dataset") or is_of(first, _PYG, "Data"):
        graph = importlib.import_module(_PYG).Batch.from_data_list(list(graph))
    is_data, is_path = is_of(graph, _PYG, "Data"), isinstance(graph, str | os.PathLike)
    if writing and not is_data:
        raise InputError(f"{next(iter(writing))} is only for the Data of PyTorch Geometric")
    if is_of(graph, "pandas", "DataFrame"):
        return FrameForm(graph, weights, names, duplicates, bipartite, columns)
    if is_path:
        if isinstance(weights, str):
            raise InputError(f"for a file, write columns=[SOURCE, TARGET, {weights!r}]")
        options = {"duplicates": duplicates, "bipartite": bipartite, "columns": columns}
        return FileForm(read_graph(graph, unweighted=weights is False, **options), weights, names)
    if bipartite or len(columns):
        raise InputError("bipartite and columns are only for a path or a DataFrame")
    if is_of(graph, "networkx", "Graph"):
        return NetworkForm(graph, weights, names, duplicates)
    if isinstance(graph, GraphFile):
        if duplicates is not None:
            raise InputError("this file has been read already; give duplicates to read_graph")
        return FileForm(graph, weights, names)
    if is_data:
        # This imports PyTorch, so it is loaded only once the caller has imported PyTorch.
        from goku.forms.data import DataForm

        form = DataForm(graph, weights, batches, writing or {})
    elif is_scipy_sparse(graph) or is_sparse_tensor(graph):
        form = MatrixForm(graph, weights)
    elif len(shape := tuple(getattr(graph, "shape", ()))) == 2 and shape[0] == shape[1] > 2:
        raise InputError(
            f"an edge_index must have the shape (2, count), not {shape}; "
            "pass an adjacency matrix as a sparse one, such as scipy.sparse.csr_array(matrix)"
        )
    else:
        form = Form(graph, weights)
    form.duplicates = duplicates
    return form
