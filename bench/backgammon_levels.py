"""The equity that each level loses on plays that XG has analysed, and the time that it takes.

usage: backgammon_levels.py TRILUDE DECISIONS EVERY LEVEL...

DECISIONS has a JSON object a line, with an `xgid` and the `equities` of XG's candidates; one line
in EVERY is used. A play that XG did not list counts as its worst candidate.
"""

import json
import statistics
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from timing import children_seconds


def effect(play: str) -> tuple[tuple[int, ...], frozenset[str]]:
    """The men that each place gains, and the points hit, since one play has many spellings."""
    gains, hits = [0] * 26, set()
    for part in play.lower().replace("bar", "25").replace("off", "0").split():
        path, _, count = part.partition("(")
        stops = (path + "*" * count.count("*")).split("/")
        hits |= {stop.rstrip("*") for stop in stops if stop.endswith("*")}
        for start, end in pairwise(int(stop.rstrip("*")) for stop in stops):
            gains[start] -= int(count[:1] or 1)
            gains[end] += int(count[:1] or 1)
    return tuple(gains), frozenset(hits)


def loss(equities: dict[str, float], play: str) -> float:
    listed = {effect(text): equity for text, equity in equities.items()}
    return max(listed.values()) - listed.get(effect(play), min(listed.values()))


def mean_and_error(values: list[float]) -> str:
    error = statistics.stdev(values) / len(values) ** 0.5
    return f"{1000 * statistics.mean(values):.2f} +/- {1000 * error:.2f}"


def best_plays(trilude: str, level: str, xgids: list[str]) -> tuple[list[str], float]:
    """The level's play in each position, and the mean CPU seconds of one."""
    before = children_seconds()
    command = [trilude, "backgammon", "best", "-", "--json", "--time=600s", f"--level={level}"]
    answers = subprocess.check_output(command, input="\n".join(xgids), text=True).splitlines()
    seconds = (children_seconds() - before) / len(xgids)
    return [json.loads(answer)["move"] for answer in answers], seconds


def main(trilude: str, decisions: Path, every: int, levels: list[str]) -> None:
    rows = [json.loads(line) for line in decisions.read_text().splitlines()[::every]]
    print(f"{len(rows)} plays; thousandths of equity lost a play, with standard errors")
    first: list[float] = []
    for level in levels:
        plays, seconds = best_plays(trilude, level, [row["xgid"] for row in rows])
        losses = [loss(row["equities"], play) for row, play in zip(rows, plays, strict=True)]
        first = first or losses
        gain = mean_and_error([a - b for a, b in zip(first, losses, strict=True)])
        print(f"{level:12} {mean_and_error(losses)}, {gain} less than {levels[0]}; {seconds:.3f} s")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
