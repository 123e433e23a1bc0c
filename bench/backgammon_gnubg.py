"""Measures Trilude's backgammon beside GNU Backgammon, which must have been built with Python.

POSITIONS is a tab-separated file with the columns `xgid` and `win`: money positions with the
bottom player on roll, and his chance of winning by a long rollout. See docs/backgammon.md.
"""

import argparse
import csv
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from timing import cpu_seconds

# Runs inside gnubg: evaluates one expression for each item, and times it.
DRIVER = """
import json, time, gnubg
def cube(plies):
    context = dict(gnubg.evalcontext(), plies=plies, cubeful=1)
    return gnubg.cfevaluate(gnubg.board(), gnubg.cubeinfo(), context)[1:4]
def win():
    context = dict(gnubg.evalcontext(), plies=0, cubeful=0)
    return gnubg.evaluate(gnubg.board(), gnubg.cubeinfo(), context)[0]
def play(plies):
    context = dict(gnubg.evalcontext(), plies=plies, cubeful=1)
    places = gnubg.findbestmove(gnubg.board(), gnubg.cubeinfo(), context)
    return " ".join(f"{a}/{max(b, 0)}" for a, b in zip(places[::2], places[1::2]) if a)
def analysis(name):
    players = gnubg.match(boards=0)["match-info"]
    for number, side in enumerate("XO"):
        wanted = "on" if players[side]["name"] == name else "off"
        gnubg.command(f"set analysis player {number} analyse {wanted}")
    gnubg.command("analyse match")
    match = gnubg.match(statistics=1, boards=0)
    return [(match["match-info"][side]["name"], match["stats"][side]) for side in "XO"]
for setting in ("threads 1", "display off", "confirm new off", "analysis luck off"):
    gnubg.command("set " + setting)
job = json.load(open("job.json"))
answers = []
for command in job["commands"]:
    gnubg.command(command)
    started = time.process_time()
    answers.append((eval(job["expression"]), time.process_time() - started))
json.dump(answers, open("answers.json", "w"))
"""
# A cube decision is close if gnubg's 1-ply puts the double, or its answer, within this equity.
CLOSE = 0.08
DICE = [f"{high}{low}" for high in range(1, 7) for low in range(1, 7)]


def gnubg(args: argparse.Namespace, commands: list[str], expression: str) -> list[Any]:
    """After each command, the expression's value and its CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "driver.py").write_text(DRIVER)
        job = {"commands": commands, "expression": expression}
        Path(folder, "job.json").write_text(json.dumps(job))
        command = [args.gnubg, "--tty", "--quiet", "--no-rc", "--python", "driver.py"]
        silent = subprocess.DEVNULL
        subprocess.run(command, cwd=folder, stdin=silent, stdout=silent, check=True)
        return list(json.loads(Path(folder, "answers.json").read_text()))


def gnubg_at(args: argparse.Namespace, xgids: list[str], expression: str) -> list[Any]:
    return [value for value, _ in gnubg(args, [f"set xgid {xgid}" for xgid in xgids], expression)]


def trilude(program: str, xgids: list[str], *words: str) -> list[Any]:
    command = [program, "backgammon", *words, "-", "--json"]
    output = subprocess.check_output(command, input="\n".join(xgids), text=True)
    return [json.loads(line) for line in output.splitlines()]


def positions(args: argparse.Namespace, count: int | None) -> tuple[list[str], list[float]]:
    """A random sample of the file, or all of it."""
    with args.path.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    rows = random.sample(rows, min(count or len(rows), len(rows)))
    return [row["xgid"] for row in rows], [float(row["win"]) for row in rows]


def men(xgid: str) -> str:
    return xgid.split(":")[0]


def mean_with_error(values: list[float]) -> str:
    error = statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.mean(values):.5f} +/- {error:.5f}"


def accuracy(args: argparse.Namespace) -> None:
    """The bare nets' mean error in the chance of winning."""
    xgids, truth = positions(args, args.count)
    ours = [answer["win"] for answer in trilude(args.trilude, xgids, "eval")]
    for name, wins in (("Trilude", ours), ("gnubg 0-ply", gnubg_at(args, xgids, "win()"))):
        errors = [abs(win - true) for win, true in zip(wins, truth, strict=True)]
        print(f"{name}: {mean_with_error(errors)} over {len(errors)} positions")


def rollouts(args: argparse.Namespace) -> None:
    """How far Trilude's cubeless rollouts lie from those in the file."""
    xgids, truth = positions(args, args.count or 50)
    flags = ["rollout", "--cubeless", "--trials", str(args.trials)]
    answers = trilude(args.trilude, [men(xgid).removeprefix("XGID=") for xgid in xgids], *flags)
    squares = [(answer["win"] - true) ** 2 for answer, true in zip(answers, truth, strict=True)]
    print(f"{math.sqrt(statistics.mean(squares)):.5f} RMS over {len(squares)} positions")


def speed(args: argparse.Namespace) -> None:
    """CPU time for a play at 0-0 to 7, at Trilude's default level and at gnubg's 2-ply."""
    boards, _ = positions(args, args.count or 500)
    xgids = [f"{men(xgid)}:0:0:1:{random.choice(DICE)}:0:0:0:7:10" for xgid in boards]
    ours = cpu_seconds(args.trilude, "backgammon", "best", "-", "--json", stdin="\n".join(xgids))
    theirs = sum(time for _, time in gnubg(args, [f"set xgid {x}" for x in xgids], "play(2)"))
    for name, seconds in (("Trilude", ours), ("gnubg 2-ply", theirs)):
        print(f"{name}: {1000 * seconds / len(xgids):.1f} ms a play over {len(xgids)} plays")


