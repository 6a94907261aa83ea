"""Finding the weights in PyTorch Geometric's data, and writing the new ones in their form."""

from typing import Any

import numpy as np
import torch

from goku._edge_attributes import Layout, has_entry_for_each_edge, is_list_for_each_graph
from goku._errors import InputError
from goku._libraries import Array, Torch


def _as_tensor(data: Any, layout: Layout, key: str) -> Array:
    value = data[key]
    if is_list_for_each_graph(layout, key, value):
        value = np.concatenate(value)
    if not isinstance(value, torch.Tensor):
        value = Torch(data.edge_index.device).adopt(value, key)
    edges = data.edge_index.shape[1]
    if value.shape not in ((edges,), (edges, 1)):
        raise InputError(
            f"{key} must have the shape ({edges},), one weight for each edge, "
            f"not {tuple(value.shape)}"
        )
    return value


def find_weights(data: Any, layout: Layout, name: str | None) -> dict[str, Array]:
    """The attributes that hold the weights. All have the same values."""
    store = data._store
    if name is None:
        return {}
    if name != "edge_weight" and name not in store:
        raise InputError(f"the data has no attribute {name!r} to take weights from")
    found = {name: _as_tensor(data, layout, name)} if name in store else {}
    if name == "edge_weight" and "weight" in store:
        if not found and has_entry_for_each_edge(data, layout, "weight"):
            return {"weight": _as_tensor(data, layout, "weight")}
        # The transform's own output has both.
        copy = store["weight"]
        if found and torch.is_tensor(copy) and torch.equal(copy.flatten(), found[name].flatten()):
            found["weight"] = copy
    return found


def may_be_weights(value: Any, edges: int) -> bool:
    return (
        isinstance(value, torch.Tensor)
        and value.is_floating_point()
        and value.shape in ((edges,), (edges, 1))
    )


def weights_like(weights: Array, old: Array | None) -> Array:
    """In the type of `old`, or in float32 if that is not a real type."""
    narrow = weights.to(old.dtype if old is not None and old.is_floating_point() else torch.float32)
    lost = (narrow.isinf() & weights.isfinite()) | ((narrow == 0) & (weights != 0))
    if lost.any():
        raise InputError(
            f"the weight {float(weights[lost][0])} does not fit {narrow.dtype}; rescale the weights"
        )
    return narrow
