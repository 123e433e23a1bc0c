"""Recorded games of all three kinds: reading, reviewing and writing them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import _game, _native, backgammon, checkers, gomoku
from ._game import Outcome, Setting, Side

__all__ = ["Mistake", "Record", "Report", "dumps", "loads", "read", "review", "write"]

_POSITIONS = {it._GAME: it for it in (checkers.Position, gomoku.Position, backgammon.Position)}


class Record:
    """One game, with all its comments and variations. A backgammon match is a record a game.

    `Record(position)` holds the moves that were played on that position. The attributes are for
    reading: changing them does not change what is written.
    """

    start: _game.Position
    end: _game.Position
    moves: list[str]
    comments: list[str | None]
    players: tuple[str, str]
    result: Outcome | None
    tags: dict[str, str]

    def __init__(self, position: _game.Position, players: tuple[str, str] = ("", "")) -> None:
        self._fill(_native.Record(position._stack[0], position.moves, players))

    def _fill(self, native: _native.Record) -> Record:
        self._native, contents = native, native.contents()
        kind = _POSITIONS[contents["start"].game()]
        self.start, self.end = kind._of(contents["start"]), kind._of(contents["end"])
        self.moves, self.comments = contents["moves"], contents["comments"]
        self.players, self.tags = contents["players"], dict(contents["tags"])
        self.result = _game.outcome(contents["result"])
        return self

    def _repr_svg_(self) -> str:
        return self.end.svg()

    def __str__(self) -> str:
        return dumps([self])

    def __repr__(self) -> str:
        return f"<Record {self.players[0]} v {self.players[1]}, {len(self.moves)} moves>"


def _record(native: _native.Record) -> Record:
    return Record.__new__(Record)._fill(native)


def loads(
    data: str | bytes,
    *,
    name: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    rule: str | None = None,
    strict: bool = True,
) -> list[Record]:
    """The games in a file's text or bytes, in any format that `trilude review` reads.

    `name` or `format` tells the format where the content does not, `encoding` is for bytes that are
    not UTF-8, and `rule` for gomoku games that name none. A bad game raises ValueError; without
    `strict` it is left out, with a warning.
    """
    if isinstance(data, str):
        # The byte order mark overrides any encoding that the text names.
        data, encoding = data.removeprefix("\ufeff").encode("utf-8-sig"), None
    games, errors = _native.read(data, name, format, encoding, rule)
    for error in errors:
        message = f"{name}: {error}" if name else error
        if strict:
            raise ValueError(message)
        warnings.warn(message, stacklevel=2)
    return [_record(game) for game in games]


def read(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    encoding: str | None = None,
    rule: str | None = None,
    strict: bool = True,
) -> list[Record]:
    """The games in a file. See `loads`."""
    data, name = Path(path).read_bytes(), os.fspath(path)
    return loads(data, name=name, format=format, encoding=encoding, rule=rule, strict=strict)


def dumps(games: Iterable[Record]) -> str:
    """Games of one kind as PDN for checkers, SGF for gomoku or .mat for backgammon."""
    return _native.write([game._native for game in games])


def write(path: str | os.PathLike[str], games: Iterable[Record]) -> None:
    """Writes what `dumps` gives to a file."""
    Path(path).write_bytes(dumps(games).encode())


@dataclass(frozen=True)
class Mistake:
    """The move at `index` of `Record.moves`, and the better line.

    `loss` is equity in backgammon, and elsewhere the share of a game's point.
    """

    index: int
    side: Side
    severity: Literal["inaccuracy", "mistake", "blunder"]
    loss: float
    better: list[str]
    description: str


@dataclass(frozen=True)
class Report:
    """What a review found. `scores` are the first player's, before each move and after the last."""

    mistakes: list[Mistake]
    scores: list[float | None]
    pr: tuple[float, float] | None
    summary: list[str]
    annotated: Record


def review(
    game: Record,
    *,
    time: float | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    **options: Setting,
) -> Report:
    """Finds a game's mistakes. The limits are for each position; keywords are engine options."""
    found = _native.review(game._native, (time, depth, nodes), _game.option_pairs(options))
    mistakes = [Mistake(**{**it, "side": Side(it["side"])}) for it in found["mistakes"]]
    annotated = _record(found["annotated"])
    return Report(mistakes, found["scores"], found["pr"], found["summary"], annotated)
