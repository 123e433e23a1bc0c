"""Plays from real matches, made by several players, with every disagreement rolled out.

A PLAYER is trilude:LEVEL, sage:LEVEL (such as 3ply or truncated1) or gnubg:PLIES. Run this where
Trilude's wheel and `bgsage` are installed. Every answer is kept in JOURNAL, so a run resumes, and
a later one with another player asks only what is new. See docs/backgammon.md.
"""

import argparse
import functools
import importlib
import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from backgammon_gnubg import gnubg
from backgammon_levels import best_plays, mean_and_error
from python_batches import sage_board

from trilude import Side, records
from trilude.backgammon import Position

# Questions between two writes to the journal.
BATCH = 20


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self.known = {(asked, question): it for asked, question, it in map(json.loads, lines)}

    def ask(
        self, asked: str, questions: list[str], answer: Callable[[list[str]], list[Any]]
    ) -> list[Any]:
        new = [question for question in questions if (asked, question) not in self.known]
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            answers = dict(zip(batch, answer(batch), strict=True))
            with self.path.open("a") as file:
                file.writelines(json.dumps([asked, *pair]) + "\n" for pair in answers.items())
            self.known |= {(asked, question): it for question, it in answers.items()}
        return [self.known[asked, question] for question in questions]


def decisions(folder: Path, count: int) -> list[str]:
    """A sample of the positions that offer a choice of plays."""
    found = set()
    for game in (game for file in folder.iterdir() for game in records.read(file)):
        position = game.start
        for move in game.moves:
            if isinstance(position, Position) and position.dice and position.legal_moves()[1:]:
                found.add(str(position))
            position.play(move)
    return random.Random(1).sample(sorted(found), len(found))[:count]


def board(xgid: str, play: str | None = None) -> list[int]:
    """The men as Sage lists them for the player who has the dice, before or after his play."""
    position = Position(xgid)
    mover = position.turn
    if play:
        position.play(play)
    return sage_board(position.men(mover), position.men(Side(1 - mover)))


def play_to(xgid: str, after: list[int]) -> str:
    return next(play for play in Position(xgid).legal_moves() if board(xgid, play) == after)


def stakes(xgid: str) -> dict[str, Any]:
    """The cube and the score as Sage's keywords."""
    cube, owner, turn, _, bottom, top, flags, length = map(int, xgid.split(":")[1:9])
    away = [length - score if length else 0 for score in (bottom, top)[::turn]]
    return {
        "cube_value": 2**cube,
        "cube_owner": ["centered", "player", "opponent"][owner * turn],
        "away1": away[0],
        "away2": away[1],
        "is_crawford": bool(length and flags),
        "jacoby": bool(not length and flags & 1),
    }


@functools.cache
def sage(level: str, **settings: int) -> Any:
    analyzer = importlib.import_module("bgsage").BgBotAnalyzer
    return analyzer(eval_level=level, parallel_threads=1, **settings)


def plays(args: argparse.Namespace, player: str, xgids: list[str]) -> list[tuple[str, float]]:
    """Each position's play, spelled as Trilude lists it, and its CPU seconds."""
    program, level = player.split(":")
    if program == "sage":
        found = []
        for xgid in xgids:
            analyzer, started = sage(level), time.process_time()
            dice = Position(xgid).dice or ()
            best = analyzer.checker_play(board(xgid), *dice, **stakes(xgid)).moves[0]
            seconds = time.process_time() - started
            found.append((play_to(xgid, list(best.board)), seconds))
        return found
    if program == "gnubg":
        answers = gnubg(args, [f"set xgid {xgid}" for xgid in xgids], f"play({level})")
    else:
        moves, seconds = best_plays(args.trilude, level, xgids)
        answers = [(move, seconds) for move in moves]
    pairs = zip(xgids, answers, strict=True)
    return [(play_to(xgid, board(xgid, play)), seconds) for xgid, (play, seconds) in pairs]


def rolled(args: argparse.Namespace, judge: str, trials: int, questions: list[str]) -> list[float]:
    """The equities of plays, by cubeful rollouts to the end with the bare nets."""
    equities = []
    for xgid, play in (question.split(" ", 1) for question in questions):
        if judge == "sage":
            analyzer = sage("rollout", n_trials=trials)
            result = analyzer.post_move_analytics(board(xgid, play), **stakes(xgid))
            equities.append(result.cubeful_equity)
        else:
            command = [args.trilude, "backgammon", "rollout", xgid, "--json", f"--move={play}"]
            output = subprocess.check_output([*command, f"--trials={trials}"])
            equities.append(json.loads(output)["equity"])
    return equities


def main(args: argparse.Namespace) -> None:
    journal, xgids = Journal(args.journal), decisions(args.matches, args.count)
    chosen = {}
    for player in args.players:
        answers = journal.ask(player, xgids, functools.partial(plays, args, player))
        chosen[player] = {xgid: play for xgid, (play, _) in zip(xgids, answers, strict=True)}
        print(f"{player}: {statistics.mean(it[1] for it in answers):.3f} s a play", flush=True)
    first, *others = args.players

    def leads(judge: str, trials: int, other: str, disputed: list[str]) -> list[float]:
        questions = [f"{xgid} {chosen[it][xgid]}" for xgid in disputed for it in (first, other)]
        answer = functools.partial(rolled, args, judge, trials)
        equities = journal.ask(f"{judge} {trials}", questions, answer)
        return [a - b for a, b in zip(equities[::2], equities[1::2], strict=True)]

    print(f"{first}'s lead in thousandths of equity, with standard errors")
    for other in others:
        disputed = [xgid for xgid in xgids if chosen[first][xgid] != chosen[other][xgid]]
        ours = leads("trilude", args.trials, other, disputed)
        lead = mean_and_error(ours + [0.0] * (len(xgids) - len(ours)))
        print(f"over {other}: {lead} a play; {len(ours)} of {len(xgids)} differ", flush=True)
        if args.check and other.startswith("sage"):
            theirs = leads("sage", args.check_trials, other, disputed[: args.check])
            print(f"  in each of {len(theirs)} of those: {mean_and_error(theirs)} by Sage,", end="")
            print(f" {mean_and_error(ours[: args.check])} by Trilude", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", type=Path, help="a folder of match files")
    parser.add_argument("journal", type=Path, metavar="JOURNAL")
    parser.add_argument("players", nargs="+", metavar="PLAYER", help="the first meets the rest")
    parser.add_argument("--trilude", default="trilude")
    parser.add_argument("--gnubg", default="gnubg")
    parser.add_argument("--count", type=int, default=1000, help="how many plays")
    parser.add_argument("--trials", type=int, default=648, help="for each of Trilude's rollouts")
    parser.add_argument("--check", type=int, default=0, help="disputes for Sage to roll out too")
    parser.add_argument("--check-trials", type=int, default=324, help="for each of Sage's")
    main(parser.parse_args())
