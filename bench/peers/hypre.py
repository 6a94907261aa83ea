"""A V-cycle of hypre's BoomerAMG, through its C interface."""

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import byref, c_double, c_void_p

import numpy as np
import scipy.sparse as sp

from workload import Array

_PARCSR = 5555


@functools.cache
def start() -> tuple[ctypes.CDLL, c_void_p]:
    """The library and its communicator. Starting MPI is not the peer's time."""
    os.environ |= {"OMPI_MCA_btl": "self", "OMPI_MCA_pml": "ob1"}
    os.environ |= {"OMPI_MCA_ess_singleton_isolated": "1"}
    mpi = ctypes.CDLL("libmpi.so", ctypes.RTLD_GLOBAL)
    mpi.MPI_Init(None, None)
    library = ctypes.CDLL("libHYPRE.so")
    library.HYPRE_Init()
    return library, c_void_p(ctypes.addressof(ctypes.c_char.in_dll(mpi, "ompi_mpi_comm_self")))


def _assembled(kind: str, *size: int, values: tuple[object, ...]) -> tuple[c_void_p, c_void_p]:
    """An IJMatrix or an IJVector, and the ParCSR object inside it."""
    library, communicator = start()
    outer, inner = c_void_p(), c_void_p()
    library[f"HYPRE_{kind}Create"](communicator, *size, byref(outer))
    library[f"HYPRE_{kind}SetObjectType"](outer, _PARCSR)
    library[f"HYPRE_{kind}Initialize"](outer)
    library[f"HYPRE_{kind}SetValues"](outer, *values)
    library[f"HYPRE_{kind}Assemble"](outer)
    library[f"HYPRE_{kind}GetObject"](outer, byref(inner))
    return outer, inner


def boomer_amg(laplacian: sp.csr_matrix, aggressive: int = 0) -> Callable[[Array], Array]:
    """With hypre's defaults, but for this many levels of aggressive coarsening."""
    library, n = start()[0], laplacian.shape[0]
    # The shift keeps rounding from swamping the singular coarsest level.
    shifted = laplacian.copy()
    shifted.setdiag(laplacian.diagonal() * (1 + 1e-10))
    rows, zeros = np.arange(n, dtype=np.int32), np.zeros(n)
    entries = (np.diff(shifted.indptr), rows, shifted.indices, shifted.data)
    values = (n, *(array.ctypes for array in entries))
    matrix = _assembled("IJMatrix", 0, n - 1, 0, n - 1, values=values)[1]
    b, x = (_assembled("IJVector", 0, n - 1, values=(n, None, zeros.ctypes)) for _ in range(2))
    solver = c_void_p()
    library.HYPRE_BoomerAMGCreate(byref(solver))
    library.HYPRE_BoomerAMGSetMaxIter(solver, 1)
    library.HYPRE_BoomerAMGSetTol(solver, c_double(0))
    library.HYPRE_BoomerAMGSetAggNumLevels(solver, aggressive)
    library.HYPRE_BoomerAMGSetup(solver, matrix, b[1], x[1])

    def apply(residual: Array) -> Array:
        result = np.array(residual, order="C")
        library.HYPRE_IJVectorSetValues(b[0], n, None, result.ctypes)
        library.HYPRE_ParVectorSetConstantValues(x[1], c_double(0))
        library.HYPRE_BoomerAMGSolve(solver, matrix, b[1], x[1])
        library.HYPRE_IJVectorGetValues(x[0], n, None, result.ctypes)
        result -= np.mean(result)
        return result

    return apply
