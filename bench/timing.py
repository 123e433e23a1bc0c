"""The processor time of child processes, for the comparisons with other programs."""

import resource
import subprocess
from pathlib import Path


def children_seconds() -> float:
    """The user and system time of all the commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(*command: str | Path, folder: str | None = None, stdin: str = "") -> float:
    """Runs a command in `folder`, and returns its user and system time."""
    before = children_seconds()
    subprocess.run(command, cwd=folder, input=stdin.encode(), stdout=subprocess.DEVNULL, check=True)
    return children_seconds() - before
