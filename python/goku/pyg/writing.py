"""The options of `Rewire` that say how a `Data` is written back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from goku._errors import InputError, spell_keyword
from goku.arrays.arguments import read_count

# The order matters: Writer._refuse_to_overwrite takes the leading names of each list.
SET_FOR_EDGES = ("edge_step", "edge_origin", "rewired_weight", "edge_index", "edge_type")
SET_FOR_NODES = ("node_level", "node_parent", "parent_index")
# PyTorch Geometric decides how to batch an attribute by these words in its name, so a prefix must
# not contain them.
_PREFIX = re.compile(r"(?!_|.*(index|batch|adj|node))\w+")


def _plain(value: Any) -> Any:
    """An array as a list, since the `repr` of a transform must show every entry of a fill."""
    return value.tolist() if hasattr(value, "tolist") else value


@dataclass
class Writing:
    fill_value: Any = None
    edge_attrs: Any = None
    output_weights: bool = True
    added_type: int | None = None
    prefix: str | None = None
    transform: str | None = None
    """The name of the transform that is running, for advice. It is None in a call."""
    seen: dict[str, set[str]] = field(default_factory=dict)
    """For each attribute, the owners that its length has shown in this and earlier graphs."""

    def __post_init__(self) -> None:
        prefix, names, fill = self.prefix, self.edge_attrs, self.fill_value
        if not isinstance(prefix, str | None):
            raise TypeError(f"prefix must be a name, or None, not {prefix!r}")
        if prefix is not None and not _PREFIX.fullmatch(prefix):
            raise InputError("prefix must be a name without 'index', 'batch', 'adj' or 'node'")
        if isinstance(names, str) or not all(isinstance(key, str) for key in names or ()):
            raise TypeError(f"edge_attrs must be a list of names or a dict by name, not {names!r}")
        if names is not None:
            self.edge_attrs = dict(names) if isinstance(names, Mapping) else list(names)
        if not isinstance(self.output_weights, bool):
            raise TypeError(f"output_weights must be True or False, not {self.output_weights!r}")
        if self.added_type is not None:
            self.added_type = read_count(self.added_type, "added_type")
        self.fills: dict[str, Any] = {}
        """The entries of a `fill_value` that is a dict."""
        if isinstance(fill, Mapping):
            self.fill_value = self.fills = {key: _plain(value) for key, value in fill.items()}
        elif fill is not None:
            self.fill_value = _plain(fill)
            if np.asarray(self.fill_value).dtype.kind not in "biuf":
                raise TypeError(f"fill_value must be a number, a row or a dict, not {fill!r}")
        for key in self.fills:
            if not isinstance(key, str):
                raise TypeError("the keys of fill_value must be the names of attributes")
            if key in SET_FOR_EDGES + SET_FOR_NODES:
                hint = "; use added_type" if key == "edge_type" else ""
                raise InputError(f"goku sets {key}, so it takes no fill_value{hint}")

    @property
    def stated(self) -> dict[str, bool]:
        """For each attribute that `edge_attrs` names, whether it belongs to the edges."""
        names = self.edge_attrs
        return dict(names) if isinstance(names, dict) else dict.fromkeys(names or (), True)

    def spell(self, option: str, value: Any) -> str:
        if self.transform is None:
            return spell_keyword(option, value)
        return f"{self.transform}({spell_keyword(option, None if value is False else value)})"

    def spell_owners(self, keys: Any, of_edges: bool) -> str:
        """The `edge_attrs` to advise: its present value, extended to say whose `keys` are."""
        stated = self.stated | dict.fromkeys(keys, of_edges)
        return self.spell("edge_attrs", list(stated) if all(stated.values()) else stated)
