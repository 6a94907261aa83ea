"""CHOLMOD, through cholmod_peer.cpp."""

import ctypes
import functools
from collections.abc import Callable
from time import perf_counter

import numpy as np
import scipy.sparse as sp

from contest import Lane, Peer
from library import load_peer, pointer
from results import Run
from workload import Array, Workload

_AMD, _METIS = 2, 3
_SETTINGS = {
    "CHOLMOD, AMD": (_AMD, True),
    "CHOLMOD, AMD, simplicial": (_AMD, False),
    "CHOLMOD, METIS": (_METIS, True),
}


class Factor:
    """`seconds` is the time of ordering and factoring."""

    def __init__(self, workload: Workload, setting: tuple[int, bool], lane: Lane) -> None:
        self._lower = sp.tril(workload.laplacian, format="csc").sorted_indices()
        self._lower.data[0] *= 2
        arrays = map(pointer, (self._lower.indptr, self._lower.indices, self._lower.data))
        factor = load_peer("cholmod").peer_factor
        factor.restype = ctypes.c_void_p
        lane.report_progress()
        start = perf_counter()
        self._handle = ctypes.c_void_p(factor(workload.nodes, *arrays, *setting))
        self.seconds = perf_counter() - start
        if not self._handle:
            raise SystemExit
        lane.report_progress(self.seconds)

    def solve(self, sides: Array) -> Array:
        """A row for each right-hand side."""
        solutions = np.empty_like(sides)
        load_peer("cholmod").peer_solve(
            self._handle, len(sides), pointer(sides), pointer(solutions)
        )
        return solutions

    def resistances(self, edges: sp.coo_matrix) -> Array:
        values = np.empty(edges.nnz)
        arrays = map(pointer, (edges.row, edges.col, values))
        load_peer("cholmod").peer_resistances(self._handle, edges.nnz, *arrays)
        return values

    def eigenvectors(self, count: int, basis: int, tolerance: float) -> Array:
        vectors = np.zeros((count, self._lower.shape[0]))
        arguments = (count, basis, ctypes.c_double(tolerance), pointer(vectors))
        return vectors[: load_peer("cholmod").peer_eigenvectors(self._handle, *arguments)].T


def peers(workload: Workload, use: Callable[[Factor, Lane], Run]) -> dict[str, Peer]:
    def run(setting: tuple[int, bool], lane: Lane) -> Run:
        return use(Factor(workload, setting, lane), lane)

    return {name: functools.partial(run, setting) for name, setting in _SETTINGS.items()}
