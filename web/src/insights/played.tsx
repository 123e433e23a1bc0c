// What a file has in this position: the moves of its games and how they ended, or a library's notes.

import { useEngine, useStateFor, useTask } from "../hooks";
import { Bar, Problem } from "../parts/widgets";
import type { Asks, Continuation, Upload } from "../wire";
import { count, messageOf, percent } from "../words";
import { type InsightProps, useMarks } from "./props";

const SHADES = ["dark", "even", "light"];
/** Of the moves of games, only the most played are drawn. */
const DRAWN = 8;

function Results({ games, results }: Continuation) {
  return (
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
  );
}

export function Played({ place, cells, play, draw, file }: InsightProps & { file: Upload }) {
  const engine = useEngine();
  const [found, setFound] = useStateFor<Asks["played"]["answer"] | string | null>(cells, null);
  useTask(cells, async (signal) => {
    const found = await engine.ask("played", { ...place, file }, { signal }).catch(messageOf);
    if (!signal.aborted) setFound(found);
  });
  const { moves = [], comments = [] } = (typeof found === "object" && found) || {};
  const arrows = moves.flatMap(({ path, games, label, isMarked, twins = [] }, index) => {
    if (games > 0 && index >= DRAWN) return [];
    const tone = isMarked ? ("acceptor" as const) : ("played" as const);
    const mirrored = twins.map((point) => ({ path: [point], tone: "second" as const }));
    return [
      { path, tone, label: label || (games > 0 && games < 1000 ? String(games) : "") },
      ...mirrored,
    ];
  });
  useMarks(draw, { arrows });
  if (!found)
    return (
      <div class="padded">
        <Bar label={`Looking through ${file.name}`} />
      </div>
    );
  return (
    <div class="padded">
      {typeof found === "string" && <Problem text={found} />}
      {comments.map((comment) => (
        <p key={comment} class="comment">
          {comment}
        </p>
      ))}
      {moves.length === 0 && <p class="empty">Nothing in {file.name} goes on from here.</p>}
      <div>
        {moves.map((next) => (
          <button key={next.move} class="item" onClick={() => play(next.move)}>
            <b>{next.move}</b>
            <span class="fill quiet">
              {[
                next.games > 0 && count(next.games, "game"),
                next.label,
                next.isTransposition && "transposes",
                next.games === 0 && next.comment,
              ]
                .filter(Boolean)
                .join(" · ")}
            </span>
            {next.games > 0 && <Results {...next} />}
          </button>
        ))}
      </div>
    </div>
  );
}
