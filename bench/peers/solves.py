"""32 solves to a relative residual of 1e-6, with set-up, against CHOLMOD, hypre and apxchol."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

import apxchol
import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, cg

import cholmod
from contest import Lane, Peer, Race, run_goku
from library import Problem
from preconditioners import Builder, builders, load
from results import SOLVES, Kind, Row, Run
from workload import Array, Workload

TOLERANCE = 1e-6
COLUMNS = 32
_MOST_ITERATIONS = 5000

Solver = Callable[[Array], Array]


def _largest_residual(laplacian: sp.csr_matrix, sides: Array, solutions: Array) -> float:
    norms = np.linalg.norm(sides - laplacian @ solutions, axis=0)
    return float(np.max(norms / np.linalg.norm(sides, axis=0)))


def _apxchol(laplacian: sp.csr_matrix) -> Solver:
    # The transpose is the same matrix in the format it wants, without a conversion.
    factor = apxchol.factorize(laplacian.T, keep_factor=False)
    return lambda side: factor.solve(side, rtol=TOLERANCE, maxiter=_MOST_ITERATIONS).x


def _conjugate_gradients(build: Builder, laplacian: sp.csr_matrix) -> Solver:
    cycle = LinearOperator(laplacian.shape, build(laplacian), dtype=float)
    return lambda side: cg(laplacian, side, rtol=TOLERANCE, maxiter=_MOST_ITERATIONS, M=cycle)[0]


def _solve_columns(
    set_up: Callable[[sp.csr_matrix], Solver], laplacian: sp.csr_matrix, sides: Array, lane: Lane
) -> Run:
    """Solves all the columns, or projects from the first few if they take long or cannot win."""
    lane.report_progress()
    start = perf_counter()
    solve = set_up(laplacian)
    setup = perf_counter() - start
    times: list[float] = []
    residuals: list[float] = []
    for side in sides:
        lane.report_progress(setup + sum(times))
        start = perf_counter()
        solution = solve(side)
        times.append(perf_counter() - start)
        residuals.append(_largest_residual(laplacian, side, solution))
        # The margin is for the drift between a recurrence's residual and the true one.
        if not residuals[-1] <= 1.1 * TOLERANCE:
            return Run(math.inf, residuals[-1], Kind.FAILED)
        projected = setup + COLUMNS * float(np.mean(times))
        hopeless = setup + COLUMNS * min(times) > 3 * lane.to_beat
        if hopeless or (len(times) == 4 and projected > min(lane.longest, 1.5 * lane.to_beat)):
            return Run(
                projected, max(residuals), Kind.PROJECTED, f"{len(times)} of {COLUMNS} solved"
            )
    return Run(setup + sum(times), max(residuals))


def _iteratively(build: Builder, laplacian: sp.csr_matrix, sides: Array, lane: Lane) -> Run:
    load(build)
    return _solve_columns(partial(_conjugate_gradients, build), laplacian, sides, lane)


def _directly(laplacian: sp.csr_matrix, sides: Array, factor: cholmod.Factor, lane: Lane) -> Run:
    start = perf_counter()
    solutions = factor.solve(sides)
    seconds = factor.seconds + perf_counter() - start
    lane.report_progress(unlimited=True)
    return Run(seconds, _largest_residual(laplacian, sides.T, solutions.T))


def _by_goku(problem: Problem, laplacian: sp.csr_matrix, sides: Array, _: Lane) -> Run:
    seconds, solutions = problem.solve(sides.T, TOLERANCE)
    return Run(seconds, _largest_residual(laplacian, sides.T, solutions))


def compare(workload: Workload, threads: list[int], limit: float) -> Iterator[Row]:
    laplacian = workload.laplacian
    sides = np.random.default_rng(0).standard_normal((COLUMNS, workload.nodes))
    sides -= sides.mean(axis=1, keepdims=True)

    peers: dict[str, Peer] = {"apxchol": partial(_solve_columns, _apxchol, laplacian, sides)}
    for name, build in builders(workload).items():
        peers[f"CG, {name}"] = partial(_iteratively, build, laplacian, sides)
    direct = cholmod.peers(workload, partial(_directly, laplacian, sides))
    race = Race(peers | direct if workload.has_hubs else direct | peers, limit)
    for count in threads:
        ours = run_goku(
            partial(_by_goku, Problem(workload.edge_list, count), laplacian, sides), count
        )
        yield Row(SOLVES, workload.name, count, ours, race.run(count))
