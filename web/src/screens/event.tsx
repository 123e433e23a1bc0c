// A match or tournament between engines: live from its folder, or as its report.

import { useState } from "preact/hooks";
import type uPlot from "uplot";
import { Board, USUAL_BOTTOM } from "../boards/board";
import type { Shelf } from "../embedded";
import { pause, useEngine, useTask } from "../hooks";
import { AXIS, COLOURS, Chart, Legend, WHOLE } from "../parts/chart";
import { Games } from "../parts/games";
import { Problem, ScoreTag, Stone } from "../parts/widgets";
import type { Route } from "../route";
import { changed } from "../tree";
import type { Entrant, Event, Heading, Sheet, Side } from "../wire";
import { capital, duration, messageOf, other, percent, signed } from "../words";
import { Record } from "./record";

const BASE = "#/watch";
/** With fewer games than this, an error bar says nothing. */
const LEAST_GAMES = 20;

const gamesOf = ({ record }: Entrant) => record.reduce((sum, games) => sum + games, 0);
const recordText = ([wins = 0, draws = 0, losses = 0]: number[]) => `+${wins} =${draws} −${losses}`;

function eloText(entrant: Entrant, elo: number | null): string {
  if (elo === null) return "–";
  const isBounded = entrant.error !== null && gamesOf(entrant) >= LEAST_GAMES;
  return signed(elo, 0) + (isBounded ? ` ± ${entrant.error?.toFixed(0) ?? ""}` : "");
}

