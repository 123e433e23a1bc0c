// What the games of a file played in this position, and how they ended.

import { useEngine, useStateFor, useTask } from "../hooks";
import { Bar } from "../parts/widgets";
import type { Asks, Upload } from "../wire";
import { count, percent } from "../words";
import { type InsightProps, useMarks } from "./props";

const SHADES = ["dark", "even", "light"];

export function Played({ place, cells, play, draw, file }: InsightProps & { file: Upload }) {
  const engine = useEngine();
  const [moves, setMoves] = useStateFor<Asks["played"]["answer"] | null>(cells, null);
  useTask(cells, async (signal) =>
    setMoves(await engine.ask("played", { ...place, file }, { signal })),
  );
  const arrows = moves
    ?.slice(0, 8)
    .map(({ path, games }) => ({ path, tone: "played" as const, label: String(games) }));
  useMarks(draw, { arrows });
  return (
    <div class="padded">
      {!moves && <Bar label="Looking through the games" />}
      {moves?.length === 0 && <p class="empty">No game of {file.name} goes on from here.</p>}
      {moves?.map(({ move, games, results }) => (
        <button key={move} class="item" onClick={() => play(move)}>
          <b>{move}</b>
          <span class="fill quiet">{count(games, "game")}</span>
          <span class="results" title="Black wins, draws, White wins">
            {SHADES.map((shade, index) => {
              const share = (results[index] ?? 0) / games;
              return (
                <span key={shade} class={`score ${shade}`} style={{ width: percent(share) }}>
                  {share > 0.2 && percent(share, 0)}
                </span>
              );
            })}
          </span>
        </button>
      ))}
    </div>
  );
}
