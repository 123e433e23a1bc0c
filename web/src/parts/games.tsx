import { useState } from "preact/hooks";
import { go } from "../route";
import type { Heading } from "../wire";
import { count, namesOf } from "../words";
import { Stone } from "./widgets";

const PAGE = 100;

interface GamesProps {
  headings: Heading[];
  /** The address of a game, but for its number. */
  base: string;
  newestFirst?: boolean;
}

/** A list of games that can be searched, each a link. */
export function Games({ headings, base, newestFirst }: GamesProps) {
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(PAGE);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = ({ label, players, result, about }: Heading) =>
    words.every((word) =>
      `${label} ${players.join(" ")} ${result} ${about}`.toLowerCase().includes(word),
    );
  const found = [...headings.entries()].filter(([, heading]) => fits(heading));
  if (newestFirst) found.reverse();
  return (
    <section class="card padded">
      <div class="row">
        <h2>{count(found.length, "game")}</h2>
        <span class="fill" />
        {headings.length > 10 && (
          <input
            type="search"
            aria-label="Filter the games"
            placeholder="Player, result, event"
            onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          />
        )}
      </div>
      <table class="games">
        <thead>
          <tr>
            <th>Game</th>
            <th>
              <Stone side={0} />
              Black
            </th>
            <th>
              <Stone side={1} />
              White
            </th>
            <th>Result</th>
            <th class="roomy">Moves</th>
            <th class="roomy" />
          </tr>
        </thead>
        <tbody>
          {found.slice(0, shown).map(([index, { label, players, result, moves, about, error }]) =>
            error ? (
              <tr key={index}>
                <td>{label}</td>
                <td class="problem" colSpan={5}>
                  Could not be read: {error}
                </td>
              </tr>
            ) : (
              <tr
                key={index}
                class="link"
                onClick={({ target }) =>
                  target instanceof HTMLAnchorElement || go(`${base}/${index + 1}`)
                }
              >
                <td>
                  <a href={`${base}/${index + 1}`} aria-label={`Game ${label}`}>
                    {label}
                  </a>
                </td>
                <td>{namesOf(players)[0]}</td>
                <td>{namesOf(players)[1]}</td>
                <td>{result}</td>
                <td class="roomy">{moves}</td>
                <td class="roomy quiet">{about}</td>
              </tr>
            ),
          )}
        </tbody>
      </table>
      {found.length > shown && (
        <button onClick={() => setShown(shown + 5 * PAGE)}>Show more</button>
      )}
    </section>
  );
}
