import type { Cells, Severity, Side, View } from "../wire";

export type Tone = "best" | "second" | "played" | "last" | "donor" | "acceptor" | Severity;

/** What is drawn over the position. */
export interface Marks {
  /** The path of the move that led here, and the sign of its fault. */
  last?: number[];
  badge?: { text: string; tone: Tone };
  arrows?: { path: number[]; tone: Tone; label?: string }[];
  /** For gomoku: letters on empty points, lines between points, and the order of the stones. */
  signs?: { point: number; sign: string }[];
  segments?: { ends: number[]; tone: Tone }[];
  order?: number[];
}

export interface BoardProps {
  cells: Cells;
  /** Whose side is nearest the user. */
  bottom: Side;
  marks?: Marks;
  /** Given while the user may move. */
  view?: View;
  onMove?: (move: string) => void;
  /** Whether a backgammon play waits for Done, and whose points are numbered. */
  confirms?: boolean;
  numbering?: Side;
  /** Given while a position is set up: the cell that was pressed, and how far up a stack. */
  onEdit?: (spot: number, height: number) => void;
}
