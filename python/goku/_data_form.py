"""PyTorch Geometric's `Data`, as the graph of any call."""

import copy
from typing import Any

import torch
from torch_geometric.data import Batch

from goku._carry import carry
from goku._collections import layout_of
from goku._edge_attributes import doubt, edge_keys
from goku._edge_weights import find_weights, weights_like
from goku._errors import InputError
from goku._form import Form, Output
from goku._new_nodes import extend_nodes, node_keys, refuse_added_nodes


class DataForm(Form):
    def __init__(self, data: Any, weights: Any, takes_batch: bool) -> None:
        if not torch.is_tensor(data.edge_index):
            raise InputError("the data needs an edge_index tensor")
        if isinstance(data, Batch) and not takes_batch:
            raise InputError(
                "this call would take a Batch for one graph; call it on each of "
                "batch.to_data_list(), or rewire them all with goku.pyg.Rewire"
            )
        self._data, self._layout = data, layout_of(data)
        self.edge_index, self.features, self.nodes = data.edge_index, data.x, data.num_nodes
        if isinstance(data, Batch):
            self.node_offsets = self._layout.node_offsets
        name = weights if isinstance(weights, str) else "edge_weight" if weights is None else None
        self._weights = find_weights(data, self._layout, name)
        self.weights = next((own.flatten() for own in self._weights.values()), weights)

    def edge_column(self, value: Any, name: str) -> Any:
        if isinstance(value, str) and value not in self._data._store:
            raise InputError(f"the data has no attribute {value!r} to take {name} from")
        return self._data[value] if isinstance(value, str) else value

    def node_rows(self, value: Any, name: str) -> Any:
        return self.edge_column(value, name)

    def graph(self, output: Output) -> tuple[Any, Any]:
        data, layout, out = self._data, self._layout, copy.copy(self._data)
        keys, doubtful = edge_keys(data, layout, [], True)
        if doubtful := [key for key in doubtful if key not in self._weights]:
            raise doubt(data, layout, doubtful)
        for key in keys:
            if key not in self._weights:
                out[key] = carry(data, layout, key, output.origins, [], None)
        out.edge_weight = weights_like(output.weights, next(iter(self._weights.values()), None))
        for key, old in self._weights.items():
            out[key] = out.edge_weight.reshape(-1, *old.shape[1:])
        if output.levels is not None:
            refuse_added_nodes(data)
            own = node_keys(data, layout, [*keys, *self._weights])
            offsets = torch.tensor([0, output.nodes], device=self.edge_index.device)
            new = (offsets, output.levels, output.parents)
            out.update(extend_nodes(data, layout, own, *new, None, None))
        out.edge_index, out.num_nodes = output.edge_index, output.nodes
        return out, output.weights
