"""Backgammon evaluations a second from Python, beside Open Sage's and beside plain Rust's.

Run it where the wheel and `bgsage` are installed. The argument is the program that
`cargo build --release --example evaluate` makes.
"""

import importlib
import random
import subprocess
import sys
import time
from collections.abc import Callable

from trilude import backgammon

BOARDS = 20_000
ROUNDS = 7


def positions() -> list[backgammon.Position]:
    """The positions before each throw of some games that the bare net plays."""
    found: list[backgammon.Position] = []
    engine, dice, position = backgammon.Engine(), random.Random(1), None
    while len(found) < BOARDS:
        if position is None or position.outcome():
            position = backgammon.Position(cubeless=True)
        found.append(backgammon.Position(str(position)))
        position.throw(dice)
        position.play(engine.best(position, depth=1).move or "")
    return found


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def sage_board(mover: list[int], other: list[int]) -> list[int]:
    return [other[25], *(mover[point] - other[25 - point] for point in range(1, 25)), mover[25]]


def main() -> None:
    men, engine = backgammon.boards(positions()), backgammon.Engine()
    sage = importlib.import_module("bgsage")
    rows = [
        {"board": sage_board(*it), "cube_value": 1, "cube_owner": "centered"} for it in men.tolist()
    ]

    def rust() -> float:
        done = subprocess.run([sys.argv[1]], input=men.tobytes(), capture_output=True, check=True)
        return float(done.stdout.split()[-2])

    timers: dict[str, Callable[[], float]] = {
        "Rust": rust,
        "Python": lambda: seconds(lambda: engine.evaluate_boards(men)),
        "Open Sage": lambda: seconds(lambda: sage.batch_evaluate(rows, "1ply", n_threads=1)),
    }
    rounds = [[timer() for timer in timers.values()] for _ in range(ROUNDS)]
    for name, times in zip(timers, zip(*rounds, strict=True), strict=True):
        print(f"{name:10} {BOARDS / sorted(times)[ROUNDS // 2]:10.0f} a second")


if __name__ == "__main__":
    main()
