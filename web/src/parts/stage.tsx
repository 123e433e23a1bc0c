// The frame of every screen that has a board: the board between its players, and a panel.

import type { ComponentChildren } from "preact";
import { tableOf, turnOf } from "../boards/cells";
import type { Cells, GameName, Pair, Side } from "../wire";
import { other } from "../words";
import { Stone } from "./widgets";

interface StageProps {
  game: GameName;
  cells: Cells;
  bottom: Side;
  players: Pair<string>;
  /** What stands at the end of each player's line, such as a clock. */
  extras?: Pair<ComponentChildren>;
  isOver?: boolean;
  board: ComponentChildren;
  /** The first player's share of the bar beside the board. */
  gauge?: number;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

function Standing({ cells, side }: { cells: Cells; side: Side }) {
  const { men, score, length, crawford } = tableOf(cells);
  const pips = men[side].reduce((sum, count, place) => sum + count * place, 0);
  return (
    <>
      <span class="quiet">{pips} pips</span>
      {(length > 0 || score[0] + score[1] > 0) && (
        <span class="points" title="Score">
          {score[side]}
          {length > 0 && <span class="quiet"> of {length}</span>}
        </span>
      )}
      {crawford && score[side] === length - 1 && <span class="quiet">Crawford</span>}
    </>
  );
}

export function Stage({
  game,
  cells,
  bottom,
  players,
  extras,
  gauge,
  aside,
  ...props
}: StageProps) {
  const seat = (side: Side) => (
    <div class={!props.isOver && turnOf(cells) === side ? "seat acting" : "seat"}>
      <Stone side={side} />
      <b>{players[side]}</b>
      {game === "backgammon" && <Standing cells={cells} side={side} />}
      <span class="fill" />
      {extras?.[side]}
    </div>
  );
  return (
    <main class={`stage of-${game} ${aside ? "wide" : ""}`}>
      {aside && <aside class="card">{aside}</aside>}
      <section class="arena">
        {seat(other(bottom))}
        <div class="framed">
          {props.board}
          {gauge !== undefined && (
            <div class={bottom ? "gauge turned" : "gauge"} aria-hidden="true">
              <div style={{ height: `${100 * gauge}%` }} />
            </div>
          )}
        </div>
        {seat(bottom)}
      </section>
      <section class="panel card">{props.children}</section>
    </main>
  );
}
