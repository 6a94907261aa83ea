"""One call: the caller's graph on its way to the extension, and the results on their way back."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar

from goku import _core
from goku._catalog import show_keywords
from goku._errors import DeviceError, InputError, advising, warn
from goku.arrays import arguments
from goku.arrays.arguments import Duplicates, read_count, require_length
from goku.arrays.context import Lease, Resources, lease_context
from goku.arrays.libraries import Array, Library, library_of
from goku.calls.display import Drawing, SolverReport
from goku.forms.form import Form, Made
from goku.forms.matrix import MatrixForm
from goku.forms.read import Batches, read

if TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:
    Unpack = None  # Python 3.10 lacks it, and only quoted annotations use it.

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Common(TypedDict, total=False):
    """The keywords that every call takes. `help(goku)` describes them."""

    nodes: int | None
    duplicates: Duplicates | None
    bipartite: bool
    columns: Sequence[Any]
    device: str | None
    threads: int
    direct: bool
    memory_limit: int


class Call:
    """A graph as checked, contiguous arrays of one library, and the context that works on it."""

    def __init__(
        self, form: Form, nodes: int | None, resources: Resources, library: Library
    ) -> None:
        self.form, self.resources, self.library = form, resources, library
        self.lease: Lease | None = None
        self.stated_nodes = None if nodes is None else read_count(nodes, "nodes")
        self.features: dict[str, Any] = {}
        self.protected = self.weights = None
        self.edge_index = arguments.read_pairs(library, form.edge_index, "edge_index")
        if form.nodes is not None:
            self.state_nodes(form.nodes, form.called)
        if form.weights is not None:
            self.weights = arguments.read_reals(library, form.weights, "weights")
            require_length(self.weights, self.edge_index.shape[1], "weights", "listed edge")

    def state_nodes(self, count: int, source: str) -> None:
        """Records that the argument `source` has `count` nodes, and refuses any other count."""
        if self.stated_nodes not in (None, count):
            raise InputError(f"there are {self.stated_nodes} nodes, but {count} in {source}")
        if self.stated_nodes is None and count < (needed := self.count_nodes()):
            raise InputError(f"the edges have {needed} nodes, but there are {count} in {source}")
        self.stated_nodes = read_count(count, f"the number of nodes in {source}")

    def count_nodes(self) -> int:
        """The number of nodes that was stated, or else the least number that the edges need."""
        if self.stated_nodes is not None:
            return self.stated_nodes
        needed = int(self.edge_index.max()) + 1 if self.edge_index.shape[1] else 0
        return read_count(max(needed, 0), "the number of nodes")

    def divide(self, node_offsets: Any = None) -> Array | None:
        """Where each graph's nodes begin, if this is a batch."""
        if node_offsets is None:
            node_offsets = self.form.node_offsets
        elif type(self.form) not in (Form, MatrixForm):
            raise InputError("node_offsets divides an edge_index or a matrix, and no other kind")
        if node_offsets is None:
            return None
        offsets = arguments.read_integers(self.library, node_offsets, "node_offsets")
        if len(shape := tuple(offsets.shape)) != 1 or len(offsets) == 0:
            raise InputError(f"node_offsets must have the shape (graphs + 1,), not {shape}")
        self.state_nodes(int(offsets[-1]), "node_offsets")
        return self.library.cast(offsets, "int64")

    def add_features(self, features: Any) -> None:
        if features is not None:
            table = self.form.node_rows(features, "features")
            rows, self.features = arguments.read_features(self.library, table)
            self.state_nodes(rows, "the features")

    def classes(self, labels: Any) -> Array | None:
        if labels is None:
            return None
        labels = arguments.read_labels(self.library, self.form.node_rows(labels, "labels"))
        self.state_nodes(len(labels), "the labels")
        return labels

    def node_values(self, values: Any, name: str) -> Array | None:
        """The argument `name`, which is None or has a real number for each node."""
        if values is None:
            return None
        array = arguments.read_reals(self.library, self.form.node_rows(values, name), name)
        nodes = self.count_nodes()
        # Users pass the degrees as a SciPy matrix's row sums, which have the shape (nodes, 1).
        if tuple(array.shape) == (nodes, 1):
            array = array.reshape(nodes)
        require_length(array, nodes, name, "node")
        return array

    def protect(self, mask: Any) -> None:
        if mask is None:
            return
        array = self.library.adopt(self.form.edge_column(mask, "protected"), "protected")
        if (dtype := self.library.dtype_name(array)) != "bool" and len(array):
            raise InputError(f"protected must hold True or False for each edge, not {dtype}")
        require_length(array, self.edge_index.shape[1], "protected", "listed edge")
        self.protected = self.library.cast(array, "uint8")

    def require_cpu(self, work: str) -> None:
        """Raises DeviceError if `work` was asked of a GPU, whether or not the machine has one."""
        start, gpu = f"{work} runs only on the CPU, but", self.library.gpu
        if gpu is not None:
            raise DeviceError(f"{start} the graph is on GPU {gpu}; move it to the CPU first")
        if (device := str(self.resources.device)).startswith("cuda"):
            raise DeviceError(f"{start} device is {device!r}; leave device out")

    def core(self) -> _core.Graph:
        self.stated_nodes = nodes = self.count_nodes()
        named: Any = {"protected": self.protected, "duplicates": self.form.duplicates}
        return _core.Graph(nodes, self.edge_index, self.weights, **named, **self.features)

    def run(self, function: Callable[..., dict[str, Any]], *more: Any) -> dict[str, Any]:
        """Calls the extension, and returns the result's fields in the caller's array library."""
        self.lease = lease_context(self.library, self.resources, self.form.warnings)
        fields = function(self.lease.context, self.core(), *more)
        self.form.warnings += fields.pop("warnings", [])
        for key, value in fields.items():
            if hasattr(value, "__dlpack__"):
                fields[key] = self.library.receive(value)
        if "solver" in fields:
            fields["solver"] = SolverReport(**fields["solver"])
        return fields

    def write_back(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The fields of a result that has arcs, with its graph of the kind that was passed in."""
        # Receiving copies a GPU array. Replacing the arrays one by one frees each original before
        # the next is copied.
        arcs = fields.pop("arcs")
        for key in arcs:
            arcs[key] = self.library.receive(arcs[key])
        for key in {"types", "steps"} - arcs.keys():
            arcs[key] = self.library.xp.zeros_like(arcs["origins"])
        if (parents := fields.get("parents")) is not None:
            # An arc from a cluster down to its member has a type one higher than the arc up.
            arcs["types"] += parents[arcs["edge_index"][1]] == arcs["edge_index"][0]
        of_nodes = {key: fields.get(key) for key in ("node_offsets", "levels", "parents")}
        made = Made(self.count_nodes() + fields.get("added_nodes", 0), **arcs, **of_nodes)
        if made.node_offsets is not None:
            made.edge_offsets = self.library.xp.searchsorted(made.edge_index[0], made.node_offsets)
            fields["edge_offsets"] = made.edge_offsets
        graph, reading = self.form.write(made)
        fields |= {key: vars(made)[key] for key in arcs if key != "edge_index"}
        fields |= {"graph": graph, "nodes": made.nodes, "names": self.form.names_for(made.nodes)}
        drawing = Drawing(made.nodes, made.edge_index, made.origins, None, fields["names"])
        # Repeats without weights counted as one edge, and each repeat now has that edge's weight.
        # So a later call must take their maximum, and not refuse them.
        reading = {"duplicates": self.form.duplicates or "max"} | reading
        return fields | {"_reading": reading, "_drawing": drawing}


@contextmanager
def calling(
    graph: Any,
    weights: Any,
    batches: Batches = "refused",
    writing: dict[str, Any] | None = None,
    report: Callable[[list[str]], None] = warn,
    /,
    *,
    nodes: int | None = None,
    duplicates: Duplicates | None = None,
    bipartite: bool = False,
    columns: Sequence[Any] = (),
    device: str | None = None,
    threads: int = 0,
    direct: bool = True,
    memory_limit: int = 0,
) -> Iterator[Call]:
    """The scope of a call. At its end it hands the call's warnings to `report`."""
    form = read(graph, weights, duplicates, bipartite, columns, batches=batches, writing=writing)
    library = library_of(form.edge_index)
    with library.active(), advising(form.spell):
        call = Call(form, nodes, Resources(device, threads, direct, memory_limit), library)
        yield call
        if call.lease is not None:
            call.lease.end()
    report(list(dict.fromkeys(form.warnings)))


COMMON = [inspect.signature(calling).parameters[key] for key in Common.__annotations__]


def shows_common(function: _Function) -> _Function:
    """Spells out `**common` for `help` and for `inspect`."""
    show_keywords(function, COMMON)
    return function
