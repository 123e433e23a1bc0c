"""Other programs read the records that a match writes."""

import json
import os
import re
import subprocess

import draughts
import pytest
from draughts.PDN import PDNReader


def trilude(*arguments):
    command = [os.environ["TRILUDE"], *map(str, arguments), "--json"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def play(out, game, flags):
    engines = "--engine self --engine self --set 1.name=Ann --set 2.name=Bob --seed 1"
    return trilude("match", game, *engines.split(), *flags.split(), "--out", out)[:-1]


def pieces(fen):
    return [set(side[1:].split(",")) - {""} for side in fen.split(":")[1:]]


def test_pydraughts_replays_our_pdn_to_the_same_positions(tmp_path):
    games = play(tmp_path, "checkers", "--games 10 --nodes 300 --set 2.nodes=30")
    records = PDNReader(filename=str(tmp_path / "games.pdn")).games
    assert len(records) == len(games) == 10
    for game, record in zip(games, records, strict=True):
        board = draughts.Board(variant="english")
        for move in record.moves:
            board.push(draughts.Move(board, pdn_move=move))
        assert pieces(board.fen) == pieces(game["played"][0]["end"])
        assert (record.tags["Black"], record.tags["Result"]) == (game["names"][0], game["result"])


def imported(gnubg, record, jacoby=False):
    """The games that gnubg counts in a file, and the score that it arrives at."""
    # gnubg knows no comments within a game, and warns only of the first line that it passes over.
    bare = record.with_name("bare.mat")
    bare.write_text(re.sub(r"(?m)^; \d+\) .*\n", "", record.read_text()))
    rule = f"set jacoby {'on' if jacoby else 'off'}"
    said = gnubg(rule, f"import mat {bare}")
    said += re.sub(
        r'Unrecognised move "[<>] \d+ms.*', "", gnubg(rule, f"import mat {record}", "show score")
    )
    assert not re.search("invalid|illegal|unrecogni|warning", said, re.IGNORECASE), said
    games, *score = re.findall(r"after (\d+) games?\) is: (\w+) (\d+), (\w+) (\d+)", said)[-1]
    return int(games), {score[0]: int(score[1]), score[2]: int(score[3])}


def totals(results):
    games, score = 0, {"Ann": 0, "Bob": 0}
    for result in results:
        for game in result["played"]:
            games += 1
            score[result["names"][game["result"] == "0-1"]] += game["points"]
    return games, score


def test_gnubg_imports_our_matches_with_the_same_scores(gnubg, tmp_path):
    for result in play(tmp_path, "backgammon", "--match 7 --games 4 --depth 1"):
        record = tmp_path / f"match-{result['game']:05}.mat"
        assert imported(gnubg, record) == totals([result])


@pytest.mark.parametrize("terms", ["", "--cubeless", "--jacoby --beavers"])
def test_gnubg_imports_our_money_sessions_with_the_same_scores(gnubg, tmp_path, terms):
    flags = f"--games 20 --depth 1 --set 2.option.Level=beginner {terms}"
    results = play(tmp_path, "backgammon", flags)
    assert imported(gnubg, tmp_path / "session-1-2.mat", "jacoby" in terms) == totals(results)
