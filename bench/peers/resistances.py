"""Every edge's resistance at 5% RMS, against CHOLMOD with selected inversion, and NetworKit.

NetworKit scores an edge with its chance of being in a uniform spanning tree, which is its
resistance only if the graph is unweighted.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from time import perf_counter

import networkit as nk
import numpy as np
import scipy.io
import scipy.sparse as sp

import cholmod
from command import Goku, Summary
from contest import Lane, Peer, Race, run_goku
from library import Problem
from results import RESISTANCES, Kind, Row, Run
from workload import Array, Workload

ERROR = 0.05


class Reference:
    """A finer run of goku, with another seed, by which both sides are measured."""

    def __init__(self, workload: Workload, goku: Goku) -> None:
        self.file = workload.folder / "resistances.mtx"
        summary: Summary = goku(
            "resistance", workload.file, "-o", self.file, "--error", ERROR / 2, "--seed", 1
        )
        self._own_error = summary["estimated_error"]
        self.edges = self.read()

    def read(self) -> sp.coo_matrix:
        """The file's edges, in an order that depends only on the graph."""
        return sp.tril(scipy.io.mmread(self.file), -1, format="csr").sorted_indices().tocoo()

    def error_of(self, values: Array) -> float:
        # Independent errors add in squares.
        square = np.mean((values / self.edges.data - 1) ** 2) - self._own_error**2
        return float(np.sqrt(np.maximum(square, 0)))


@dataclass
class Estimate:
    scores: list[float]
    seconds: float
    # The part that does not grow with the samples, if it can be timed alone.
    setup_seconds: float | None


Sampler = Callable[[nk.Graph, int, Lane], Estimate]


def _sample_trees(graph: nk.Graph, trees: int, _: Lane) -> Estimate:
    # It draws ⌈ln(2mn)/2ε²⌉ trees.
    size = 2 * graph.numberOfEdges() * graph.numberOfNodes()
    start = perf_counter()
    peer = nk.centrality.ApproxSpanningEdge(graph, math.sqrt(math.log(size) / (2 * trees - 1)))
    peer.run()
    seconds = perf_counter() - start
    return Estimate(peer.scores(), seconds, None)


def _sample_projections(graph: nk.Graph, projections: int, lane: Lane) -> Estimate:
    # It solves ⌊⌈log₂ n⌉/tol²⌋ systems.
    tolerance = math.sqrt(math.ceil(math.log2(graph.numberOfNodes())) / (projections + 0.5))
    start = perf_counter()
    peer = nk.centrality.SpanningEdgeCentrality(graph, tolerance)
    setup = perf_counter() - start
    lane.report_progress(setup)
    peer.runParallelApproximation()
    seconds = perf_counter() - start
    return Estimate(peer.scores(), seconds, setup)


def _indexed_graph(edges: sp.coo_matrix) -> tuple[nk.Graph, list[int]]:
    """The graph, and NetworKit's id for each of `edges`."""
    ends = (edges.row.astype(np.uint64), edges.col.astype(np.uint64))
    graph = nk.GraphFromCoo(ends, n=edges.shape[0])
    graph.indexEdges()
    return graph, list(map(graph.edgeId, edges.row.tolist(), edges.col.tolist()))


def _calibrated(sampler: Sampler, unit: str, reference: Reference, lane: Lane) -> Run:
    """Samples more and more, until the error is met or the next run would be too long."""
    nk.setSeed(1, True)
    graph, ids = _indexed_graph(reference.edges)
    samples, previous = 2 * lane.threads, None
    while True:
        lane.report_progress()
        estimate = sampler(graph, samples, lane)
        error = reference.error_of(np.array(estimate.scores)[ids])
        if not math.isfinite(error):
            return Run(math.inf, error, Kind.FAILED)
        # Within 2% of the target is as near as a random error can be steered.
        if error <= 1.02 * ERROR:
            return Run(estimate.seconds, error, setting=f"{samples} {unit}")

        if estimate.setup_seconds is not None:
            each = (estimate.seconds - estimate.setup_seconds) / samples
        elif previous and estimate.seconds > 2 * previous[1]:
            each = (estimate.seconds - previous[1]) / (samples - previous[0])
        else:
            previous = previous or (samples, estimate.seconds)
            each = None
        needed = math.ceil(samples * (error / ERROR) ** 2)
        if each is None:
            samples = min(4 * samples, needed)
            continue

        projected = estimate.seconds + each * (needed - samples)
        trusted = each * samples > lane.longest / 20
        if projected <= lane.longest and projected < 2 * lane.to_beat:
            # A run of a few samples says too little about the error.
            samples = needed if 16 * samples >= needed else needed // 8
        elif trusted or 4 * samples >= needed:
            setting = f"{needed} {unit}; {samples} gave {error:.0%}"
            return Run(projected, ERROR, Kind.PROJECTED, setting)
        else:
            samples *= 4


def _inverted(reference: Reference, factor: cholmod.Factor, lane: Lane) -> Run:
    start = perf_counter()
    values = factor.resistances(reference.edges)
    seconds = factor.seconds + perf_counter() - start
    lane.report_progress(unlimited=True)
    return Run(seconds, reference.error_of(values))


def _by_goku(problem: Problem, reference: Reference, _: Lane) -> Run:
    seconds, values = problem.resistances(ERROR)
    return Run(seconds, reference.error_of(values))


def compare(workload: Workload, goku: Goku, threads: list[int], limit: float) -> Iterator[Row]:
    reference = Reference(workload, goku)
    peers: dict[str, Peer] = {
        "ApproxSpanningEdge": partial(_calibrated, _sample_trees, "trees", reference),
        "SpanningEdgeCentrality": partial(_calibrated, _sample_projections, "solves", reference),
    }
    # In the reference's order.
    edges = sp.tril(workload.adjacency, format="csr").sorted_indices().tocoo()
    direct = cholmod.peers(workload, partial(_inverted, reference))
    race = Race(direct if workload.weighted else direct | peers, limit)
    for count in threads:
        problem = Problem(edges, count)
        ours = run_goku(partial(_by_goku, problem, reference), count)
        yield Row(RESISTANCES, workload.name, count, ours, race.run(count))
