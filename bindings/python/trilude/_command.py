"""The `trilude` command."""

import signal
import sys
from pathlib import Path

from . import _native


def main() -> int:
    # Python's own handler would only note Ctrl-C, for a return to Python that never comes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(Path(sys.argv[0]).absolute(), sys.argv[1:])
