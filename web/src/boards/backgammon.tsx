import { useKeys, useStateFor } from "../hooks";
import { changed } from "../tree";
import type { Side, Stage } from "../wire";
import { BOTH } from "../words";
import { BAR, OFF, PHASE, tableOf } from "./cells";
import { type Point, usePointer } from "./pointer";
import type { BoardProps } from "./props";
import { Arrow, Disc, at } from "./shapes";
import * as table from "./table";
import { Die, HALVES, MAN, MIDDLE, STACK, Table, TRAYS } from "./table";
import { useTokens } from "./tokens";

type Step = Stage["steps"][number];
/** Stands for the dice among the places that can be pressed. */
const DICE = -1;

/** The shortest way for one man to each place that it can reach, by the favoured die first. */
function ways(stages: Stage[], stage: number, from: number, die: number): Map<number, Step[]> {
  const found = new Map<number, Step[]>();
  const open: Step[][] = [[]];
  for (const way of open) {
    const last = way.at(-1);
    const steps = stages[last?.next ?? stage]?.steps.filter(
      (step) => step.from === (last?.to ?? from),
    );
    for (const step of steps?.sort((a, b) => +(b.die === die) - +(a.die === die)) ?? []) {
      if (!found.has(step.to)) found.set(step.to, [...way, step]);
      open.push([...way, step]);
    }
  }
  return found;
}

/** The two ends of each step of a play, from the men as they stand before it or after it. */
function legs(path: number[], men: number[][], bottom: Side, isMade: boolean): Point[][] {
  const [side = 0, ...places] = path;
  const stacks = [...(men[side] ?? [])];
  const shift = (place: number, by: number) => {
    const before = stacks[place] ?? 0;
    stacks[place] = before + by;
    return table.centre(side === bottom, place, Math.max(0, by > 0 ? before : before - 1));
  };
  if (isMade) places.forEach((place, index) => shift(place, index % 2 ? -1 : 1));
  const ends = places.map((place, index) => shift(place, index % 2 ? 1 : -1));
  return ends.flatMap((_, index) => (index % 2 ? [] : [ends.slice(index, index + 2)]));
}

