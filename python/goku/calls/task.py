"""The labels or targets that `recommend` may read, from its arguments or from a `Data`."""

from typing import Any

import numpy as np

from goku._errors import InputError
from goku.arrays import arguments
from goku.arrays.libraries import Array, Library, is_tensor
from goku.calls.call import Call

_HOST = Library()


def read_task(call: Call, labels: Any, targets: Any, mask: Any) -> tuple[Array, Array, Array]:
    """The extension's labels, targets and mask. One of the first two is None.

    The rows outside the mask are dropped before any check, so they may hold anything.
    """
    if labels is not None and targets is not None:
        raise InputError("give labels or targets, and not both")
    given = labels if targets is None else targets
    name = "y" if given is None else "labels" if targets is None else "targets"
    if given is None and not call.form.has_attribute("y"):
        raise InputError("recommend needs labels or targets, to know what a network is to predict")
    values = _on_host(call.form.node_rows("y" if given is None else given, name), name)
    if values.ndim not in (1, 2):
        raise InputError(f"{name} must have a row for each node, not the shape {values.shape}")
    call.state_nodes(len(values), name)
    allowed = _read_mask(call, mask, len(values))
    own = values[allowed]
    if name == "labels" or (name == "y" and _holds_classes(own)):
        # Rows outside the mask become -1 and are not removed, so that an error's message gives a
        # node's own number.
        classes = np.full(
            values.shape, -1, {"f": float, "O": object, "U": object}.get(own.dtype.kind, int)
        )
        classes[allowed] = own
        return arguments.read_labels(_HOST, classes), None, allowed.view(np.uint8)
    reals = np.zeros((len(values), values.shape[1] if values.ndim == 2 else 1))
    reals[allowed] = arguments.read_reals(_HOST, own, name).reshape(len(own), reals.shape[1])
    return None, reals, allowed.view(np.uint8)


def _on_host(value: Any, name: str) -> Array:
    if is_tensor(value):
        return _HOST.adopt(value, name)
    return np.asarray(value, object if isinstance(value, list | tuple) else None)


def _holds_classes(y: Array) -> bool:
    """One column of integers or words holds classes. Reals and several columns are targets."""
    if y.shape[1:] not in ((), (1,)):
        return False
    if y.dtype.kind != "f":
        return True
    if np.isfinite(y).all() and (y % 1 == 0).all() and not np.isin(y, (0, 1)).all():
        raise InputError(
            "y holds whole numbers as reals, which may be classes or quantities; "
            "pass labels='y' for classes, or targets='y' for quantities"
        )
    return False


def _read_mask(call: Call, mask: Any, nodes: int) -> Array:
    """True for each node whose label may be read."""
    form = call.form
    if mask is not None:
        return _one_mask(call, mask, "mask", nodes)
    if names := list(filter(form.has_attribute, ("train_mask", "val_mask"))):
        return np.logical_or.reduce([_one_mask(call, name, name, nodes) for name in names])
    splits = ("train_idx", "train_index", "valid_mask", "test_mask", "test_idx", "test_index")
    if other := next(filter(form.has_attribute, splits), None):
        raise InputError(
            f"the data has {other}, but no train_mask or val_mask; say whose labels may be read "
            "with mask=, which takes True or False for each node, or the nodes' numbers"
        )
    return np.ones(nodes, bool)


def _one_mask(call: Call, mask: Any, name: str, nodes: int) -> Array:
    is_column = isinstance(mask, str) or hasattr(mask, "keys")
    own = call.form.node_rows(mask, name) if is_column else mask
    if not is_column and call.form.names is not None and np.asarray(own).dtype != bool:
        own = call.form.node_numbers(own, name)
    array = _HOST.adopt(own, name)
    if array.ndim == 2 and array.shape[1] > 1:
        raise InputError(
            f"{name} has {array.shape[1]} columns, as for several splits; choose one, as in "
            "mask=data.train_mask[:, 0] | data.val_mask[:, 0]"
        )
    array = array.ravel()
    if array.dtype == bool:
        arguments.require_length(array, nodes, name, "node")
        return np.ascontiguousarray(array)
    numbers = arguments.read_integers(_HOST, array, name)
    if len(numbers) == nodes > 2 and np.isin(numbers, (0, 1)).all():
        raise InputError(f"{name} holds 0 and 1 as integers; convert it to booleans")
    if len(outside := numbers[(numbers < 0) | (numbers >= nodes)]):
        raise InputError(f"{name} has the node {outside[0]}, but there are {nodes} nodes")
    return np.isin(np.arange(nodes), numbers)
