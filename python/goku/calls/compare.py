"""The calls on two graphs."""

from typing import Any

from goku import _core
from goku._errors import InputError
from goku.calls.call import Call, Common, Unpack, calling, shows_common
from goku.calls.results import Comparison, Likelihood
from goku.forms.read import read


def _on_same_nodes(first: Call, graph: Any, weights: Any, common: Common) -> _core.Graph:
    """The second graph, which is read with the first graph's options."""
    reading = (common.get("duplicates"), common.get("bipartite", False), common.get("columns", ()))
    form = read(graph, weights, *reading, names=first.form.names)
    if (form.names is None) != (first.form.names is None):
        raise InputError("only one of the two graphs has named nodes, so they cannot be matched")
    second = Call(form, common.get("nodes"), first.resources, first.library)
    if second.stated_nodes is not None:
        first.state_nodes(second.stated_nodes, "the second graph")
    if first.stated_nodes is None:
        first.stated_nodes = max(first.count_nodes(), second.count_nodes())
    second.stated_nodes = first.stated_nodes
    return second.core()


@shows_common
def compare(
    before: Any,
    after: Any,
    *,
    weights: Any = None,
    weights_before: Any = None,
    weights_after: Any = None,
    labels: Any = None,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> Comparison:
    """Measures two graphs on the same nodes. `labels`, a class for each node, adds homophily.

    `weights` applies to both graphs, and `weights_before` and `weights_after` to one graph each.
    """
    first, other = (weights if own is None else own for own in (weights_before, weights_after))
    with calling(before, first, **common) as call:
        labels = call.classes(labels)
        second = _on_same_nodes(call, after, other, common)
        return Comparison(**call.run(_core.compare, second, labels, {"seed": seed}))


@shows_common
def likelihood(
    observed: Any,
    latent: Any,
    *,
    weights: Any = None,
    weights_observed: Any = None,
    weights_latent: Any = None,
    samples: float | None = None,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> Likelihood:
    """How likely it is that `samples` edges of `latent`, taken with replacement, leave `observed`.

    The default is the number that leaves, in expectation, half an edge fewer than the two share.

    `weights` applies to both graphs, and `weights_observed` and `weights_latent` to one graph each.
    """
    first, other = (weights if own is None else own for own in (weights_observed, weights_latent))
    with calling(observed, first, **common) as call:
        second = _on_same_nodes(call, latent, other, common)
        return Likelihood(**call.run(_core.likelihood, second, {"samples": samples, "seed": seed}))
