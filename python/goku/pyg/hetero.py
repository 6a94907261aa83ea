"""One relation of a `HeteroData`, as a `Data`."""

from collections.abc import Callable, Collection
from typing import Any

from torch_geometric.data import Batch, Data, HeteroData

from goku._errors import InputError

Relation = tuple[str, str, str]


def read_relation(value: Any) -> Relation:
    if not isinstance(value, tuple | list) or [type(part) for part in value] != [str] * 3:
        raise TypeError(f"relation must be like ('paper', 'cites', 'paper'), not {value!r}")
    if value[0] != value[2]:
        raise InputError(f"{value!r} is between two types, and new edges would join one to itself")
    return value[0], value[1], value[2]


def transform_relation(
    transform: Callable[[Any], Any], data: Any, relation: Relation, read: Collection[Any] | None
) -> Any:
    """Changes `data` in place. `transform` sees the node attributes in `read`, or all if None."""
    if not isinstance(data, HeteroData):
        raise TypeError(f"relation is for HeteroData, not {type(data).__name__}")
    if relation not in data.edge_types:
        raise InputError(f"the data has no relation {relation}, but {data.edge_types}")
    if isinstance(data, Batch):
        followed = [key.removesuffix("_ptr") for key in data.keys() if key.endswith("_ptr")]  # noqa: SIM118
        # PyTorch Geometric keeps no slices for a type that has only num_nodes, but looks for them.
        empty: dict[Any, Any] = {key: {} for key in data.node_types}
        data._slice_dict, data._inc_dict = empty | data._slice_dict, empty | data._inc_dict
        graphs = [transform_relation(transform, own, relation, read) for own in data.to_data_list()]
        return Batch.from_data_list(graphs, follow_batch=followed)
    nodes, edges = data[relation[0]], data[relation]
    own = {key: value for key, value in nodes.items() if read is None or key in read}
    if shared := sorted(own.keys() & edges.keys()):
        raise InputError(f"both the nodes and the edges have {shared[0]!r}; rename one")
    out = transform(Data.from_dict(own | dict(edges) | {"num_nodes": nodes.num_nodes})).to_dict()
    count = out.pop("num_nodes")
    # A batch of HeteroData would not shift an index that belongs to the nodes.
    if "parent_index" not in own:
        out.pop("parent_index", None)
    for key in {*edges, *own} - {*out, "num_nodes"}:
        del (edges if key in edges else nodes)[key]
    for key, value in out.items():
        is_of_nodes = key in own or (key not in edges and key.startswith("node_"))
        (nodes if is_of_nodes else edges)[key] = value
    if "num_nodes" in nodes or nodes.num_nodes != count:
        nodes.num_nodes = count
    return data
