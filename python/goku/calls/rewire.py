"""The calls that make a new graph: rewiring, of one graph or of a batch, and sparsifying."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, overload

from goku import _core
from goku._catalog import MethodOptions, show_options
from goku._errors import InputError
from goku.arrays.arguments import read_reals
from goku.arrays.libraries import Array
from goku.calls.call import COMMON, Call, Common, Unpack, calling, shows_common
from goku.calls.results import Rewired, RewiredBatch, Sparsified
from goku.calls.umap import UMAP, umap_coordinates

NODE_ARRAYS = {
    option["name"]: (option["columns"],) if option["columns"] > 1 else ()
    for options in _core.catalog().values()
    for option in options
    if option["columns"]
}
"""The options that are arrays, and the shape of each node's entry."""


class _Writing(TypedDict, total=False):
    """How a `Data` is written back. `goku.pyg.Rewire` describes these."""

    fill_value: Any
    edge_attrs: Sequence[str] | Mapping[str, bool] | None
    output_weights: bool
    added_type: int | None


class _Options(MethodOptions, Common, _Writing, total=False): ...


class _Keywords(_Options, total=False):
    features: Any
    protected: Any
    method: str
    alpha: int | None
    beta: float | None
    seed: int


@overload
def rewire(
    graph: Any, weights: Any = None, *, node_offsets: None = None, **options: "Unpack[_Keywords]"
) -> Rewired: ...


@overload
def rewire(
    graph: Any, weights: Any = None, *, node_offsets: Array, **options: "Unpack[_Keywords]"
) -> RewiredBatch: ...


def rewire(
    graph: Any,
    weights: Any = None,
    *,
    features: Any = None,
    protected: Any = None,
    node_offsets: Array | None = None,
    method: str = "goku",
    alpha: int | None = None,
    beta: float | None = None,
    seed: int = 0,
    **options: "Unpack[_Options]",
) -> Rewired | RewiredBatch:
    """Rewires a graph. GOKU adds the edges that its bottlenecks lack, then samples back down.

    Args:
        features: A row for each node, dense or sparse. Edges between similar nodes are favoured.
        protected: True or False for each listed edge, or entry of a matrix. No method removes an
            edge that has a True.
        node_offsets: Makes this a batch, in which graph i has the nodes from entry i up to entry
            i + 1, as with a `Batch`'s `ptr`. A graph's result does not depend on the others.
        coordinates: May also be "umap", to embed the features as Delaunay rewiring's paper does.
        fill_value, edge_attrs, output_weights, added_type: For a `Data`, whose result is
            that of `goku.pyg.Rewire` with these options.
    """
    given: dict[str, Any] = {**options, "alpha": alpha, "beta": beta, "seed": seed}
    common = {key: given.pop(key) for key in Common.__annotations__ if key in given}
    writing = {key: given.pop(key) for key in _Writing.__annotations__ if key in given}
    _core.method_options(method, plain_options(given))
    with calling(graph, weights, "divided", writing, **common) as call:
        features = call.form.features if features is None else features
        return run_method(call, method, given, features, protected, call.divide(node_offsets))


_WRITING = [
    inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=key == "output_weights" or None)
    for key in _Writing.__annotations__
]
show_options(rewire, _core.catalog(), COMMON + _WRITING)


def plain_options(options: dict[str, Any]) -> dict[str, Any]:
    """The same keywords, with no arrays in them."""
    return {key: None if key in NODE_ARRAYS else value for key, value in options.items()}


def run_method(
    call: Call, method: str, options: dict[str, Any], features: Any, protected: Any, offsets: Any
) -> Rewired | RewiredBatch:
    """Runs a method, for both `rewire` and the transform. `offsets` is None except in a batch."""
    if not _core.runs_on_cuda(method):
        call.require_cpu(method)
    if not isinstance(features, str) or _core.uses_features(method, plain_options(options)):
        call.add_features(features)
    call.protect(protected)
    options = options | {
        key: _node_array(call, key, value, offsets, options.get("seed"))
        for key in NODE_ARRAYS
        if (value := options.get(key)) is not None
    }
    rule = call.form.arc_rule
    if offsets is None:
        return Rewired(**call.write_back(call.run(_core.rewire, method, options, rule)))
    fields = call.run(_core.rewire_batch, offsets, method, options, rule)
    return RewiredBatch(**call.write_back(fields))


def _node_array(call: Call, key: str, value: Any, offsets: Array | None, seed: Any) -> Array:
    if isinstance(value, str) and (key, value) == ("coordinates", UMAP):
        value = umap_coordinates(call, offsets, seed)
    elif isinstance(value := call.form.node_rows(value, key), str):
        raise InputError(f"{key} must be an array with an entry for each node, not {value!r}")
    array, entry = read_reals(call.library, value, key), NODE_ARRAYS[key]
    if array.ndim == 0 or tuple(array.shape[1:]) != entry:
        wanted = f"(nodes, {entry[0]})" if entry else "(nodes,)"
        raise InputError(f"{key} must have the shape {wanted}, not {tuple(array.shape)}")
    call.state_nodes(len(array), key)
    return array


@shows_common
def sparsify(
    graph: Any,
    weights: Any = None,
    *,
    features: Any = None,
    epsilon: float | None = None,
    edges: int | None = None,
    sampling: Literal["iss", "uss"] = "iss",
    seed: int = 0,
    edge_attrs: Sequence[str] | Mapping[str, bool] | None = None,
    **common: "Unpack[Common]",
) -> Sparsified:
    """A reweighted subgraph with nearly the same Laplacian.

    Give `epsilon`, to keep the quadratic form within 1 ± epsilon, or the number of `edges` to keep.
    "iss" samples by resistance and `features`, and "uss" by the Fiedler vector. `edge_attrs` is
    for a `Data`, as in `goku.pyg.Rewire`.
    """
    options = {"epsilon": epsilon, "edges": edges, "sampling": sampling, "seed": seed}
    writing = {} if edge_attrs is None else {"edge_attrs": edge_attrs}
    with calling(graph, weights, "refused", writing, **common) as call:
        call.add_features(features)
        fields = call.write_back(call.run(_core.sparsify, options, call.form.arc_rule))
        del fields["types"], fields["steps"]
        return Sparsified(**fields)
