"""The choice of device, threads, memory and stream for a call."""

import atexit
import ctypes
import os
from collections.abc import Hashable
from typing import Any, NamedTuple

from goku import _core
from goku._errors import DeviceError, InputError
from goku.arrays.arguments import read_count
from goku.arrays.libraries import Library
from goku.arrays.process import is_forked

DEVICES = ("cpu", "cuda", "auto", "reference")
MAX_THREADS = 1024
MOST_IDLE = 8
"""How many idle contexts are kept. Each holds a few megabytes of a GPU's memory for cuSOLVER."""


def check_device(device: object) -> None:
    if device is not None and str(device) not in DEVICES:
        raise InputError(
            f"device must be one of {', '.join(DEVICES)}, not {device!r}; "
            "to choose among GPUs, put the arrays on one"
        )


class Resources(NamedTuple):
    """What a call may use. The fields are keywords of every call."""

    device: str | None = None
    threads: int = 0
    direct: bool = True
    memory_limit: int = 0

    def checked(self) -> "Resources":
        """These resources, checked and in plain types. The allowed devices depend on the arrays."""
        if self.direct not in (True, False):
            raise TypeError(f"direct must be True or False, not {self.direct!r}")
        return Resources(
            None if self.device is None else str(self.device),
            read_count(self.threads, "threads", MAX_THREADS),
            bool(self.direct),
            read_count(self.memory_limit, "memory_limit", 2**63 - 1),
        )


class Lease:
    """A context that one call or one solver uses alone."""

    def __init__(
        self, key: Hashable, options: tuple[str, int, bool, int], library: Library
    ) -> None:
        self.key = key
        handle, self._stream = library.stream()
        self._pool = None if library.gpu is None else _pool_of(library, self._stream)
        self.context = _core.Context(*options, handle, self._pool)

    def release_memory(self) -> None:
        self.context.release_memory()
        if self._pool is not None:
            self._pool.release()

    def end(self) -> None:
        """Keeps a context that may use a GPU for the next call, as cuSOLVER is slow to start."""
        if self.key is not None:
            self.release_memory()
            _idle[self.key] = self
            for oldest in list(_idle)[:-MOST_IDLE]:
                _idle.pop(oldest, None)


_idle: dict[Hashable, Lease] = {}
# Contexts must be freed before CUDA shuts down, but never in a fork, which cannot call CUDA.
atexit.register(lambda: None if is_forked() else _idle.clear())
os.register_at_fork(after_in_child=lambda: ctypes.pythonapi.Py_IncRef(ctypes.py_object(_idle)))


def _pool_of(library: Library, stream: Any) -> _core.Pool:
    def allocate(size: int) -> tuple[int, Any]:
        try:
            return library.allocate(stream, size)
        except (MemoryError, RuntimeError) as error:
            raise DeviceError(f"cannot allocate {size} bytes on the GPU: {error}") from error

    return _core.Pool(allocate)


def lease_context(library: Library, resources: Resources, warnings: list[str]) -> Lease:
    """A context for arrays of `library`. Call it within `library.active()`. It may add warnings."""
    device, threads, direct, memory_limit = resources.checked()
    name = "cpu" if device is None else device
    if library.gpu is not None:
        if device is not None and name not in ("auto", "cuda", f"cuda:{library.gpu}"):
            raise InputError(
                f"the graph is on GPU {library.gpu}, but device is {device!r}; "
                "move the arrays there, or leave device out"
            )
        name = "cuda"
    else:
        check_device(device)
        if is_forked():
            if name == "cuda":
                warnings.append(
                    "CUDA cannot restart in a forked process, so this runs on the CPU; "
                    "to use the GPU, start workers with 'spawn'"
                )
            name, threads = name if name == "reference" else "cpu", 1
    options = (name, threads, direct, memory_limit)
    if name in ("cpu", "reference") or is_forked():
        return Lease(None, options, library)
    key = (options, library.xp, library.gpu, library.stream()[0])
    idle = _idle.pop(key, None)
    if idle is not None and idle.context.is_current():
        return idle
    return Lease(key, options, library)
