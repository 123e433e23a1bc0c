// Backgammon before the throw: the chances, the cube and the race.

import { tableOf } from "../boards/cells";
import { useAsk } from "../hooks";
import { Bar, Figures, Problem } from "../parts/widgets";
import type { Cube, Pair } from "../wire";
import { SIDES, capital, percent, signed } from "../words";
import type { InsightProps } from "./props";

export function CubeTable({ cube, player }: { cube: Cube; player: string }) {
  const best = cube.rows.find((row) => row.best)?.equity ?? 0;
  return (
    <table class="figures" aria-label="Cube">
      <thead>
        <tr>
          <th class="best">{capital(cube.action)}</th>
          <th colSpan={2}>Equity for {player}</th>
        </tr>
      </thead>
      <tbody>
        {cube.rows.map(({ label, equity, best: isBest }) => (
          <tr key={label} class={isBest ? "strong" : ""}>
            <td>{label}</td>
            <td>{signed(equity, 3)}</td>
            <td class="quiet">{!isBest && signed(equity - best, 3)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Assessment({ place, cells }: InsightProps) {
  const { answer, error } = useAsk("assess", place);
  const { roller } = tableOf(cells);
  if (!answer)
    return (
      <div class="padded">{error ? <Problem text={error} /> : <Bar label="Looking ahead" />}</div>
    );
  const { chances, cube, race } = answer;
  const [win = 0, gammon = 0, backgammon = 0, loseGammon = 0, loseBackgammon = 0] = chances;
  const odds = (label: string, own: number, theirs: number) => {
    const values: Pair<string> = [percent(own), percent(theirs)];
    return { label, values: roller ? ([values[1], values[0]] as Pair<string>) : values };
  };
  const counts = (label: string, [first, second]: Pair<number>, places: number) => {
    return { label, values: [first.toFixed(places), second.toFixed(places)] as Pair<string> };
  };
  return (
    <div class="padded">
      {cube && <CubeTable cube={cube} player={SIDES[roller]} />}
      <Figures
        title="Before the throw"
        players={SIDES}
        figures={[
          odds("Wins", win, 1 - win),
          odds("Gammons", gammon, loseGammon),
          odds("Backgammons", backgammon, loseBackgammon),
        ]}
        coloured
      />
      {race && (
        <>
          <Figures
            title="The race"
            players={SIDES}
            figures={[
              counts("Pipples", race.pipples, 1),
              counts("Pips", race.pips, 0),
              counts("Wastage", race.wastage, 2),
              odds("Wins the race", race.win, 1 - race.win),
            ]}
            coloured
          />
          <p class="hint">A pipple is a hundredth of a roll. {race.misfit}</p>
        </>
      )}
    </div>
  );
}
