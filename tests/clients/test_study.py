"""GNU Backgammon loads the SGF that Trilude writes, and Trilude reads what it saves."""

import json
import os
import re
import subprocess

import pytest

GAME = """{length} point match
Game 1
Ann : 0  Bob : 0
1) 31: 24/20  42: 8/4 6/4
; As in Game 2: 31: 8/5 or XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:3:10
2) Doubles => 2  Takes
3) 66: 20/14 13/7(3)  21: 13/10
   Wins 2 points
"""
POSITION = "-a--B-DBB---dD---c-e---bA-:1:-1:-1:52:3:1:0:9:10"


def trilude(*arguments):
    command = [os.environ["TRILUDE"], *map(str, arguments), "--json"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return json.loads(output.splitlines()[-1])


def numbers(label, said):
    """The first number in each player's column of a row of gnubg's statistics."""
    row = re.search(rf"^{label}.*?  +(\S+)(?: +\(.*?\))? +(\S+)", said, re.MULTILINE)
    assert row, said
    return [abs(float(number)) for number in row.groups()]


# In a match the cube's equities pass through two match equity tables, ours and gnubg's.
@pytest.mark.parametrize(("length", "margin"), [(0, 0.002), (7, 0.05)])
def test_gnubg_shows_our_analysis(gnubg, tmp_path, length, margin):
    mat, sgf, text = (tmp_path / f"game.{kind}" for kind in ("mat", "sgf", "txt"))
    mat.write_text(GAME.format(length=length))
    report = trilude("review", mat, "--summary", "--depth", 3, "--out", sgf)
    said = gnubg(f"load match {sgf}", "show statistics match", f"export game text {text}")
    shown = text.read_text()
    play, double = report["games"][0]["mistakes"][:2]
    best = re.search(r"1\. Cubeful 2-ply +8/5 6/5 +Eq\.: +(\S+)", shown)
    assert float(best[1]) == pytest.approx(play["candidates"][0]["equity"], abs=0.001), shown
    played = re.search(r"\* +\d+\. Cubeful 2-ply +24/20 .*\((\S+)\)", shown)
    assert -float(played[1]) == pytest.approx(play["loss"], abs=0.001), shown
    equities = [float(equity) for equity in re.findall(r"Double, take +(\S+)", shown)]
    assert equities[1] == pytest.approx(double["candidates"][1]["equity"], abs=margin), shown
    assert numbers("Luck total", said) == pytest.approx(list(map(abs, report["luck"])), abs=0.002)
    assert numbers("Moves marked very bad", said)[0] >= 1
    assert re.search(r"Ann 2, Bob 0", gnubg(f"load match {sgf}", "show score"))


def test_we_read_gnubgs_analysis_as_it_sums_it(gnubg, tmp_path):
    mat, ours, sgf = (tmp_path / name for name in ("game.mat", "ours.mat", "game.sgf"))
    mat.write_text(GAME.format(length=0))
    trilude("review", mat, "--no-analysis", "--out", ours)
    said = gnubg(
        "set jacoby off",
        "set beavers 0",
        f"import mat {ours}",
        "analyse match",
        "show statistics match",
        f"save match {sgf}",
    )
    assert trilude("review", sgf, "--no-analysis")["moves"] == 4
    report = trilude("review", sgf, "--no-analysis", "--summary")
    overall = said[said.index("Overall") :]
    assert report["equity_lost"] == pytest.approx(numbers("Error total", overall), abs=0.002)
    assert list(map(abs, report["luck"])) == pytest.approx(numbers("Luck total", said), abs=0.002)


def test_a_position_goes_there_and_back(gnubg, tmp_path):
    theirs, ours = tmp_path / "theirs.sgf", tmp_path / "ours.sgf"
    ids = trilude("backgammon", "show", f"XGID={POSITION}")["gnu_id"]
    gnubg("set player 0 human", f"set gnubgid {ids}", f"save position {theirs}")
    read = trilude("review", theirs, "--no-analysis", "--out", ours)["position"]
    # gnubg's first player is at the top of its IDs, and a record's first player is at the bottom.
    assert read == "XGID=-aB---E-C---dD---bbd-b--A-:1:1:1:52:1:3:0:9:10"
    board = gnubg(f"load match {ours}", "show board")
    pasted = board[board.rindex("Position ID") :]
    assert trilude("backgammon", "show", pasted)["position"] == f"XGID={POSITION}"
