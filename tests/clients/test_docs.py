"""The examples of the README and the manual work as they are written.

A block whose fence says `sh run` or `python run` is executed, and those of one page share a
folder. In the other `sh` blocks, which need outside programs or hours, each `trilude` line is only
parsed.
"""

import itertools
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUNNERS = {"sh run": ["bash", "-eo", "pipefail", "-c"], "python run": [sys.executable, "-c"]}


def blocks(page: Path, *fences: str) -> list[tuple[str, str]]:
    found = re.findall(r"^```(.*)\n((?s:.*?))^```$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [(fence, text) for fence, text in found if fence in fences]


def pages_with(*fences: str) -> pytest.MarkDecorator:
    pages = [page for page in PAGES if blocks(page, *fences)]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    """Runs a command as a new user would, with the program on the path."""
    path = f"{Path(os.environ['TRILUDE']).parent}{os.pathsep}{os.environ['PATH']}"
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    return subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **homes, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def is_understood(line: str, folder: Path) -> bool:
    """Whether the commands and flags of a line exist. `--help` keeps it from doing its work."""
    words = shlex.split(line, comments=True)
    words = list(itertools.takewhile(lambda word: not re.match(r"2?[|<>&;]", word), words))
    said = run([*words, "--help"], folder).stderr
    return not re.search("unexpected argument|unrecognized subcommand", said)


@pages_with(*RUNNERS)
def test_runnable_examples_succeed(page: Path, tmp_path: Path) -> None:
    for fence, text in blocks(page, *RUNNERS):
        done = run([*RUNNERS[fence], text], tmp_path)
        assert done.returncode == 0, text + done.stderr


@pages_with("sh")
def test_other_examples_name_real_commands_and_flags(page: Path, tmp_path: Path) -> None:
    for _, text in blocks(page, "sh"):
        for line in re.findall(r"^trilude .*", text.replace("\\\n", " "), re.MULTILINE):
            assert is_understood(line, tmp_path), line


def test_a_mistyped_example_is_noticed(tmp_path: Path) -> None:
    assert is_understood("trilude match gomoku --games 2 > out  # note", tmp_path)
    assert not is_understood("trilude match gomoku --gmaes 2", tmp_path)
    assert not is_understood("trilude gomoku bets h8", tmp_path)
