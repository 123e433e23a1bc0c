"""The teacher: a convolutional net that corrects what a gomoku net says.

It reads that net's vectors, so it starts as good as that net and spends itself on the rest. It is
not told the last moves, from which it would learn to trust a move because a search chose it. They
reach it only through that net's policy.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, linear

from .netfile import PATTERNS, PLAYERS, Shape
from .rows import AGE, DANGER, DANGERS, SEQUEL, TARGETS, VOCABULARY, Rows
from .student import Answers
from .vocabulary import Vocabulary

# Games up to this many folders back are told apart, since weaker nets played the older ones.
AGES = 16
# A point's own inputs: a pattern for each direction and side, its cell, and its chance as a move.
PLANES = 128
CELLS = 8 * (PATTERNS + 1)
# With no normalisation, a block's output is scaled by this to keep a deep stack in bounds.
BRANCH = 0.35


class Convolution(torch.autograd.Function):
    """A 3x3 convolution, a skip and a rectifier, which cuDNN does in one pass over memory."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: Tensor, skip: Tensor | None) -> Tensor:
        ones = (1, 1)
        if not inputs.is_cuda:
            out = (conv2d(inputs, weights, padding=1) + (0 if skip is None else skip)).relu()
        elif skip is None:
            out = torch.cudnn_convolution_relu(inputs, weights, None, ones, ones, ones, 1)
        else:
            out = torch.cudnn_convolution_add_relu(
                inputs, weights, skip, 1, None, ones, ones, ones, 1
            )
        context.save_for_backward(inputs, weights, out)
        return out

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        (inputs, weights, out), ones = context.saved_tensors, (1, 1)
        sums = torch.ops.aten.threshold_backward(slopes[0], out, 0)
        of_inputs, of_weights, _ = torch.ops.aten.convolution_backward(
            sums, inputs, weights, None, ones, ones, ones, False, (0, 0), 1, (True, True, False)
        )
        return of_inputs, of_weights, sums if context.needs_input_grad[2] else None


def convolve(board: Tensor, weights: Tensor, skip: Tensor | None = None) -> Tensor:
    out: Tensor = Convolution.apply(board, weights, skip)  # type: ignore[no-untyped-call]
    return out


class Teacher(nn.Module):
    def __init__(self, base: Shape, vocabulary: Vocabulary, blocks: int, channels: int) -> None:
        super().__init__()
        self._patterns = vocabulary.patterns
        self.stem = nn.Linear(base.width + PLANES, channels, bias=False)
        self.context = nn.Linear(base.hidden + 1 + PLAYERS + DANGERS + AGES, 2 * channels)
        # Two convolutions a block, each with its channels last. The second starts at nothing.
        weights = torch.randn(blocks, 2, channels, 9 * channels) * (2 / (9 * channels)) ** 0.5
        weights[:, 1] = 0
        self.blocks = nn.Parameter(weights.flatten(0, 1))
        self.scales = nn.Buffer(torch.tensor([1, BRANCH] * blocks).view(-1, 1, 1))
        self.midway = nn.Linear(2 * channels, channels)
        self.judge = nn.Linear(3 * channels, 2 * channels)
        self.values = nn.Linear(2 * channels, TARGETS)
        # A multiple of 8, for the GPU's sake.
        self.moves = nn.Linear(channels, 8, bias=False)
        for layer in (self.midway, self.values, self.moves):
            for parameter in layer.parameters():
                nn.init.zeros_(parameter)

    def forward(self, rows: Rows, size: int, base: Answers) -> tuple[Tensor, Tensor]:
        """The logit of each target, and the logits of the points for each of the next moves."""
        count, channels = len(rows), self.stem.out_features
        kind = torch.bfloat16 if rows.data.is_cuda else torch.float32
        at_first, at_last = self.context(situation(rows, base)).chunk(2, 1)
        points = linear(self._inputs(rows, base, kind), self.stem.weight.to(kind))
        points = (points + at_first.to(kind)[:, None]).relu_()
        weights = (self.blocks * self.scales).to(kind).view(-1, channels, 3, 3, channels)
        layers = weights.permute(0, 1, 4, 2, 3).unbind()
        for nth in range(0, len(layers), 2):
            if nth == len(layers) // 4 * 2:
                points = points + self.midway(pooled(points)).to(kind)[:, None]
            board = points.view(count, size, size, channels).permute(0, 3, 1, 2)
            board = convolve(convolve(board, layers[nth]), layers[nth + 1], skip=board)
            points = board.permute(0, 2, 3, 1).reshape(count, -1, channels)
        values = self.values(self.judge(torch.cat([pooled(points), at_last], 1)).relu())
        moves = linear(points, self.moves.weight.to(kind)).float().mT
        logits = torch.cat([moves[:, :1] + base.logits[:, None], moves[:, 1:SEQUEL]], 1)
        return values + base.values[:, None], logits

    def _inputs(self, rows: Rows, base: Answers, kind: torch.dtype) -> Tensor:
        count, area, width = base.vectors.shape
        cells = rows.cells[:, :area].long()
        # The mover's stones are 1, and the waiter's 2.
        is_swapped = (rows.field(VOCABULARY)[:, None] % 2 == 1) & (cells % 4 > 0)
        cells = torch.where(is_swapped, 3 - cells, cells)
        starts = torch.arange(0, CELLS, PATTERNS + 1, device=cells.device)
        hot = torch.cat([self._patterns[base.words.long()] + starts, CELLS + cells[..., None]], 2)
        planes = cells.new_zeros(count, area, PLANES, dtype=kind).scatter_(2, hot, 1)
        chances = base.logits.softmax(1)
        planes[..., -2:] = 3 * torch.stack([chances, chances**0.25], 2)
        return torch.cat([base.vectors.to(kind).relu_(), planes], 2)


def situation(rows: Rows, base: Answers) -> Tensor:
    """What is known of a position as a whole."""
    kinds = [(base.players, PLAYERS), (rows.field(DANGER), DANGERS), (rows.field(AGE), AGES)]
    hot = [which[:, None] == torch.arange(count, device=which.device) for which, count in kinds]
    return torch.cat([base.hidden, base.values[:, None].tanh(), *hot], 1)


def pooled(points: Tensor) -> Tensor:
    return torch.cat([points.sum(1) / 128, points.max(1).values / 2], 1).float()
