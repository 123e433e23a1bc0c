// What the numbers of a position mean. src/page/scene writes them.
// Cell 0 is the side to act in every game.

import type { Cells, Pair, Side } from "../wire";

export function turnOf(cells: Cells): Side {
  return cells[0] ? 1 : 0;
}

/** Checkers has a cell for each square, by its number. */
export const PIECE = { none: 0, blackMan: 1, blackKing: 2, whiteMan: 3, whiteKing: 4 };

/** Gomoku has the board's width and height, and then its points row by row from a1. */
export const GRID = { width: 1, height: 2, points: 3 };
export const POINT = { empty: 0, black: 1, white: 2, forbidden: 3, offered: 4 };

export function gridOf(cells: Cells): { width: number; height: number; points: number[] } {
  const [, width = 15, height = 15, ...points] = cells;
  return { width, height, points };
}

/** Backgammon ends with each side's men on its own places, from off to the bar. */
export const TABLE = {
  roller: 1,
  phase: 2,
  dice: 3,
  cube: 5,
  /** 0 in the centre, or else the side and 1. */
  owner: 6,
  score: 7,
  length: 9,
  crawford: 10,
  men: 11,
};
export const PHASE = { opening: 0, turn: 1, doubled: 2, throw: 3, play: 4, over: 5 };
export const OFF = 0;
export const BAR = 25;

export function menAt(side: Side, place: number): number {
  return TABLE.men + side * (BAR + 1) + place;
}

export function tableOf(cells: Cells) {
  const at = (index: number) => cells[index] ?? 0;
  const pair = (index: number): Pair<number> => [at(index), at(index + 1)];
  const men = (side: Side) => cells.slice(menAt(side, OFF), menAt(side, BAR) + 1);
  return {
    roller: at(TABLE.roller) as Side,
    phase: at(TABLE.phase),
    dice: pair(TABLE.dice),
    cube: at(TABLE.cube),
    owner: at(TABLE.owner) ? ((at(TABLE.owner) - 1) as Side) : null,
    score: pair(TABLE.score),
    length: at(TABLE.length),
    crawford: at(TABLE.crawford) > 0,
    men: [men(0), men(1)] as Pair<number[]>,
  };
}
