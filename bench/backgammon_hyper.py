"""Compares a hypergammon table with the one that GNU Backgammon's makehyper has made.

usage: backgammon_hyper.py MEN TABLE DATABASE

TABLE comes from `trilude backgammon tables build --hypergammon MEN`, and DATABASE from
`makehyper -c MEN`. Every legal position in which both sides have a man left is compared.
"""

import struct
import sys
from itertools import combinations_with_replacement, product
from math import comb
from pathlib import Path

Side = tuple[int, ...]
"""The place of each man, highest first: 25 is the bar and 0 is off."""

BAR = 25
FIGURES = ["win", "gammon", "backgammon", "lose gammon", "lose backgammon"]
FIGURES += ["owned", "opposed", "centred", "Jacoby", "cubeless"]


def with_cubeless(figures: list[float]) -> list[float]:
    win, gammon, backgammon, lose_gammon, lose_backgammon = figures[:5]
    return [*figures, 2 * win - 1 + gammon + backgammon - lose_gammon - lose_backgammon]


def ours(table: bytes, index: int) -> list[float]:
    record = struct.unpack_from("<5H4h", table, 16 + 18 * index)
    return with_cubeless([n / 65535 for n in record[:5]] + [n / 10800 for n in record[5:]])


def theirs(database: bytes, index: int) -> list[float]:
    starts = range(40 + 28 * index, 40 + 28 * index + 27, 3)
    shares = [int.from_bytes(database[at : at + 3], "little") / 0xFFFFFF for at in starts]
    owned, centred, jacoby, opposed = (6 * share - 3 for share in shares[5:])
    return with_cubeless([*shares[:5], owned, opposed, centred, jacoby])


def gnubg_index(side: Side) -> int:
    """gnubg ranks the men in play, then those on points 2 and up, and so on."""
    return sum(comb(sum(man > BAR - k for man in side) + k - 1, k) for k in range(1, BAR + 1))


def main(men: int, table: bytes, database: bytes) -> None:
    sides = list(combinations_with_replacement(range(BAR, -1, -1), men))
    sides.sort(key=lambda side: (sum(side), side))
    ranks = [gnubg_index(side) for side in sides]
    count, sums, largest = 0, [0.0] * len(FIGURES), [0.0] * len(FIGURES)
    for roller, other in product(range(1, len(sides)), repeat=2):
        if any(0 < man < BAR and BAR - man in sides[other] for man in sides[roller]):
            continue
        found = ours(table, roller * len(sides) + other)
        known = theirs(database, ranks[roller] * len(sides) + ranks[other])
        count += 1
        for figure, (a, b) in enumerate(zip(found, known, strict=True)):
            sums[figure] += abs(a - b)
            largest[figure] = max(largest[figure], abs(a - b))
    print(f"{count} positions; the mean and the largest difference")
    for name, total, most in zip(FIGURES, sums, largest, strict=True):
        print(f"{name:16} {total / count:.6f} {most:.6f}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(int(sys.argv[1]), Path(sys.argv[2]).read_bytes(), Path(sys.argv[3]).read_bytes())
