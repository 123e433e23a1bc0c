"""The Windows program, its CheckerBoard DLL and the Gomocup entry, under Wine."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

# Debian's Wine has no preloader, so now and then a random heap lies where a program must be mapped.
FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]
PBRAIN = "alone/pbrain-trilude64.exe"
GOMOCUP_LIMITS = ["--set=2.time=5s", "--set=2.tc=120", "--set=2.memory=350MB", "--margin=1s"]


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """Runs a Windows program in a folder that holds the files of a release."""
    built, folder = Path(os.environ["TRILUDE_WINDOWS"]), tmp_path_factory.mktemp("windows")
    shutil.copy(built / "trilude.exe", folder)
    shutil.unpack_archive(os.environ["TRILUDE_GOMOCUP"], folder / "alone")
    shutil.copy(built / "trilude_checkerboard.dll", folder / "trilude64.dll")

    prefix = tmp_path_factory.mktemp("prefix")
    env = {
        **os.environ,
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
    }

    def run(*command, text=""):
        # Wine's own services would hold pipes open, so the output goes through a file.
        with open(folder / "output", "w+") as output:
            done = subprocess.run(
                [*FIXED_ADDRESSES, "wine", *command],
                input=text,
                stdout=output,
                cwd=folder,
                env=env,
                text=True,
                timeout=300,
                check=False,
            )
            output.seek(0)
            lines = output.read().splitlines()
        assert done.returncode == 0, lines
        return lines

    run("wineboot", "--init")
    source = Path(__file__).with_name("process_prng.c")
    shim = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not shim.exists():
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-Wall", "-Wextra", "-Werror"]
        subprocess.run([*compiler, source, "-o", shim, "-ladvapi32"], check=True)
    yield run
    subprocess.run(["wineserver", "--kill"], env=env, check=False)


@pytest.mark.parametrize(
    ("game", "opponent", "limit"),
    [
        ("checkers", "checkerboard:./trilude64.dll", ["--time", "20ms", "--margin", "20s"]),
        ("gomoku", f"gomocup:{PBRAIN}", ["--nodes=100", "--concurrency=2", *GOMOCUP_LIMITS]),
        ("backgammon", "self", ["--depth", "1"]),
    ],
)
def test_a_match_ends_without_forfeits(wine, game, opponent, limit):
    players = ["--engine", "self", "--engine", opponent]
    lines = wine(
        "trilude.exe",
        "match",
        game,
        *players,
        *limit,
        *"--games 2 --timeout 200s --json".split(),
        "--out",
        game,
    )
    summary = json.loads(lines[-1])
    assert summary["games"] == 2
    assert [engine["forfeits"] for engine in summary["engines"]] == [0, 0]


@pytest.mark.parametrize(
    ("rule", "moves", "is_right"),
    [
        (0, "h8h9i8i9j8j9k8k9", lambda move: move in ("g8", "l8")),
        (1, "h8h9i8h10g8h11j13h12g14h14i15", lambda move: move in ("f8", "j8")),
        (4, "h8h9i7i9h10i6i11i12", lambda move: move != "g9"),
        (9, "h8f8g8f9i8f7j8l8", lambda move: move in ("f5", "f6", "f10", "f11")),
    ],
)
def test_the_gomocup_entry_passes_the_referees_rule_checks(wine, rule, moves, is_right):
    points = re.findall(r"([a-z])(\d+)", moves)
    stones = [
        f"{ord(x) - ord('a')},{int(y) - 1},{1 + (len(points) - nth) % 2}"
        for nth, (x, y) in enumerate(points)
    ]
    script = ["START 15", f"INFO rule {rule}", "INFO timeout_turn 300", "BOARD", *stones, "DONE"]
    lines = wine(PBRAIN, text="\r\n".join([*script, ""]))
    x, y = map(int, lines[-1].split(","))
    assert lines[0] == "OK"
    assert is_right(f"{chr(ord('a') + x)}{y + 1}")
