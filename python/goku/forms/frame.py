"""A pandas DataFrame with a row for each edge."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from goku import _core
from goku._errors import InputError
from goku.arrays.libraries import Array, is_of
from goku.forms.form import Made
from goku.forms.named import NamedForm, find_weight_column, is_indexed, is_number


class FrameForm(NamedForm):
    """Nodes are in the order of their sorted ids, as in a file."""

    def __init__(
        self,
        frame: Any,
        weights: Any,
        names: list[Any] | None,
        duplicates: str | None,
        bipartite: bool,
        columns: Sequence[Any],
    ) -> None:
        if not frame.columns.is_unique:
            raise InputError(f"the DataFrame's columns repeat a name: {list(frame.columns)}")
        self._index = index = frame.index
        # An index that does more than count the rows is carried to the result as columns are. Its
        # named levels may also be read as ends or weights, and so may the levels of a MultiIndex
        # without names.
        is_free = [own is not None and own not in frame.columns for own in index.names]
        levels = [own if is_free[i] else f"level_{i}" for i, own in enumerate(index.names)]
        self._levels = [] if is_of(index, "pandas", "RangeIndex") and not index.name else levels
        self._table = frame.reset_index(drop=not self._levels, names=self._levels or None)
        is_unnamed = index.nlevels > 1 and not any(index.names)
        offered = [key for i, key in enumerate(levels) if is_free[i] or is_unnamed] + list(frame)
        chosen: list[Any] = columns.split(",") if isinstance(columns, str) else list(columns)
        if len(chosen) not in (0, 2, 3) or len(set(chosen) & {*self._table}) < len(chosen):
            raise InputError(
                f"columns must be a source, a target and perhaps a weight from "
                f"{list(self._table)}, not {columns!r}"
            )
        if weights is None and len(chosen) == 3:
            self._weight_key = chosen[2]
        elif isinstance(weights, str | int) and not isinstance(weights, bool):
            self._weight_key = weights
        offered = [key for key in offered if key != self._weight_key]
        self._numeric = {key: is_number(self._table[key].dropna()[:1].tolist()) for key in offered}
        self._columns, two_kinds = (chosen[:2], False) if chosen else self._find_ends(offered)
        if weights is None and not chosen:
            self._weight_key = find_weight_column(self._besides(self._columns))
        if self._weight_key is not None:
            weights = self._values(self._weight_key, "weights")
        ends = self._read_ends(names, bipartite, two_kinds)
        self._keeps_ids = not bipartite
        self._list_edges(ends, self.edge_column(weights, "weights"), duplicates)

    def _besides(self, ends: list[Any]) -> dict[Any, bool]:
        return {key: own for key, own in self._numeric.items() if key not in ends}

    def _advise(self, ends: list[Any]) -> str:
        """The keyword that reads these ends, and with them any column that is named as weights."""
        others = self._besides(ends)
        found, _ = _core.weight_column(list(map(str, others)), list(others.values()))
        return f"columns={ends if found is None else [*ends, list(others)[found]]}"

    def _find_ends(self, columns: list[Any]) -> tuple[list[Any], bool]:
        """The two ends by the command's rule, and whether they name two kinds of thing."""
        if (found := _core.end_columns(list(map(str, columns)))) is not None:
            return [columns[found[0]], columns[found[1]]], found[2]
        likely = sorted(columns, key=lambda key: key not in ("source", "target"))[:2]
        hint = f"; name them, as in {self._advise(likely)}" if len(likely) == 2 else ""
        raise InputError(f"cannot tell the source and target among the columns {columns}{hint}")

    def _read_ends(self, names: list[Any] | None, bipartite: bool, two_kinds: bool) -> Array:
        codes, ids = zip(*map(self._distinct_ids, self._columns), strict=True)
        # The second of two graphs may be goku's output, whose names already have the prefix of
        # their side.
        if bipartite and not {*ids[0], *ids[1]} <= {*(names or ())}:
            sides = zip(self._columns, ids, strict=True)
            ids = tuple([f"{column}:{name}" for name in own] for column, own in sides)
        elif two_kinds and not bipartite and (shared := set(ids[0]) & set(ids[1])):
            raise InputError(
                f"the columns {self._columns[0]} and {self._columns[1]} seem to hold two kinds of "
                f"thing, but both have the id {min(shared, key=str)!r}; pass bipartite=True if "
                f"that is two nodes, or {self._advise(self._columns)} if it is one"
            )
        try:
            distinct = sorted({*ids[0], *ids[1]})
        except TypeError:
            raise InputError("the ids must be of one type, such as numbers or text") from None
        self._name_nodes(distinct, names)
        return np.stack([self._numbers_of(ids[side])[codes[side]] for side in (0, 1)])

    def _distinct_ids(self, column: Any) -> tuple[Array, list[Any]]:
        """Each row's place among the column's distinct ids, and those ids."""
        codes, distinct = self._table[column].factorize()
        if (missing := (codes < 0) | self._table[column].isin(["", "-"]).to_numpy(bool)).any():
            raise InputError(f"the row {self._index.tolist()[missing.argmax()]!r} has no {column}")
        ids = distinct.tolist()
        if fractions := [own for own in ids if isinstance(own, float) and not own.is_integer()]:
            raise InputError(
                f"the column {column} has {fractions[0]}, but a fraction is no id; name the ends "
                f"among {list(self._table)} with columns=[SOURCE, TARGET]"
            )
        return codes, [int(own) if isinstance(own, float) else own for own in ids]

    def _values(self, column: Any, name: str) -> Array:
        if column not in self._table.columns:
            raise InputError(f"the DataFrame has no column {column!r} to take {name} from")
        return self.edge_column(self._table[column].set_axis(self._index), name)

    def edge_column(self, value: Any, name: str) -> Any:
        if isinstance(value, str):
            return self._values(value, name)
        if not is_indexed(value):
            return value
        if not value.index.equals(self._index):
            if not (value.index.is_unique and self._index.is_unique):
                raise InputError(f"{name} is matched by row, but an index has repeats")
            value = value.reindex(self._index)
        if name == "protected" and value.dtype == "boolean":
            # The new rows of an earlier result have no entry, and are not protected.
            value = value.fillna(False)
        if value.ndim == 1 and (missing := value.isna()).any():
            raise InputError(f"the row {missing.idxmax()!r} has no entry in {name}")
        array = value.to_numpy()
        return array.tolist() if array.dtype == object else array

    def write(self, made: Made) -> tuple[Any, dict[str, Any]]:
        self._list_new_edges_once(made)
        table, names = self._table, self.names_for(made.nodes)
        out = table.drop(columns=self._columns)
        # New edges have missing entries, which would turn integers into floats and round the large
        # ones. So integer and boolean columns get pandas' nullable types.
        if (made.origins < 0).any():
            whole = out.select_dtypes(["integer", "bool"]).convert_dtypes()
            out = out.astype(whole.dtypes.to_dict())
        out = out.reindex(made.origins).reset_index(drop=True)
        for column, numbers in zip(self._columns, made.edge_index.tolist(), strict=True):
            out[column] = [names[number] for number in numbers]
        # The ends keep their dtype only if both columns have the same dtype and no node was added.
        # A new edge may have either column's ids at either end, and a new node's id may fit neither
        # dtype.
        source, target = table[self._columns].dtypes
        if source == target and made.nodes == self.nodes and self._keeps_ids:
            out = out.astype(dict.fromkeys(self._columns, source))
        out = out[list(table)]
        # A new edge may join two nodes of one side of a bipartite graph, so the columns no longer
        # stand for the sides, and are renamed.
        ends = self._columns
        if not self._keeps_ids and not {"source", "target"} & {*out, *self._levels}:
            ends = ["source", "target"]
            out = out.rename(columns=dict(zip(self._columns, ends, strict=True)))
        reading = {"weights": made.weights, "columns": ends}
        if (key := self._key_for_weights(table.columns)) is not None:
            out[key] = made.weights
            reading = {"columns": [*ends, key]}
        if self._levels:
            out = out.set_index(list(out)[: len(self._levels)]).rename_axis(self._index.names)
        return out, reading

    def on_edges(self, values: Array) -> Any:
        return sys.modules["pandas"].Series(values, self._index)
