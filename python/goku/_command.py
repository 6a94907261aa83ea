"""The command `goku` that pip installs. The extension holds its code."""

import os
import signal
import sys

from goku import _core


def main() -> int:
    # Python ignores this signal, but a command should end when the reader of its output has gone.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _core.run_command([os.fsencode(word) for word in sys.argv])
