"""What is set up once for a graph: the Laplacian solver, and the resistance sketch."""

import copy
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from goku import _core
from goku._errors import DeviceError, InputError, warn
from goku.arrays.arguments import read_integers, read_pairs, read_reals, read_rows, require_length
from goku.arrays.context import lease_context
from goku.arrays.libraries import Array, library_of
from goku.calls.call import Call, Common, Unpack, calling, shows_common
from goku.calls.display import SolverReport
from goku.calls.results import Solution
from goku.forms.form import Form
from goku.forms.named import is_indexed


def _is_mask(value: Any) -> bool:
    entries = list(value.values()) if isinstance(value, Mapping) else value
    if isinstance(entries, list | tuple):
        return len(entries) > 0 and all(isinstance(own, bool | np.bool_) for own in entries)
    return str(getattr(entries, "dtype", "")) in ("bool", "boolean", "torch.bool")


def _read_fixed(call: Call, fixed: Any) -> Array:
    """The numbers of the nodes that `fixed` lists, or marks with True."""
    if _is_mask(fixed):
        fixed = call.library.xp.where(call.node_values(fixed, "fixed") != 0)[0]
    else:
        fixed = call.form.node_numbers(fixed, "fixed")
    numbers = read_integers(call.library, fixed, "fixed")
    if numbers.ndim != 1:
        raise InputError(f"fixed must list nodes, not have the shape {tuple(numbers.shape)}")
    return numbers


def _in_order_of(fixed: list[Any], values: Any) -> list[Any]:
    """The rows of a dict, Series or DataFrame, whose keys must be the names in `fixed`."""
    keys = list(values if isinstance(values, Mapping) else values.index)
    rows = values.values() if isinstance(values, Mapping) else values.to_numpy()
    by_name = dict(zip(keys, rows, strict=True))
    if missing := [name for name in fixed if name not in by_name]:
        raise InputError(f"values is matched by node, but lacks the fixed node {missing[0]!r}")
    if len(keys) > len(fixed):
        raise InputError(f"values has {len(keys)} entries, but there are {len(fixed)} fixed nodes")
    return [by_name[name] for name in fixed]


class _Prepared:
    def _set_up(
        self,
        graph: Any,
        weights: Any,
        common: Any,
        sketch: dict[str, Any] | None,
        ground: Any = None,
        fixed: Any = None,
    ) -> None:
        with calling(graph, weights, **common) as call:
            form, self._library, self._nodes = call.form, call.library, call.count_nodes()
            ground = call.node_values(ground, "ground")
            if fixed is not None:
                fixed = self._fixed = _read_fixed(call, fixed)
            self._fixed_count = None if fixed is None else len(fixed)
            self._lease = lease_context(call.library, call.resources, form.warnings)
            given = (self._lease.context, call.core())
            self._solver: Any = (
                _core.Sketch(*given, sketch) if sketch else _core.Solver(*given, ground, fixed)
            )
            self._lease.release_memory()
            form.warnings += self._solver.warnings()
            self._stream = call.library.stream()
            self._process, self._lock = os.getpid(), threading.Lock()
            edge_index, self._listed_edges = call.edge_index, call.edge_index.shape[1]
            if call.library.gpu is None:
                edge_index, weights = copy.deepcopy((edge_index, call.weights))
                again = {
                    "nodes": self._nodes,
                    "duplicates": form.duplicates,
                } | call.resources._asdict()
                boundary = copy.deepcopy((ground, fixed))
                self._arguments = (edge_index, weights, again, sketch, *boundary)
            self._form = form.for_solver(edge_index)

    def __getstate__(self) -> tuple[Any, Form]:
        """Pickles only the graph and the options. The other process sets up a solver of its own."""
        if self._library.gpu is not None:
            raise DeviceError("a solver of GPU arrays cannot be used in another process")
        return self._arguments, self._form

    def __setstate__(self, state: tuple[Any, Form]) -> None:
        self._set_up(*state[0])
        self._form = state[1]

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return self._nodes

    @property
    def names(self) -> list[Any] | None:
        """The nodes in order, where they have names."""
        return self._form.names

    def resistances(self, pairs: Array) -> Array:
        """The effective resistance of each column of `pairs`, whose shape is (2, count)."""
        with self._turn():
            asked = read_pairs(self._library, self._form.pairs(pairs), "pairs")
            self._wait_for(self._library.stream())
            return self._like(pairs, self._solver.resistances(asked))

    def _like(self, argument: Any, result: Any) -> Array:
        """The result in the argument's array library if that is on the graph's device.

        Otherwise, and for an argument that is not an array, it is in the graph's library.
        """
        library = library_of(argument)
        if library.gpu != self._library.gpu or not hasattr(argument, "shape"):
            library = self._library
        array = library.receive(result)
        self._wait_for(library.stream())
        return array

    def _wait_for(self, stream: tuple[int, Any]) -> None:
        """Waits for the caller's stream, since the solver stays on the stream it was made on."""
        handle, owner = stream
        if handle != self._stream[0]:
            owner.synchronize()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if self._process != os.getpid():
            # This is a forked process, which lacks the parent's threads, so it sets up a solver of
            # its own. The parent's solver is never freed here, since freeing it could call CUDA, or
            # wait for a thread that is gone.
            self._inherited = (self._solver, self._lease)
            self.__setstate__(self.__getstate__())
        with self._lock, self._library.active():
            yield


