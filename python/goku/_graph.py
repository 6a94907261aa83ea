"""The caller's graph, on its way to the extension and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from goku import _core
from goku._arguments import read_count, read_features, read_pairs, read_reals, require_length
from goku._context import Lease, lease_context
from goku._errors import InputError, warn
from goku._libraries import Array, Library, is_scipy_sparse, library_of
from goku._matrices import make_matrix, read_matrix
from goku._results import GraphResult


class Graph:
    """Checked, contiguous arrays of one library."""

    def __init__(self, library: Library, graph: Any, weights: Any, nodes: int | None) -> None:
        self.library = library
        self.warnings: list[str] = []
        self.lease: Lease | None = None
        self.stated_nodes = None if nodes is None else read_count(nodes, "nodes")
        self.features: dict[str, Any] = {}
        self.protected: Array | None = None
        if weights is not None and (isinstance(graph, GraphResult) or is_scipy_sparse(graph)):
            raise InputError("this graph holds its own weights, so it takes no others")
        result = graph if isinstance(graph, GraphResult) else None
        if result is not None:
            graph, weights = result.graph, result.weights
        self.matrix = graph if is_scipy_sparse(graph) else None
        if self.matrix is not None:
            graph, weights = read_matrix(self.matrix)
        self.edge_index = read_pairs(library, graph, "edge_index")
        if result is not None:
            self.state_nodes(result.nodes, "the graph")
        if self.matrix is not None:
            self.state_nodes(self.matrix.shape[0], "the matrix")
        self.weights = None if weights is None else read_reals(library, weights, "weights")
        if self.weights is not None:
            require_length(self.weights, self.edge_index.shape[1], "weights", "listed edge")

    def state_nodes(self, count: int, source: str) -> None:
        """Records that `source` is for `count` nodes."""
        if self.stated_nodes not in (None, count):
            raise InputError(f"there are {self.stated_nodes} nodes, but {count} in {source}")
        if self.stated_nodes is None and count < (needed := self.count_nodes()):
            raise InputError(f"the edges have {needed} nodes, but there are {count} in {source}")
        self.stated_nodes = read_count(count, f"the number of nodes in {source}")

    def count_nodes(self) -> int:
        """The number that was stated, or else the least that the edges need."""
        if self.stated_nodes is not None:
            return self.stated_nodes
        needed = int(self.edge_index.max()) + 1 if self.edge_index.shape[1] else 0
        return read_count(max(needed, 0), "the number of nodes")

    def add_features(self, features: Any) -> None:
        if features is not None:
            rows, self.features = read_features(self.library, features)
            self.state_nodes(rows, "the features")

    def protect(self, mask: Any) -> None:
        if mask is None:
            return
        array = self.library.adopt(mask, "protected")
        if (dtype := self.library.dtype_name(array)) != "bool" and len(array):
            raise InputError(f"protected must hold True or False for each edge, not {dtype}")
        require_length(array, self.edge_index.shape[1], "protected", "listed edge")
        self.protected = self.library.cast(array, "uint8")

    def grow(self, nodes: int, old_offsets: Array | None, new_offsets: Array | None) -> None:
        """Takes on the numbers of a result that has more nodes."""
        self.stated_nodes = nodes
        if old_offsets is not None and new_offsets is not None:
            arcs = self.library.cast(self.edge_index, "int64")
            graphs = self.library.xp.searchsorted(old_offsets, arcs, side="right") - 1
            self.edge_index = arcs + (new_offsets - old_offsets)[graphs]

    def context(self, device: object, threads: int) -> _core.Context:
        """A context that is this call's until `end`."""
        self.lease = lease_context(self.library, device, threads, self.warnings)
        return self.lease.context

    def end(self) -> None:
        if self.lease is not None:
            self.lease.end()

    def core(self) -> _core.Graph:
        self.stated_nodes = self.count_nodes()
        return _core.Graph(
            self.stated_nodes,
            self.edge_index,
            self.weights,
            protected=self.protected,
            **self.features,
        )

    def take(self, fields: dict[str, Any], *arrays: str) -> dict[str, Any]:
        """A result of the extension's, without its warnings and with `arrays` in this library."""
        self.warnings += fields.pop("warnings", [])
        for key in arrays:
            if fields[key] is not None:
                fields[key] = self.library.receive(fields[key])
        return fields

    def as_given(self, edge_index: Array, weights: Array) -> Any:
        """A graph in the form that the caller's has."""
        if self.matrix is None:
            return edge_index
        return make_matrix(self.matrix, edge_index, weights, self.count_nodes())


@contextmanager
def reading(graph: Any, weights: Any, nodes: int | None) -> Iterator[Graph]:
    """The scope of a call. It issues the graph's warnings at its end."""
    library = library_of(graph.graph if isinstance(graph, GraphResult) else graph)
    with library.active():
        checked = Graph(library, graph, weights, nodes)
        yield checked
        checked.end()
    warn(dict.fromkeys(checked.warnings))
