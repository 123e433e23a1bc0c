import { useStateFor } from "../hooks";
import { PIECE } from "./cells";
import { type Point, usePointer } from "./pointer";
import type { BoardProps } from "./props";
import { Arrow, Badge, Disc, at } from "./shapes";
import { useTokens } from "./tokens";

const SQUARE = 100;
const SQUARES = Array.from({ length: 32 }, (_, index) => index + 1);
const CROWN = "M-19 13l-5-24 14 10L0-18l10 17 14-10-5 24z";

export function Checkers({ cells, bottom, marks = {}, view, onMove, onEdit }: BoardProps) {
  /** The squares that the chosen piece has stood on in this move. */
  const [route, setRoute] = useStateFor<number[]>(view, []);

  const centre = (square: number): Point => {
    const index = bottom === 1 ? square - 1 : 32 - square;
    const row = Math.floor(index / 4);
    return { x: (2 * (index % 4) + 1.5 - (row % 2)) * SQUARE, y: (row + 0.5) * SQUARE };
  };
  const along = (start: number[]) =>
    (view?.moves ?? []).filter(({ path }) => start.every((square, nth) => path[nth] === square));

  /** Goes on to a square, by one jump or by several. Says whether that is a way to move. */
  const advance = (start: number[], to: number): boolean => {
    const next = along([...start, to]);
    const ways = next.length ? next : along(start).filter(({ path }) => path.at(-1) === to);
    const [only] = ways;
    const isWhole = ways.length === 1 && only?.path.at(-1) === to;
    setRoute(isWhole ? only.path : next.length ? [...start, to] : start);
    if (isWhole) onMove?.(only.move);
    return ways.length > 0;
  };
  const head = route.at(-1);
  const { handlers, drag } = usePointer({
    locate: ({ x, y }) =>
      SQUARES.find((square) => {
        const middle = centre(square);
        return Math.max(Math.abs(middle.x - x), Math.abs(middle.y - y)) <= SQUARE / 2;
      }) ?? null,
    canLift: (square) => square === head || (route.length < 2 && along([square]).length > 0),
    onTap(square) {
      if (onEdit) onEdit(square, 0);
      else if (square === head) setRoute([]);
      else if (route.length && advance(route, square)) return;
      else setRoute(along([square]).length ? [square] : []);
    },
    onDrop(from, to) {
      if (to !== null) advance(from === head ? route : [from], to);
    },
  });

  const chosen = drag && drag.spot !== head ? [drag.spot] : route;
  const ways = chosen.length ? along(chosen) : [];
  const targets = new Set(
    ways.flatMap(({ path }) => [path[chosen.length], path.slice(chosen.length).at(-1)]),
  );
  const movable = new Set(chosen.length ? [] : view?.moves.map(({ path }) => path[0]));
  const jumped = (point: Point) =>
    route.slice(1).some((square, leg) => {
      const [from, to] = [centre(route[leg] ?? square), centre(square)];
      return from.x + to.x === 2 * point.x && from.y + to.y === 2 * point.y;
    });
  const pieces = useTokens(
    SQUARES.filter((square) => cells[square]).map((home) => {
      const piece = cells[home] ?? PIECE.none;
      const square = home === route[0] ? (head ?? home) : home;
      const held = drag?.spot === square;
      const king = piece === PIECE.blackKing || piece === PIECE.whiteKing;
      const side = piece >= PIECE.whiteMan ? 1 : 0;
      return { ...(held ? drag.at : centre(square)), side, king, held };
    }),
  );
  const draw = (piece: (typeof pieces)[number], state: string) => (
    <g key={piece.key} class={`piece ${state}`} style={at(piece)}>
      <Disc dark={piece.side === 0} radius={39} grooved>
        {piece.king ? <path class="crown" d={CROWN} /> : <circle class="groove" r={17} />}
      </Disc>
    </g>
  );
  const end = marks.last?.at(-1);

  return (
    <svg class="checkers" viewBox="0 0 800 800" role="img" aria-label="Checkerboard" {...handlers}>
      <rect class="light-square" width="800" height="800" />
      {SQUARES.map((square) => (
        <g key={square} style={at(centre(square))} data-spot={square}>
          <rect class="dark-square" x="-50" y="-50" width="100" height="100" />
          {(chosen.includes(square) || marks.last?.includes(square)) && (
            <rect
              class={chosen.includes(square) ? "chosen" : "trail"}
              {...{ x: -50, y: -50, width: 100, height: 100 }}
            />
          )}
          <text class="number" x="-46" y="-39">
            {square}
          </text>
          {movable.has(square) && <circle class="movable" r="43" />}
          {targets.has(square) && <circle class="target" r="15" />}
        </g>
      ))}
      {pieces.map((piece) => draw(piece, piece.held ? "held" : jumped(piece) ? "jumped" : ""))}
      {pieces.filter((piece) => piece.held).map((piece) => draw(piece, "held"))}
      {marks.arrows?.map(({ path, tone }, index) => (
        <Arrow
          key={index}
          route={path.map(centre)}
          tone={tone}
          width={tone === "second" ? 11 : 16}
        />
      ))}
      {marks.badge && end && (
        <Badge
          point={{ x: centre(end).x + 30, y: centre(end).y - 30 }}
          radius={19}
          {...marks.badge}
        />
      )}
    </svg>
  );
}
