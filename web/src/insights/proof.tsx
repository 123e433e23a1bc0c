// A forced win in gomoku, as a tree to walk.

import { turnOf } from "../boards/cells";
import type { Cursor } from "../cursor";
import { useEngine, useStateFor, useTask } from "../hooks";
import { Branches } from "../parts/branches";
import { Bar } from "../parts/widgets";
import type { Proof } from "../wire";
import { SIDES, count } from "../words";
import type { InsightProps } from "./props";

function sentence({ verdict, size }: Proof, side: string, means: string): string {
  if (verdict === "refuted") return `${side} has no win by ${means}.`;
  if (verdict === "unsettled") return `No win by ${means} was found or ruled out in the time.`;
  const tree =
    size === null
      ? "The tree is too large, so only its main line is given"
      : `The proof has ${count(size, "move")}`;
  return `${side} wins by ${means}. ${tree}.`;
}

export function Prover({ place, cells, graft, draw, cursor }: InsightProps & { cursor: Cursor }) {
  const engine = useEngine();
  const [job, setJob] = useStateFor<{ fours: boolean } | null>(cells, null);
  const [found, setFound] = useStateFor<{ text: string; depth: number; start: string } | null>(
    cursor.root,
    null,
  );
  useTask(job, async (signal) => {
    const fours = job?.fours ?? false;
    const proof = await engine
      .ask("prove", { ...place, fours }, { signal })
      .finally(() => setJob(null));
    const text = sentence(proof, SIDES[turnOf(cells)], fours ? "fours" : "threats");
    setFound({
      text,
      depth: proof.plies.length ? Infinity : place.moves.length,
      start: place.moves.join(),
    });
    graft(proof.plies, 0);
  });
  const isInside =
    found && place.moves.join().startsWith(found.start) && place.moves.length <= found.depth;
  return (
    <div class="padded">
      <div class="row wrap">
        <button class="primary" onClick={() => setJob({ fours: false })}>
          Prove a win for {SIDES[turnOf(cells)]}
        </button>
        <button onClick={() => setJob({ fours: true })}>By fours alone</button>
      </div>
      {job ? <Bar label="Proving" /> : isInside && <p role="status">{found.text}</p>}
      <Branches cursor={cursor} draw={draw} />
    </div>
  );
}
