"""What every kind of graph provides. The base class is the plainest kind, an `edge_index`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from goku import _core
from goku._errors import InputError, spell_keyword
from goku.arrays.libraries import Array


@dataclass
class Made:
    """A graph that goku made, as sorted arcs. `Rewired` describes the fields."""

    nodes: int
    edge_index: Array
    weights: Array
    origins: Array
    types: Array
    steps: Array
    node_offsets: Any = None
    edge_offsets: Any = None
    levels: Any = None
    parents: Any = None

    def keep(self, chosen: Array) -> None:
        """Drops the arcs that are False in `chosen`. The arrays must be NumPy's."""
        self.edge_index = self.edge_index.compress(chosen, axis=1)
        for key in ("weights", "origins", "types", "steps"):
            setattr(self, key, getattr(self, key)[chosen])


class Form:
    weights: Any
    nodes: int | None = None
    names: list[Any] | None = None
    """The nodes in order, where they have names."""
    node_offsets: Array | None = None
    """Where each graph's nodes begin, if this is a batch."""
    features: str | None = None
    """The attribute in which the graph itself holds node features."""
    duplicates: str | None = None
    """The rule for an edge that is listed more than once."""
    arc_rule = _core.ArcRule.both_directions
    called = "the graph"
    spell: Callable[[str, Any], str] = staticmethod(spell_keyword)
    """How advice shows an option to this caller."""

    def __init__(self, edge_index: Any, weights: Any) -> None:
        self.edge_index, self.weights = edge_index, None if weights is False else weights
        self.warnings: list[str] = []
        if hasattr(edge_index, "sparse_size"):  # PyTorch Geometric's EdgeIndex.
            sizes = set(edge_index.sparse_size()) - {None}
            if len(sizes) > 1:
                raise refuse_bipartite(f"edge_index has the size {edge_index.sparse_size()}")
            if None not in edge_index.sparse_size():
                self.nodes = sizes.pop()

    def has_attribute(self, name: str) -> bool:
        """Whether this is a `Data` that has the attribute, such as "y"."""
        return False

    def edge_column(self, value: Any, name: str) -> Any:
        """The argument `name`, with an entry for each listed edge. It may name an attribute."""
        return value

    def for_solver(self, edge_index: Array) -> "Form":
        """The form that a solver keeps to read later arguments, given its `edge_index`."""
        # The caller's graph is kept only if later arguments must be matched to its names.
        return Form(None, None) if self.names is None else self

    def node_rows(self, value: Any, name: str) -> Any:
        """The argument `name`, with an entry for each node, in the nodes' order."""
        return value

    def node_numbers(self, value: Any, name: str) -> Any:
        """The argument `name`, which lists nodes, as their numbers."""
        return value

    def pairs(self, value: Any) -> Any:
        """Pairs of nodes, as numbers in the shape (2, count)."""
        return value

    def on_nodes(self, values: Array, like: Any = None) -> Any:
        """A result with a row for each node. It is keyed by name if the argument `like` was."""
        return values

    def on_edges(self, values: Array) -> Any:
        """A result with a value for each listed edge, in the form that suits this kind of graph."""
        return values

    def names_for(self, nodes: int) -> list[Any] | None:
        """The names of the nodes in a result that has `nodes` nodes."""
        return None

    def write(self, made: Made) -> tuple[Any, dict[str, Any]]:
        """`made` in this kind, and the keywords with which `read` takes that graph again.

        A kind that lists fewer arcs than `made` has drops the others from `made` too.
        """
        return made.edge_index, {"weights": made.weights}


def refuse_other_weights(weights: Any) -> None:
    if weights is not None and weights is not False:
        raise InputError("this graph holds its own weights, so it takes no others")


def refuse_bipartite(reason: str) -> InputError:
    return InputError(
        f"{reason}, so the graph is bipartite and each side counts its own nodes from 0; "
        "make one graph of it, with the first side's size added to edge_index[1]"
    )
