"""The calls on two graphs."""

from typing import Any

from goku import _core
from goku._errors import InputError
from goku._graph import Graph, form_of, reading
from goku._libraries import Array
from goku._results import Comparison, Likelihood


def _second(first: Graph, graph: Any, weights: Any, nodes: int | None) -> Graph:
    form = form_of(graph, weights, first.form.names)
    if (form.names is None) != (first.form.names is None):
        raise InputError("only one of the two graphs has named nodes, so they cannot be matched")
    return Graph(first.library, form, nodes)


def _on_same_nodes(first: Graph, second: Graph) -> tuple[_core.Graph, _core.Graph]:
    if second.stated_nodes is not None:
        first.state_nodes(second.stated_nodes, "the second graph")
    if first.stated_nodes is None:
        first.stated_nodes = max(first.count_nodes(), second.count_nodes())
    second.stated_nodes = first.stated_nodes
    return first.core(), second.core()


def compare(
    before: Any,
    after: Any,
    *,
    weights_before: Array | None = None,
    weights_after: Array | None = None,
    nodes: int | None = None,
    labels: Any = None,
    seed: int = 0,
    device: str | None = None,
    threads: int = 0,
) -> Comparison:
    """Measures two graphs on the same nodes. `labels`, a class for each node, adds homophily."""
    with reading(before, weights_before, nodes) as first:
        second = _second(first, after, weights_after, nodes)
        labels = first.classes(labels)
        graphs = _on_same_nodes(first, second)
        fields = _core.compare(first.context(device, threads), *graphs, labels, {"seed": seed})
        return Comparison(**first.take(fields, "spectrum_before", "spectrum_after"))


def likelihood(
    observed: Any,
    latent: Any,
    *,
    nodes: int | None = None,
    weights_observed: Array | None = None,
    weights_latent: Array | None = None,
    samples: float | None = None,
    seed: int = 0,
    device: str | None = None,
    threads: int = 0,
) -> Likelihood:
    """How likely it is that `samples` edges of `latent`, taken with replacement, leave `observed`.

    The default is the number that leaves, in expectation, half an edge fewer than the two share.
    """
    options = {"samples": samples, "seed": seed}
    with reading(observed, weights_observed, nodes) as first:
        graphs = _on_same_nodes(first, _second(first, latent, weights_latent, nodes))
        fields = _core.likelihood(first.context(device, threads), *graphs, options)
        return Likelihood(**first.take(fields))