class LaplacianSolver(_Prepared):
    """A solver for one graph's Laplacian: set up once, applied any number of times.

    It copies the graph. Threads may share it, and then take turns.

    `ground` has a number d of at least 0 for each node, and makes the system (L + diag(d))x = b.
    `fixed` lists the nodes at which `solve` holds x at given values, or is a mask that is True for
    them. In `resistances`, current may then also flow through the ground, of which the fixed nodes
    are part.

    Where nodes have names, `fixed` lists names, and the `values` of a solve may be a dict, Series
    or DataFrame, which is matched by its keys.
    """

    @shows_common
    def __init__(
        self,
        graph: Any,
        weights: Any = None,
        *,
        ground: Array | None = None,
        fixed: Any = None,
        **common: "Unpack[Common]",
    ) -> None:
        self._set_up(graph, weights, common, None, ground, fixed)

    def solve(
        self,
        rhs: Array,
        *,
        values: Array | None = None,
        tolerance: float = 1e-8,
        start: Array | None = None,
        max_iterations: int | None = None,
    ) -> Solution:
        """Solves Lx = b, where `rhs` is b: for a vector, or for each column of a matrix.

        Each must sum to 0 on every component without ground or fixed nodes. `values` is x at the
        fixed nodes, a row for each in their order, and is 0 by default. `tolerance` bounds
        |b - Lx| / |b|, in the equations of the other nodes. `start` is a first guess at x. After
        `max_iterations` it returns what it has, with a warning.
        """
        with self._turn():
            given = self._form.node_rows(rhs, "rhs")
            rows = read_rows(self._library, given, "rhs")
            columns = rows[:, None] if rows.ndim == 1 else rows
            start = self._form.node_rows(start, "start")
            guess = None if start is None else read_rows(self._library, start, "start")
            if guess is not None and guess.shape != rows.shape:
                raise InputError(f"start must have the shape of rhs, {tuple(rows.shape)}")
            if values is not None:
                if self._fixed_count is None:
                    raise InputError("there are values, but the solver has no fixed nodes")
                if self.names is not None and (isinstance(values, Mapping) or is_indexed(values)):
                    values = _in_order_of([self.names[u] for u in self._fixed.tolist()], values)
                values = read_rows(self._library, values, "values")
                if (got := tuple(values.shape)) != (shape := (self._fixed_count, *rows.shape[1:])):
                    raise InputError(
                        f"values must have the shape {shape}, a row for each fixed node, not {got}"
                    )
            self._wait_for(self._library.stream())
            options = {"tolerance": tolerance, "max_iterations": max_iterations}
            fields = self._solver.solve(columns, guess, values, options)
            x = self._form.on_nodes(self._like(given, fields["x"]).reshape(rows.shape), rhs)
        warn(fields.pop("warnings"))
        return Solution(**fields | {"x": x, "solver": SolverReport(**fields["solver"])})

    def set_weights(self, weights: Any) -> SolverReport:
        """Gives the same edges new weights, which is quicker than setting up a new solver.

        `weights` has one for each edge as the graph listed them, and the same rule merges repeats.
        If the graph was a sparse matrix, it is a matrix with the same stored entries, or the new
        `data` of sorted compressed rows. No entry may change from 0 or to 0. `ground` and `fixed`
        stay. After an error the solver is as it was.

        For a NetworkX graph, `weights` is an array in the order of its `edges`, a mapping from
        edges, or the name of an attribute. For a DataFrame it has an entry for each row, and a
        Series is matched by its index. For a file it has an entry for each column of
        `read_graph(path).edge_index`.

        The solver keeps its ordering or its aggregates unless the weights no longer suit them. It
        then sets itself up afresh, and the report has 1 in `setups` and the reason in `fallback`.
        """
        with self._turn():
            array = read_reals(self._library, self._form.edge_column(weights, "weights"), "weights")
            require_length(array, self._listed_edges, "weights", "listed edge")
            self._wait_for(self._library.stream())
            if self._library.gpu is None:
                array = copy.deepcopy(array)
            fields = self._solver.set_weights(array)
            if self._library.gpu is None:
                self._arguments = (self._arguments[0], array, *self._arguments[2:])
        warn(fields["warnings"])
        return SolverReport(**fields["solver"])


class ResistanceSketch(_Prepared):
    """Random projections of one graph, which estimate any pair's resistance without a solve.

    `error` bounds each pair's root mean square relative error. The table has 2 / error**2 numbers
    for each node.
    """

    @shows_common
    def __init__(
        self,
        graph: Any,
        weights: Any = None,
        *,
        error: float = 0.05,
        seed: int = 0,
        **common: "Unpack[Common]",
    ) -> None:
        self._set_up(graph, weights, common, {"error": error, "seed": seed})
