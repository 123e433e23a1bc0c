// The course of a game. A click goes to that move.

import uPlot from "uplot";
import type { Cursor } from "../cursor";
import type { Node } from "../tree";
import type { Pair } from "../wire";
import { BOTH } from "../words";
import { COLOURS, Chart, Legend } from "./chart";
import { isListed } from "./moves";

const FAULTS = { inaccuracy: "#4aa3df", mistake: "#e6a100", blunder: "#e5484d" };
const BARE = {
  axes: [{ show: false }, { show: false }],
  padding: [5, 5, 5, 5] as uPlot.Padding,
  scales: { x: { time: false }, y: { range: [-0.5, 0.5] as Pair<number> } },
};
const LINE = { spanGaps: true, points: { show: false } };

function courseOf({ root, node, goTo }: Cursor) {
  const nodes = [root, ...root.rest().filter(isListed)];
  const depth = (node.line().find((node) => node.parent?.children[0] !== node) ?? node).depth;
  const now = nodes.findIndex((node) => node.depth >= depth);
  return {
    nodes,
    steps: nodes.map((_, index) => index),
    onPick: (index: number) => goTo(nodes[index] ?? root),
    drawNow: (plot: uPlot) => {
      const { ctx } = plot;
      ctx.fillStyle = "#e0772b";
      ctx.fillRect(
        plot.valToPos(now, "x", true) - uPlot.pxRatio,
        0,
        2 * uPlot.pxRatio,
        ctx.canvas.height,
      );
    },
  };
}

function leadAt({ ply: { score } }: Node): number | null {
  return score ? score.share - 0.5 : null;
}

/** Who leads, by the review, with a dot for each error. */
export function Plot({ cursor }: { cursor: Cursor }) {
  const { nodes, steps, onPick, drawNow } = courseOf(cursor);
  const leads = nodes.map(leadAt);
  const fill = ({ ctx, bbox }: uPlot) => {
    const paint = ctx.createLinearGradient(0, bbox.top, 0, bbox.top + bbox.height);
    paint.addColorStop(0.5, "#1d1d21");
    paint.addColorStop(0.5, "#fffdf8");
    return paint;
  };
  const onDraw = (plot: uPlot) => {
    drawNow(plot);
    for (const [index, { ply }] of nodes.entries()) {
      if (!ply.fault) continue;
      const [x, y] = [plot.valToPos(index, "x", true), plot.valToPos(leads[index] ?? 0, "y", true)];
      plot.ctx.beginPath();
      plot.ctx.arc(x, y, 3.5 * uPlot.pxRatio, 0, 2 * Math.PI);
      plot.ctx.fillStyle = FAULTS[ply.fault.severity];
      plot.ctx.fill();
    }
  };
  const isMatch = nodes.some(({ ply }) => ply.score?.kind === "match");
  return (
    <div class="plot">
      <Chart
        label="Who leads, move by move"
        options={{ ...BARE, series: [{}, { ...LINE, stroke: "#8a857c", fill, fillTo: 0 }] }}
        data={[steps, leads]}
        {...{ onDraw, onPick }}
      />
      <span>Black {isMatch ? "wins the match" : "leads"}</span>
      <span>White {isMatch ? "wins the match" : "leads"}</span>
    </div>
  );
}

/** What each engine thought of its game, and how long it took over each move. */
export function EnginePlots({ cursor, players }: { cursor: Cursor; players: Pair<string> }) {
  const { nodes, steps, onPick, drawNow } = courseOf(cursor);
  const bySide = (value: (node: Node) => number | null): uPlot.AlignedData => [
    steps,
    ...BOTH.map((side) =>
      nodes.map((node) => (node.parent && node.mover === side ? value(node) : null)),
    ),
  ];
  const paths = uPlot.paths.bars?.({ size: [0.45, 8] });
  return (
    <div class="engines">
      <div class="plot plain">
        <Chart
          label="Each engine's score"
          options={{
            ...BARE,
            series: [{}, ...BOTH.map((side) => ({ ...LINE, stroke: COLOURS[side], width: 2 }))],
          }}
          data={bySide(leadAt)}
          {...{ onDraw: drawNow, onPick }}
        />
        <span>Black leads</span>
        <span>White leads</span>
      </div>
      <div class="plot plain times">
        <Chart
          label="Each engine's time"
          options={{
            ...BARE,
            scales: { x: { time: false }, y: { range: (_, __, most) => [0, most || 1] } },
            series: [
              {},
              ...BOTH.map((side) => ({
                points: LINE.points,
                paths,
                width: 0,
                fill: COLOURS[side],
              })),
            ],
          }}
          data={bySide(({ ply }) => ply.millis ?? null)}
          {...{ onDraw: drawNow, onPick }}
        />
        <span>Time</span>
      </div>
      <Legend names={players} />
    </div>
  );
}
