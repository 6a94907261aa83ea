"""What the rewiring methods need beyond their plain options: arrays, and a device that has them."""

from typing import Any

from goku import _core
from goku._arguments import read_reals
from goku._errors import DeviceError, InputError
from goku._graph import Graph
from goku._libraries import Array, Library
from goku._umap import UMAP, umap_coordinates

NODE_ARRAYS = {
    option["name"]: (option["columns"],) if option["columns"] > 1 else ()
    for options in _core.catalog().values()
    for option in options
    if option["columns"]
}
"""The options that are arrays, and the shape of each node's entry."""


def require_cpu(work: str, library: Library, device: object) -> None:
    """Refuses a GPU to `work`, whether or not the machine has one."""
    if library.gpu is not None:
        raise DeviceError(
            f"{work} runs only on the CPU, but the graph is on GPU {library.gpu}; "
            "move it to the CPU first"
        )
    if str(device).startswith("cuda"):
        raise DeviceError(
            f"{work} runs only on the CPU, but device is {str(device)!r}; leave device out"
        )


def plain_options(options: dict[str, Any]) -> dict[str, Any]:
    """The same keywords, with no arrays in them."""
    return {key: None if key in NODE_ARRAYS else value for key, value in options.items()}


def with_node_arrays(
    graph: Graph, node_offsets: Array | None, options: dict[str, Any]
) -> dict[str, Any]:
    """`options`, with each array checked against the graph and in its library."""
    options = dict(options)
    for key, entry in NODE_ARRAYS.items():
        value = options.get(key)
        if value is None:
            continue
        if isinstance(value, str) and (key, value) == ("coordinates", UMAP):
            value = umap_coordinates(graph, node_offsets, options.get("seed"))
        elif isinstance(value := graph.form.node_rows(value, key), str):
            raise InputError(f"{key} must be an array with an entry for each node, not {value!r}")
        array = options[key] = read_reals(graph.library, value, key)
        if array.ndim == 0 or tuple(array.shape[1:]) != entry:
            wanted = f"(nodes, {entry[0]})" if entry else "(nodes,)"
            raise InputError(f"{key} must have the shape {wanted}, not {tuple(array.shape)}")
        graph.state_nodes(len(array), key)
    return options
