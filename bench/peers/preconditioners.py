"""Preconditioners of a Laplacian for SciPy's solvers."""

from collections.abc import Callable
from functools import partial

import scipy.sparse as sp

import hypre
from workload import Array, Workload

Preconditioner = Callable[[Array], Array]
Builder = Callable[[sp.csr_matrix], Preconditioner]


def jacobi(laplacian: sp.csr_matrix) -> Preconditioner:
    inverse: Array = 1 / laplacian.diagonal()
    return lambda residual: inverse * residual


def builders(workload: Workload) -> dict[str, Builder]:
    """The likely winner comes first."""
    multigrid: dict[str, Builder] = {
        "BoomerAMG": hypre.boomer_amg,
        "aggressive BoomerAMG": partial(hypre.boomer_amg, aggressive=1),
    }
    return {"Jacobi": jacobi, **multigrid} if workload.has_hubs else {**multigrid, "Jacobi": jacobi}


def load(build: Builder) -> None:
    if build is not jacobi:
        hypre.start()
