"""Whether a graph has a bottleneck, and where."""

import copy
from typing import Any

import numpy as np

from goku import _core
from goku.arrays.libraries import Array, Library
from goku.calls.call import Call, Common, Unpack, calling, shows_common
from goku.calls.display import Drawing, SolverReport, on_host
from goku.calls.results import Diagnoses, Diagnosis


def _diagnosis(fields: dict[str, Any], edge_index: Array, names: list[Any] | None) -> Diagnosis:
    name = int if names is None else names.__getitem__
    fields["cut_edges"] = [(name(u), name(v)) for u, v in zip(*fields["cut_edges"], strict=True)]
    fields["worst_nodes"] = [name(u) for u in fields["worst_nodes"]]
    fields["regions"] = regions = on_host(fields["regions"])
    return Diagnosis(**fields, _drawing=Drawing(fields["nodes"], edge_index, None, regions, names))


def _move_to_host(call: Call, *more: Array | None) -> list[Array | None]:
    """Makes this a call on host arrays, and gives `more` as such arrays."""
    given = (call.edge_index, call.weights, *more)
    call.edge_index, call.weights, *moved = (None if own is None else on_host(own) for own in given)
    call.library, call.resources = Library(), call.resources._replace(device=None)
    return moved


@shows_common
def diagnose(
    graph: Any,
    weights: Any = None,
    *,
    node_offsets: Array | None = None,
    layers: int = 4,
    labels: Any = None,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> Any:
    """Finds whether a graph has a bottleneck, and where.

    The result is a `Diagnosis`, or `Diagnoses` for a batch, a data set or `node_offsets`.

    `layers` is how many hops a network sees. `labels`, a class for each node, adds homophily.
    The work is done on the CPU, so the edges of a graph on a GPU are copied to the host.
    """
    with calling(graph, weights, "divided", **common) as call:
        offsets, labels = call.divide(node_offsets), call.classes(labels)
        if call.library.gpu is None:
            call.require_cpu("diagnose")
        elif offsets is not None:
            offsets, labels = _move_to_host(call, offsets, labels)
        fields = call.run(_core.diagnose, offsets, labels, {"layers": layers, "seed": seed})
        arcs = copy.deepcopy(call.edge_index)
        if call.weights is not None:
            arcs = arcs[:, call.library.cast(call.weights, "float64") >= _core.min_weight]
        if offsets is None:
            return _diagnosis(fields, arcs, call.form.names)
        arcs = np.asarray(arcs)
        starts, arcs = np.asarray(offsets)[:-1], arcs[:, arcs[0].argsort()]
        own_arcs = np.split(arcs, np.searchsorted(arcs[0], starts[1:]), axis=1)
        graphs = []
        for own, edges, start in zip(fields.pop("graphs"), own_arcs, starts, strict=False):
            call.form.warnings += own.pop("warnings")
            own["solver"] = SolverReport(**own["solver"])
            graphs.append(_diagnosis(own, edges - start, None))
        return Diagnoses(graphs=graphs, **fields)
