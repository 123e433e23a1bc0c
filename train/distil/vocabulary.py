"""The words of all players, numbered in one run from 1. Word 0 is a line with no stone."""

from typing import Any

import torch
from torch import Tensor

from .netfile import OUTLINES, PATTERNS

# From this pattern on, a point is a station.
OPEN_TWO = 5


class Vocabulary:
    def __init__(self, listed: list[dict[str, Any]], device: torch.device) -> None:
        """Takes what `train-gomoku feed vocabularies` prints."""
        self.players, self.arms, words = (
            torch.tensor([one[key] for one in listed], device=device)
            for key in ("player", "arms", "words")
        )
        keys = torch.where(words < 0, -1, self.players.view(-1, 1, 1) * OUTLINES * PATTERNS + words)
        keys, self.lexicon = keys.unique(return_inverse=True)
        self.count = len(keys)
        owners = keys[1:] // (OUTLINES * PATTERNS)
        self._parts = torch.stack([keys[1:] // PATTERNS % OUTLINES, OUTLINES + keys[1:] % PATTERNS])
        opponents = torch.zeros_like(self.players)
        opponents[self.players] = self.players.view(-1, 2).flip(1).flatten()
        self._players = owners, opponents[owners]
        # Word 0 has one past the last.
        self.patterns = torch.where(keys < 0, PATTERNS, keys % PATTERNS)
        self.is_station = ((self.patterns >= OPEN_TWO) & (keys >= 0)).long()

    def rows(self, weights: Tensor, of_opponent: bool = False) -> Tensor:
        """Each word's outline plus its pattern, in the weights of its player or of the other."""
        places = self._players[of_opponent] * (OUTLINES + PATTERNS) + self._parts
        parts = weights.flatten(0, 1).index_select(0, places.flatten())
        return torch.nn.functional.pad(parts.view(2, self.count - 1, -1).sum(0), (0, 0, 1, 0))
