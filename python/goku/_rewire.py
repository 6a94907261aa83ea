"""Rewiring, of one graph or of a batch."""

from collections.abc import Callable
from typing import Any, overload

from goku import _core
from goku._arcs import graph_fields, to_arcs
from goku._arguments import read_integers
from goku._errors import InputError
from goku._graph import Graph, reading
from goku._libraries import Array, Library
from goku._methods import plain_options, require_cpu, with_node_arrays
from goku._results import Rewired, RewiredBatch


@overload
def rewire(
    graph: Any,
    weights: Array | None = None,
    *,
    nodes: int | None = None,
    features: Any = None,
    node_offsets: None = None,
    method: str = "goku",
    alpha: int | None = None,
    beta: float | None = None,
    seed: int = 0,
    device: str | None = None,
    threads: int = 0,
    **options: Any,
) -> Rewired: ...


@overload
def rewire(
    graph: Any,
    weights: Array | None = None,
    *,
    nodes: int | None = None,
    features: Any = None,
    node_offsets: Array,
    method: str = "goku",
    alpha: int | None = None,
    beta: float | None = None,
    seed: int = 0,
    device: str | None = None,
    threads: int = 0,
    **options: Any,
) -> RewiredBatch: ...


def rewire(
    graph: Any,
    weights: Array | None = None,
    *,
    nodes: int | None = None,
    features: Any = None,
    node_offsets: Array | None = None,
    method: str = "goku",
    alpha: int | None = None,
    beta: float | None = None,
    seed: int = 0,
    device: str | None = None,
    threads: int = 0,
    **options: Any,
) -> Rewired | RewiredBatch:
    """Rewires a graph. GOKU adds the edges that its bottlenecks lack, then samples back down.

    Args:
        features: A row for each node, dense or sparse. Edges between similar nodes are favoured.
        node_offsets: Makes this a batch, in which graph i has the nodes from entry i up to entry
            i + 1, as with a `Batch`'s `ptr`. A graph's result does not depend on the others.
        method: "goku", "goku-paper", "goku-densify", "goku-sparsify", or one of those below.
        alpha: How many edges GOKU adds. The default is 5% of the input's, or 4% with the
            resistance guide, and at least 2; 20 for goku-paper.
        beta: GOKU's output edges as a share of the input's, above 0.5 and at most 1.
        options: The method's other options, which have their C++ names:
            goku and its variants: `verify`, `guide` ("fiedler" or "resistance")
            goku-features: those, and `pull`, from 0, which is goku, to 1, where features lead
            sdrf: `steps`, `tau`, `remove_above`
            fosr: `steps`, `power_steps`, `converged`, `start` (a number for each node)
            borf: `steps`, `additions`, `removals`
            gtr: `steps`, `exact`
            delaunay: `coordinates` (of shape (nodes, 2), or "umap"; by default, PCA of `features`)
            laser: `radius`, `density`, `random_ties`, `max_edges`
            expander: none
            complete: `max_edges`
    """
    options |= {"alpha": alpha, "beta": beta, "seed": seed}
    with reading(graph, weights, nodes) as checked:
        _core.method_options(method, plain_options(options))
        check_method_device(method, checked.library, device)
        checked.add_features(features)
        context = checked.context(device, threads)
        if node_offsets is not None:
            return rewire_batch(context, checked, node_offsets, method, options)
        options = with_node_arrays(checked, None, options)
        fields = checked.take(_core.rewire(context, checked.core(), method, options))
        return Rewired(**fields | graph_fields(checked, to_arcs(checked, fields["graph"])))


def check_method_device(method: str, library: Library, device: object) -> None:
    if not _core.runs_on_cuda(method):
        require_cpu(method, library, device)


def rewire_batch(
    context: _core.Context,
    graph: Graph,
    node_offsets: Array,
    method: str,
    options: dict[str, Any],
    as_arcs: Callable[[Graph, dict[str, Any]], dict[str, Array]] = to_arcs,
) -> RewiredBatch:
    library = graph.library
    offsets = library.cast(read_integers(library, node_offsets, "node_offsets"), "int64")
    if offsets.ndim != 1 or len(offsets) == 0:
        raise InputError(
            f"node_offsets must have the shape (graphs + 1,), not {tuple(offsets.shape)}"
        )
    graph.state_nodes(int(offsets[-1]), "node_offsets")
    options = with_node_arrays(graph, offsets, options)
    fields = _core.rewire_batch(context, graph.core(), offsets, method, options)
    fields = graph.take(fields, *(key for key in fields if key.startswith("total_resistance")))
    arcs = as_arcs(graph, fields["graph"])
    edge_offsets = library.xp.searchsorted(arcs["edge_index"][0], offsets)
    return RewiredBatch(**fields | graph_fields(graph, arcs), edge_offsets=edge_offsets)
