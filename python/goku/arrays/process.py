"""Whether this process is a fork, where GNU OpenMP deadlocks and CUDA cannot restart."""

import os

_FORKED_WITHOUT_EXEC = 0x40


def _began_as_fork() -> bool:
    """Whether this process is a fork. It asks Linux, as a worker may import goku after the fork."""
    try:
        with open("/proc/self/stat", "rb") as file:
            flags = file.read().rpartition(b")")[2].split()[6]
    except OSError:
        return False
    return bool(int(flags) & _FORKED_WITHOUT_EXEC)


_importer = None if _began_as_fork() else os.getpid()


def is_forked() -> bool:
    return os.getpid() != _importer
