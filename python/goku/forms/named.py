"""What files, NetworkX graphs and DataFrames share: named nodes, and a list of undirected edges."""

import numbers
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from operator import length_hint
from typing import Any

import numpy as np

from goku import _core
from goku._errors import InputError
from goku.arrays.libraries import Array, is_of
from goku.forms.form import Form, Made


def is_indexed(value: Any) -> bool:
    return is_of(value, "pandas", "Series") or is_of(value, "pandas", "DataFrame")


def is_number(values: Iterable[Any]) -> bool:
    """Whether any of a column's values is a number, other than True and False."""
    return any(type(own) is not bool and isinstance(own, numbers.Number) for own in values)


def are_integers(names: Iterable[Any]) -> bool:
    """Whether every name is an integer."""
    # A test against Integral is slow, so it is made once for each type, and not for each name.
    return all(issubclass(kind, numbers.Integral) for kind in set(map(type, names)))


def find_weight_column(is_numeric: dict[Any, bool]) -> Any:
    """Which column besides the ends holds the weights, by the command's rule. It may be None."""
    keys = list(is_numeric)
    found, doubtful = _core.weight_column([str(key) for key in keys], list(is_numeric.values()))
    if doubtful:
        raise InputError(
            f"any of {[keys[i] for i in doubtful]} may hold the weights; "
            f"read one with weights={keys[doubtful[0]]!r}, or none with weights=False"
        )
    return None if found is None else keys[found]


class NamedForm(Form):
    names: list[Any]
    nodes: int
    arc_rule = _core.ArcRule.own_columns
    _weight_key: Any = None
    """The column that the weights were read from."""

    def _name_nodes(self, own: Iterable[Any], names: list[Any] | None) -> Array:
        """Numbers the nodes in the order of `names`, or else of `own`. Returns `own`'s numbers."""
        self.names = list(own if names is None else names)
        self.nodes = len(self.names)
        if names is None:
            return np.arange(self.nodes)
        return self._numbers_of(own, "the second graph must be on the first's nodes, but that")

    def _list_edges(self, ends: Array, weights: Any, duplicates: str | None) -> None:
        """Sets the edges. `sum` must add the rows (u, v) and (v, u), so both get one direction."""
        super().__init__(np.sort(ends, axis=0) if duplicates == "sum" else ends, weights)
        self._ends, self.duplicates = ends, duplicates
        u, v = ends[:, ends[0] != ends[1]] if duplicates == "sum" else ends[:, :0]
        if len(u) and np.isin(u * self.nodes + v, v * self.nodes + u).any():
            self.warnings.append("duplicates='sum' added a row (v, u) to the row (u, v)")

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        return {name: number for number, name in enumerate(self.names)}

    def _numbers_of(self, names: Iterable[Any], graph: str = "the graph") -> Array:
        try:
            return np.array([self._numbers[name] for name in names], np.int64)
        except KeyError as error:
            raise InputError(f"{graph} has no node {error.args[0]!r}") from None

    def node_rows(self, value: Any, name: str) -> Any:
        if isinstance(value, Mapping):
            keys, rows = list(value), list(value.values())
        elif is_indexed(value):
            keys, rows = value.index, value.to_numpy()
        else:
            return value
        places = self._numbers_of(keys, f"{name} is matched by node, but the graph")
        counts = np.bincount(places, minlength=self.nodes)
        if len(bad := np.flatnonzero(counts != 1)):
            count, node = counts[bad[0]], self.names[bad[0]]
            raise InputError(f"{name} has {count} entries for the node {node!r}")
        order = places.argsort()
        return [rows[i] for i in order] if isinstance(rows, list) else rows[order]

    def on_nodes(self, values: Array, like: Any = None) -> Any:
        if isinstance(like, Mapping):
            return dict(zip(like, values[self._numbers_of(like)].tolist(), strict=True))
        if not is_indexed(like):
            return values
        labels = {"columns": like.columns} if like.ndim == 2 else {"name": like.name}
        return type(like)(values[self._numbers_of(like.index)], like.index, **labels)

    def node_numbers(self, value: Any, name: str) -> Any:
        return self._numbers_of(value, f"{name} lists nodes by name, but the graph")

    def pairs(self, value: Any) -> Any:
        rows = list(value.itertuples(index=False) if hasattr(value, "itertuples") else value)
        if any(isinstance(row, str) or length_hint(row) != 2 for row in rows):
            raise InputError("pairs of named nodes must be a list of (u, v)")
        return self._numbers_of(name for row in rows for name in row).reshape(-1, 2).T

    def names_for(self, nodes: int) -> list[Any]:
        """New nodes are named as in the command's files."""
        new = range(1, nodes - self.nodes + 1)
        if not new or are_integers(self.names):
            largest = int(max(self.names)) if new else 0
            return [*self.names, *(largest + i for i in new)]
        stem = "cluster"
        while any(isinstance(name, str) and name.startswith(stem) for name in self.names):
            stem = f"_{stem}"
        return [*self.names, *(f"{stem}{i}" for i in new)]

    def _list_new_edges_once(self, made: Made) -> None:
        """Keeps one direction of each new edge. Each old entry keeps its direction in the input."""
        made.keep((made.origins >= 0) | (made.edge_index[0] < made.edge_index[1]))
        old = np.flatnonzero(made.origins >= 0)
        origins = made.origins[old]
        for side in (0, 1):
            made.edge_index[side][old] = self._ends[side][origins]

    def _key_for_weights(self, keys: Collection[Any]) -> Any:
        """The column for the new weights, or None if the input has a `weight` that was not read."""
        return "weight" if self._weight_key is None and "weight" not in keys else self._weight_key
