// The moves that a tree has in this position: a proof's defences, or a library's lines.

import type { Marks } from "../boards/props";
import type { Cursor } from "../cursor";
import { useMarks } from "../insights/props";
import { SIDES, count } from "../words";
import { quote } from "./moves";

const MOST_COUNTED = 10_000;

export function Branches({ cursor, draw }: { cursor: Cursor; draw: (marks: Marks) => void }) {
  const { children } = cursor.node;
  const labelOf = (index: number) => (index < 26 ? String.fromCharCode(65 + index) : "");
  const arrows = children.map(({ ply }, index) => ({
    path: ply.path,
    tone: "played" as const,
    label: labelOf(index),
  }));
  useMarks(draw, { arrows });
  const [first] = children;
  if (!first) return null;
  return (
    <div role="group" aria-label="Branches">
      <h3>{SIDES[first.mover]} plays</h3>
      {children.map((node, index) => {
        const size = node.size(MOST_COUNTED);
        return (
          <button key={node.ply.move} class="item" onClick={() => cursor.goTo(node)}>
            <span class="quiet">{labelOf(index)}</span>
            <b>{quote(node)}</b>
            <span class="fill quiet">{node.ply.comment}</span>
            {size > 0 && (
              <small class="quiet">
                {size < MOST_COUNTED ? count(size, "move") : "many moves"}
              </small>
            )}
          </button>
        );
      })}
    </div>
  );
}
