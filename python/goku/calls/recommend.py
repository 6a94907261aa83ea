"""Whether a rewiring helps a task, and which."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from goku import _catalog, _core
from goku._errors import DeviceError, InputError
from goku.arrays.libraries import is_of
from goku.calls.call import Common, Unpack, calling, shows_common
from goku.calls.display import Result
from goku.calls.rewire import rewire
from goku.calls.task import read_task


@dataclass(frozen=True)
class Trial(_catalog.TrialFields):
    """One candidate under one network."""


class Recommendation(_catalog.RecommendationFields, Result):
    """The change that a task gains most from, if it gains from any."""

    gains: dict[str, float]
    """By name, the points over no rewiring under `network`, from the greatest down."""
    intervals: dict[str, tuple[float, float]]
    """Beside each gain, its interval. All hold together with a confidence of 95%."""
    trials: list[Trial]
    """Every candidate at each of its options, under each network."""
    _reading: dict[str, Any]
    """The keywords with which `rewire` makes the graph that was tried."""

    def transform(self, graph: Any, **keywords: Any) -> Any:
        """`graph` rewired by the best method at its best options; unchanged for "none" or "mlp".

        A `Data` comes back as a `Data`. No other kind of graph holds the edges' types, so those
        give the whole `Rewired`. `goku.rewire` gets the seed, the weights and the features that
        `recommend` had, and then `keywords`, such as a `fill_value`.
        """
        if self.method is None:
            return graph
        given: Any = self._reading | self.options | keywords
        result = rewire(graph, method=self.method, **given)
        return result.graph if is_of(result.graph, "torch_geometric.data", "Data") else result

    def _figure(self) -> str:
        rows = [(name, gain, *self.intervals[name]) for name, gain in self.gains.items()]
        return f"<p>{html.escape(self.advice)}</p>{_core.draw_gains(rows, self.best)}"


@shows_common
def recommend(
    graph: Any,
    weights: Any = None,
    *,
    features: Any = None,
    labels: Any = None,
    targets: Any = None,
    mask: Any = None,
    network: Literal["both", "gcn", "relational"] = "both",
    layers: int | None = None,
    methods: Sequence[str] | None = None,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> Recommendation:
    """Tries each method on a task on one graph's nodes, in seconds, and trains no network.

    Of a `Data` it reads `x`, `y`, and `train_mask` and `val_mask` if they are there.

    One column of integers in `y` holds classes. Reals, and several columns, are targets. Whole
    numbers that are held as reals are refused unless all are 0 or 1, so pass `labels="y"` or
    `targets="y"` for those. Masks with a column for each split are refused until `mask` says which
    labels may be read, and so is a `test_mask` without the other two masks.

    The arrays must be on the host. `device="cuda"` runs the trials on a GPU.

    Args:
        features: A row for each node, dense or sparse.
        labels: A class for each node. A negative one marks an unlabelled node.
        targets: In place of `labels`, real targets or binary labels, with a row for each node.
        mask: The nodes whose labels may be read: True or False for each node, or their numbers.
        network: "gcn", "relational" for a network that reads edge types, or "both".
        layers: The network's depth. The default is 2 for "gcn", and 4 for "relational".
        methods: The candidates, if not the usual ones: "mlp", "virtual-node" or any method.
    """
    if isinstance(methods, str) or (methods is not None and len(methods) == 0):
        raise InputError(f"methods must be a list of at least one name, not {methods!r}")
    with calling(graph, weights, "divided", **common) as call:
        if (offsets := call.divide()) is not None and len(offsets) > 2:
            raise InputError(_core.why_no_collections)
        if call.library.gpu is not None:
            raise DeviceError(
                "recommend takes arrays on the host; move the graph there, and pass device='cuda' "
                "to run the trials on the GPU"
            )
        features = call.form.features if features is None else features
        call.add_features(features)
        task = read_task(call, labels, targets, mask)
        options = {"network": network, "layers": layers, "seed": seed}
        fields = call.run(_core.recommend, *task, list(methods or ()), options)
        fields["trials"] = [Trial(**own) for own in fields["trials"]]
        reading = {**common, "weights": weights, "features": features, "seed": seed}
        if fields["method"] is not None and not _core.runs_on_cuda(fields["method"]):
            reading.pop("device", None)
        return Recommendation(**fields, _reading=reading)
