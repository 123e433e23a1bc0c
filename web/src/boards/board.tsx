import type { GameName } from "../wire";
import { Backgammon } from "./backgammon";
import { Checkers } from "./checkers";
import { Gomoku } from "./gomoku";
import type { BoardProps } from "./props";

const BOARDS = { checkers: Checkers, gomoku: Gomoku, backgammon: Backgammon };

/** The side that is at the foot of each game's usual diagram. */
export const USUAL_BOTTOM = { checkers: 1, gomoku: 0, backgammon: 0 } as const;

export function Board({ game, ...props }: BoardProps & { game: GameName }) {
  const Drawn = BOARDS[game];
  return (
    <div class={(props.view ?? props.onEdit) ? "board live" : "board"}>
      <Drawn {...props} />
    </div>
  );
}
