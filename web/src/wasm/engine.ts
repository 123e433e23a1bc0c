// The npm package's engine, which each game's entry binds to its own module.

import type { Pool } from "./pool.js";

export type Settings = Record<string, string | number | boolean>;

/** A position: any text that the command line takes, and the moves played from there. */
export interface Place {
  /** The starting position by default. */
  position?: string;
  moves?: string[];
  /** The command line's rule flags, such as `{ rule: "renju" }` or `{ match: 7 }`. */
  rules?: Settings;
}

export interface Position {
  position: string;
  /** The player who must act next: `Black` or `White`, and in backgammon `X` or `O`. */
  turn: string;
  /** The legal moves. In backgammon a throw is one too. */
  moves: string[];
  outcome: { winner: string | null; points: number; reason: string } | null;
  diagram: string;
  svg: string;
}

export interface Line {
  move: string;
  /** The mover's. In checkers 100 is a man; in backgammon it is the equity. */
  score: number;
  pv: string[];
  /** Where the search sees the end, `plies` away, or the tables know it, with its `mtc`. */
  result?: "win" | "draw" | "loss";
  plies?: number;
  mtc?: number | null;
}

/** The best line, and all that were ranked. `move` is null where there is none to make. */
export interface Analysis extends Omit<Line, "move" | "score"> {
  move: string | null;
  score: number | null;
  top: Line[];
  depth: number;
  nodes: number;
  source: string;
}

/** A search ends at the first of its limits; with none, after a second at most. */
export interface Search {
  /** In milliseconds. */
  time?: number;
  depth?: number;
  nodes?: number;
  /** With no limit, go on until `signal` stops it or nothing is left to find. */
  infinite?: boolean;
  /** How many moves to rank. */
  top?: number;
  /** Hears of each depth that is completed. */
  onLines?: (analysis: Analysis) => void;
  /** Stops the search, whose answer is then the last depth. Before the first, it is rejected. */
  signal?: AbortSignal;
}

/** Searches in a worker, on one thread. Bad input rejects with an error that names the cause. */
export class EngineBase {
  readonly #pool: Pool;
  readonly #options: Settings;

  protected constructor(pool: Pool, options: Settings) {
    this.#pool = pool;
    this.#options = options;
  }

  /** Whose turn it is, the legal moves, the result and a picture. */
  position(place: Place = {}): Promise<Position> {
    return this.#pool.ask({ ...place, ask: "position" }, {});
  }

  /** The best move. Each search begins afresh, so a limit of nodes or depth repeats exactly. */
  async best(place: Place, { onLines, signal, ...limits }: Search = {}): Promise<Analysis> {
    let latest: Analysis | undefined;
    const onNews = (analysis: Analysis) => {
      latest = analysis;
      onLines?.(analysis);
    };
    const request = { ...place, ...limits, options: this.#options, ask: "best" };
    try {
      return await this.#pool.ask<Analysis, Analysis>(request, { signal, onNews });
    } catch (error) {
      if (signal?.aborted && latest) return latest;
      throw error;
    }
  }

  /** Frees the memory of the game's idle workers. The engine can still be used. */
  release(): void {
    this.#pool.release();
  }
}
