import copy
import doctest
import json
import math
import pickle
import random
import shutil
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import numpy as np
import pytest

import trilude
from trilude import Side, backgammon, checkers, gomoku, records

GAMES = [checkers, gomoku, backgammon]
COMMAND = shutil.which("trilude", path=f"{sys.prefix}/bin")


def command(*words):
    done = subprocess.run([COMMAND, *words, "--json"], capture_output=True, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def whole_game(game):
    position, engine, dice = game.Position(), game.Engine(), random.Random(1)
    while position.outcome() is None:
        if not (game is backgammon and position.throw(dice)):
            position.play(engine.best(position, nodes=200).move)
    return position


@pytest.mark.parametrize("module", [trilude, *GAMES])
def test_the_docstrings_hold(module):
    results = doctest.testmod(module)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_is_played_written_read_and_reviewed(game, tmp_path):
    position = whole_game(game)
    assert position.legal_moves() == []
    records.write(tmp_path / "game", [records.Record(position, ("Änn", "Bob"))])
    [record] = records.read(tmp_path / "game")
    assert record.players == ("Änn", "Bob")
    assert record.result.winner == position.outcome().winner
    assert record.end == position
    report = records.review(record, nodes=200)
    assert len(report.scores) == len(record.moves) + 1
    assert (report.pr is not None) == (game is backgammon)
    assert records.loads(str(report.annotated))[0].end == position


@pytest.mark.parametrize(
    ("game", "text"),
    [(checkers, "B:W13,17,19,21,22,23,26:B1,2,6,9,10,12,14"), (gomoku, "h8i9"), (backgammon, "43")],
)
def test_it_answers_as_the_command_does(game, text):
    found = game.Engine().best(game.Position(text), nodes=3000, top=2)
    printed = command(game.Position._GAME, "best", text, "--nodes", "3000", "--top", "2")
    assert [line.move for line in found.lines] == [line["move"] for line in printed["top"]]
    assert (found.score, found.nodes) == (
        pytest.approx(printed["score"], abs=1e-5),
        printed["nodes"],
    )


def test_the_command_plays_a_match_and_reports_its_status():
    engines = ["--engine", "self"] * 2
    result = command("match", "gomoku", *engines, "--games", "2", "--nodes", "100")
    assert (result["games"], result["forfeits"]) == (2, 0)
    statuses = [
        subprocess.run([COMMAND, *words], capture_output=True).returncode
        for words in (["--version"], ["gomoku", "best", "zz"], ["--nonsense"])
    ]
    assert statuses == [0, 1, 2]


@pytest.mark.parametrize("game", GAMES)
def test_positions_copy_pickle_undo_and_draw(game):
    position = game.Position()
    move = position.legal_moves()[0]
    position.play(move)
    for other in (
        copy.copy(position),
        copy.deepcopy(position),
        pickle.loads(pickle.dumps(position)),
    ):
        assert other == position == game.Position(str(position))
        assert other.undo() == move
        assert other == game.Position() != position
    assert ElementTree.fromstring(position._repr_svg_()).tag.endswith("svg")


def test_rules_survive_repr_and_pickle():
    position = gomoku.Position("h8", rule="renju", size=13)
    assert repr(position) == "gomoku.Position('h8', rule='renju', size='13')"
    assert pickle.loads(pickle.dumps(position)) == position != gomoku.Position("h8")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: checkers.Position("B:W40:B1"), "40"),
        (lambda: checkers.Position(rule="renju"), "no such rule setting"),
        (lambda: gomoku.Position(size=99), "99"),
        (lambda: gomoku.Position("h8").play("h8"), "h8"),
        (lambda: gomoku.Engine(hash=0), "Hash takes"),
        (lambda: gomoku.Engine().best(checkers.Position()), "expected gomoku, not checkers"),
        (lambda: gomoku.Engine().best(gomoku.Position(), time=-1), "seconds"),
        (lambda: gomoku.Engine().best(gomoku.Position(), nodes=0), "nodes is"),
        (lambda: backgammon.Engine().race(backgammon.Position()), "no race"),
        (lambda: backgammon.Engine().evaluate_boards(np.zeros((2, 26), int)), "shape"),
        (lambda: backgammon.Engine().evaluate_boards(np.full((1, 2, 26), 256)), "0 to 15"),
        (lambda: backgammon.Engine().evaluate_boards(np.ones((1, 2, 26), int)), "row 0"),
        (lambda: records.loads("1. 11-15 11-15 *"), "line 1"),
        (lambda: records.loads(b'[Black "N\xf6rd"]\n1. 11-15 *'), "encoding"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_bad_game_can_be_left_out():
    with pytest.warns(UserWarning, match="line 2"):
        games = records.loads('[Event "a"]\n1. 11-15 11-15 *\n[Event "b"]\n1. 9-13 *', strict=False)
    assert [game.tags["Event"] for game in games] == ["b"]


def test_tables_answer_only_where_they_reach(tmp_path):
    tables, position = checkers.Tables(tmp_path), checkers.Position("W:WK23,K27:B12,K28")
    probe, printed = tables.probe(position), command("checkers", "probe", str(position))
    assert (probe.result, probe.mtc, probe.line) == ("win", printed["mtc"], printed["line"])
    assert position.pieces()[28] == checkers.Piece(checkers.BLACK, is_king=True)
    assert tables.probe(checkers.Position()) is None


def test_threats_and_defences():
    assert sorted(gomoku.Prover().defences(gomoku.Position("h8a1i8a3j8"), vcf=True).safe) == [
        "g8",
        "k8",
    ]
    position = gomoku.Position("h8a1i8a3g10a5h11a7")
    printed = command("gomoku", "threats", str(position))["chains"]
    assert printed and position.threats()[0].moves == printed[0]["moves"]


def test_rollouts_pipples_and_nactation():
    engine, position = backgammon.Engine(), backgammon.Position("31")
    best = engine.rollout(position, trials=36, truncate=4).lines[0]
    assert (position.nactate(best.move), best.trials) == ("31P", 36)
    assert position.read_nactation("P") == best.move == "8/5 6/5"
    assert (position.dice, position.pips(Side.FIRST)) == ((3, 1), 167)
    assert engine.pipples("000001").pipples == pytest.approx(125)
    assert engine.race(backgammon.Position("--A--A------------------a-")).win == pytest.approx(
        19 / 36, abs=1e-3
    )


def test_batches_equal_single_answers():
    engine = backgammon.Engine()
    positions = [
        backgammon.Position(text) for text in ("31P", "31P-62S", "--A--A" + "-" * 18 + "a-")
    ]
    chances = engine.evaluate_boards(backgammon.boards(positions))
    assert chances.dtype == np.float32
    assert chances == pytest.approx(np.array([engine.evaluate(it).chances for it in positions]))
    assert engine.evaluate_boards(backgammon.boards([])).shape == (0, 5)
    won, over = (gomoku.Position("h8a1i8a2j8a3k8a4" + last) for last in ("", "l8"))
    scores = gomoku.Engine().scores([won, over], nodes=100)
    assert scores[0] == 29999 and math.isnan(scores[1])


@pytest.mark.parametrize(
    "search",
    [
        lambda: gomoku.Engine().best(gomoku.Position("h8i9"), time=3600),
        lambda: backgammon.Engine().evaluate(backgammon.Position("31P"), depth=8),
        lambda: backgammon.Engine().rollout(backgammon.Position("21"), trials=6000),
    ],
)
def test_another_thread_runs_during_a_search_and_ctrl_c_ends_it(search):
    # A shell starts its background jobs with Ctrl+C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer can fire only if the GIL is free, and the search ends only if it is interrupted.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        search()
