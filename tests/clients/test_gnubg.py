"""GNU Backgammon plays whole matches against Trilude as its external player."""

import os
import re
import subprocess

import pytest

LENGTH = 11


@pytest.fixture
def address():
    command = [os.environ["TRILUDE"], "engine", "--protocol", "gnubg", "--listen", "127.0.0.1:0"]
    command += ["--option", "Raccoons=true"]
    with subprocess.Popen([*command, "--depth", "2"], stderr=subprocess.PIPE, text=True) as engine:
        yield engine.stderr.readline().split()[-1]
        assert engine.poll() is None
        engine.kill()
        assert engine.stderr.read() == ""


def replay(record):
    """gnubg records an illegal play as a pass, which this refuses wherever a play was possible."""
    command = [os.environ["TRILUDE"], "review", "--no-analysis", "--json", str(record)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_match_ends_and_its_record_is_legal(gnubg, address, tmp_path, seat):
    record = tmp_path / "match.mat"
    output = gnubg(
        "set rng mersenne",
        f"set seed {seat + 7}",
        "set display off",
        f"set player {1 - seat} gnubg",
        f"set player {1 - seat} chequerplay evaluation plies 0",
        f"set player {1 - seat} cubedecision evaluation plies 0",
        f"set player {seat} external {address}",
        f"new match {LENGTH}",
        f"export match mat {record}",
    )
    assert "has won the match" in output
    text = record.read_text()
    replayed = replay(record)
    assert replayed.returncode == 0, replayed.stdout
    assert len(replayed.stdout.splitlines()) == text.count(" Game ")

    # The replay would have noticed: with the first play blanked, it refuses the record.
    record.write_text(
        re.sub(r"(?<=\d\d:)( \d+/\d+)+", lambda play: " " * len(play[0]), text, count=1)
    )
    assert '"error"' in replay(record).stdout


# The side on roll is far ahead, and far behind, in a race.
AHEAD, BEHIND = "-CCC---------------eee----", "----EEE---------------ccc-"


def money_game(gnubg, address, seat, men, roller, *commands):
    """Sets up a money game between the engine in `seat` and a person, who gives the commands."""
    output = gnubg(
        "set display on",
        "set automatic game off",
        "set automatic roll off",
        "set player 0 human",
        "set player 1 human",
        "new session",
        f"set xgid XGID={men}:0:0:1:00:0:0:2:0:10",
        *(["swap players"] if roller == 0 else []),
        f"set player {seat} external {address}",
        f"set player {seat} name engine",
        *commands,
    )
    assert "Error" not in output, output
    return output


@pytest.mark.parametrize("seat", [0, 1])
def test_a_bad_beaver_is_raccooned_or_where_gnubg_forbids_that_taken(gnubg, address, seat):
    output = money_game(gnubg, address, seat, AHEAD, seat, "play", "beaver")
    assert "engine accepts and immediately redoubles to 8" in output, output
    output = money_game(
        gnubg, address, seat, AHEAD, seat, "set beavers 1", "play", "beaver", "play"
    )
    assert "engine accepts the cube at 4" in output, output


@pytest.mark.parametrize("seat", [0, 1])
def test_a_raccoon_is_taken(gnubg, address, seat):
    output = money_game(gnubg, address, seat, BEHIND, 1 - seat, "double", "redouble")
    assert "engine accepts and immediately redoubles to 4" in output, output
    assert "engine accepts the cube at 8" in output, output


def test_a_beaver_that_gnubg_forbids_becomes_a_take(gnubg, address):
    output = money_game(gnubg, address, 0, BEHIND, 1, "set beavers 0", "double", "play")
    assert "engine accepts the cube at 2" in output, output


def test_a_beaver_of_a_hopeless_double_is_dropped(gnubg, address):
    by_hand = ["set player 1 human", "double", "beaver", f"set player 1 external {address}"]
    output = money_game(gnubg, address, 1, BEHIND, 1, *by_hand, "play")
    assert "engine refuses the cube and gives up 2 points" in output, output


def test_gnubg_is_an_opponent_in_nackgammon():
    terms = "--variant nackgammon --raccoons"
    engines = "--engine self --engine gnubg:gnubg --set 1.depth=1 --set 2.option.plies=0"
    command = [os.environ["TRILUDE"], *f"match backgammon --games 2 {terms} {engines}".split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert "2 of 2 games" in done.stdout and "forfeits" not in done.stderr, done.stderr
