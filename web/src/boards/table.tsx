// The backgammon table: where everything on it lies, and the parts that do not move.

import type { Side } from "../wire";
import { BAR, OFF } from "./cells";
import type { Point } from "./pointer";
import { at } from "./shapes";

export const WIDTH = 800;
export const HEIGHT = 630;
export const MAN = 24.5;
/** A taller stack shows its number. */
export const STACK = 5;
export const MIDDLE = { x: WIDTH / 2, y: HEIGHT / 2 };
/** The middles of the two halves, and of the trays for the cube and for men borne off. */
export const HALVES = { left: 220, right: 580 };
export const TRAYS = { cube: 32, off: WIDTH - 32 };

const POINT = 52;
const RIM = 26;
const HALF_BAR = 24;
const POINTS = Array.from({ length: 24 }, (_, index) => index + 1);

/** Points are numbered here as the near player counts them. */
function column(point: number): number {
  const fromRight = point <= 12 ? point - 1 : 24 - point;
  return MIDDLE.x + (5.5 - fromRight) * POINT + (fromRight < 6 ? HALF_BAR : -HALF_BAR);
}

/** The centre of the man that is `nth` from the foot of a stack, on a place of its own side. */
export function centre(isNear: boolean, place: number, nth: number): Point {
  const rise = Math.min(nth, STACK - 1) * 50;
  const from = (isFoot: boolean, gap: number) => (isFoot ? HEIGHT - RIM - gap : RIM + gap);
  if (place === OFF) return { x: TRAYS.off, y: from(isNear, 10 + nth * 15) };
  if (place === BAR) return { x: MIDDLE.x, y: from(!isNear, 230 - rise) };
  const point = isNear ? place : BAR - place;
  return { x: column(point), y: from(point <= 12, 25 + rise) };
}

/** The place at a point of the picture, as the near or the far player counts. */
export function locate(isNear: boolean, { x, y }: Point): number | null {
  if (Math.abs(x - MIDDLE.x) < HALF_BAR) return BAR;
  if (x > column(1) + POINT / 2) return OFF;
  const isIt = (point: number) =>
    Math.abs(column(point) - x) <= POINT / 2 && point <= 12 === y > MIDDLE.y;
  const point = POINTS.find(isIt);
  return point === undefined ? null : isNear ? point : BAR - point;
}

/** How many men a stack needs to reach this far. */
export function heightAt({ y }: Point): number {
  return Math.max(0, Math.ceil((MIDDLE.y - RIM - Math.abs(y - MIDDLE.y)) / 50));
}

export function Table({ numbering, bottom }: { numbering: Side; bottom: Side }) {
  const well = (x: number, width: number, name: string) => (
    <rect class={name} x={x - width / 2} y={RIM} width={width} height={HEIGHT - 2 * RIM} rx="3" />
  );
  return (
    <g>
      <rect class="frame" width={WIDTH} height={HEIGHT} />
      {well(HALVES.left, 6 * POINT, "felt")}
      {well(HALVES.right, 6 * POINT, "felt")}
      {well(TRAYS.cube, 48, "tray")}
      {well(TRAYS.off, 48, "tray")}
      {POINTS.map((point) => {
        const [base, up] = point <= 12 ? [HEIGHT - RIM, -1] : [RIM, 1];
        return (
          <g key={point} style={at({ x: column(point), y: base })}>
            <path class={point % 2 ? "point odd" : "point even"} d={`M-25 0L0 ${up * 235}L25 0Z`} />
            <text class="number" y={-13 * up}>
              {numbering === bottom ? point : BAR - point}
            </text>
          </g>
        );
      })}
    </g>
  );
}

/** The spots of each face, as places in a three by three grid. */
const FACES = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function Die(props: { point: Point; face: number; dark: boolean; used?: boolean }) {
  return (
    <g
      class={`die ${props.dark ? "dark" : "light"} ${props.used ? "used" : ""}`}
      style={at(props.point)}
    >
      <rect x="-24" y="-24" width="48" height="48" rx="9" />
      {FACES[props.face]?.map((spot) => (
        <circle
          key={spot}
          cx={((spot % 3) - 1) * 12.5}
          cy={(Math.floor(spot / 3) - 1) * 12.5}
          r="4.6"
        />
      ))}
    </g>
  );
}
