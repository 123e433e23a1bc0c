"""Gomoku, renju and caro."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from . import _game, _native
from ._game import Side, limits

__all__ = ["BLACK", "WHITE", "Chain", "Defences", "Engine", "Position", "Prover", "Solution"]

BLACK, WHITE = Side.FIRST, Side.SECOND
_USUAL_SECONDS = 10


@dataclass(frozen=True)
class Chain:
    """Threats that lead to a fork if the defence does no more than block: no proof.

    A delay is played by fours alone, and a dilay needs threes too.
    """

    kind: Literal["delay", "dilay"]
    moves: list[str]


class Position(_game.Position):
    """A position from its moves, such as `h8i9j10`, with `rule`, `size` and `opening_rule`."""

    _GAME = "gomoku"

    def stones(self) -> dict[str, Side]:
        """The stones by point, oldest first."""
        return {point: Side(side) for point, side in _native.stones(self._now)}

    def forbidden(self) -> list[str]:
        """The points that renju forbids to Black."""
        return _native.forbidden(self._now)

    def threats(self) -> list[Chain]:
        """The mover's cheapest chain of donors to each fork, delays first."""
        found = _native.chains(self._now)
        return [Chain("delay" if is_delay else "dilay", moves) for is_delay, moves in found]


class Engine(_game.Engine[Position]):
    """The gomoku engine. It plays by the rules of the position that it is given."""

    _GAME = "gomoku"


@dataclass(frozen=True)
class Solution:
    """A proved win and its line, a proof that there is none, or neither within the limits."""

    result: Literal["win", "none", "unknown"]
    line: list[str]


@dataclass(frozen=True)
class Defences:
    """The opponent's threat, the moves proved to survive it, and those not yet refuted."""

    threat: Solution
    safe: list[str]
    unsettled: list[str]


class Prover:
    """Proves wins by continuous threats, or with `vcf` by fours alone. It gives up after 10 s.

    >>> Prover().solve(Position("h8a1i8a3j8a5"), vcf=True).result
    'win'
    """

    def __init__(self) -> None:
        self._native = _native.Prover()

    def solve(
        self,
        position: Position,
        *,
        vcf: bool = False,
        time: float | None = None,
        nodes: int | None = None,
    ) -> Solution:
        """Whether the side to move wins."""
        given = limits(time, None, nodes, _USUAL_SECONDS)
        return Solution(*self._native.solve(position._now, vcf, given))

    def defences(
        self,
        position: Position,
        *,
        vcf: bool = False,
        time: float | None = None,
        nodes: int | None = None,
    ) -> Defences:
        """Which moves survive the opponent's attack."""
        given = limits(time, None, nodes, _USUAL_SECONDS)
        threat, safe, unsettled = self._native.defences(position._now, vcf, given)
        return Defences(Solution(*threat), safe, unsettled)
