// Each checkers move's result in the endgame tables.

import { turnOf } from "../boards/cells";
import { useAsk } from "../hooks";
import { Problem } from "../parts/widgets";
import type { TableValue } from "../wire";
import { SIDES, capital } from "../words";
import { type InsightProps, useMarks } from "./props";

const TONES = { win: "best", draw: "played", loss: "blunder" } as const;

function Value({ result, mtc }: TableValue) {
  return (
    <>
      {result !== "draw" && mtc !== null && <span class="quiet">MTC {mtc}</span>}
      <span class={`verdict ${result}`}>{capital(result)}</span>
    </>
  );
}

export function Tables({ place, cells, play, draw }: InsightProps) {
  const { answer, error } = useAsk("probe", place);
  const moves = answer?.known ? answer.moves : [];
  useMarks(draw, { arrows: moves.map(({ path, result }) => ({ path, tone: TONES[result] })) });
  if (!answer) return <Problem text={error} />;
  if (!answer.known) return <p class="empty">{answer.reason}</p>;
  return (
    <div class="padded">
      <div class="row">
        <h3>{SIDES[turnOf(cells)]} to move</h3>
        <span class="fill" />
        <Value {...answer.value} />
      </div>
      {answer.tooSlow && <p class="problem">The 40-move rule would draw the game first.</p>}
      <div>
        {moves.map((value) => (
          <button key={value.move} class="item" onClick={() => play(value.move)}>
            <b class="fill">{value.move}</b>
            <Value {...value} />
          </button>
        ))}
      </div>
      <p class="hint">MTC counts the plies to the next capture or man's move, with best play.</p>
    </div>
  );
}
