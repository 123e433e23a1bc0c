// Setting up a position, piece by piece. The engine says whether it is a possible one.

import { useState } from "preact/hooks";
import { Board, USUAL_BOTTOM } from "../boards/board";
import {
  BAR,
  GRID,
  OFF,
  PHASE,
  PIECE,
  POINT,
  TABLE,
  menAt,
  tableOf,
  turnOf,
} from "../boards/cells";
import { useAsk } from "../hooks";
import { Stage } from "../parts/stage";
import { Field, Problem, Segments, Stone, Switch } from "../parts/widgets";
import { go, linkTo } from "../route";
import { Node, changed } from "../tree";
import type { Cells, GameName, Place, Side, View } from "../wire";
import { BOTH, SIDES, other } from "../words";

/** Each brush's value in a cell, its side and its name. In backgammon the value is the side. */
const BRUSHES: Record<GameName, [number, Side, string][]> = {
  checkers: [
    [PIECE.blackMan, 0, "Man"],
    [PIECE.blackKing, 0, "King"],
    [PIECE.whiteMan, 1, "Man"],
    [PIECE.whiteKing, 1, "King"],
  ],
  gomoku: [
    [POINT.black, 0, "Black"],
    [POINT.white, 1, "White"],
  ],
  backgammon: BOTH.map((side) => [side, side, SIDES[side]]),
};

/** Puts men on a place, taking them from those that are off. `spot` is as Black counts. */
function stacked(cells: Cells, side: Side, spot: number, height: number): Cells {
  if (spot === OFF) return cells;
  const after = [...cells];
  const set = (side: Side, place: number, count: number) => {
    const [there = 0, off = 0] = [after[menAt(side, place)], after[menAt(side, OFF)]];
    after[menAt(side, place)] = Math.min(count, there + off);
    after[menAt(side, OFF)] = Math.max(0, there + off - count);
  };
  const place = side === 0 || spot === BAR ? spot : BAR - spot;
  const there = cells[menAt(side, place)] ?? 0;
  if (spot === BAR) set(side, place, cells[menAt(side, OFF)] && there < 4 ? there + 1 : 0);
  else {
    set(other(side), BAR - place, 0);
    set(side, place, height > 5 ? Math.max(there + 1, 6) : height === there ? there - 1 : height);
  }
  return after.map((value) => Math.max(0, value));
}

function cleared(game: GameName, cells: Cells): Cells {
  if (game !== "backgammon")
    return cells.map((value, index) => (index < (game === "gomoku" ? GRID.points : 1) ? value : 0));
  const { men } = tableOf(cells);
  const allOff = men.flatMap((places) =>
    places.map((_, place) => (place === OFF ? places.reduce((a, b) => a + b) : 0)),
  );
  return [...cells.slice(0, TABLE.men), ...allOff];
}

function Stakes({ cells, change }: { cells: Cells; change: (...change: number[]) => void }) {
  const { dice, phase, cube, owner, score, length, crawford } = tableOf(cells);
  const number = (label: string, index: number, value: number) => (
    <input
      type="number"
      min="0"
      aria-label={label}
      title={label}
      value={value}
      onInput={({ currentTarget }) =>
        change(index, Math.max(0, Math.floor(currentTarget.valueAsNumber) || 0))
      }
    />
  );
  const throws = [1, 2, 3, 4, 5, 6].flatMap((high) =>
    Array.from({ length: high }, (_, low) => `${high}${low + 1}`),
  );
  return (
    <>
      <Field label="Dice">
        <select
          aria-label="Dice"
          value={phase === PHASE.play ? dice.join("") : "00"}
          onChange={({ currentTarget }) => {
            const [high, low] = [Math.floor(+currentTarget.value / 10), +currentTarget.value % 10];
            change(
              TABLE.phase,
              high ? PHASE.play : PHASE.turn,
              TABLE.dice,
              high,
              TABLE.dice + 1,
              low,
            );
          }}
        >
          <option value="00">Not thrown</option>
          {throws.map((dice) => (
            <option key={dice}>{dice}</option>
          ))}
        </select>
      </Field>
      <Field label="Cube">
        <select
          aria-label="Cube"
          value={owner === null ? "1 0" : `${cube} ${owner + 1}`}
          onChange={({ currentTarget }) => {
            const [cube = 1, owner = 0] = currentTarget.value.split(" ").map(Number);
            change(TABLE.cube, cube, TABLE.owner, owner);
          }}
        >
          <option value="1 0">In the centre</option>
          {[2, 4, 8, 16, 32, 64].flatMap((value) =>
            BOTH.map((side) => (
              <option key={`${value} ${side}`} value={`${value} ${side + 1}`}>
                {SIDES[side]} owns {value}
              </option>
            )),
          )}
        </select>
      </Field>
      <Field label="Match to">
        <div class="row">
          {number("Match length", TABLE.length, length)}
          <span class="quiet">0 is money play</span>
        </div>
      </Field>
      <Field label="Score">
        <div class="row wrap">
          {number("Black's score", TABLE.score, score[0])}
          {number("White's score", TABLE.score + 1, score[1])}
          <Switch label="Crawford" on={crawford} onChange={(on) => change(TABLE.crawford, +on)} />
        </div>
      </Field>
    </>
  );
}

export function Editor({ place, view }: { place: Place; view: View }) {
  const { game, rules } = place;
  const [cells, setCells] = useState(() => {
    const { cells } = Node.of(view).end();
    // Forbidden points follow from the stones, and would be stale.
    return cells.map((value, index) =>
      game === "gomoku" && index >= GRID.points && value > POINT.white ? 0 : value,
    );
  });
  const [brush, setBrush] = useState(BRUSHES[game][0]?.[0] ?? 0);
  const { answer, error } = useAsk("compose", { game, rules, cells });
  const change = (...change: number[]) => setCells(changed(cells, change));
  const onEdit = (spot: number, height: number) => {
    if (game === "backgammon") setCells(stacked(cells, brush ? 1 : 0, spot, height));
    else change(spot, cells[spot] === brush ? 0 : brush);
  };
  const bottom = USUAL_BOTTOM[game];
  return (
    <Stage
      {...{ game, cells, bottom }}
      players={SIDES}
      board={<Board {...{ game, cells, bottom, onEdit }} numbering={0} />}
    >
      <div class="head">
        <h2>Set up a position</h2>
      </div>
      <div class="scroll padded form">
        <Segments
          label="Piece"
          value={brush}
          options={BRUSHES[game].map(([value, side, name]) => [
            value,
            <>
              <Stone side={side} />
              {name}
            </>,
          ])}
          onChange={setBrush}
        />
        <p class="hint">
          {game === "backgammon"
            ? "Press a point as high as its stack should reach, and its top man to take one off."
            : "Press to put the piece there, and again to take it off."}
        </p>
        <Field label="To move">
          <Segments
            label="To move"
            value={turnOf(cells)}
            options={BOTH.map((side) => [side, SIDES[side]])}
            onChange={(side) =>
              change(0, side, ...(game === "backgammon" ? [TABLE.roller, side] : []))
            }
          />
        </Field>
        {game === "backgammon" && <Stakes cells={cells} change={change} />}
        <Problem text={error} />
      </div>
      <div class="row foot">
        <button onClick={() => setCells(cleared(game, cells))}>Clear</button>
        <span class="fill" />
        <button onClick={() => go(linkTo(place))}>Cancel</button>
        <button class="primary" disabled={!answer} onClick={() => answer && go(linkTo(answer))}>
          Analyse
        </button>
      </div>
    </Stage>
  );
}
