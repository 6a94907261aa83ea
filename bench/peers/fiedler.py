"""The smallest eigenpairs to 1e-6 in each eigenvalue, against CHOLMOD with Spectra, and PRIMME.

The peers are told the answer, to stop as early as any setting could make them. goku is not.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from time import perf_counter

import numpy as np
import primme
import scipy.linalg
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator

import cholmod
from command import Goku
from contest import Lane, Peer, Race, run_goku
from library import Problem
from preconditioners import Builder, builders, load
from results import FIEDLER, PAIRS, Kind, Row, Run
from workload import Array, Workload

TOLERANCE = 1e-6


def _ritz_values(workload: Workload, vectors: Array) -> Array:
    # From differences across the edges, which do not cancel as xᵀLx does.
    edges = sp.tril(workload.adjacency, format="coo")
    centred = vectors.reshape(workload.nodes, -1) - vectors.mean(axis=0)
    flows = (centred[edges.row] - centred[edges.col]) * np.sqrt(edges.data)[:, None]
    return np.asarray(scipy.linalg.eigvalsh(flows.T @ flows, centred.T @ centred))


def _fastest(
    workload: Workload,
    truth: Array,
    setup: float,
    series: Iterable[Mapping[str, Callable[[], Array]]],
    lane: Lane,
) -> Run:
    """The set-up, and the fastest setting that is accurate. Each series grows slower."""
    best = Run(math.inf, math.nan, Kind.FAILED)
    for settings in series:
        for setting, find in settings.items():
            lane.report_progress(setup, best)
            start = perf_counter()
            vectors = find()
            seconds = setup + perf_counter() - start
            if seconds >= min(best.seconds, lane.to_beat):
                return min(best, Run(seconds, math.nan, Kind.LOWER_BOUND), key=lambda r: r.seconds)
            lane.report_progress(seconds, best, unlimited=True)
            if vectors.shape[1] < len(truth):
                continue
            # A value below the truth passes, so that a wrong truth shows as the peer's error.
            errors = _ritz_values(workload, vectors) / truth - 1
            if errors.max() <= TOLERANCE:
                best = Run(seconds, float(np.abs(errors).max()), setting=setting)
                break
    return best


def _lanczos(workload: Workload, truth: Array, factor: cholmod.Factor, lane: Lane) -> Run:
    count = len(truth)
    series = (
        {
            f"ncv {basis}, tol {tolerance:g}": partial(factor.eigenvectors, count, basis, tolerance)
            for tolerance in (1e-2, 1e-3, 1e-4, 1e-6, 1e-10)
        }
        for basis in (2 * count + 4, 2 * count + 10)
    )
    return _fastest(workload, truth, factor.seconds, series, lane)


def _primme(build: Builder, workload: Workload, truth: Array, lane: Lane) -> Run:
    laplacian, count = workload.laplacian, len(truth)
    constant = np.full((workload.nodes, 1), workload.nodes**-0.5)
    load(build)
    lane.report_progress()
    start = perf_counter()
    precondition = build(laplacian)
    setup = perf_counter() - start
    inverse = LinearOperator(laplacian.shape, lambda r: precondition(r.ravel()), dtype=float)

    def find(share: float) -> Array:
        def is_done(value: float, _: Array, residual: float) -> bool:
            return bool(residual <= share * value)

        options = {"OPinv": inverse, "lock": constant, "convtest": is_done}
        found = primme.eigsh(
            laplacian, count, which="SA", method="PRIMME_GD_Olsen_plusK", **options
        )
        return np.asarray(found[1])

    settings = {f"tol {share:g}": partial(find, share) for share in (1e-1, 1e-2, 1e-3, 1e-4, 1e-5)}
    return _fastest(workload, truth, setup, [settings], lane)


def _by_goku(problem: Problem, workload: Workload, truth: Array, _: Lane) -> Run:
    seconds, values, vectors = problem.eigenpairs(len(truth), TOLERANCE)
    return Run(seconds, float(np.abs([values, _ritz_values(workload, vectors)] / truth - 1).max()))


def compare(
    workload: Workload, goku: Goku, count: int, threads: list[int], limit: float
) -> Iterator[Row]:
    file = workload.folder / "fiedler.npy"
    goku("fiedler", workload.file, "-o", file, "--count", count, "--tolerance", 1e-9, "--seed", 1)
    truth = _ritz_values(workload, np.load(file))

    direct = cholmod.peers(workload, partial(_lanczos, workload, truth))
    iterative: dict[str, Peer] = {
        f"PRIMME, {name}": partial(_primme, build, workload, truth)
        for name, build in builders(workload).items()
    }
    race = Race(iterative | direct if workload.has_hubs else direct | iterative, limit)
    for number in threads:
        problem = Problem(workload.edge_list, number)
        ours = run_goku(partial(_by_goku, problem, workload, truth), number)
        yield Row(FIEDLER if count == 1 else PAIRS, workload.name, number, ours, race.run(number))
