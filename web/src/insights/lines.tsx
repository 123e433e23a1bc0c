// The engine's best lines, live.

import { turnOf } from "../boards/cells";
import { type Asked, useKeys, useStateFor } from "../hooks";
import { Candidates } from "../parts/candidates";
import { Problem, ScoreTag, Switch } from "../parts/widgets";
import type { Analysis } from "../wire";
import { SIDES, capital } from "../words";
import { type InsightProps, useMarks } from "./props";

interface LinesProps extends InsightProps {
  on: boolean;
  onSwitch: (on: boolean) => void;
  asked: Asked<"analyse">;
  onDeeper: (() => void) | undefined;
  /** Whether another panel has the board. */
  isQuiet: boolean;
}

function effort({ source, depth, nodes, seconds }: Analysis): string {
  const rate =
    seconds > 0.2 ? ` · ${Math.round(nodes / seconds / 1000).toLocaleString("en")} kN/s` : "";
  return source ? capital(source) : `Depth ${depth}${rate}`;
}

export function Lines({
  cells,
  view,
  graft,
  draw,
  on,
  onSwitch,
  asked,
  onDeeper,
  isQuiet,
}: LinesProps) {
  const analysis = asked.answer ?? asked.news;
  const lines = analysis?.lines ?? [];
  const [hovered, setHovered] = useStateFor<number | null>(cells, null);
  const arrows = lines.map(({ plies }, index) => ({
    path: plies[0]?.path ?? [],
    tone: index === (hovered ?? 0) ? ("best" as const) : ("second" as const),
    label: String(index + 1),
  }));
  useMarks(draw, { arrows: isQuiet ? [] : arrows });
  useKeys({ e: () => onSwitch(!on), b: () => graft(lines[0]?.plies.slice(0, 1) ?? [], 0) });
  const candidates = lines.flatMap((line) => line.candidate ?? []);
  const hasLines = !!analysis && lines.length > 0;
  return (
    <div class={on ? "lines on" : "lines"}>
      <div class="row">
        <Switch
          label="Engine"
          title="Engine (e). Play its best move with b"
          on={on}
          onChange={onSwitch}
        />
        <span class="fill" />
        {hasLines && <span class="quiet">{effort(analysis)}</span>}
        {on && !asked.answer && !asked.error && <span class="spinner" title="Thinking" />}
        {hasLines && asked.answer && !analysis.source && onDeeper && (
          <button class="small" onClick={onDeeper}>
            Deeper
          </button>
        )}
      </div>
      <Problem text={asked.error ?? analysis?.warnings[0]} />
      {on && !!view?.throws.length && asked.answer?.lines.length === 0 && (
        <p class="empty">Roll, or choose the dice below.</p>
      )}
      {candidates.length > 0 ? (
        <Candidates
          candidates={candidates}
          player={SIDES[turnOf(cells)]}
          onPick={(index) => graft(lines[index]?.plies ?? [], 0)}
          onHover={setHovered}
        />
      ) : (
        lines.map(({ score, plies }, index) => (
          <div
            key={index}
            class="line"
            onPointerEnter={() => setHovered(index)}
            onPointerLeave={() => setHovered(null)}
          >
            <ScoreTag score={score} />
            <span class="line-of-play">
              {plies.map(({ move }, nth) => (
                <button key={nth} class="move" onClick={() => graft(plies, nth)}>
                  {move}
                </button>
              ))}
            </span>
          </div>
        ))
      )}
    </div>
  );
}
