"""Arrays in the PTX executor's memory, which stand in for PyTorch's, and the executor's counts."""

import ctypes
import re
import sys
from pathlib import Path

import numpy as np

from goku.arrays import libraries

runtime = ctypes.CDLL(sys.argv.pop())
_HEADER = (Path(__file__).parents[1] / "ptx/machine.hpp").read_text()
_CPU, _CUDA = 1, 2
"""DLPack's numbers for devices."""


class Counts(ctypes.Structure):
    _body = re.search(r"struct Counts \{(.*?)\};", _HEADER, re.DOTALL)[1]
    _fields_ = [(name, ctypes.c_int64) for name in re.findall(r"int64_t (\w+)", _body)]


def fresh_counts():
    """The executor's own counts, set to 0. They go on changing."""
    find = runtime._ZN4goku3ptx6countsEv
    find.restype = ctypes.POINTER(Counts)
    find()[0] = Counts()
    return find()[0]


class Block:
    live = made = live_bytes = 0

    def __init__(self, size):
        self.address, self.size = ctypes.c_void_p(), size
        assert runtime.cudaMallocAsync(ctypes.byref(self.address), ctypes.c_size_t(size), None) == 0
        Block.live += 1
        Block.made += 1
        Block.live_bytes += size

    def __del__(self):
        runtime.cudaFreeAsync(self.address, None)
        Block.live -= 1
        Block.live_bytes -= self.size


class _Relabelled:
    """Exports an array as if it lay on another kind of device."""

    def __dlpack__(self, **_):
        capsule, open_capsule = self.array.__dlpack__(), ctypes.pythonapi["PyCapsule_GetPointer"]
        open_capsule.restype = ctypes.c_void_p
        tensor = open_capsule(ctypes.py_object(capsule), b"dltensor")
        # A DLTensor starts with its address and its kind of device.
        ctypes.c_int32.from_address(tensor + 8).value = self.device
        return capsule


class _AsIfOnHost(_Relabelled):
    device = _CPU

    def __init__(self, array):
        self.array = array


def _copy(target, source):
    ends = (ctypes.c_void_p(own.ctypes.data) for own in (target, source))
    assert runtime.cudaMemcpy(*ends, ctypes.c_size_t(source.nbytes), 4) == 0  # cudaMemcpyDefault
    return target


class DeviceArray(_Relabelled):
    """A copy of a NumPy array. Its own `array` has a device address, and so must not be read."""

    device = _CUDA

    def __init__(self, source):
        assert source.flags.c_contiguous
        self.block, self.shape, self.dtype = Block(source.nbytes), source.shape, source.dtype
        memory = (ctypes.c_char * source.nbytes).from_address(self.block.address.value)
        self.array = _copy(np.ndarray(self.shape, self.dtype, memory), source)
        self.ndim = source.ndim

    def __len__(self):
        return self.shape[0]

    def __getitem__(self, index):
        return np.asarray(self)[index]

    def reshape(self, *shape):
        return DeviceArray(self.array.reshape(*shape))

    def __deepcopy__(self, _):
        return DeviceArray(self.array)

    def __array__(self, dtype=None, copy=None):
        return _copy(np.empty(self.shape, self.dtype), self.array)


class WithPool(libraries.Library):
    """Host arrays, with a GPU's pool."""

    gpu = 0

    def allocate(self, stream, size):
        block = Block(size)
        return block.address.value, block


class OnDevice(WithPool):
    """It copies the extension's results, as PyTorch's and CuPy's classes do."""

    class xp:
        @staticmethod
        def zeros_like(array):
            return DeviceArray(np.zeros(array.shape, array.dtype))

    def adopt(self, value, name):
        return value if isinstance(value, DeviceArray) else DeviceArray(np.array(value, order="C"))

    def cast(self, array, dtype):
        assert array.dtype == dtype
        return array

    def receive(self, result):
        is_on_host = isinstance(result, np.ndarray)
        return DeviceArray(result if is_on_host else np.from_dlpack(_AsIfOnHost(result)))
