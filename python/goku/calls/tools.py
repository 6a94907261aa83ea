"""Eigenpairs, resistances and curvatures."""

from typing import Any, Literal

from goku import _core
from goku.arrays.arguments import read_pairs
from goku.arrays.libraries import Array
from goku.calls import results
from goku.calls.call import Common, Unpack, calling, shows_common


@shows_common
def fiedler(
    graph: Any,
    weights: Any = None,
    *,
    node_offsets: Array | None = None,
    count: int = 1,
    normalized: bool = False,
    mass: Array | None = None,
    zeros: bool = False,
    tolerance: float = 1e-6,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> Any:
    """The Fiedler pair and, with a `count` above 1, the eigenpairs that follow it.

    `tolerance` is each eigenvalue's relative error. `normalized` uses the normalized Laplacian.
    `mass` has a positive number for each node. The problem is then Lx = λ diag(mass) x, and the
    vectors are orthonormal in the mass. With `zeros`, the `count` pairs begin with each
    component's null vector, the largest component first.

    The result is `Eigenpairs`; or `BatchEigenpairs` for a batch, or with `node_offsets`.
    """
    with calling(graph, weights, "divided", **common) as call:
        offsets = call.divide(node_offsets)
        options = {
            "count": count,
            "normalized": normalized,
            "mass": call.node_values(mass, "mass"),
            "zeros": zeros,
            "tolerance": tolerance,
            "seed": seed,
        }
        if offsets is None:
            return results.Eigenpairs(**call.run(_core.fiedler, options), names=call.form.names)
        fields = call.run(_core.batch_pairs, offsets, options)
        fields["vectors"] = call.form.on_nodes(fields["vectors"])
        return results.BatchEigenpairs(**fields)


@shows_common
def laplacian(graph: Any, weights: Any = None, **common: "Unpack[Common]") -> Any:
    """L = D - A in compressed sparse rows: a tensor for PyTorch, and else SciPy's or CuPy's array.

    Every row stores its diagonal.
    """
    with calling(graph, weights, "whole", **common) as call:
        return call.library.compressed_rows(**call.run(_core.laplacian))


@shows_common
def effective_resistance(
    graph: Any,
    weights: Any = None,
    *,
    pairs: Array | None = None,
    error: float | None = None,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> results.Resistances:
    """The effective resistance of each edge, or of `pairs`, whose shape is (2, count).

    The values follow the columns of `pairs` or of an `edge_index`. For a matrix's edges they are a
    matrix. They are infinite across components, and NaN for a column of weight 0.

    `error` is the root mean square of the relative error, for edges within each biconnected block,
    and 0 asks for exact values. The default is 0.05 for edges, and 0 for pairs.
    """
    options = {"error": 0 if error is None and pairs is not None else error, "seed": seed}
    with calling(graph, weights, "whole", **common) as call:
        if pairs is not None:
            asked = read_pairs(call.library, call.form.pairs(pairs), "pairs")
            return results.Resistances(**call.run(_core.pair_resistances, asked, options))
        fields = call.run(_core.effective_resistance, options)
        return results.Resistances(values=call.form.on_edges(fields.pop("values")), **fields)


@shows_common
def total_resistance(
    graph: Any,
    weights: Any = None,
    *,
    node_offsets: Array | None = None,
    error: float = 0.05,
    seed: int = 0,
    **common: "Unpack[Common]",
) -> Any:
    """The sum of effective resistances over all connected pairs of nodes.

    Its standard error is at most `error` times the value, and 0 asks for the exact one. The result
    is a `TotalResistance`; or `TotalResistances` for a batch, or with `node_offsets`.
    """
    options = {"error": error, "seed": seed}
    with calling(graph, weights, "divided", **common) as call:
        if (offsets := call.divide(node_offsets)) is None:
            return results.TotalResistance(**call.run(_core.total_resistance, options))
        return results.TotalResistances(**call.run(_core.batch_totals, offsets, options))


@shows_common
def curvature(
    graph: Any,
    weights: Any = None,
    *,
    kind: Literal["forman", "forman-code", "ollivier"] = "forman",
    idleness: float = 0,
    **common: "Unpack[Common]",
) -> results.Curvatures:
    """The curvature of each edge of an unweighted graph: Balanced Forman, or Ollivier-Ricci.

    The values follow the columns of an `edge_index`, with 0 for a self-loop and NaN for a column of
    weight 0. For a matrix they are a matrix, which stores every edge, even at curvature 0.

    "forman-code" is what the code of SDRF's authors computes. "ollivier" runs only on the CPU. It
    leaves the mass `idleness` on an edge's ends: GraphRicciCurvature's `alpha`, which is 0.5 there.
    """
    with calling(graph, weights, "whole", **common) as call:
        if not _core.curvature_runs_on_cuda({"kind": kind}):
            call.require_cpu(f"{kind} curvature")
        fields = call.run(_core.curvature, {"kind": kind, "idleness": idleness})
        return results.Curvatures(values=call.form.on_edges(fields.pop("values")), **fields)
