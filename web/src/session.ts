// The course of a game against the engine: whose move it is, the clocks, and saving.

import { useRef, useState } from "preact/hooks";
import { complain, pause, useEngine, useLatest, useTask } from "./hooks";
import { type Saved, load, placeOfSaved } from "./saved";
import type { Ending, GameName, Pair, Side, View } from "./wire";
import { other } from "./words";

/** How long the eye needs, in milliseconds: for a reply, for a throw, and to read dice. */
const PAUSES = { reply: 450, throw: 400, dice: 1000 };

/** A saved game with its position, and when its last move was made. */
export interface Moment {
  saved: Saved;
  view: View;
  since: number;
}

export function endingOf({ saved, view }: Moment): Ending | null {
  return view.ending ?? saved.ending;
}

/** The colour of a seat, and as well the seat of a colour. */
export function colourOf({ view }: Moment, seat: Side): Side {
  return view.swapped ? other(seat) : seat;
}

/** Whether the next move makes itself: a throw, or a turn without a move. */
function isAutomatic({ throws, choices, pass }: View): boolean {
  return pass !== null || (throws.length > 0 && choices.length === 0);
}

export function isUsersTurn(moment: Moment): boolean {
  const { saved, view } = moment;
  return !endingOf(moment) && view.seat === saved.human && !isAutomatic(view);
}

/** The seat whose clock is running. */
export function ticking(moment: Moment): Side | null {
  const { saved, view } = moment;
  const isRunning =
    saved.clock && saved.decisions.length > 0 && !endingOf(moment) && !isAutomatic(view);
  return isRunning ? view.seat : null;
}

export function timeLeft(moment: Moment): Pair<number> {
  const left: Pair<number> = [...moment.saved.left];
  const seat = ticking(moment);
  if (seat !== null) left[seat] = Math.max(0, left[seat] - (performance.now() - moment.since));
  return left;
}

/** The game after a move, with the mover's clock pressed. */
function after(moment: Moment, move: string): Saved {
  const { saved } = moment;
  const [left, seat] = [timeLeft(moment), ticking(moment)];
  if (seat !== null && move !== "roll") left[seat] += saved.clock?.[1] ?? 0;
  return { ...saved, moves: [...saved.moves, move], left };
}

export function useSession(game: GameName) {
  const engine = useEngine();
  /** `null` where there is no game. */
  const [moment, setMoment] = useState<Moment | null>();
  const latest = useLatest(moment);
  const changes = useRef(0);
  const played = useRef<Moment | null>(null);
  const saving = useRef<Promise<unknown>>(Promise.resolve());
  /** Saves in the order of the calls, without holding up the game. */
  const save = (saved: Saved) => {
    saving.current = saving.current.then(() => engine.ask("save", { game, saved })).catch(complain);
  };

  /** Makes this the game, unless its moves are refused or a later change overtakes it. */
  const commit = async (saved: Saved) => {
    const change = ++changes.current;
    const view = await engine.ask("view", { ...placeOfSaved(saved), from: 0, strict: true });
    if (change !== changes.current) return;
    // A typed move is kept as the engine writes it.
    const kept = { ...saved, moves: view.plies.map((ply) => ply.move) };
    setMoment({ saved: kept, view, since: performance.now() });
    save(kept);
  };
  /** Has the board forget a move that was begun on it. */
  const reset = () => setMoment((moment) => moment && { ...moment, view: { ...moment.view } });
  const attempt = (saved: Saved) =>
    commit(saved).then(
      () => true,
      (error: unknown) => {
        complain(error);
        reset();
        return false;
      },
    );

  useTask(game, async (signal) => {
    try {
      const saved = await load(engine, game, signal);
      if (!saved) throw new Error(`there is no game of ${game} to go on with`);
      await commit(saved);
    } catch (error) {
      if (!signal.aborted) setMoment(null);
      throw error;
    }
  });

  useTask(
    moment && !endingOf(moment) && !isUsersTurn(moment) ? moment.saved : null,
    async (signal) => {
      if (!moment) return;
      const { saved, view } = moment;
      const { level, seed, clock, left, earlier } = saved;
      const wait = view.stages ? PAUSES.dice : isAutomatic(view) ? PAUSES.throw : PAUSES.reply;
      const request = { ...placeOfSaved(saved), level, seed: seed + 1_000_003 * earlier.length };
      const paused = pause(saved.quick ? 0 : wait, signal).catch(() => undefined);
      const { move } = await engine.ask(
        "move",
        { ...request, ...(clock && { clock: [left[view.seat], clock[1]] }) },
        { signal },
      );
      const next = after(moment, move);
      if (move !== "roll") await paused;
      signal.throwIfAborted();
      await commit(next);
    },
  );

  const end = (ending: Ending) => {
    const now = latest.current;
    if (now && !endingOf(now)) void attempt({ ...now.saved, left: timeLeft(now), ending });
  };
  useTask(
    moment && ticking(moment) === moment.saved.human ? moment.saved : null,
    async (signal) => {
      if (!moment) return;
      const { saved } = moment;
      // Saving as the clock runs keeps a reload from winning time back.
      for (let left = saved.left[saved.human]; left > 0; left = timeLeft(moment)[saved.human]) {
        await pause(Math.min(left, 3000), signal);
        if (latest.current?.saved === saved) save({ ...saved, left: timeLeft(moment) });
      }
      const side = colourOf(moment, saved.human);
      const ending = await engine.ask(
        "offer",
        { ...placeOfSaved(saved), side, resign: 0 },
        { signal },
      );
      if (ending) end({ ...ending, reason: "out of time" });
    },
  );

  return {
    moment,
    reset,
    end,
    replace: attempt,
    /** Makes the user's move. */
    play(move: string): Promise<boolean> {
      const now = latest.current;
      // A second press, before the first has been answered, does nothing.
      if (!now || !isUsersTurn(now) || played.current === now) return Promise.resolve(false);
      played.current = now;
      const { decisions, moves } = now.saved;
      return attempt({
        ...after(now, move),
        decisions: move === "roll" ? decisions : [...decisions, moves.length],
      });
    },
    takeBack: () => {
      const saved = latest.current?.saved;
      const count = saved?.decisions.at(-1);
      if (!saved || count === undefined) return;
      const left = saved.left.map((left) => left || (saved.clock?.[0] ?? 0)) as Pair<number>;
      void attempt({
        ...saved,
        moves: saved.moves.slice(0, count),
        decisions: saved.decisions.slice(0, -1),
        ending: null,
        left,
      });
    },
  };
}
