"""The gomoku net's file, as games/gomoku/src/net/file.rs defines it, read into matrices."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from .rows import DANGERS

PLAYERS, OUTLINES, PATTERNS, GAPS, OFFSETS = 6, 496, 11, 10, 49
HEADER = struct.Struct("<4sII")
SIZES = struct.Struct("<8I")
MAGIC, VERSION = b"TRGN", 4
STEPS_PER_UNIT = 2048
WEIGHT_LIMIT = torch.iinfo(torch.int16).max / STEPS_PER_UNIT

# Each has a matrix for every player. A layer's bias is its last row.
Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Shape:
    width: int
    hidden: int
    mixed: int
    second: int

    def parts(self) -> list[tuple[str, int, int, int]]:
        """The file's parts: the matrix that each belongs to, its turn there, and its size."""
        width, hidden, mixed, second = self.width, self.hidden, self.mixed, self.second
        return [
            ("words", 0, OUTLINES + PATTERNS, width),
            ("bias", 0, 1, width // 2),
            ("first", 0, width, hidden),
            ("first", 3, 1, hidden),
            ("value", 1, hidden, 1),
            ("value", 0, width, 1),
            ("policy", 0, DANGERS + hidden, width),
            ("nearness", 0, 2 * DANGERS, OFFSETS),
            ("first", 1, mixed + width, hidden),
            ("second", 0, hidden + 1, second),
            ("value", 2, second, 1),
            ("fadings", 0, GAPS, mixed),
            ("own_lines", 0, OUTLINES, 2 * mixed),
            ("other_lines", 0, OUTLINES, 2 * mixed),
            ("own_lines", 1, PATTERNS, 2 * mixed),
            ("other_lines", 1, PATTERNS, 2 * mixed),
        ]

    def places(self) -> tuple[dict[str, Tensor], int]:
        """Where each number of each matrix is among a player's, and how many those are."""
        pieces: dict[str, dict[int, Tensor]] = {}
        end = 0
        for name, turn, rows, columns in self.parts():
            start, end = end, end + rows * columns
            pieces.setdefault(name, {})[turn] = torch.arange(start, end).view(rows, columns)
        return {name: torch.cat([of[at] for at in sorted(of)]) for name, of in pieces.items()}, end


def read(path: Path) -> tuple[Shape, Weights]:
    file = path.read_bytes()
    body = file[HEADER.size :]
    if file[: HEADER.size] != HEADER.pack(MAGIC, VERSION, zlib.crc32(body)) or not body:
        raise ValueError(
            f"{path} is no sound gomoku net of version {VERSION};"
            " `train-gomoku grow` brings an older one up to date"
        )
    *_, width, hidden, mixed, regional, second = SIZES.unpack_from(body)
    if not (mixed and regional and second):
        raise ValueError(f"{path} lacks some parts; `train-gomoku grow --mixed 32` adds them")
    shape = Shape(width, hidden, mixed, second)
    places, size = shape.places()
    wholes = torch.frombuffer(bytearray(body[SIZES.size :]), dtype=torch.int16).view(PLAYERS, size)
    return shape, {name: wholes[:, at] / STEPS_PER_UNIT for name, at in places.items()}


def encode(shape: Shape, weights: Weights) -> bytes:
    places, size = shape.places()
    reals = torch.zeros(PLAYERS, size)
    for name, at in places.items():
        reals[:, at] = weights[name].detach().cpu()
    wholes = (reals.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * STEPS_PER_UNIT).round().short()
    sizes = shape.width, shape.hidden, shape.mixed, shape.width, shape.second
    body = SIZES.pack(PLAYERS, OUTLINES, PATTERNS, *sizes) + wholes.numpy().tobytes()
    return HEADER.pack(MAGIC, VERSION, zlib.crc32(body)) + body
