"""English checkers."""

from __future__ import annotations

import os
from dataclasses import dataclass

from . import _game, _native
from ._game import Result, Side

__all__ = ["BLACK", "WHITE", "Engine", "Piece", "Position", "Probe", "TableValue", "Tables"]

BLACK, WHITE = Side.FIRST, Side.SECOND


@dataclass(frozen=True)
class Piece:
    """A man or a king."""

    side: Side
    is_king: bool


class Position(_game.Position):
    """A position from a PDN FEN, such as `B:W18,K10:B12,K22`. A move is `11-15` or `15x22`."""

    _GAME = "checkers"

    def pieces(self) -> dict[int, Piece]:
        """The pieces by square, from 1 to 32."""
        return {at: Piece(Side(side), king) for at, side, king in _native.pieces(self._now)}


class Engine(_game.Engine[Position]):
    """The checkers engine, with its book and your endgame tables."""

    _GAME = "checkers"


@dataclass(frozen=True)
class TableValue:
    """A result with best play, and the plies up to the next capture or man's move."""

    result: Result
    mtc: int | None


@dataclass(frozen=True)
class Probe(TableValue):
    """A position's value for the side to move, each move's, best first, and best play."""

    moves: dict[str, TableValue]
    line: list[str]


class Tables:
    """The built-in endgame tables, and those that `trilude checkers tables build` made.

    >>> Tables().probe(Position("W:WK23,K27:B12,K28")).result
    'win'
    """

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self._native = _native.Tables(folder)

    def probe(self, position: Position) -> Probe | None:
        """None where no table covers the position. A damaged table raises ValueError."""
        found = self._native.probe(position._now)
        if found is None:
            return None
        value, moves, line = found
        return Probe(*value, {move: TableValue(*its) for move, its in moves}, line)
