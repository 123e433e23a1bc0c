"""A stretch of training that lasts a set time, and goes on after a kill."""

import io
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch

REPORT_SECONDS = 60
WARM_UP_STEPS = 150


def write(path: Path, contents: bytes) -> None:
    unfinished = path.with_name(path.name + ".part")
    unfinished.write_bytes(contents)
    unfinished.replace(path)


class Course:
    """`parts` are loaded from `checkpoint` if there is one, and saved to it at each report."""

    def __init__(
        self,
        seconds: float,
        checkpoint: Path,
        parts: Sequence[torch.nn.Module | torch.optim.Optimizer],
    ) -> None:
        self._seconds, self._checkpoint, self._parts = seconds, checkpoint, parts
        self.spent, self.steps = 0.0, 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, map_location="cpu")
            self.spent, self.steps = saved["spent"], saved["steps"]
            for part, state in zip(parts, saved["parts"], strict=True):
                part.load_state_dict(state)

    @property
    def is_over(self) -> bool:
        return self.spent >= self._seconds

    def rates(self, report: Callable[[], str]) -> Iterator[float]:
        """For each step, its share of the full learning rate, which falls evenly to nothing."""
        start, due = time.monotonic() - self.spent, self.spent + REPORT_SECONDS
        while not self.is_over:
            self.steps += 1
            yield min(1, self.steps / WARM_UP_STEPS) * (1 - self.spent / self._seconds)
            self.spent = time.monotonic() - start
            if self.spent >= due or self.is_over:
                due += REPORT_SECONDS
                print(f"{self.spent:.0f} s, {self.steps} steps: {report()}", flush=True)
                self._save()

    def _save(self) -> None:
        states, file = [part.state_dict() for part in self._parts], io.BytesIO()
        torch.save({"version": 1, "spent": self.spent, "steps": self.steps, "parts": states}, file)
        write(self._checkpoint, file.getvalue())
