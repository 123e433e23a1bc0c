"""The teacher learns from games, old ones and those that the cores are playing meanwhile."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor

from .course import Course
from .feed import Ahead
from .losses import Tally, move_losses, value_losses
from .optimisers import Muon
from .rows import Rows
from .student import Answers
from .teacher import Teacher

MUON_RATE, MUON_DECAY = 0.012, 0.04
ADAMW_RATE, ADAMW_DECAY = 0.0015, 0.05
# What each target and each of the next moves count for. All but the first only shape the trunk.
VALUE_WEIGHTS = 1.0, 0.7, 0.3
MOVE_WEIGHTS = 0.25, 0.06, 0.03, 0.02, 0.01, 0.01
# A position's place among all is an even draw to this power, which favours the newer games.
RECENCY = 0.7

# What the net that the teacher corrects says of positions on one size of board.
Base = Callable[[Rows, int], Answers]
# The logits of the value and of the points.
Judge = Callable[[Rows, int], tuple[Tensor, Tensor]]


def judge_of(teacher: Teacher, base: Base) -> Judge:
    @torch.no_grad()
    def judge(rows: Rows, size: int) -> tuple[Tensor, Tensor]:
        values, logits = teacher(rows, size, base(rows, size))
        return values[:, 0], logits[:, 0]

    return judge


def examine(judge: Judge, held_out: Rows, batch: int) -> Tally:
    tally = Tally()
    for size, all_rows in held_out.by_size().items():
        for rows in map(Rows, all_rows.data.split(batch)):
            values, logits = judge(rows, size)
            tally.add(
                value_losses(values, rows.results[:, 0]), *move_losses(logits, rows.sequel[:, 0])
            )
    return tally


class Stock:
    """All positions so far, by size of board, the oldest first."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._rows: dict[int, Tensor] = {}

    def __len__(self) -> int:
        return sum(map(len, self._rows.values()))

    def add(self, new: Rows) -> None:
        for size, rows in Rows(new.data.to(self._device)).by_size().items():
            self._rows[size] = torch.cat([self._rows.get(size, rows.data[:0]), rows.data])

    def draw(self, count: int) -> tuple[Rows, int]:
        (size,) = random.choices(list(self._rows), list(map(len, self._rows.values())))
        draws = torch.rand(count, dtype=torch.float64, device=self._device) ** RECENCY
        rows = Rows(self._rows[size][(draws * (len(self._rows[size]) - 1)).long()])
        rows.turn_at_random(size)
        return rows, size


def school(
    teacher: Teacher,
    base: Base,
    deliveries: Iterator[Rows],
    held_out: Rows,
    batch: int,
    seconds: float,
    checkpoint: Path,
) -> None:
    device = held_out.data.device
    muon = Muon(teacher.blocks, MUON_DECAY)
    rest = [weights for weights in teacher.parameters() if weights is not teacher.blocks]
    adamw = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=ADAMW_DECAY, fused=True)
    course = Course(seconds, checkpoint, [teacher, muon, adamw])
    if course.is_over:
        return
    waiting = Ahead(deliveries, 1)
    value_weights = torch.tensor(VALUE_WEIGHTS, device=device)
    move_weights = torch.tensor(MOVE_WEIGHTS, device=device)
    stock, tally = Stock(device), Tally()

    def report() -> str:
        nonlocal tally
        trained, tally = tally, Tally()
        test = examine(judge_of(teacher, base), held_out, batch)
        return f"teacher on {len(stock)} positions: trained {trained}; held out {test}"

    for rate in course.rates(report):
        if waiting.is_ready() or not stock:
            stock.add(next(waiting))
        rows, size = stock.draw(batch)
        values, logits = teacher(rows, size, base(rows, size))
        of_values = value_losses(values, rows.results)
        of_moves, counts = move_losses(logits, rows.sequel)
        teacher.zero_grad()
        ((of_values * value_weights).sum(1) + (of_moves * move_weights).sum(1)).mean().backward()
        for optimiser, full_rate in ((muon, MUON_RATE), (adamw, ADAMW_RATE)):
            optimiser.param_groups[0]["lr"] = rate * full_rate
            optimiser.step()
        tally.add(of_values[:, 0], of_moves[:, 0], counts[:, 0])
