// A game against the engine, as it is kept between visits.

import type { Transport } from "./transport";
import type { Ending, GameName, Pair, Place, Rules, Side } from "./wire";

export const VERSION = 1;

/** What the user chose for it. */
export interface Terms {
  rules: Rules;
  level: string;
  /** Each player's time and what a move adds to it, in milliseconds. */
  clock: Pair<number> | null;
  tutor: boolean;
  /** Whether the engine moves without pausing for the eye. */
  quick: boolean;
}

export interface Saved extends Terms, Place {
  version: number;
  /** The user's seat. */
  human: Side;
  /** Selects the dice, and among the engine's equally good moves. */
  seed: number;
  /** Which of the moves a take-back can return to. */
  decisions: number[];
  /** An end that is not on the board. */
  ending: Ending | null;
  /** The time that each seat has left. */
  left: Pair<number>;
  /** The games of this match that went before. */
  earlier: { start: string; moves: string[]; ending: Ending }[];
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 2 ** 31);
}

export function placeOfSaved({ game, rules, start, moves }: Saved): Place {
  return { game, rules, start, moves };
}

export async function begin(
  engine: Transport,
  game: GameName,
  terms: Terms,
  human: Side,
  seed: number,
): Promise<Saved> {
  const place = await engine.ask("begin", { game, rules: terms.rules, seed });
  const time = terms.clock?.[0] ?? 0;
  return {
    ...terms,
    ...place,
    version: VERSION,
    human,
    seed,
    decisions: [],
    ending: null,
    left: [time, time],
    earlier: [],
  };
}

export async function load(
  engine: Transport,
  game: GameName,
  signal: AbortSignal,
): Promise<Saved | null> {
  const saved = (await engine.ask("load", { game }, { signal })) as Saved | null;
  if (saved && saved.version !== VERSION) {
    throw new Error(
      `the saved game of ${game} has version ${saved.version}, and this board reads ${VERSION}`,
    );
  }
  return saved;
}
