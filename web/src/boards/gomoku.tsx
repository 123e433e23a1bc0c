import { useRef } from "preact/hooks";
import { useStateFor } from "../hooks";
import { GRID, POINT, gridOf } from "./cells";
import { type Point, usePointer } from "./pointer";
import type { BoardProps } from "./props";
import { Badge, Disc, at } from "./shapes";

const STEP = 50;
const MARGIN = 50;
const STONE = 23.5;

function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

/** Flipping turns the board round. */
export function Gomoku({ cells, bottom, marks = {}, view, onMove, onEdit }: BoardProps) {
  const { width, height, points } = gridOf(cells);
  const [right, foot] = [MARGIN + (width - 1) * STEP, MARGIN + (height - 1) * STEP];
  // A finger covers several points, so its first tap only aims.
  const [aim, setAim] = useStateFor<number | null>(view, null);
  const byFinger = useRef(false);

  const centre = (point: number): Point => {
    const index = bottom ? points.length - 1 - point : point;
    return { x: MARGIN + (index % width) * STEP, y: foot - Math.floor(index / width) * STEP };
  };
  const moveAt = (point: number | null) => view?.moves.find(({ path }) => path[0] === point);
  const { handlers, hover } = usePointer({
    locate({ x, y }) {
      const [column, row] = [Math.round((x - MARGIN) / STEP), Math.round((foot - y) / STEP)];
      if (column < 0 || column >= width || row < 0 || row >= height) return null;
      return bottom ? points.length - 1 - (row * width + column) : row * width + column;
    },
    canLift: () => false,
    onTap(point) {
      const move = moveAt(point);
      if (onEdit) onEdit(GRID.points + point, 0);
      else if (move && byFinger.current && aim !== point) setAim(point);
      else if (move) onMove?.(move.move);
    },
    onDrop: () => undefined,
  });

  const ghost = aim ?? (moveAt(hover) ? hover : null);
  const numbers = new Map(marks.order?.map((point, index) => [point, index + 1]));
  const [last] = marks.last ?? [];
  const isFree = (point: number) => points[point] !== POINT.black && points[point] !== POINT.white;
  // Where only part of the board may be played on, as in some openings, that part is shown.
  const isNarrow = view && view.moves.length < 0.9 * points.filter((point) => !point).length;
  const grid =
    range(width)
      .map((x) => `M${MARGIN + x * STEP} ${MARGIN}V${foot}`)
      .join("") +
    range(height)
      .map((y) => `M${MARGIN} ${MARGIN + y * STEP}H${right}`)
      .join("");
  const corners = [3, width - 4].flatMap((x) => [3, height - 4].map((y) => y * width + x));
  const stars = [
    ...(Math.min(width, height) >= 11 ? corners : []),
    ...(points.length % 2 ? [(points.length - 1) / 2] : []),
  ];

  return (
    <svg
      class={ghost === null ? "gomoku" : "gomoku aiming"}
      viewBox={`0 0 ${right + MARGIN} ${foot + MARGIN}`}
      role="img"
      aria-label="Gomoku board"
      onPointerDownCapture={(event) => (byFinger.current = event.pointerType === "touch")}
      {...handlers}
    >
      <rect class="wood" width={right + MARGIN} height={foot + MARGIN} />
      <path class="grid" d={grid} />
      <rect class="edge" x={MARGIN} y={MARGIN} width={right - MARGIN} height={foot - MARGIN} />
      {stars.map((point) => (
        <circle key={point} class="star" r="4.5" style={at(centre(point))} />
      ))}
      {range(width).map((x) => (
        <text key={x} class="number" x={centre(x).x} y={foot + 35}>
          {String.fromCharCode(97 + x)}
        </text>
      ))}
      {range(height).map((y) => (
        <text key={y} class="number" x={MARGIN - 35} y={centre(y * width).y}>
          {y + 1}
        </text>
      ))}
      {isNarrow &&
        view.moves.map(({ path: [point = 0] }) => (
          <circle key={point} class="target" r="8" style={at(centre(point))} />
        ))}
      {marks.segments?.map(({ ends, tone }, index) => (
        <polyline
          key={index}
          class={`segment ${tone}`}
          points={ends.map((end) => `${centre(end).x},${centre(end).y}`).join(" ")}
        />
      ))}
      {marks.signs?.map(({ point, sign }) => (
        <g key={point} class="sign" data-sign={sign} style={at(centre(point))}>
          <circle r="14" />
          <text>{sign}</text>
        </g>
      ))}
      {points.map((content, point) => {
        if (content === POINT.empty) return null;
        return (
          <g
            key={point}
            style={at(centre(point))}
            class={content === POINT.offered ? "offered" : ""}
          >
            {content === POINT.forbidden ? (
              <path class="forbidden" d="M-9-9 9 9M9-9-9 9" />
            ) : (
              <Disc dark={content !== POINT.white} radius={STONE}>
                {numbers.has(point) ? (
                  <text class={point === last ? "order newest" : "order"}>
                    {numbers.get(point)}
                  </text>
                ) : (
                  point === last && <circle class="newest" r="6.5" />
                )}
              </Disc>
            )}
          </g>
        );
      })}
      {marks.arrows?.map(({ path: [point], tone, label }, index) => {
        if (point === undefined || !isFree(point)) return null;
        return (
          <g key={index} class={`spot ${tone}`} style={at(centre(point))}>
            <circle r={tone === "second" ? 16 : 20} />
            <text>{label}</text>
          </g>
        );
      })}
      {ghost !== null && (
        <g class={aim === null ? "ghost" : "ghost aimed"} style={at(centre(ghost))}>
          <Disc dark={!view?.stone} radius={STONE} />
          {aim !== null && <circle class="movable" r="29" />}
        </g>
      )}
      {marks.badge && last !== undefined && (
        <Badge
          point={{ x: centre(last).x + 20, y: centre(last).y - 20 }}
          radius={14}
          {...marks.badge}
        />
      )}
    </svg>
  );
}
