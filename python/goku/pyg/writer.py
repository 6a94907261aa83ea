"""Writes a graph that goku made into a copy of the caller's `Data`.

Every attribute is rewritten as weights, carried with its edges or nodes, left because it does not
depend on them, or refused by name.
"""

import copy
from dataclasses import dataclass
from typing import Any

import torch

from goku._errors import InputError
from goku.arrays.libraries import Array
from goku.forms.form import Made
from goku.pyg import collections
from goku.pyg.attributes import Layout, Owners, find_owners
from goku.pyg.carry import MEAN, as_one, carry, choose_fills, with_means, within_graphs
from goku.pyg.writing import SET_FOR_EDGES, SET_FOR_NODES, Writing

_STALE = {
    "adj": "what makes it",
    "adj_t": "ToSparseTensor",
    "edge_resistance": "ResistanceEncoding",
    "pair_resistance": "ResistanceEncoding",
}
"""The attributes that describe the old edges, and the transform that must come later."""


@dataclass
class Writer:
    layout: Layout
    writing: Writing
    read: dict[str, Array]
    """The attributes that were read as weights."""
    made: Made
    warnings: list[str]

    def __post_init__(self) -> None:
        self.store, self.replaces = self.layout.data._store, self.writing.prefix is None
        self.adds_edges = self.replaces and bool((self.made.origins < 0).any())
        self.adds_nodes = self.made.nodes > int(self.layout.node_offsets[-1])
        self.has_levels = self.made.levels is not None

    def write(self) -> Any:
        layout, made = self.layout, self.made
        self._refuse_to_overwrite()
        owners = self._find_owners()
        items = dict.fromkeys(owners.edges if self.adds_edges else (), "edge")
        items |= dict.fromkeys(owners.nodes if self.adds_nodes else (), "node")
        fills = choose_fills({key: as_one(self.store[key]) for key in items}, items, self.writing)
        if "edge_weight" in items and "edge_weight" not in self.writing.fills:
            # If an earlier rewiring wrote edge_weight, a 0 there would hide each new edge from a
            # network. Otherwise its meaning is unknown.
            if "edge_origin" in self.store and "rewired_weight" not in self.store:
                fills["edge_weight"] = 1
            else:
                self.warnings.append(
                    "edge_weight was not read, so it is carried, and is 0 on new edges unless "
                    "fill_value names it; the new weights are in rewired_weight"
                )
        edges, old = self._own_outputs(), layout.slices.get("edge_index")
        for key in owners.edges if self.replaces else ():
            edges[key] = carry(layout, key, made.origins, made.edge_offsets, old, fills.get(key))
        nodes = self._extend_nodes(owners.nodes, fills) if self.has_levels else {}
        out = copy.copy(layout.data)
        # Weights that were not rewritten are stale, as are a sampler's counts for each hop.
        if self.replaces:
            for key in {"num_sampled_edges", "rewired_weight", *self.read} - edges.keys():
                del out[key]
        if self.adds_nodes:
            del out["num_sampled_nodes"]
            collections.renumber(out, layout, made.node_offsets, edges | nodes)
        out.update(edges | nodes)
        if not layout.slices and not collections.says_its_nodes(out):
            out.num_nodes = made.nodes
        changed = dict.fromkeys(edges, made.edge_offsets) | dict.fromkeys(nodes, made.node_offsets)
        collections.record(out, changed, made.node_offsets)
        return out

    def _named(self, key: str) -> str:
        return key if self.replaces else f"{self.writing.prefix}_{key}"

    def _refuse_to_overwrite(self) -> None:
        """Refuses an attribute of the user's that has the name of an output.

        An earlier rewiring's outputs may be replaced. They are recognised by having both
        `edge_step` and `edge_origin`, or for nodes both `node_level` and `node_parent`.
        """
        store = self.store
        own = SET_FOR_EDGES[:3] if self.replaces else (*SET_FOR_EDGES, "edge_weight")
        for keys in (tuple(map(self._named, own)), SET_FOR_NODES if self.has_levels else ()):
            taken = [key for key in keys if key in store]
            if taken and taken[:2] != list(keys[:2]):
                raise InputError(
                    f"goku sets {taken[0]}, and would overwrite the data's own; "
                    f"rename it with data.old_{taken[0]} = data.pop({taken[0]!r})"
                )
        if self.has_levels and "node_level" in store and store["node_level"].any():
            raise InputError("the data has added nodes already, as node_level shows; add them once")
        if self.adds_edges and "_edge_type_names" in vars(store):
            raise InputError(
                "this data came from to_homogeneous, and to_heterogeneous would drop the new "
                "edges; rewire one relation of the HeteroData with Rewire(relation=...), or, to "
                "keep the data homogeneous, write del data._edge_type_names"
            )

    def _find_owners(self) -> Owners:
        layout, writing, edges = self.layout, self.writing, self.layout.edge_index.shape[1]
        skipped = {*SET_FOR_EDGES, *self.read, *(SET_FOR_NODES if self.has_levels else ())}
        if layout.is_batch:
            skipped |= {"batch", "ptr"}

        def may_follow_edges(key: str) -> bool:
            return layout.fits_edges(key) or (
                not layout.slices and layout.axis_of(key, edges) is not None
            )

        stated = {key: own for key, own in writing.stated.items() if key not in skipped}
        for key in (*writing.fills, *filter(stated.get, stated)):
            if key not in self.store:
                raise InputError(f"the data has no attribute {key!r}")
            if key in self.read:
                raise InputError(f"{key} holds the weights, so it takes no fill_value")
            # A fill_value for an attribute implies that the attribute belongs to the edges, unless
            # the method adds nodes and the attribute has an entry for each node.
            if stated.get(key) or not (self.has_levels and layout.fits_nodes(key)):
                if not may_follow_edges(key):
                    raise InputError(f"{key} must have an entry for each column of edge_index")
                stated.setdefault(key, True)
        found = find_owners(layout, stated, skipped, self.adds_nodes)
        doubts = {} if isinstance(writing.edge_attrs, list) else found.ties
        if self.replaces:
            doubts |= found.unknown
            if key := min(_STALE.keys() & self.store.keys() - stated.keys(), default=""):
                raise InputError(
                    f"{key} describes the old edges; put Rewire before {_STALE[key]}, or keep it "
                    f"with {writing.spell_owners([key], key in found.edges)}"
                )
        if doubts and (self.adds_nodes or self._moves_edges()):
            reasons = "; ".join(f"{key} {reason}" for key, reason in doubts.items())
            cures = [f"{writing.spell_owners(doubts, False)} for what does not depend on the edges"]
            if keys := list(filter(may_follow_edges, doubts)):
                cures.insert(0, f"{writing.spell_owners(keys, True)} for what follows the columns")
            raise InputError(f"{reasons}; write {', or '.join(cures)}")
        self._refuse_coincidences(found.by_length)
        return found

    def _moves_edges(self) -> bool:
        origins, edges = self.made.origins, self.layout.edge_index.shape[1]
        return self.replaces and not origins.equal(torch.arange(edges, device=origins.device))

    def _refuse_coincidences(self, by_length: dict[str, str]) -> None:
        """Refuses an attribute whose length fits the edges or nodes in only some of the graphs."""
        for key, owner in by_length.items():
            owners = self.writing.seen.setdefault(key, set())
            owners.add(owner)
            if self.replaces and owners >= {"edge", "graph"}:
                raise InputError(
                    f"{key} has an entry for each edge in one graph but not in another; if it "
                    f"belongs to the whole graph, write {self.writing.spell_owners([key], False)}"
                )
            if self.has_levels and owners >= {"node", "graph"}:
                raise InputError(
                    f"{key} has an entry for each node in one graph but not in another; if it "
                    f"belongs to the whole graph, write data.{key} = data.{key}[None]"
                )

    def _own_outputs(self) -> dict[str, Array]:
        made, old = self.made, self.layout.slices.get("edge_index")
        new = {"edge_index": made.edge_index, "edge_type": self._types(), "edge_step": made.steps}
        new["edge_origin"] = within_graphs(made.origins, made.edge_offsets, old)
        for key, like in self.read.items() if self.replaces else ():
            new[key] = _weights_like(made.weights, like).reshape(-1, *like.shape[1:])
        if not self.writing.output_weights:
            new.pop("edge_weight", None)
        elif "edge_weight" not in new:
            key = (
                "rewired_weight" if self.replaces and "edge_weight" in self.store else "edge_weight"
            )
            new[key] = _weights_like(made.weights, next(iter(self.read.values()), None))
        return {self._named(key): value for key, value in new.items()}

    def _types(self) -> Array:
        layout, made, first = self.layout, self.made, self.writing.added_type
        old, is_new = self.store.get("edge_type"), made.origins < 0
        if old is None:
            return made.types if first is None else torch.where(is_new, made.types + first - 1, 0)
        if not torch.is_tensor(old) or old.shape != layout.edge_index.shape[1:]:
            raise InputError("edge_type must be a tensor with one number for each edge")
        if first is not None:
            added = made.types + first - 1
        else:
            graphs = collections.graph_of(layout.node_offsets, layout.edge_index[0])
            zeros = old.new_zeros(len(layout.node_offsets) - 1)
            largest = zeros.scatter_reduce(0, graphs, old, "amax")
            added = made.types + collections.spread(made.edge_offsets, largest)
            if is_new.any():
                self.warnings.append(
                    "new edges take one more than their graph's largest edge_type, which may "
                    "differ between graphs; set added_type to fix it"
                )
        if (is_new & (added.to(old.dtype) != added)).any():
            raise InputError(f"the types of new edges do not fit edge_type's {old.dtype}")
        kept = carry(layout, "edge_type", made.origins, made.edge_offsets, None, 0)
        return torch.where(is_new, added.to(old.dtype), kept)

    def _extend_nodes(self, keys: list[str], fills: dict[str, Any]) -> dict[str, Any]:
        """The attributes `keys` with entries for the new nodes, and all levels and parents."""
        layout, made = self.layout, self.made
        levels, parents, offsets = made.levels.long(), made.parents.long(), made.node_offsets
        own_parents = within_graphs(parents, offsets, offsets)
        new = {}
        for key in keys if self.adds_nodes else ():
            if not (isinstance(fills[key], str) and fills[key] == MEAN):
                origins = torch.where(levels == 0, (levels == 0).cumsum(0) - 1, -1)
                new[key] = carry(layout, key, origins, offsets, layout.node_offsets, fills[key])
            elif layout.is_list_of_graphs(key):
                parts = (own.split(offsets.diff().tolist()) for own in (levels, own_parents))
                new[key] = [
                    with_means(key, *own) for own in zip(self.store[key], *parts, strict=True)
                ]
            else:
                new[key] = with_means(key, self.store[key], levels, parents)
        parent_index = torch.where(parents < 0, torch.arange(made.nodes).to(parents), parents)
        return new | {
            "node_level": levels,
            "node_parent": own_parents,
            "parent_index": parent_index,
        }


def _weights_like(weights: Array, old: Array | None) -> Array:
    """The weights in the type of `old`, or in float32 if that is not a real type."""
    narrow = weights.to(old.dtype if old is not None and old.is_floating_point() else torch.float32)
    if narrow.numel() == 0 or all(0 < float(end) < float("inf") for end in narrow.aminmax()):
        return narrow
    lost = weights[(narrow.isinf() & weights.isfinite()) | ((narrow == 0) & (weights != 0))]
    if len(lost):
        raise InputError(f"the weight {lost[0]:g} does not fit {narrow.dtype}; rescale the weights")
    return narrow
