"""What differs between NumPy, PyTorch and CuPy. A library is used only if already imported."""

import functools
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Number
from typing import Any, TypeAlias

import numpy as np

from goku._errors import DeviceError, InputError
from goku.arrays.process import is_forked

Array: TypeAlias = Any
"""A NumPy, PyTorch or CuPy array."""


def is_of(value: object, module: str, kind: str) -> bool:
    loaded = sys.modules.get(module)
    return loaded is not None and isinstance(value, getattr(loaded, kind))


def is_tensor(value: object) -> bool:
    return is_of(value, "torch", "Tensor")


def is_sparse_tensor(value: Any) -> bool:
    return is_tensor(value) and "sparse" in str(value.layout)


def is_scipy_sparse(value: object) -> bool:
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


@functools.cache
def _name_of(dtype: Any) -> str:
    """The type's name, cached because NumPy's lookup is slow enough to show on small graphs."""
    return str(dtype.name)


class Library:
    """An array library on one device. This class is NumPy, and the base class of the others."""

    xp: Any = np
    """The library's module, for the functions that NumPy, PyTorch and CuPy spell alike."""
    gpu: int | None = None

    def adopt(self, value: Any, name: str) -> Array:
        """`value` as one of this library's arrays. Host data is copied to a GPU, but not back."""
        if is_scipy_sparse(value):
            raise InputError(f"{name} must be a dense array, not a sparse matrix")
        owner = library_of(value)
        if owner.gpu not in (None, self.gpu):
            place = "the host" if self.gpu is None else f"GPU {self.gpu}"
            raise InputError(f"{name} is on GPU {owner.gpu}, but the graph is on {place}")
        array = owner.plain(value, name)
        if owner.gpu is not None:
            return array if owner.xp is self.xp else self.xp.from_dlpack(array)
        return self.move(array) if owner.xp is self.xp else self.move(np.asarray(array))

    def plain(self, value: Any, name: str) -> Array:
        """One of this library's own values, as an ordinary array of real numbers."""
        try:
            array = self.xp.asarray(value)
        except ValueError as error:
            raise InputError(f"{name} is not an array: {error}") from None
        # pandas gives an array of objects for columns of mixed types.
        if array.dtype.kind == "O" and all(
            isinstance(own, Number | np.bool_) for own in array.flat
        ):
            array = array.astype(np.float64)
        if array.dtype.kind not in "biuf":
            found = type(value).__name__ if array.dtype.kind == "O" else array.dtype
            raise InputError(f"{name} must be an array of real numbers, not {found}")
        if not (array.dtype.isnative and getattr(array.flags, "aligned", True)):
            return array.astype(array.dtype.newbyteorder("="))
        return array

    def move(self, host_array: Array) -> Array:
        return self.xp.asarray(host_array)

    def dtype_name(self, array: Array) -> str:
        return _name_of(array.dtype)

    def cast(self, array: Array, dtype: str) -> Array:
        """The array in the given type and contiguous. It is copied only if need be."""
        return self.xp.asarray(array, dtype=dtype, order="C")

    def receive(self, result: Any) -> Array:
        """Takes an array from the extension. A GPU array is copied, so the library tracks it."""
        if isinstance(result, np.ndarray):
            return self.move(result)
        return self.xp.from_dlpack(result).copy()

    def compressed_rows(self, offsets: Array, indices: Array, values: Array) -> Any:
        """A square sparse matrix."""
        size = (len(offsets) - 1,) * 2
        module = importlib.import_module(f"{'' if self.gpu is None else 'cupyx.'}scipy.sparse")
        make = module.csr_array if self.gpu is None else module.csr_matrix
        return make((values, indices, offsets), size)

    @contextmanager
    def active(self) -> Iterator[None]:
        """The scope in which this library's arrays are worked on."""
        yield

    def stream(self) -> tuple[int, Any]:
        """The current CUDA stream's handle, and the object that owns it."""
        return 0, None

    def allocate(self, stream: Any, size: int) -> tuple[int, Any]:
        """Bytes from this library's pool on a GPU: their address, and the object that owns them."""
        raise NotImplementedError


