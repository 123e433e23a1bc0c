import { useLayoutEffect } from "preact/hooks";
import type { Marks } from "../boards/props";
import { useLatest } from "../hooks";
import type { Cells, Place, Ply, View } from "../wire";

/** What a panel that looks into the position is given. */
export interface InsightProps {
  place: Place;
  cells: Cells;
  view: View | undefined;
  play: (move: string) => void;
  /** Adds a line or a tree to the game, and goes to one of its moves. */
  graft: (plies: Ply[], nth: number) => void;
  draw: (marks: Marks) => void;
}

/** Draws on the board for as long as the panel is shown. */
export function useMarks(draw: (marks: Marks) => void, marks: Marks): void {
  const [latest, text] = [useLatest(draw), JSON.stringify(marks)];
  useLayoutEffect(() => {
    const draw = latest.current;
    draw(JSON.parse(text) as Marks);
    return () => draw({});
  }, [latest, text]);
}
