// Taps and drags on a board, by mouse or finger.

import type { TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";

export interface Point {
  x: number;
  y: number;
}

type Pointer = TargetedPointerEvent<SVGSVGElement>;

/** How far, in the board's units, a press must travel to be a drag. */
const SLACK = 12;

export function pointOf(event: Pointer): Point {
  const toBoard = event.currentTarget.getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
  return { x, y };
}

interface Gestures {
  /** The square or place at a point. */
  locate: (point: Point) => number | null;
  canLift: (spot: number) => boolean;
  onTap: (spot: number, point: Point) => void;
  onDrop: (from: number, to: number | null) => void;
}

export function usePointer({ locate, canLift, onTap, onDrop }: Gestures) {
  const [press, setPress] = useState<{ spot: number; start: Point; at?: Point } | null>(null);
  const [hover, setHover] = useState<number | null>(null);
  const handlers = {
    onPointerDown(event: Pointer) {
      const start = pointOf(event);
      const spot = locate(start);
      if (event.button !== 0 || spot === null) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setPress({ spot, start });
    },
    onPointerMove(event: Pointer) {
      const at = pointOf(event);
      setHover(event.pointerType === "mouse" ? locate(at) : null);
      if (!press || !canLift(press.spot)) return;
      const moved = Math.hypot(at.x - press.start.x, at.y - press.start.y) > SLACK;
      if (press.at ?? moved) setPress({ ...press, at });
    },
    onPointerUp(event: Pointer) {
      setPress(null);
      if (!press) return;
      const spot = locate(pointOf(event));
      if (spot === press.spot) onTap(spot, press.start);
      else if (press.at) onDrop(press.spot, spot);
    },
    onPointerCancel: () => setPress(null),
    onPointerLeave: () => setHover(null),
  };
  const drag = press?.at ? { spot: press.spot, at: press.at } : null;
  return { handlers, drag, hover };
}
