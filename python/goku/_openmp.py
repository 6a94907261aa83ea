"""Makes the extension run on PyTorch's copy of GNU OpenMP, where PyTorch is installed.

The wheel carries a copy of its own. With two copies in use, the idle threads of one spin on the
cores that the other needs, and `torch.set_num_threads` does not reach goku. Importing PyTorch makes
its copy the process's first choice. This module does the same without that slow import, and must
be imported before the extension.
"""

import ctypes
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

if "torch" not in sys.modules and (_torch := PathFinder.find_spec("torch")) and _torch.origin:
    for _library in Path(_torch.origin).parent.glob("lib/libgomp*.so*"):
        with suppress(OSError):
            ctypes.CDLL(str(_library), ctypes.RTLD_GLOBAL)
