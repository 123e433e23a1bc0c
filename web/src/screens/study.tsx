// A folder of one player's backgammon matches: their rating over time, and where the equity goes.

import { useState } from "preact/hooks";
import { useAsk } from "../hooks";
import { AXIS, COLOURS, Chart, Legend, WHOLE } from "../parts/chart";
import { Bar, Problem } from "../parts/widgets";
import { type Route, go } from "../route";
import type { Habit } from "../wire";
import { capital, count, percent } from "../words";
import { Quiz } from "./quiz";

const BASE = "#/study";

const rating = (pr: number | null) => pr?.toFixed(2) ?? "–";

function Habits({ title, habits }: { title: string; habits: Habit[] }) {
  const most = Math.max(...habits.map((habit) => habit.equity_lost), 0.001);
  return (
    <section class="card padded">
      <table class="figures" aria-label={title}>
        <thead>
          <tr>
            <th>{title}</th>
            <th>Decisions</th>
            <th>PR</th>
            <th colSpan={2}>Equity lost</th>
          </tr>
        </thead>
        <tbody>
          {habits.map(({ kind, decisions, pr, equity_lost }) => (
            <tr key={kind}>
              <td>{capital(kind)}</td>
              <td>{decisions}</td>
              <td>{rating(pr)}</td>
              <td>{equity_lost.toFixed(3)}</td>
              <td class="share">
                <span style={{ width: percent(equity_lost / most) }} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function Study({ route }: { route: Route }) {
  const [player, setPlayer] = useState<string | null>(null);
  const { answer, news, error } = useAsk("study", { player });
  if (!answer) {
    const label = news
      ? `Reviewing: ${news.done} of ${count(news.total, "file")}`
      : "Reading the folder";
    return (
      <main class="page">
        {error ? <Problem text={error} /> : <Bar label={label} progress={news} />}
      </main>
    );
  }
  const { profile, players } = answer;
  const { matches, quiz, warnings } = profile;
  if (route.parts[1] === "quiz") {
    const questions = quiz.map(({ file, position, move, loss }) => ({
      place: { game: "backgammon" as const, rules: {}, start: position, moves: [] },
      ...{ played: move, loss, about: file },
    }));
    return <Quiz questions={questions} back={BASE} />;
  }
  const tiles = {
    PR: rating(profile.pr),
    "Checker play": rating(profile.checker_pr),
    Cube: rating(profile.cube_pr),
    Decisions: profile.decisions,
  };
  return (
    <main class="page">
      <div class="row wrap">
        <h1 class="fill">{profile.player}</h1>
        <select
          aria-label="Player"
          value={profile.player}
          onChange={({ currentTarget }) => setPlayer(currentTarget.value)}
        >
          {players.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button class="primary" disabled={!quiz.length} onClick={() => go(`${BASE}/quiz`)}>
          Quiz: {count(quiz.length, "error")}
        </button>
      </div>
      {warnings.map((warning) => (
        <Problem key={warning} text={warning} />
      ))}
      <div class="tiles">
        {Object.entries(tiles).map(([label, value]) => (
          <div key={label} class="card">
            <b>{value}</b>
            <span class="quiet">{label}</span>
          </div>
        ))}
      </div>
      {matches.length > 1 && (
        <section class="card padded">
          <h2>PR over time</h2>
          <Chart
            label="PR over time"
            options={{
              scales: { x: { time: false }, y: { range: (_, __, most) => [0, 1.1 * most] } },
              axes: [{ ...AXIS, incrs: WHOLE, size: 28 }, AXIS],
              series: [
                {},
                {
                  stroke: COLOURS[0],
                  paths: () => null,
                  points: { show: true, size: 7, fill: COLOURS[0] },
                },
                { stroke: COLOURS[1], width: 2, points: { show: false } },
              ],
            }}
            data={[
              matches.map((_, index) => index + 1),
              matches.map(({ pr }) => pr),
              matches.map((match) => match.running_pr),
            ]}
          />
          <Legend names={["Each match", "The last ten"]} />
        </section>
      )}
      <div class="halves">
        <Habits title="Kind of position" habits={profile.by_position} />
        <Habits title="Kind of decision" habits={profile.by_decision} />
      </div>
      <section class="card padded sideways">
        <table class="games" aria-label="Matches">
          <thead>
            <tr>
              {["Match", "Date", "Opponent", "Result", "PR"].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {matches.map(({ file, date, opponent, won, pr }, index) => (
              <tr key={index}>
                <td>{file}</td>
                <td>{date}</td>
                <td>{opponent}</td>
                <td>{won === null ? "" : won ? "Won" : "Lost"}</td>
                <td>{rating(pr)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </main>
  );
}
