"""What the three games share."""

from __future__ import annotations

import enum
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from . import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Setting = str | int | bool | os.PathLike[str]
Result = Literal["win", "draw", "loss"]
P = TypeVar("P", bound="Position")


def setting(value: Setting) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def option_pairs(options: Mapping[str, Setting]) -> list[tuple[str, str]]:
    """Options as the engine names them: `net_file` is `NetFile`."""
    return [(name.replace("_", ""), setting(value)) for name, value in options.items()]


def limits(
    time: float | None, depth: int | None, nodes: int | None, usual_time: float
) -> tuple[float | None, int | None, int | None]:
    return (usual_time, None, None) if time is depth is nodes is None else (time, depth, nodes)


class Side(enum.IntEnum):
    """Black moves first in checkers and gomoku; in backgammon X is an XGID's bottom player."""

    FIRST = 0
    SECOND = 1


@dataclass(frozen=True)
class Outcome:
    """How a game ended. `winner` is None for a draw."""

    winner: Side | None
    points: int
    reason: str


def outcome(parts: tuple[int | None, int, str] | None) -> Outcome | None:
    if parts is None:
        return None
    winner, points, reason = parts
    return Outcome(None if winner is None else Side(winner), points, reason)


class Position:
    """A position, from any text that the command line takes. Moves are strings.

    Keywords are the command line's rule flags, such as `rule="renju"` or `match=7`. Bad text or
    a bad rule raises ValueError.
    """

    _GAME: ClassVar[str]

    def __init__(self, text: str = "startpos", **rules: Setting) -> None:
        flags = [(name.replace("_", "-"), setting(value)) for name, value in rules.items()]
        self._stack = [_native.Position(self._GAME, text, flags)]
        self._moves: list[str] = []

    @classmethod
    def _of(cls: type[P], native: _native.Position) -> P:
        position = cls.__new__(cls)
        position._stack, position._moves = [native], []
        return position

    @property
    def _now(self) -> _native.Position:
        return self._stack[-1]

    @property
    def turn(self) -> Side:
        """The player who must act next."""
        return Side(self._now.turn())

    @property
    def moves(self) -> list[str]:
        """The moves that `play` has made."""
        return list(self._moves)

    def legal_moves(self) -> list[str]:
        """One move for each distinct resulting position; none once the game is over."""
        return self._now.legal_moves()

    def play(self, move: str) -> None:
        """Makes a move. An illegal one raises ValueError and changes nothing."""
        after, written = self._now.after(move)
        self._stack.append(after)
        self._moves.append(written)

    def undo(self) -> str:
        """Takes back the last move and returns it. Raises IndexError if there is none."""
        move = self._moves.pop()
        self._stack.pop()
        return move

    def outcome(self) -> Outcome | None:
        """The result, once the game is over."""
        return outcome(self._now.outcome())

    def copy(self: P) -> P:
        """A position that moves independently of this one."""
        other = self._of(self._now)
        other._stack, other._moves = list(self._stack), list(self._moves)
        return other

    def diagram(self) -> str:
        """The board as lines of text."""
        return self._now.diagram()

    def svg(self, move: str | None = None) -> str:
        """The board as SVG, with a move drawn on it."""
        return self._now.svg(move)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __copy__(self: P) -> P:
        return self.copy()

    def __deepcopy__(self: P, _memo: dict[int, Any]) -> P:
        return self.copy()

    def __getstate__(self) -> tuple[str, list[tuple[str, str]], list[str]]:
        return self._stack[0].text(), self._stack[0].rules(), self._moves

    def __setstate__(self, state: tuple[str, list[tuple[str, str]], list[str]]) -> None:
        text, rules, moves = state
        self._stack, self._moves = [_native.Position(self._GAME, text, rules)], []
        for move in moves:
            self.play(move)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return (str(self), self._now.rules()) == (str(other), other._now.rules())

    def __str__(self) -> str:
        return self._now.text()

    def __repr__(self) -> str:
        rules = (f", {name.replace('-', '_')}={value!r}" for name, value in self._now.rules())
        return f"{self._GAME}.Position({str(self)!r}{''.join(rules)})"


@dataclass(frozen=True)
class Line:
    """A move, what it is worth to the mover, and the play expected to follow.

    In checkers a score of 100 is a man, and in backgammon the score is the equity. `result` is set
    where the search sees the end, `plies` away, or where the tables know it, with its `mtc`.
    """

    pv: list[str]
    score: float
    result: Result | None
    plies: int | None
    mtc: int | None

    @property
    def move(self) -> str:
        return self.pv[0]


@dataclass(frozen=True)
class Analysis:
    """What a search found: its lines, best first. There is none if there is nothing to decide."""

    lines: list[Line]
    depth: int
    nodes: int
    source: str

    @property
    def move(self) -> str | None:
        return self.lines[0].move if self.lines else None

    @property
    def score(self) -> float | None:
        return self.lines[0].score if self.lines else None

    @property
    def pv(self) -> list[str]:
        return self.lines[0].pv if self.lines else []


class Engine(Generic[P]):
    """A player. Keywords set its options, such as `threads=2` or `level="club"`.

    A search releases the GIL and stops at Ctrl-C. It ends at the first of `time` (in seconds),
    `depth` and `nodes`; with none, after a second at most. Threads may share an engine, and then
    take turns.
    """

    _GAME: ClassVar[str]

    def __init__(self, **options: Setting) -> None:
        self._native = _native.Engine(self._GAME)
        self.configure(**options)

    @property
    def options(self) -> list[str]:
        """The names of its options."""
        return self._native.options()

    def configure(self, **options: Setting) -> None:
        """Sets options. A refused value raises ValueError and leaves that option as it was."""
        for name, value in option_pairs(options):
            self._native.set_option(name, value)

    def new_game(self) -> None:
        """Forgets earlier searches, so that one limited by nodes or depth repeats exactly."""
        self._native.new_game()

    def best(
        self,
        position: P,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        top: int = 1,
    ) -> Analysis:
        """Finds the best move, or ranks the `top` best."""
        found = self._native.search([position._now], limits(time, depth, nodes, 1), top)
        lines, reached, visited, source = found[0]
        return Analysis([Line(**line) for line in lines], reached, visited, source)

    def scores(
        self,
        positions: Iterable[P],
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
    ) -> NDArray[np.float64]:
        """The best move's score in each position, or NaN where there is nothing to decide."""
        import numpy as np

        natives = [position._now for position in positions]
        found = self._native.search(natives, limits(time, depth, nodes, 1), 1)
        return np.array([lines[0]["score"] if lines else np.nan for lines, *_ in found], np.float64)
