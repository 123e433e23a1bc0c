// The user's place in a game, and the ways to move it.

import { useReducer } from "preact/hooks";
import type { Marks } from "./boards/props";
import { useKeys, useStateFor } from "./hooks";
import type { Node } from "./tree";
import type { GameName } from "./wire";
import { MARKS } from "./words";

/** Stepping passes over a recorded throw, which is shown with its play, and over a plain roll. */
function isStop({ ply, children, recorded }: Node): boolean {
  if (!ply.kind || ply.fault || children.length === 0) return true;
  return !recorded && (ply.kind === "throw" || children.length > 1);
}

export interface Cursor {
  root: Node;
  node: Node;
  /** Also redraws, so it follows any change to the tree. */
  goTo: (node: Node) => void;
  back?: () => void;
  forward?: () => void;
}

export function useCursor(root: Node, initial: () => Node): Cursor {
  const [chosen, choose] = useStateFor<{ node?: Node }>(root, {});
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const node = (chosen.node ??= initial());
  const goTo = (node: Node) => {
    choose({ node });
    redraw(null);
  };
  const [before, after] = [node.line().slice(0, -1).findLast(isStop), node.rest().find(isStop)];
  const back = node.parent ? () => goTo(before ?? root) : undefined;
  const forward = after && (() => goTo(after));
  const beside = (by: number) => () => {
    const siblings = node.parent?.children ?? [];
    goTo(siblings.at((siblings.indexOf(node) + by) % siblings.length) ?? node);
  };
  useKeys({
    ArrowLeft: back,
    ArrowRight: forward,
    ArrowUp: beside(-1),
    ArrowDown: beside(1),
    Home: () => goTo(root),
    End: () => goTo(node.end()),
  });
  return { root, node, goTo, back, forward };
}

/** A recorded backgammon move is shown as arrows on the position before it. */
export function shownAt(game: GameName, node: Node): Node {
  const isAhead = game === "backgammon" && node.recorded && node.ply.kind !== "throw";
  return (isAhead ? node.parent : null) ?? node;
}

export function marksAt(game: GameName, node: Node): Marks {
  const { path, fault } = node.ply;
  const better =
    fault?.better.slice(0, 1).map(({ path }) => ({ path, tone: "best" as const })) ?? [];
  if (shownAt(game, node) !== node) {
    const isBetter = node.parent?.children[0]?.ply.fault?.better[0]?.move === node.ply.move;
    const tone = fault ? "blunder" : isBetter ? "best" : "played";
    return { arrows: [{ path, tone }, ...better] };
  }
  const moved = node.line().findLast(({ ply }) => !ply.kind && ply.path.length > 0);
  return {
    last: moved?.ply.path,
    badge: fault && { text: MARKS[fault.severity], tone: fault.severity },
    arrows: better,
  };
}
