// What there is to say about the move that is on the board.

import type { Cursor } from "../cursor";
import type { Node } from "../tree";
import type { Ending, GameName, Pair, Ply } from "../wire";
import { capital, duration, endingText, lossText, moveText, signed } from "../words";
import { MoveButton, numberOf, quote } from "./moves";
import { ScoreTag, Stone } from "./widgets";

/** The nodes of a line that is in the tree. */
export function follow(from: Node | null, line: Ply[]): Node[] {
  const nodes: Node[] = [];
  for (const { move } of line) {
    const next = (nodes.at(-1) ?? from)?.children.find(({ ply }) => ply.move === move);
    if (!next) break;
    nodes.push(next);
  }
  return nodes;
}

export function LineOfPlay({ nodes, cursor }: { nodes: Node[]; cursor: Cursor }) {
  return (
    <span class="line-of-play">
      {nodes.map((node) => (
        <MoveButton key={node.depth} node={node} cursor={cursor} text={moveText(node.ply.move)} />
      ))}
    </span>
  );
}

interface NoteProps {
  game: GameName;
  cursor: Cursor;
  players: Pair<string>;
  /** How the game ended, if it did so here. */
  ending: Ending | null | undefined;
}

export function Note({ game, cursor, players, ending }: NoteProps) {
  const { node } = cursor;
  const { score, fault, comment, millis, imposed } = node.ply;
  const luck = node.parent?.ply.luck;
  const replaced = node.branch()?.parent?.children[0];
  return (
    <div class="note" role="status">
      <div class="row">
        {node.parent && <Stone side={node.mover} />}
        <b class={fault?.severity}>
          {node.parent ? `${numberOf(game, node)}. ${quote(node)}` : "Start"}
        </b>
        {millis !== undefined && <span class="quiet">{duration(millis)}</span>}
        {luck !== undefined && <span class="quiet">luck {signed(luck, 3)}</span>}
        {imposed && <span class="quiet">opening</span>}
        <span class="fill" />
        {score && <ScoreTag score={score} />}
        {replaced?.recorded && (
          <button class="small" onClick={() => cursor.goTo(replaced)}>
            Back to the game
          </button>
        )}
      </div>
      {ending && <p class="ending">{endingText(ending, players)}</p>}
      {fault && (
        <>
          <p>
            <b class={fault.severity}>{capital(fault.severity)}</b>, {fault.kind}{" "}
            <span class="quiet">{lossText(game, fault.loss)}</span>
          </p>
          <div class="line">
            <span class="best">Better</span>
            <LineOfPlay nodes={follow(node.parent, fault.better)} cursor={cursor} />
            {game !== "backgammon" && <ScoreTag score={fault.betterScore} />}
          </div>
        </>
      )}
      {comment && <p class="comment">{comment}</p>}
    </div>
  );
}
