"""Backgammon: one game of a money session or a match, with the cube."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from . import _game, _native
from ._game import Side

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = [
    "Chances",
    "Count",
    "Cube",
    "Engine",
    "Estimate",
    "Evaluation",
    "Position",
    "Race",
    "Rollout",
    "boards",
]

_BOARD_SHAPE = (2, 26)
_MEN = 15


class Position(_game.Position):
    """A position from an XGID, GNU IDs, an OGID or a Nactation sequence such as `43D-65R-55`.

    A throw is a move like any other, `31`; so are `roll`, `double`, `take` and `drop`. A play is
    `8/5 6/5`. The rules are `match`, `score`, `cube`, `jacoby` and so on.
    """

    _GAME = "backgammon"

    @property
    def dice(self) -> tuple[int, int] | None:
        """The dice that are to be played, the higher first."""
        return _native.dice(self._now)

    def men(self, side: Side) -> list[int]:
        """A side's men by place, in its own numbering: off at 0, the points, and the bar at 25."""
        return _native.men(self._now)[side][0]

    def pips(self, side: Side) -> int:
        """A side's pip count."""
        return _native.men(self._now)[side][1]

    def throw(self, generator: random.Random | None = None) -> bool:
        """Throws the dice if they are due, and says whether they were."""
        dice = self._now.throw((generator or random).getrandbits(64))
        if dice is not None:
            self.play(dice)
        return dice is not None

    def nactate(self, play: str) -> str | None:
        """A play's roll and Nactation name, such as `31P`."""
        return _native.nactate(self._now, play)

    def read_nactation(self, name: str) -> str:
        """The play that a Nactation name stands for."""
        return _native.read_nactation(self._now, name)


def boards(positions: Iterable[Position]) -> NDArray[np.uint8]:
    """The array that `Engine.evaluate_boards` takes, seen by each position's player in turn."""
    import numpy as np

    rows = [[it.men(it.turn), it.men(Side(1 - it.turn))] for it in positions]
    return np.array(rows, np.uint8).reshape(-1, *_BOARD_SHAPE)


class Chances(NamedTuple):
    """Cubeless chances. Gammons include backgammons."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float


@dataclass(frozen=True)
class Cube:
    """Both sides' right action, such as `double, take`, and the doubler's equities."""

    action: str
    no_double: float
    double_take: float
    double_pass: float
    double_beaver: float | None


@dataclass(frozen=True)
class Evaluation:
    """For the side on roll, before its throw. `cube` is None if it has no cube to use."""

    chances: Chances
    equity: float
    cube: Cube | None


@dataclass(frozen=True)
class Estimate:
    """One play or cube action of a rollout, with the standard error of its equity."""

    move: str
    chances: Chances
    equity: float
    standard_error: float
    trials: int


@dataclass(frozen=True)
class Rollout:
    """The plays, best first; or without dice, no double and double, and the cube decision."""

    lines: list[Estimate]
    cube: Cube | None


@dataclass(frozen=True)
class Count:
    """What one side needs to bear off. A pipple is a hundredth of a roll."""

    pipples: float
    effective_pips: float
    wastage: float
    is_exact: bool


@dataclass(frozen=True)
class Race:
    """Both counts, and the roller's chance if both sides play for the fewest rolls."""

    roller: Count
    opponent: Count
    win: float


class Engine(_game.Engine[Position]):
    """The backgammon engine.

    >>> Engine().cube(Position("--A--A------------------a-")).action
    'double, take'
    """

    _GAME = "backgammon"

    def evaluate(self, position: Position, *, depth: int | None = 1) -> Evaluation:
        """Depth 1 is the bare net or a bear-off table; None looks as far as the level does."""
        chances, equity, cube = _native.assess(self._native, position._now, (None, depth, None))
        return Evaluation(Chances(*chances), equity, Cube(**cube) if cube else None)

    def cube(self, position: Position, *, depth: int | None = None) -> Cube | None:
        """The cube decision, or None if the side on roll has no cube that it can use."""
        return self.evaluate(position, depth=depth).cube

    def evaluate_boards(self, men: ArrayLike) -> NDArray[np.float32]:
        """The bare chances of many boards, a row of five each, in the order of `Chances`.

        `men` has the shape (N, 2, 26): the side on roll and then the other, as `Position.men`
        counts them.
        """
        import numpy as np

        array = np.asarray(men)
        if array.shape[1:] != _BOARD_SHAPE or array.dtype.kind not in "iu":
            raise ValueError(
                f"expected integers of shape (N, 2, 26), not {array.dtype} {array.shape}"
            )
        if array.size and not 0 <= array.min() <= array.max() <= _MEN:
            raise ValueError(f"a place holds from 0 to {_MEN} men")
        chances = _native.evaluate(self._native, array.astype(np.uint8, copy=False).tobytes())
        return np.frombuffer(chances, np.float32).reshape(-1, len(Chances._fields))

    def rollout(
        self,
        position: Position,
        *,
        trials: int = 1296,
        plays: Sequence[str] = (),
        top: int = 3,
        depth: int = 1,
        truncate: int | None = None,
        target_error: float | None = None,
        seed: int = 1,
    ) -> Rollout:
        """Plays out the given `plays`, or the `top` that look best; without dice, the cube."""
        lines, cube = _native.rollout(
            self._native,
            position._now,
            {
                "trials": trials,
                "plays": plays,
                "top": top,
                "depth": depth,
                "truncate": truncate,
                "target_error": target_error,
                "seed": seed % 2**64,
            },
        )
        estimates = [
            Estimate(move, Chances(*chances), equity, error, played)
            for move, chances, equity, error, played in lines
        ]
        return Rollout(estimates, Cube(**cube) if cube else None)

    def pipples(self, men: str) -> Count:
        """Counts one side, given as its men from the ace point up: `412052`."""
        return Count(**_native.count_side(self._native, men))

    def race(self, position: Position) -> Race:
        """Counts both sides of a position without contact."""
        roller, opponent, win = _native.count_race(self._native, position._now)
        return Race(Count(**roller), Count(**opponent), win)