class CuPy(Library):
    def __init__(self, gpu: int) -> None:
        self.xp = sys.modules["cupy"]
        self.gpu = gpu

    @contextmanager
    def active(self) -> Iterator[None]:
        with self.xp.cuda.Device(self.gpu):
            yield

    def stream(self) -> tuple[int, Any]:
        stream = self.xp.cuda.get_current_stream()
        return stream.ptr, stream

    def allocate(self, stream: Any, size: int) -> tuple[int, Any]:
        # `with stream` is avoided, since leaving it would undo the caller's own `stream.use()`.
        current = self.xp.cuda.get_current_stream()
        stream.use()
        try:
            block = self.xp.cuda.alloc(size)
        finally:
            current.use()
        return block.ptr, block


class Torch(Library):
    def __init__(self, device: Any) -> None:
        if device.type not in ("cpu", "cuda"):
            raise DeviceError(f"tensors must be on the CPU or on a CUDA GPU, not on {device}")
        self.xp = sys.modules["torch"]
        self.device = device
        self.gpu = device.index if device.type == "cuda" else None

    def plain(self, value: Any, name: str) -> Array:
        if value.layout != self.xp.strided:
            raise InputError(f"{name} must be a dense tensor, not {value.layout}")
        if value.is_complex():
            raise InputError(f"{name} must be an array of real numbers, not {value.dtype}")
        if hasattr(value, "as_tensor"):  # PyTorch Geometric's EdgeIndex and Index.
            value = value.as_tensor()
        value = value.detach().resolve_neg()
        narrow = value.is_floating_point() and value.element_size() < 4
        return value.float() if narrow else value

    def move(self, host_array: Array) -> Array:
        if isinstance(host_array, np.ndarray):
            # PyTorch takes neither read-only arrays nor negative strides.
            is_usable = host_array.flags.c_contiguous and host_array.flags.writeable
            host_array = self.xp.from_numpy(host_array if is_usable else host_array.copy("C"))
        return host_array.to(self.device)

    def dtype_name(self, array: Array) -> str:
        return str(array.dtype).removeprefix("torch.")

    def cast(self, array: Array, dtype: str) -> Array:
        return array.to(getattr(self.xp, dtype)).contiguous()

    def receive(self, result: Any) -> Array:
        if isinstance(result, np.ndarray):
            return self.move(result)
        return self.xp.from_dlpack(result).clone()

    def compressed_rows(self, offsets: Array, indices: Array, values: Array) -> Any:
        size = (len(offsets) - 1,) * 2
        return self.xp.sparse_csr_tensor(offsets, indices, values, size, check_invariants=False)

    @contextmanager
    def active(self) -> Iterator[None]:
        if self.gpu is not None:
            with self.xp.cuda.device(self.gpu):
                yield
        elif is_forked() and (threads := self.xp.get_num_threads()) > 1:
            # PyTorch's own operations use GNU OpenMP too, which deadlocks in a forked process.
            self.xp.set_num_threads(1)
            try:
                yield
            finally:
                self.xp.set_num_threads(threads)
        else:
            yield

    def stream(self) -> tuple[int, Any]:
        if self.gpu is None:
            return 0, None
        stream = self.xp.cuda.current_stream(self.gpu)
        return stream.cuda_stream, stream

    def allocate(self, stream: Any, size: int) -> tuple[int, Any]:
        with self.xp.cuda.stream(stream):
            block = self.xp.empty(size, dtype=self.xp.uint8, device=self.device)
        return block.data_ptr(), block


def library_of(value: Any) -> Library:
    if is_tensor(value):
        return Torch(value.device)
    if is_of(value, "cupy", "ndarray"):
        return CuPy(value.device.id)
    return Library()
