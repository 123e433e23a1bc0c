"""Has `train-gomoku` play games, and reads positions from it."""

import itertools
import json
import queue
import subprocess
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, Generic, TypeVar, cast

import torch

from .rows import ROW_BYTES, Rows

# The games that are played between two deliveries to the teacher.
ROUND = 5000
PLAY = ["--nodes", "800", "--proof-nodes", "1200"]

Item = TypeVar("Item")


class Trainer:
    """Runs the program, from any thread. `close` ends all that it has started."""

    def __init__(self, program: Path, seed: int) -> None:
        self._program, self._seed = program.absolute(), seed
        self._processes: list[subprocess.Popen[bytes]] | None = []
        self._lock = threading.Lock()

    def vocabularies(self) -> list[dict[str, Any]]:
        text = b"".join(self._output(["feed", "vocabularies"]))
        return cast(list[dict[str, Any]], json.loads(text))

    def positions(self, folder: Path) -> Rows:
        """Those of all the games in a folder."""
        data = bytearray().join(self._output(["feed", "games", folder]))
        if not data:
            raise ValueError(f"there are no games in {folder}")
        return rows_of(data)

    def branches(
        self, folders: Sequence[Path], net: Path, batch: int, step: int = 0
    ) -> Iterator[Rows]:
        """Endless batches of positions near those of games, each on one size of board.

        A run that resumes at a later `step` gets other ones.
        """
        seed = self._seed + step
        words = ["feed", "branches", *folders, "--net", net, "--batch", batch, "--seed", seed]
        return (rows_of(bytearray(data)) for data in self._output(words, batch * ROW_BYTES))

    def play(self, net: Path, work: Path) -> Iterator[Path]:
        """Plays rounds of games with the time that the cores have left, and names their folders."""
        for number in itertools.count():
            folder, seed = work / f"{number:04}", (self._seed << 16) + number
            words = ["play", folder, "--net", net, "--games", ROUND, "--seed", seed, *PLAY]
            b"".join(self._output(words, niceness=19))
            yield folder

    def close(self) -> None:
        with self._lock:
            for process in self._processes or []:
                process.kill()
            self._processes = None

    def _output(
        self, words: Sequence[object], piece: int = 1 << 24, niceness: int = 0
    ) -> Iterator[bytes]:
        command = [str(self._program), *map(str, words)]
        with self._lock:
            if self._processes is None:
                raise ValueError("the trainer is closed")
            niced = ["nice", "-n", str(niceness), *command]
            process = subprocess.Popen(niced, stdout=subprocess.PIPE, pipesize=1 << 20)
            self._processes.append(process)
        with process:
            while data := cast(IO[bytes], process.stdout).read(piece):
                yield data
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, " ".join(command))


def rows_of(data: bytearray) -> Rows:
    return Rows(torch.frombuffer(data, dtype=torch.uint8).view(-1, ROW_BYTES))


class Ahead(Generic[Item]):
    """Draws on an iterator in another thread, so that the GPU need not wait for it.

    It keeps at `most` so many items waiting, or any number if that is 0.
    """

    def __init__(self, items: Iterator[Item], most: int) -> None:
        self._queue: queue.Queue[Item | Exception] = queue.Queue(most)
        threading.Thread(target=self._draw, args=(items,), daemon=True).start()

    def _draw(self, items: Iterator[Item]) -> None:
        try:
            while True:
                self._queue.put(next(items))
        except Exception as error:
            self._queue.put(error)

    def is_ready(self) -> bool:
        return not self._queue.empty()

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        item = self._queue.get()
        if isinstance(item, Exception):
            raise item
        return item
