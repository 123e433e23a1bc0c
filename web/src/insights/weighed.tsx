// The plays that a backgammon review weighed against an error. Pointing at one draws it.

import { useState } from "preact/hooks";
import type { Marks } from "../boards/props";
import { Candidates } from "../parts/candidates";
import type { Fault, Move } from "../wire";
import { useMarks } from "./props";

const LISTED = 4;

interface WeighedProps {
  fault: Fault;
  played: Move;
  player: string;
  draw: (marks: Marks) => void;
}

export function Weighed({ fault, played, player, draw }: WeighedProps) {
  const [chosen, choose] = useState<number | null>(null);
  const candidates = (fault.candidates ?? []).filter(
    ({ move }, rank) => rank < LISTED || move === played.move,
  );
  const path = candidates[chosen ?? -1]?.path;
  useMarks(draw, { arrows: path && [{ path, tone: chosen ? "played" : "best" }] });
  return (
    <div class="pinned">
      <Candidates
        {...{ candidates, player }}
        played={played.move}
        onPick={choose}
        onHover={choose}
      />
    </div>
  );
}
