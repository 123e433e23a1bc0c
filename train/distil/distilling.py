"""Students learn what the teacher says of positions that no game has reached."""

from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor

from . import netfile
from .course import Course, write
from .feed import Ahead
from .losses import Tally, value_losses
from .optimisers import Soap
from .rows import POINTS, ROW_BYTES, SIZE, Rows
from .schooling import Judge, examine
from .student import Answers
from .vocabulary import Vocabulary

RATE, DECAY = 0.003, 0.02
# As in `train-gomoku fit`, each player's weights are a shared part plus one of its own, which
# learns at this share of the rate and decays this many times as fast.
OWN_RATE, OWN_DECAY = 0.3, 4.0
POLICY_WEIGHT, REVIVAL = 0.15, 0.1
# The batches that are remembered, and how many of them come before the first step.
REMEMBERED, HEAD_START = 512, 10


class Student(torch.nn.Module):
    """Each parameter is a stack: the shared matrix, and then each player's own."""

    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.name, self._vocabulary, self.tally = path.name, vocabulary, Tally()
        device = vocabulary.players.device
        self._shape, weights = netfile.read(path)
        self.stacks = torch.nn.ParameterDict()
        for name, players in weights.items():
            shared = players.mean(0, keepdim=True)
            self.stacks[name] = torch.nn.Parameter(torch.cat([shared, players - shared]).to(device))
        rates = torch.tensor([1] + [OWN_RATE] * netfile.PLAYERS, device=device)
        decays = DECAY * torch.tensor([1] + [OWN_DECAY] * netfile.PLAYERS, device=device)
        self.optimiser = Soap(self.stacks.values(), rates, decays)

    @torch.no_grad()
    def weights(self) -> netfile.Weights:
        return {name: stack[0] + stack[1:] for name, stack in self.stacks.items()}

    def encode(self) -> bytes:
        return netfile.encode(self._shape, self.weights())

    @torch.no_grad()
    def judge(self, rows: Rows, size: int) -> tuple[Tensor, Tensor]:
        answers = Answers(self._shape, self.weights(), self._vocabulary, rows)
        return answers.values, answers.logits

    def learn(self, rows: Rows, results: Tensor, chances: Tensor, rate: float) -> None:
        weights = {name: players.requires_grad_() for name, players in self.weights().items()}
        answers = Answers(self._shape, weights, self._vocabulary, rows)
        values, logarithms = answers.values.detach(), answers.logits.log_softmax(1)
        of_logits = POLICY_WEIGHT * (logarithms.exp() - chances)
        answers.backward(values.sigmoid() - results, of_logits, REVIVAL)
        for name, stack in self.stacks.items():
            slopes = weights[name].grad
            assert slopes is not None
            stack.grad = torch.cat([slopes.sum(0, keepdim=True), slopes])
        self.optimiser.param_groups[0]["lr"] = rate * RATE
        self.optimiser.step()
        # No bias may be positive.
        bias = self.stacks["bias"].data
        bias[1:].clamp_(max=-bias[0].clamp_(max=0))
        divergences = (chances.xlogy(chances) - chances * logarithms).sum(1)
        self.tally.add(value_losses(values, results), divergences, torch.ones_like(values))


class Lessons:
    """The latest positions, with the teacher's expected result and chance of each move."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self._rows = torch.empty(capacity, ROW_BYTES, dtype=torch.uint8, device=device)
        self._results = torch.empty(capacity, device=device)
        self._chances = torch.empty(capacity, POINTS, dtype=torch.bfloat16, device=device)
        self._added = 0

    def add(self, rows: Rows, teacher: Judge) -> None:
        size, start = int(rows.header[0, SIZE]), self._added % len(self._rows)
        place = slice(start, start + len(rows))
        self._rows[place].copy_(rows.data, non_blocking=True)
        values, logits = teacher(Rows(self._rows[place]), size)
        self._results[place] = values.sigmoid()
        self._chances[place] = torch.nn.functional.pad(logits.softmax(1), (0, POINTS - size**2))
        self._added += len(rows)

    def draw(self, count: int) -> tuple[Rows, Tensor, Tensor]:
        at = torch.randint(min(self._added, len(self._rows)), (count,), device=self._rows.device)
        chances = self._chances[at].float()
        return Rows(self._rows[at]), self._results[at], chances / chances.sum(1, keepdim=True)


def distil(
    teacher: Judge,
    students: list[Student],
    branches_from: Callable[[int], Iterator[Rows]],
    held_out: Rows,
    batch: int,
    seconds: float,
    out: Path,
) -> None:
    """In each step the teacher labels a batch, and each student learns from twice as many."""
    optimisers = [student.optimiser for student in students]
    course = Course(seconds, out / "students.checkpoint", [*students, *optimisers])
    if course.is_over:
        return
    branches = Ahead(branches_from(course.steps), 16)
    lessons = Lessons(REMEMBERED * batch, held_out.data.device)
    for _ in range(HEAD_START):
        lessons.add(next(branches), teacher)

    def report() -> str:
        lines = ["students"]
        for student in students:
            write(out / student.name, student.encode())
            test = examine(student.judge, held_out, batch)
            lines.append(f"{student.name}: from the teacher {student.tally}; held out {test}")
            student.tally = Tally()
        return "\n  ".join(lines)

    for rate in course.rates(report):
        lessons.add(next(branches), teacher)
        lesson = lessons.draw(2 * batch)
        for student in students:
            student.learn(*lesson, rate)
