"""One engine for English checkers, gomoku and renju, and backgammon.

>>> from trilude import checkers
>>> position = checkers.Position()
>>> position.play("11-15")
>>> position.play("22-18")
>>> checkers.Engine().best(position, nodes=1000).move
'15x22'
"""

from . import _native, backgammon, checkers, gomoku, records
from ._game import Analysis, Line, Outcome, Side

__all__ = ["Analysis", "Line", "Outcome", "Side", "backgammon", "checkers", "gomoku", "records"]
__version__ = _native.VERSION