export function Backgammon(props: BoardProps) {
  const { bottom, marks = {}, view, onMove, onEdit } = props;
  const [made, setMade] = useStateFor<Step[]>(view, []);
  const [lowFirst, setLowFirst] = useStateFor(view, false);
  const stages = view?.stages ?? [];
  const index = made.at(-1)?.next ?? 0;
  const stage = stages[index];
  const { roller, phase, dice, cube, owner, men } = tableOf(
    changed(props.cells, stage?.change ?? []),
  );
  const isNear = roller === bottom;

  const faces = dice[0] === dice[1] ? [...dice, ...dice] : lowFirst ? [dice[1], dice[0]] : dice;
  const isUsed = (face: number, nth: number) =>
    faces.length > 2 ? nth < made.length : made.some((step) => step.die === face);
  const favoured = faces.find((face, nth) => !isUsed(face, nth)) ?? 0;
  const diceX = isNear ? HALVES.right : HALVES.left;

  const whole = props.confirms || !made.length ? stage?.move : undefined;
  const finish = whole === undefined ? undefined : () => onMove?.(whole);
  const undo = made.length ? () => setMade(made.slice(0, -1)) : undefined;
  const take = (steps: Step[] | undefined) => {
    const move = stages[steps?.at(-1)?.next ?? -1]?.move;
    if (steps) setMade([...made, ...steps]);
    if (move !== undefined && !props.confirms) onMove?.(move);
  };
  const waysFrom = (from: number) => ways(stages, index, from, favoured);
  const { handlers, drag, hover } = usePointer({
    locate(point) {
      const isOnDice = Math.abs(point.y - MIDDLE.y) < 30 && Math.abs(point.x - diceX) < 115;
      return isOnDice && stage ? DICE : table.locate(onEdit ? bottom === 0 : isNear, point);
    },
    canLift: (place) => waysFrom(place).size > 0,
    onTap(place, point) {
      if (onEdit) onEdit(place, table.heightAt(point));
      else if (place !== DICE) take([...waysFrom(place).values()][0]);
      else if (finish) finish();
      else setLowFirst(!lowFirst);
    },
    onDrop: (from, to) => take(to === null ? undefined : waysFrom(from).get(to)),
  });
  const [first] = view?.choices ?? [];
  const roll = first?.move === "roll" ? () => onMove?.(first.move) : undefined;
  useKeys({ " ": finish ?? roll, Backspace: undo });

  const top = (place: number, more: number) =>
    table.centre(isNear, place, (men[roller][place] ?? 0) - 1 + more);
  const pieces = useTokens(
    BOTH.flatMap((side) =>
      men[side].flatMap((count, place) =>
        Array.from({ length: count }, (_, nth) => {
          const held = side === roller && drag?.spot === place && nth === count - 1;
          const point = held ? drag.at : table.centre(side === bottom, place, nth);
          return { ...point, side, held, isOff: place === OFF };
        }),
      ),
    ),
  );
  const draw = (piece: (typeof pieces)[number]) => (
    <g key={piece.key} class={piece.held ? "piece held" : "piece"} style={at(piece)}>
      {piece.isOff ? (
        <rect
          class={piece.side ? "off light" : "off dark"}
          x="-21"
          y="-6.5"
          width="42"
          height="13"
          rx="4"
        />
      ) : (
        <Disc dark={piece.side === 0} radius={MAN} grooved />
      )}
    </g>
  );
  const source = drag?.spot ?? hover;
  const cubeAt =
    phase === PHASE.doubled
      ? { x: diceX, y: MIDDLE.y }
      : { x: TRAYS.cube, y: MIDDLE.y + (owner === null ? 0 : owner === bottom ? 262 : -262) };
  const arrows = made.length ? [] : (marks.arrows ?? []).filter(({ tone }) => tone !== "second");
  const trail = made.length || arrows.length ? [] : legs(marks.last ?? [], men, bottom, true);

  return (
    <>
      <svg
        class="backgammon"
        viewBox={`0 0 ${table.WIDTH} ${table.HEIGHT}`}
        role="img"
        aria-label="Backgammon board"
        {...handlers}
      >
        <Table numbering={props.numbering ?? roller} bottom={bottom} />
        {pieces.map(draw)}
        {BOTH.map((side) =>
          men[side].map((count, place) => {
            if (count <= STACK || place === OFF) return null;
            const { x, y } = table.centre(side === bottom, place, count);
            return (
              <text key={place} class={side ? "stack light" : "stack dark"} x={x} y={y}>
                {count}
              </text>
            );
          }),
        )}
        {!drag &&
          [...new Set(stage?.steps.map((step) => step.from))].map((place) => (
            <circle
              key={place}
              class="movable"
              data-spot={place}
              r={MAN + 1}
              style={at(top(place, 0))}
            />
          ))}
        {source !== null &&
          source <= BAR &&
          [...waysFrom(source).keys()].map((place) => (
            <circle key={place} class="target" r="13" style={at(top(place, 1))} />
          ))}
        <g class="piece cube" style={at(cubeAt)}>
          <rect x="-21" y="-21" width="42" height="42" rx="7" />
          <text font-size={cube > 64 ? 16 : 24}>
            {phase === PHASE.doubled ? 2 * cube : cube === 1 ? 64 : cube}
          </text>
        </g>
        {phase === PHASE.play &&
          faces.map((face, nth) => (
            <Die
              key={`${roller} ${face} ${nth}`}
              point={{ x: diceX + (nth - (faces.length - 1) / 2) * 58, y: MIDDLE.y }}
              {...{ face, dark: roller === 0, used: isUsed(face, nth) }}
            />
          ))}
        {trail.map((route, leg) => (
          <Arrow key={leg} route={route} tone="last" width={6} />
        ))}
        {arrows.map(({ path, tone }, nth) =>
          legs(path, men, bottom, false).map((route, leg) => (
            <Arrow
              key={`${nth} ${leg}`}
              route={route.map(({ x, y }) => ({ x: x + (nth - (arrows.length - 1) / 2) * 14, y }))}
              {...{ tone, width: 9 }}
            />
          )),
        )}
        {pieces.filter((piece) => piece.held).map(draw)}
      </svg>
      <div
        class={
          isNear === (phase !== PHASE.play && phase !== PHASE.doubled)
            ? "on-felt right"
            : "on-felt left"
        }
      >
        {view?.choices.map(({ move, label }, nth) => (
          <button key={move} class={nth ? "" : "primary"} onClick={() => onMove?.(move)}>
            {label}
          </button>
        ))}
        {undo && <button onClick={undo}>Undo</button>}
        {finish && (
          <button class="primary" onClick={finish}>
            {made.length ? "Done" : "No move"}
          </button>
        )}
      </div>
    </>
  );
}
