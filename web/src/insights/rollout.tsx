// A backgammon position played out many times.

import { useState } from "preact/hooks";
import { tableOf } from "../boards/cells";
import { useEngine, useStateFor, useTask } from "../hooks";
import { Candidates } from "../parts/candidates";
import { Bar, Segments } from "../parts/widgets";
import type { Rollout as Result } from "../wire";
import { SIDES } from "../words";
import { CubeTable } from "./cube";
import { type InsightProps, useMarks } from "./props";

const TRIALS = [144, 1296, 5184];

export function Rollout({ place, cells, draw }: InsightProps) {
  const engine = useEngine();
  const [trials, setTrials] = useState(1296);
  const [job, setJob] = useStateFor<{ trials: number } | null>(cells, null);
  const [result, setResult] = useStateFor<Result | null>(cells, null);
  const [hovered, setHovered] = useState<number | null>(null);
  useTask(job, async (signal) => {
    setResult(null);
    const request = { ...place, trials: job?.trials ?? trials };
    setResult(
      await engine
        .ask("rollout", request, { signal, onNews: setResult })
        .finally(() => signal.aborted || setJob(null)),
    );
  });
  const path = result?.candidates[hovered ?? 0]?.path;
  useMarks(draw, { arrows: path && [{ path, tone: "best" }] });
  const player = SIDES[tableOf(cells).roller];
  return (
    <div class="padded">
      <div class="row">
        <Segments
          label="Games"
          value={trials}
          options={TRIALS.map((n) => [n, n])}
          onChange={setTrials}
        />
        <button class="primary" onClick={() => setJob(job ? null : { trials })}>
          {job ? "Stop" : "Roll out"}
        </button>
      </div>
      {job && (
        <Bar
          label={`${result?.trials ?? 0} of ${job.trials} games`}
          progress={{ done: result?.trials ?? 0, total: job.trials }}
        />
      )}
      {result?.cube && <CubeTable cube={result.cube} player={player} />}
      {result && <Candidates candidates={result.candidates} player={player} onHover={setHovered} />}
      <p class="hint" role="status">
        {result && !job
          ? `${result.trials} games each, with luck taken out. ± is the standard error.`
          : "Plays out the best plays, or the cube decision where no dice are thrown."}
      </p>
    </div>
  );
}
