"""A stretch of training that lasts a set time, and goes on after a kill."""

import io
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch

VERSION = 1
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
            try:
                self._load()
            except (RuntimeError, ValueError, KeyError, EOFError, pickle.UnpicklingError) as error:
                cause = "it is damaged, or is from a run with other nets or sizes"
                raise ValueError(f"cannot resume from {checkpoint}: {cause}") from error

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

    def _load(self) -> None:
        saved = torch.load(self._checkpoint, map_location="cpu")
        if saved["version"] != VERSION:
            raise OSError(f"{self._checkpoint} is from a later release")
        self.spent, self.steps = saved["spent"], saved["steps"]
        for part, state in zip(self._parts, saved["parts"], strict=True):
            part.load_state_dict(state)

    def _save(self) -> None:
        saved = {"version": VERSION, "spent": self.spent, "steps": self.steps}
        file = io.BytesIO()
        torch.save(saved | {"parts": [part.state_dict() for part in self._parts]}, file)
        write(self._checkpoint, file.getvalue())