function Standings({ event: { entrants } }: { event: Event }) {
  const ranked = [...entrants.entries()].sort(([, a], [, b]) => (b.rating ?? 0) - (a.rating ?? 0));
  const isDuel = entrants.length === 2;
  const isMoney = entrants.some(({ points }) => points);
  return (
    <section class="card padded">
      <h2>Standings</h2>
      <div class="sideways">
        <table class="figures" aria-label="Standings">
          <thead>
            <tr>
              <th>Engine</th>
              <th>{isDuel ? "Elo (95%)" : "Rating (95%)"}</th>
              <th>Result</th>
              <th>Score</th>
              {isMoney && <th>Points a game</th>}
              <th title="Likelihood of superiority">LOS</th>
              <th>Forfeits</th>
              <th>Time a move</th>
              <th>Limits</th>
            </tr>
          </thead>
          <tbody>
            {ranked.map(([index, entrant]) => {
              const { name, record, points, superiority } = entrant;
              const [wins = 0, draws = 0] = record;
              return (
                <tr key={index}>
                  <th>{name}</th>
                  <th>{eloText(entrant, isDuel ? entrant.elo : entrant.rating)}</th>
                  <td>{recordText(record)}</td>
                  <td>{percent((wins + draws / 2) / Math.max(1, gamesOf(entrant)))}</td>
                  {points && (
                    <td>
                      {signed(points[0] ?? 0, 3)}
                      {points[1] !== null && ` ± ${points[1].toFixed(3)}`}
                    </td>
                  )}
                  <td>
                    {superiority === null || gamesOf(entrant) < LEAST_GAMES
                      ? "–"
                      : percent(superiority)}
                  </td>
                  <td>{entrant.forfeits}</td>
                  <td>{duration(entrant.millis)}</td>
                  <td class="quiet">{entrant.limits}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
        {!isDuel && (
          <table class="figures" aria-label="Crosstable">
            <thead>
              <tr>
                <th>Against</th>
                {ranked.map(([index, { name }]) => (
                  <th key={index}>{name}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {ranked.map(([row, { name, against }]) => (
                <tr key={row}>
                  <th>{name}</th>
                  {ranked.map(([column]) => (
                    <td key={column}>
                      {against[column]?.some(Boolean) ? recordText(against[column]) : "·"}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
      {entrants.some((entrant) => gamesOf(entrant) < LEAST_GAMES) && (
        <p class="hint">Fewer than {LEAST_GAMES} games are too few for an error bar.</p>
      )}
    </section>
  );
}

function Swiss({ rows: [headings = [], ...rows] }: { rows: string[][] }) {
  return (
    <section class="card padded">
      <h2>Swiss order</h2>
      <div class="sideways">
        <table class="figures" aria-label="Swiss order">
          <thead>
            <tr>
              {headings.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                {row.map((cell, column) =>
                  column < 2 ? <th key={column}>{cell}</th> : <td key={column}>{cell}</td>,
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Sprt({ sprt }: { sprt: NonNullable<Event["sprt"]> }) {
  const {
    llr,
    limits: [lower, upper],
    bounds,
    verdict,
  } = sprt;
  const share = Math.min(1, Math.max(0, (llr - lower) / (upper - lower)));
  return (
    <section class="card padded" aria-label="SPRT">
      <div class="row">
        <h2 class="fill">SPRT {bounds}</h2>
        <b>LLR {signed(llr, 2)}</b>
        <span class="verdict draw">
          {verdict ? `${verdict.toUpperCase()} accepted` : "Undecided"}
        </span>
      </div>
      <div class="sprt">
        <span style={{ left: percent(share) }} />
      </div>
      <div class="row quiet">
        <span class="fill">{signed(lower, 2)} accepts H0</span>
        {signed(upper, 2)} accepts H1
      </div>
    </section>
  );
}

/** Each engine's Elo against its opponents, with its band from where that has a meaning. */
function Trails({ entrants }: { entrants: Entrant[] }) {
  const trails = entrants.map(
    ({ trail }) =>
      new Map(
        trail.filter(([games]) => games >= LEAST_GAMES).map(([games, ...elo]) => [games, elo]),
      ),
  );
  const games = [...new Set(trails.flatMap((trail) => [...trail.keys()]))].sort((a, b) => a - b);
  if (games.length < 2) return null;
  const curves = trails.flatMap((trail) =>
    [0, 1, -1].map((errors) =>
      games.map((count) => {
        const [elo = null, error = null] = trail.get(count) ?? [];
        return elo === null || (errors && error === null) ? null : elo + errors * (error ?? 0);
      }),
    ),
  );
  const colour = (index: number) => COLOURS[index % COLOURS.length] ?? "";
  const line = { spanGaps: true, points: { show: false } };
  const edge: uPlot.Series = { ...line, stroke: "transparent" };
  return (
    <section class="card padded">
      <h2>Elo over games</h2>
      <Chart
        label="Elo over games"
        options={{
          scales: { x: { time: false } },
          axes: [{ ...AXIS, incrs: WHOLE, size: 28 }, AXIS],
          series: [
            {},
            ...entrants.flatMap((_, index) => [
              { ...line, stroke: colour(index), width: 2 },
              edge,
              edge,
            ]),
          ],
          bands: entrants.map((_, index) => ({
            series: [3 * index + 2, 3 * index + 3],
            fill: `${colour(index)}1f`,
          })),
        }}
        data={[games, ...curves]}
      />
      <Legend names={entrants.map(({ name }) => name)} />
    </section>
  );
}

function InPlay({ label, sheet }: { label: string; sheet: Sheet }) {
  const { game, plies } = sheet;
  const said: (typeof plies)[number][] = [];
  let cells = sheet.cells;
  for (const ply of plies) {
    if (ply.score ?? ply.millis) said[cells[0] ?? 0] = ply;
    cells = changed(cells, ply.change);
  }
  const bottom = USUAL_BOTTOM[game];
  const seat = (side: Side) => (
    <div class="seat">
      <Stone side={side} />
      <b class="fill">{sheet.players[side]}</b>
      {said[side]?.millis !== undefined && (
        <small class="quiet">{duration(said[side].millis)}</small>
      )}
      {said[side]?.score && <ScoreTag score={said[side].score} />}
    </div>
  );
  return (
    <figure aria-label={`Game ${label} in play`}>
      {seat(other(bottom))}
      <Board
        {...{ game, cells, bottom }}
        marks={{ last: plies.findLast(({ kind }) => !kind)?.path }}
      />
      {seat(bottom)}
      <figcaption class="quiet">Game {label}</figcaption>
    </figure>
  );
}

export function Report({ route, event, shelf }: { route: Route; event: Event; shelf: Shelf }) {
  const number = Number(route.parts[1]);
  if (number)
    return (
      <Record key={route.visit} {...{ route, shelf }} index={number - 1} base={BASE} list={BASE} />
    );
  const { title, terms, played, scheduled, unit, state, sprt, playing, forfeits } = event;
  return (
    <main class="page">
      <div>
        <div class="row">
          <h1>{title}</h1>
          <span class={`verdict ${state === "running" ? "win" : "draw"}`}>{capital(state)}</span>
        </div>
        <p class="quiet">
          {capital(terms)} · {played} of {scheduled} {unit}
        </p>
      </div>
      {event.swiss && <Swiss rows={event.swiss} />}
      <Standings event={event} />
      {sprt && <Sprt sprt={sprt} />}
      {playing.length > 0 && (
        <section class="card padded">
          <h2>In play</h2>
          <div class="boards">
            {playing.map((game) => (
              <InPlay key={game.label} {...game} />
            ))}
          </div>
        </section>
      )}
      <Trails entrants={event.entrants} />
      {forfeits.length > 0 && (
        <section class="card padded">
          <h2>The first forfeits</h2>
          {forfeits.map((forfeit) => (
            <p key={forfeit}>{forfeit}</p>
          ))}
        </section>
      )}
      {event.isCut && (
        <p class="quiet">
          This page holds the first games only. <code>trilude serve</code> on its folder shows them
          all.
        </p>
      )}
      <Games headings={shelf.headings} base={BASE} newestFirst={state === "running"} />
    </main>
  );
}

export function Watch({ route }: { route: Route }) {
  const engine = useEngine();
  const [seen, setSeen] = useState<{ event: Event; headings: Heading[] }>();
  const [error, setError] = useState<string>();
  useTask(engine, async (signal) => {
    for (let headings: Heading[] = []; ; await pause(1000, signal)) {
      try {
        const news = await engine.ask("event", { from: headings.length }, { signal });
        headings = [...headings.slice(0, news.from), ...news.headings];
        setSeen({ event: news.event, headings });
        setError(undefined);
      } catch (error) {
        signal.throwIfAborted();
        setError(messageOf(error));
      }
    }
  });
  if (!seen)
    return (
      <main class="page">
        <Problem text={error} />
      </main>
    );
  const sheet: Shelf["sheet"] = (index, signal) => engine.ask("eventGame", { index }, { signal });
  return <Report route={route} event={seen.event} shelf={{ headings: seen.headings, sheet }} />;
}
