"""NetworkX's `Graph` and `MultiGraph`."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from goku._errors import InputError
from goku.arrays.libraries import Array, is_of
from goku.forms.form import Made
from goku.forms.named import NamedForm, find_weight_column, is_number


class NetworkForm(NamedForm):
    """Nodes and edges are in the graph's own order."""

    def __init__(
        self, graph: Any, weights: Any, names: list[Any] | None, duplicates: str | None
    ) -> None:
        if graph.is_directed():
            raise InputError(
                f"goku takes undirected graphs, not a {type(graph).__name__}; to keep every arc "
                "of G as an edge: H = networkx.MultiGraph(); H.add_nodes_from(G.nodes(data=True)); "
                "H.add_edges_from(G.edges(data=True))"
            )
        self._graph, self._edges = graph, list(graph.edges)
        self._attributes = [attributes for *_, attributes in graph.edges(data=True)]
        self._name_nodes(graph, names)
        if weights is None:
            keys = sorted(set().union(*self._attributes), key=str)
            numeric = {key: is_number(own.get(key) for own in self._attributes) for key in keys}
            weights = find_weight_column(numeric)
        self._weight_key = weights if isinstance(weights, str) else None
        # NetworkX adds up parallel edges, and gives an edge without a weight the weight 1.
        if graph.is_multigraph() and weights is not False:
            duplicates = duplicates or "sum"
        if self._weight_key == "weight":
            weights = [attributes.get("weight", 1) for attributes in self._attributes]
        ends = self._numbers_of(end for edge in self._edges for end in edge[:2]).reshape(-1, 2).T
        self._list_edges(ends, self.edge_column(weights, "weights"), duplicates)

    def node_rows(self, value: Any, name: str) -> Any:
        if isinstance(value, str):
            value = {node: own[value] for node, own in self._graph.nodes.items() if value in own}
        return super().node_rows(value, name)

    def edge_column(self, value: Any, name: str) -> Any:
        if isinstance(value, str):
            if name == "protected" and any(value in own for own in self._attributes):
                return [attributes.get(value, False) for attributes in self._attributes]
            for edge, attributes in zip(self._edges, self._attributes, strict=True):
                if value not in attributes:
                    raise InputError(f"the edge {edge!r} has no {value!r} to take {name} from")
            return [attributes[value] for attributes in self._attributes]
        if not (isinstance(value, Mapping) or is_of(value, "pandas", "Series")):
            return value
        by_edge = dict(value.items())
        try:
            return [by_edge[e if e in by_edge else (e[1], e[0], *e[2:])] for e in self._edges]
        except KeyError as error:
            raise InputError(f"{name} has no entry for the edge {error.args[0]!r}") from None

    def write(self, made: Made) -> tuple[Any, dict[str, Any]]:
        self._list_new_edges_once(made)
        networkx, names = sys.modules["networkx"], self.names_for(made.nodes)
        is_multigraph = self._graph.is_multigraph()
        if not is_multigraph and len(made.origins):
            # A new edge may join the ends of an old edge of weight 0, and then comes right after
            # it. A Graph holds only one of the two, so keep the new edge.
            made.keep(np.append(np.diff(made.edge_index).any(0), True))
        out = networkx.MultiGraph() if is_multigraph else networkx.Graph()
        out.graph.update(self._graph.graph)
        out.add_nodes_from((name, self._graph.nodes.get(name, {})) for name in names)
        key = self._key_for_weights(set().union(*self._attributes))
        columns = (*made.edge_index.tolist(), made.weights.tolist(), made.origins.tolist())
        edges = []
        for u, v, weight, origin in zip(*columns, strict=True):
            if origin >= 0:
                edge, old = self._edges[origin], self._attributes[origin]
            else:
                edge = (names[u], names[v])
                old = {} if is_multigraph else self._graph.get_edge_data(*edge, {})
            edges.append((*edge, old if key is None else old | {key: weight}))
        out.add_edges_from(edges)
        return out, {"weights": made.weights if key is None else key}

    def on_edges(self, values: Array) -> Any:
        return dict(zip(self._edges, values.tolist(), strict=True))
