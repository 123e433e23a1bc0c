"""The losses that `train-gomoku fit` prints, so that the figures of the two can be compared."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.special import entr

# Below this, a logit is that of a point which the search would not try.
NO_MOVE = -5e3


def value_losses(logits: Tensor, results: Tensor) -> Tensor:
    """The cross-entropy, less the least that it could be."""
    least: Tensor = entr(results) + entr(1 - results)
    return binary_cross_entropy_with_logits(logits, results, reduction="none") - least


def move_losses(logits: Tensor, moves: Tensor) -> tuple[Tensor, Tensor]:
    """The cross-entropy of each move, and whether it counts: it was made, and is a candidate."""
    chosen = logits.log_softmax(-1).gather(-1, moves.clamp(min=0)[..., None])[..., 0]
    counts = (moves >= 0) & (chosen > NO_MOVE)
    return -chosen * counts, counts


class Tally:
    """Mean losses, which stay on the GPU until they are printed."""

    def __init__(self) -> None:
        self._sums: list[Tensor] = []

    def add(self, values: Tensor, moves: Tensor, counts: Tensor) -> None:
        columns = values, torch.ones_like(values), moves, counts
        self._sums.append(torch.stack(columns).detach().sum(1))

    def __str__(self) -> str:
        value, positions, policy, moves = torch.stack(self._sums).sum(0).tolist()
        return f"value {value / positions:.4f}, policy {policy / moves:.3f}"
