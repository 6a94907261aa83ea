"""PyTorch Geometric's `Data` and `Batch`. Calls and transforms both go through this file."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data

from goku import _core
from goku._errors import InputError
from goku.arrays.libraries import Array, Torch
from goku.forms.form import Form, Made, refuse_bipartite
from goku.pyg import collections
from goku.pyg.attributes import Layout
from goku.pyg.carry import as_one
from goku.pyg.writer import Writer
from goku.pyg.writing import Writing


class DataForm(Form):
    def __init__(self, data: Any, weights: Any, batches: str, writing: Mapping[str, Any]) -> None:
        if not torch.is_tensor(data.edge_index):
            raise InputError("the data needs an edge_index tensor; put goku before ToSparseTensor")
        super().__init__(data.edge_index, None)
        _refuse_two_sides(data)
        self._data, self._writing, self.nodes = data, Writing(**writing), data.num_nodes
        self.spell = self._writing.spell
        self.features = "x" if "x" in data._store else None
        rules, keeps_weights = _core.ArcRule, self._writing.output_weights
        self.arc_rule = rules.own_columns if keeps_weights else rules.own_columns_unweighted
        offsets, order = collections.find_graphs(data)
        if batches == "refused" and offsets is not None and len(offsets) > 2:
            raise InputError(
                "this call would take a batch for one graph; call it on each graph, as "
                "Batch.to_data_list() gives them, or on edge_index to take them as one"
            )
        self.order = order if batches == "divided" else None
        """The caller's number of each node, where the call numbers them graph by graph."""
        self.node_offsets = offsets if batches == "divided" else None
        if self.order is not None:
            self.edge_index = self.order.argsort()[data.edge_index]
        is_batch = offsets is not None and not hasattr(data, "_node_offsets")
        if offsets is None:
            offsets = torch.tensor([0, self.nodes], device=data.edge_index.device)
        slices = collections.slices_of(data, offsets)
        self.layout = Layout(data, self.edge_index, offsets, slices, is_batch)
        self._read = {} if weights is False else self._find_weights(weights)
        self.weights = next((own.flatten() for own in self._read.values()), None)
        other, edges = data._store.get("edge_attr"), data.edge_index.shape[1]
        is_column = torch.is_tensor(other) and other.shape in ((edges,), (edges, 1))
        if not isinstance(weights, str | bool | None):
            self.weights = weights
        elif weights is not False and not self._read and is_column and other.is_floating_point():
            self.warnings.append(
                "edge_attr has one real number for each edge, but is not read as weights; "
                "weights='edge_attr' reads it, and weights=False says that it holds none"
            )

    def _find_weights(self, name: Any) -> dict[str, Array]:
        """The attributes that hold the weights. All have the same values."""
        store = self._data._store
        if name is None or (isinstance(name, str) and name == "edge_weight"):
            has_weight = "weight" in store and self.layout.fits_edges("weight")
            name = "edge_weight" if "edge_weight" in store else "weight" if has_weight else None
        if not isinstance(name, str):
            return {}
        value, edges = self.edge_column(name, "weights"), self.edge_index.shape[1]
        if not torch.is_tensor(value):
            value = Torch(self.edge_index.device).adopt(value, name)
        if value.shape not in ((edges,), (edges, 1)):
            raise InputError(
                f"{name} must have the shape ({edges},), one weight for each edge, "
                f"not {tuple(value.shape)}"
            )
        found = {name: value}
        # An earlier rewiring left the same weights both in the attribute that it read and in
        # edge_weight, so all such copies must be rewritten.
        for key in ("edge_weight", "weight", "edge_attr") if "edge_origin" in store else ():
            if torch.is_tensor(store.get(key)) and store[key].flatten().equal(value.flatten()):
                found.setdefault(key, store[key])
        return found

    def has_attribute(self, name: str) -> bool:
        return name in self._data._store

    def edge_column(self, value: Any, name: str) -> Any:
        if not isinstance(value, str):
            return value
        if value not in self._data._store:
            raise InputError(f"the data has no attribute {value!r} to take {name} from")
        found = self._data[value]
        return as_one(found) if self.layout.is_list_of_graphs(value) else found

    def node_rows(self, value: Any, name: str) -> Any:
        rows = self.edge_column(value, name)
        if self.order is None or np.shape(rows)[:1] != self.order.shape:
            return rows
        if torch.is_tensor(rows):
            return rows.index_select(0, self.order.to(rows.device))
        return (rows if hasattr(rows, "shape") else np.asarray(rows))[self.order.tolist()]

    def on_nodes(self, values: Array, like: Any = None) -> Any:
        return values if self.order is None else values[self.order.argsort()]

    def write(self, made: Made) -> tuple[Any, dict[str, Any]]:
        if made.node_offsets is None:
            ends = [[0, made.nodes], [0, len(made.origins)]]
            made.node_offsets, made.edge_offsets = torch.tensor(ends, device=made.origins.device)
        if self.order is not None:
            if made.levels is not None:
                raise InputError(
                    "new nodes follow their own graph's, but batch mixes the graphs' nodes; "
                    "sort them with data = data.subgraph(data.batch.argsort(stable=True))"
                )
            made.edge_index = self.order[made.edge_index]
        out = Writer(self.layout, self._writing, self._read, made, self.warnings).write()
        key = next((key for key in (*self._read, "rewired_weight") if key in out._store), None)
        return out, {"weights": key or (None if self._writing.output_weights else made.weights)}

    def with_attributes(self, new: dict[str, Array], offsets: Array) -> Any:
        """A copy of the data with more attributes, which `offsets` divides among the graphs."""
        out = copy.copy(self._data).update(new)
        collections.record(out, dict.fromkeys(new, offsets), self.layout.node_offsets)
        return out


def _refuse_two_sides(data: Any) -> None:
    if "x_s" in data._store and "x_t" in data._store:
        raise refuse_bipartite("the data has x_s and x_t")
    if type(data).__inc__ is not Data.__inc__:
        steps = torch.as_tensor(data.__inc__("edge_index", data.edge_index))
        if steps.numel() > 1:
            raise refuse_bipartite("the data's __inc__ shifts each row of edge_index by itself")
