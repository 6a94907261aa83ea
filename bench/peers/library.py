"""goku and CHOLMOD as the shared libraries that ./dev bench builds from this folder."""

import ctypes
import functools
import os
from typing import Any

import numpy as np
import scipy.sparse as sp

from workload import Array


@functools.cache
def load_peer(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(f"{os.environ['GOKU_PEERS']}/lib{name}_peer.so")


def pointer(array: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Problem:
    """goku on one graph. Each call returns its seconds first."""

    def __init__(self, edges: sp.coo_matrix, threads: int) -> None:
        self._edges, self._threads = edges, threads

    @functools.cached_property
    def _handle(self) -> ctypes.c_void_p:
        """Made at the first call, which is in the process that runs it."""
        edges, make = self._edges, load_peer("goku").goku_problem
        make.restype = ctypes.c_void_p
        arrays = map(pointer, (edges.row, edges.col, edges.data))
        return ctypes.c_void_p(make(edges.shape[0], edges.nnz, *arrays, self._threads))

    def _call(self, name: str, *arguments: object) -> float:
        call = load_peer("goku")[name]
        call.restype = ctypes.c_double
        return float(call(self._handle, *arguments))

    def resistances(self, error: float) -> tuple[float, Array]:
        values = np.empty(self._edges.nnz)
        return self._call("goku_resistances", ctypes.c_double(error), pointer(values)), values

    def eigenpairs(self, count: int, tolerance: float) -> tuple[float, Array, Array]:
        values, vectors = np.empty(count), np.empty((self._edges.shape[0], count))
        arguments = (count, ctypes.c_double(tolerance), pointer(values), pointer(vectors))
        return self._call("goku_eigenpairs", *arguments), values, vectors

    def solve(self, sides: Array, tolerance: float) -> tuple[float, Array]:
        b, x = np.ascontiguousarray(sides), np.empty(sides.shape)
        arguments = (b.shape[1], ctypes.c_double(tolerance), pointer(b), pointer(x))
        return self._call("goku_solve", *arguments), x
