"""Positions, as train/src/gomoku/feed/row.rs lays them out."""

import functools
from dataclasses import dataclass

import torch
from torch import Tensor

POINTS = 400
HEADER_BYTES = 32
ROW_BYTES = HEADER_BYTES + POINTS
DANGERS = 3
TARGETS = 3
SEQUEL = 6
# The places of the header's numbers.
SIZE, VOCABULARY, DANGER, AGE, RESULTS, HISTORY, MOVES = 0, 1, 2, 3, 4, 8, 10


@dataclass
class Rows:
    data: Tensor

    def __len__(self) -> int:
        return len(self.data)

    @property
    def header(self) -> Tensor:
        return self.data.view(torch.int16)[:, : HEADER_BYTES // 2]

    @property
    def cells(self) -> Tensor:
        return self.data[:, HEADER_BYTES:]

    @property
    def results(self) -> Tensor:
        """The mover's expected result by each target. Students learn the first."""
        return self.header[:, RESULTS : RESULTS + TARGETS] / torch.iinfo(torch.int16).max

    @property
    def sequel(self) -> Tensor:
        """The moves that followed, and -1 after the last."""
        return self.header[:, MOVES:].long()

    def field(self, place: int) -> Tensor:
        return self.header[:, place].long()

    def by_size(self) -> dict[int, "Rows"]:
        sizes = self.field(SIZE)
        return {size: Rows(self.data[sizes == size]) for size in sizes.unique().tolist()}

    def turn_at_random(self, size: int) -> None:
        """Gives each position, on a board of that size, one of its eight symmetries."""
        all_sources, all_images = symmetries(size, self.data.device)
        chosen = torch.randint(8, (len(self),), device=self.data.device)
        self.cells[:, : size**2] = self.cells.gather(1, all_sources[chosen])
        moves = self.header[:, HISTORY:]
        moves.copy_(all_images[chosen].gather(1, moves.long() + 1))


@functools.cache
def symmetries(size: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each symmetry, the point that each comes from; and where -1 and each point go."""
    board = torch.arange(size**2, device=device).view(size, size)
    turned = [face.rot90(turns).flatten() for face in (board, board.T) for turns in range(4)]
    sources = torch.stack(turned)
    return sources, torch.nn.functional.pad(sources.argsort(), (1, 0), value=-1)