def at_random_score(xgid: str) -> str:
    """The men for money, after the Crawford game, or at any other score of an 11-point match."""
    kind = random.choices(["money", "post-Crawford", "match"], [2, 2, 6])[0]
    ours, theirs = random.randrange(10), 10 if kind == "post-Crawford" else random.randrange(10)
    cube = "1:1" if kind != "post-Crawford" and ours < 9 and random.random() < 0.3 else "0:0"
    score = "0:0:0:0" if kind == "money" else f"{ours}:{theirs}:0:11"
    return f"{men(xgid)}:{cube}:1:00:{score}:10"


def is_close(no_double: float, take: float, drop: float) -> bool:
    return min(abs(min(take, drop) - no_double), abs(take - drop)) < CLOSE


def cube_loss(chosen: list[float], judged: list[float]) -> float:
    """The equity lost by the doubler and by the taker, if both act on `chosen`."""
    no_double, take, drop = judged
    doubled = min(take, drop)
    doubler = doubled if min(chosen[1:]) >= chosen[0] else no_double
    taker = take if chosen[1] < chosen[2] else drop
    return (max(doubled, no_double) - doubler) + (taker - doubled)


def close_cubes(args: argparse.Namespace, count: int) -> list[str]:
    xgids = [at_random_score(xgid) for xgid in positions(args, 12 * count)[0]]
    rough = gnubg_at(args, xgids, "cube(1)")
    return [xgid for xgid, cube in zip(xgids, rough, strict=True) if is_close(*cube)][:count]


def equities(answers: list[Any]) -> list[list[float]]:
    return [[it["no_double"], it["double_take"], it["double_pass"]] for it in answers]


def cube(args: argparse.Namespace) -> None:
    """Equity lost on close cube decisions, as gnubg's 3-ply judges it."""
    xgids = close_cubes(args, args.count or 500)
    ours = equities(trilude(args.trilude, xgids, "cube"))
    theirs, judged = zip(*gnubg_at(args, xgids, "(cube(2), cube(3))"), strict=True)
    for name, choices in (("Trilude", ours), ("gnubg 2-ply", theirs)):
        losses = [cube_loss(*pair) for pair in zip(choices, judged, strict=True)]
        print(f"{name}: {mean_with_error(losses)} over {len(losses)} decisions")


def rolled_cube(args: argparse.Namespace) -> None:
    """The same as Trilude's rollouts judge it, and the RMS error of the equities."""
    xgids = close_cubes(args, args.count or 300)
    rollouts = trilude(args.trilude, xgids, "rollout", "--trials", str(args.trials))
    judged = equities(rollouts)
    errors = [line["standard_error"]["equity"] for it in rollouts for line in it["lines"]]
    noise = statistics.mean(error**2 for error in errors)
    print(f"{len(xgids)} decisions; the rollouts' noise, {math.sqrt(noise):.4f}, is taken out")
    players = {it: equities(trilude(it, xgids, "cube")) for it in [args.trilude, *args.other]}
    players["gnubg 2-ply"] = gnubg_at(args, xgids, "cube(2)")
    first: list[float] = []
    for name, choices in players.items():
        pairs = list(zip(choices, judged, strict=True))
        losses = [cube_loss(*pair) for pair in pairs]
        first = first or losses
        more = mean_with_error([loss - base for loss, base in zip(losses, first, strict=True)])
        square = statistics.mean(math.dist(a[:2], b[:2]) ** 2 / 2 for a, b in pairs)
        print(f"{name}: loses {mean_with_error(losses)}, {more} more than the first;", end=" ")
        print(f"{math.sqrt(max(square - noise, 0)):.4f} RMS")


def errors(args: argparse.Namespace) -> None:
    """The error rate of `--player`, by gnubg's 2-ply analysis of the .mat files in a folder."""
    files = sorted(args.path.resolve().rglob("*.mat"))[: args.count]
    commands = [f'import mat "{file}"' for file in files]
    lost, decisions = 0.0, 0
    for players, _ in gnubg(args, commands, f"analysis({args.player!r})"):
        stats = dict(players)[args.player]
        lost += stats["moves"]["error-skill"] + stats["cube"]["error-skill"]
        decisions += stats["moves"]["unforced-moves"] + stats["cube"]["close-cube"]
    print(f"{1000 * lost / decisions:.2f} mEMG over {decisions} decisions in {len(files)} matches")


def main() -> None:
    tasks = (accuracy, rollouts, speed, cube, rolled_cube, errors)
    measures = {task.__name__: task for task in tasks}
    epilog = "\n".join(f"{name}: {task.__doc__}" for name, task in measures.items())
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, epilog=epilog, formatter_class=raw)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("path", type=Path, help="POSITIONS, or for `errors` a folder of matches")
    parser.add_argument("--trilude", default="trilude")
    parser.add_argument("--other", action="append", default=[], help="another release to judge")
    parser.add_argument("--gnubg", default="gnubg")
    parser.add_argument("--player", default="Trilude", help="whose errors to count")
    parser.add_argument("--count", type=int, help="how many positions or matches")
    parser.add_argument("--trials", type=int, default=324, help="for each rollout")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    random.seed(args.seed)
    measures[args.measure](args)


if __name__ == "__main__":
    main()
