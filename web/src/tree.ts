// A game with its variations, and the position at each move.

import type { Cells, Place, Ply, Side, View, Written } from "./wire";

export function changed(cells: Cells, change: number[]): Cells {
  const after = [...cells];
  for (let at = 0; at + 1 < change.length; at += 2) after[change[at] ?? 0] = change[at + 1] ?? 0;
  return after;
}

export class Node {
  /** The first goes on with this line. */
  children: Node[] = [];
  readonly depth: number;
  /** Whether it came from a record, not from the user. */
  recorded = false;
  private known?: Cells;

  private constructor(
    public ply: Ply,
    readonly parent: Node | null,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  static root(cells: Cells, notes: Partial<Ply> = {}): Node {
    const root = new Node({ move: "", path: [], change: [], ...notes }, null);
    root.known = cells;
    return root;
  }

  /** The root of the line that a view holds. */
  static of({ cells, plies }: Pick<View, "cells" | "plies">): Node {
    const root = Node.root(cells);
    root.graft(plies);
    return root;
  }

  /** The position after the move. */
  get cells(): Cells {
    this.known ??= this.line().reduce<Cells>(
      (cells, node) => (node.known ??= changed(cells, node.ply.change)),
      this.top().known ?? [],
    );
    return this.known;
  }

  get mover(): Side {
    return this.parent?.cells[0] ? 1 : 0;
  }

  top(): Node {
    return this.line()[0]?.parent ?? this;
  }

  /** The moves from the start to here. */
  line(): Node[] {
    const nodes: Node[] = this.parent ? [this] : [];
    for (let node = this.parent; node?.parent; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The moves that follow in this line. */
  rest(): Node[] {
    const nodes = [];
    for (let node = this.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  end(): Node {
    return this.rest().at(-1) ?? this;
  }

  /** The first move of the variation that this is in, if it is in one. */
  branch(): Node | undefined {
    return this.line().findLast((node) => node.parent?.children[0] !== node);
  }

  /** Adds a line with its variations, sharing the moves that are here already. */
  graft(plies: Ply[], recorded = false): Node[] {
    const nodes: Node[] = [];
    for (const ply of plies) {
      const parent = nodes.at(-1) ?? this;
      let child = parent.children.find((known) => known.ply.move === ply.move);
      if (!child) parent.children.push((child = new Node(ply, parent)));
      else if (recorded) child.ply = ply;
      else child.ply = { ...ply, ...child.ply };
      child.recorded ||= recorded;
      nodes.push(child);
      if (ply.fault) parent.graft(ply.fault.better, recorded);
      for (const alternative of ply.alternatives ?? []) parent.graft(alternative, recorded);
    }
    return nodes;
  }

  remove(): void {
    if (this.parent) this.parent.children = this.parent.children.filter((node) => node !== this);
  }

  /** Makes the line to here the main one. */
  promote(): void {
    for (const node of this.line()) {
      node.remove();
      node.parent?.children.unshift(node);
    }
  }

  /** How many moves follow, in all variations, counted no further than `most`. */
  size(most: number): number {
    const open = [...this.children];
    let count = 0;
    for (let node = open.pop(); node && count < most; node = open.pop(), count++) {
      open.push(...node.children);
    }
    return count;
  }

  place({ game, rules, start }: Omit<Place, "moves">): Place {
    return { game, rules, start, moves: this.line().map((node) => node.ply.move) };
  }

  /** This move and all that follows it, for a record. */
  written(): Written[] {
    return [this, ...this.rest()].map((node) => {
      const [first, ...others] = node.parent?.children ?? [];
      const { move, comment, marks } = node.ply;
      const alternatives = first === node ? others.map((other) => other.written()) : [];
      return { move, comment, marks, alternatives };
    });
  }
}
