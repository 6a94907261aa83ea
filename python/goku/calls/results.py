"""What the calls return. Arrays are of the input's library, on its device; reals are float64.

A class declares here only the fields that Python adds. python/src/results.hpp describes the rest.
"""

from typing import Any

from goku import _catalog
from goku.arrays.libraries import Array
from goku.calls.display import Drawing, Result, histogram


class GraphResult(Result):
    """A graph that goku made. Any call takes it in place of `graph`, `weights` and `nodes`."""

    graph: Any
    """An int64 `edge_index` with both directions, sorted; or an object of the input's kind.
    The input's self-loops stay."""
    weights: Array
    """A weight for each column of an `edge_index`, entry of a matrix (row by row), row of a
    DataFrame, or edge of a NetworkX graph."""
    origins: Array
    """For each weight, its edge's position in the input, or -1 if the edge is new. An arc whose
    direction the input lacks gets the position of its reverse."""
    nodes: int
    names: list[Any] | None
    """The nodes in order, where they have names."""
    _reading: dict[str, Any]
    """The keywords with which a call reads `graph` again."""
    _drawing: Drawing


class RewiringResult(GraphResult):
    types: Array
    """For each weight, 0 for an old edge and 1 for a new edge. For LASER, a new edge has its ends'
    distance minus 1. In a hierarchy, 1 is upward, 2 downward and 3 between clusters."""
    steps: Array
    """For each weight, 0 for an old edge, and otherwise the step that added it, from 1."""
    added_nodes: int
    """How many of `nodes` are new."""


class Rewired(_catalog.RewiredFields, RewiringResult):
    """A rewired graph and its report."""


class RewiredBatch(_catalog.RewiredBatchFields, RewiringResult):
    """Rewired graphs, as one. Counts are sums over the graphs."""

    edge_offsets: Array
    """Graph i has the entries from `edge_offsets[i]` up to `edge_offsets[i + 1]`."""


class Sparsified(_catalog.SparsifiedFields, GraphResult):
    """A reweighted subgraph with the input's components."""


class Curvatures(Result):
    """The curvature of each edge."""

    values: Any


class Eigenpairs(_catalog.EigenpairsFields, Result):
    """The Laplacian's smallest eigenpairs after every component's zero."""

    names: list[Any] | None
    """The node of each row of `vectors`, where they have names."""

    def _figure(self) -> str:
        return histogram(self.eigenvalues, "eigenvalue", "pairs")


class BatchEigenpairs(_catalog.BatchEigenpairsFields, Result):
    """Each graph's own smallest eigenpairs after its components' zeros."""

    def _figure(self) -> str:
        return histogram(self.eigenvalues[:, 0], "first eigenvalue", "graphs")


class Resistances(_catalog.ResistancesFields, Result):
    """Effective resistances."""

    values: Any

    def _figure(self) -> str:
        return histogram(self.values, "effective resistance", "values")


class TotalResistances(_catalog.TotalResistancesFields, Result):
    """The total resistance of each graph of a batch."""

    def _figure(self) -> str:
        return histogram(self.values, "total resistance", "graphs")


class TotalResistance(_catalog.TotalResistanceFields, Result):
    """The sum of effective resistances over all connected pairs of nodes."""


class Solution(_catalog.SolutionFields, Result):
    """The solution of Lx = b."""


class Comparison(_catalog.ComparisonFields, Result):
    """How a graph differs from the one that it was made from."""


class Likelihood(_catalog.LikelihoodFields, Result):
    """How likely it is that sampling from a latent graph leaves the observed one."""


class Diagnosis(_catalog.DiagnosisFields, Result):
    """A graph's bottleneck."""

    cut_edges: list[tuple[Any, Any]]
    """The edges of the sparsest cut, as pairs of nodes."""
    worst_nodes: list[Any]
    """Up to five nodes, of the greatest mean resistance to the others."""
    regions: Array
    """For each node: 2 on the cut's smaller side, 1 on its other, and 0 in another component."""
    _drawing: Drawing


class Diagnoses(Result):
    """A diagnosis for each graph, whose nodes count from 0, and advice for the median one."""

    graphs: list[Diagnosis]
    worst_graphs: list[int]
    """The numbers of up to ten graphs, beginning with the graph of the tightest cut."""
    advice: str

    def _figure(self) -> str:
        diameters = histogram([graph.diameter for graph in self.graphs], "diameter", "graphs")
        cuts = [graph.conductance or 0 for graph in self.graphs]
        return diameters + histogram(cuts, "conductance", "graphs")
