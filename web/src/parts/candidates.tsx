import type { Candidate } from "../wire";
import { moveText, signed } from "../words";

interface CandidatesProps {
  /** Best first. */
  candidates: Candidate[];
  /** Whose equities they are. */
  player: string;
  played?: string;
  onPick?: (index: number) => void;
  onHover?: (index: number | null) => void;
}

export function chancesText(chances: number[]): string {
  const [win = 0, ...rest] = chances;
  const figures = [win, ...rest.slice(0, 2), 1 - win, ...rest.slice(2)];
  const texts = figures.map((chance) => (100 * chance).toFixed(1));
  return `${texts.slice(0, 3).join(" ")} – ${texts.slice(3).join(" ")}`;
}

/** Backgammon plays, ranked as players are used to seeing them. */
export function Candidates({ candidates, player, played, onPick, onHover }: CandidatesProps) {
  const best = candidates[0]?.equity ?? 0;
  return (
    <div class="candidates" onPointerLeave={() => onHover?.(null)}>
      <div class="heads">
        <span>Win, gammon, backgammon %</span>
        <span>Equity for {player}</span>
      </div>
      {candidates.map(({ move, name, equity, error, chances }, index) => (
        <button
          key={move}
          class={move === played ? "candidate was-played" : "candidate"}
          onClick={() => onPick?.(index)}
          onPointerEnter={() => onHover?.(index)}
        >
          <b>
            {moveText(move)} {name && <abbr title="Nactation">{name}</abbr>}
          </b>
          <b>{signed(equity, 3)}</b>
          <small>{chances && chancesText(chances)}</small>
          <small>
            {index > 0 && signed(equity - best, 3)} {error !== undefined && `±${error.toFixed(3)}`}
          </small>
        </button>
      ))}
    </div>
  );
}
