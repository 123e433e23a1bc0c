// The list of moves with its variations, and the buttons that step through it.

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { POINT, gridOf } from "../boards/cells";
import type { Cursor } from "../cursor";
import type { Node } from "../tree";
import type { GameName } from "../wire";
import { MARKS, moveText } from "../words";
import { Tool } from "./icons";

/** Of a larger tree, only the line that the user is in is listed. */
const MOST_LISTED = 1500;

/** A move with its throw and its marks. */
export function quote({ ply, parent }: Node): string {
  const dice = parent?.ply.kind === "throw" ? `${parent.ply.move}: ` : "";
  const marks = ply.fault ? MARKS[ply.fault.severity] : (ply.marks ?? "");
  return ply.kind === "throw" ? `${ply.move}:` : dice + moveText(ply.move) + marks;
}

export function isListed({ ply, children }: Node): boolean {
  return !ply.kind || !!ply.fault || children.length === 0;
}

/** The number of the row that a move is in. Gomoku numbers each stone. */
export function numberOf(game: GameName, node: Node): number {
  if (game === "gomoku") {
    const isStone = (point: number) => point === POINT.black || point === POINT.white;
    return gridOf(node.cells).points.filter(isStone).length;
  }
  const listed = node.line().filter(isListed);
  return listed.filter((node, index) => node.mover <= (listed[index - 1]?.mover ?? 1)).length;
}

export function MoveButton({ node, cursor, text }: { node: Node; cursor: Cursor; text?: string }) {
  const isCurrent =
    node === cursor.node || (!isListed(cursor.node) && node === cursor.node.rest().find(isListed));
  const kind = node.ply.fault?.severity ?? (node.ply.imposed ? "imposed" : "");
  return (
    <button class={`move ${kind}`} aria-current={isCurrent} onClick={() => cursor.goTo(node)}>
      {text ?? quote(node)}
    </button>
  );
}

function othersOf(node: Node): Node[] {
  const [first, ...others] = node.parent?.children ?? [];
  return first === node ? others : [];
}

function Variation({ first, cursor }: { first: Node; cursor: Cursor }): ComponentChildren {
  return [first, ...first.rest()].map((node) => (
    <>
      {isListed(node) && <MoveButton node={node} cursor={cursor} />}
      {othersOf(node).map((other) => (
        <span key={other.ply.move} class="nested">
          (<Variation first={other} cursor={cursor} />)
        </span>
      ))}
    </>
  ));
}

export function Moves({ game, cursor }: { game: GameName; cursor: Cursor }) {
  const { root, node: current } = cursor;
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [current]);

  const isWhole = root.size(MOST_LISTED) < MOST_LISTED;
  // A better play with nothing after it is in the note, and would only break up the list.
  const isInNote = ({ ply }: Node, other: Node) =>
    ply.fault?.better[0]?.move === other.ply.move &&
    other.children.length === 0 &&
    other !== current;
  const cells: ComponentChildren[] = [];
  let [row, side, column] = [0, 1, 2];
  let others: Node[] = [];
  for (const node of isWhole ? root.rest() : [...current.line(), ...current.rest()]) {
    if (isWhole) others.push(...othersOf(node).filter((other) => !isInNote(node, other)));
    if (!isListed(node)) continue;
    if (node.mover <= side) row++;
    if (node.mover < column)
      cells.push(<span class="row">{game === "gomoku" ? numberOf(game, node) : row}</span>);
    [side, column] = [node.mover, node.mover + 1];
    cells.push(
      <span style={{ gridColumn: String(2 + side) }}>
        <MoveButton node={node} cursor={cursor} />
      </span>,
    );
    for (const other of others) {
      cells.push(
        <div class="variation">
          <Variation first={other} cursor={cursor} />
        </div>,
      );
      column = 2;
    }
    others = [];
  }
  return (
    <div class="moves" ref={list} role="group" aria-label="Moves">
      {cells}
    </div>
  );
}

export function Steps({ cursor, onFlip }: { cursor: Cursor; onFlip: () => void }) {
  const { root, node, goTo, back, forward } = cursor;
  return (
    <div class="tools steps">
      <Tool icon="flip" label="Flip the board" shortcut="f" onClick={onFlip} />
      <Tool icon="first" label="First move" shortcut="Home" onClick={back && (() => goTo(root))} />
      <Tool icon="back" label="Previous move" shortcut="←" onClick={back} />
      <Tool icon="forward" label="Next move" shortcut="→" onClick={forward} />
      <Tool
        icon="last"
        label="Last move"
        shortcut="End"
        onClick={forward && (() => goTo(node.end()))}
      />
    </div>
  );
}
