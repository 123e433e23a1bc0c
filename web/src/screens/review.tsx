// The games of a file: dropped on the page and reviewed here, or already reviewed in a page.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Shelf } from "../embedded";
import { useEngine, useTask } from "../hooks";
import { Games } from "../parts/games";
import { Icon } from "../parts/icons";
import { Bar, Figures, Problem } from "../parts/widgets";
import { type Route, go } from "../route";
import type { GameName, Heading, MatchReport, Progress, Sheet, Upload } from "../wire";
import { messageOf, namesOf } from "../words";
import { Library } from "./library";
import { type Question, Quiz } from "./quiz";
import { Record } from "./record";

const BASE = "#/review";
const LIST = "#/review/games";

/** The game that an address means. A file of one game or match opens at its first. */
function indexAt({ parts: [, number] }: Route, headings: Heading[]): number | null {
  if (number === undefined)
    return headings.every(({ group, error }) => group === 0 && !error) ? 0 : null;
  return /^\d+$/.test(number) ? Number(number) - 1 : null;
}

interface CollectionProps {
  route: Route;
  title: string;
  shelf: Shelf;
  matches: MatchReport[];
  reviewed?: Map<number, Sheet>;
  file?: Upload;
  status?: ComponentChildren;
  actions?: ComponentChildren;
  opener?: ComponentChildren;
}

export function Collection({
  route,
  title,
  shelf,
  matches,
  reviewed,
  file,
  opener,
  ...props
}: CollectionProps) {
  const { headings } = shelf;
  const index = indexAt(route, headings);
  if (index !== null) {
    return (
      <Record
        key={route.visit}
        {...{ route, shelf, index, base: BASE, list: LIST, ...props }}
        reviewed={reviewed?.get(index)}
        match={matches.find(({ group }) => group === headings[index]?.group)}
        collection={headings.some(({ group }) => group > 0) ? file : undefined}
      />
    );
  }
  return (
    <main class="page">
      <div class="row">
        <h1 class="fill">{title}</h1>
        {opener}
      </div>
      {matches.slice(0, 20).map((match) => (
        <section key={match.group} class="card padded narrow">
          <Figures
            title={
              match.games > 1
                ? `Games ${match.group + 1} to ${match.group + match.games}`
                : `Game ${match.group + 1}`
            }
            {...match}
          />
        </section>
      ))}
      <Games headings={headings} base={BASE} />
    </main>
  );
}

function Opener({ onFile, label }: { onFile: (file: File) => void; label: string }) {
  return (
    <label class="button primary">
      {label}
      <input
        type="file"
        class="unseen"
        onChange={({ currentTarget }) => currentTarget.files?.[0] && onFile(currentTarget.files[0])}
      />
    </label>
  );
}

function Landing({ onFile, error }: { onFile: (file: File) => void; error?: string }) {
  return (
    <main class="page">
      <section class="card drop">
        <Icon name="upload" />
        <h1>Drop a game here</h1>
        <p class="quiet">
          Checkers in PDN, gomoku in SGF or psq, a backgammon match in .mat, or another record that
          Trilude reads.
        </p>
        <Opener onFile={onFile} label="Choose a file" />
        <Problem text={error} />
      </section>
    </main>
  );
}

function questionsOf(sheet: Sheet): Question[] {
  const { game, rules, start } = sheet;
  return sheet.plies.flatMap(({ fault, move }, index) => {
    if (!fault) return [];
    const place = { game, rules, start, moves: sheet.plies.slice(0, index).map((ply) => ply.move) };
    return { place, played: move, loss: fault.loss, about: namesOf(sheet.players).join(" – ") };
  });
}

interface ReviewProps {
  /** `null` while another screen is shown: what has been reviewed is kept for the return. */
  route: Route | null;
  file: Upload | null;
  onFile: (file: File) => void;
}

/** Give it a new key for each file. */
export function Review({ route, file, onFile }: ReviewProps) {
  const engine = useEngine();
  const [opened, setOpened] = useState<{ game: GameName; headings: Heading[] } | string>();
  const [reviewed, setReviewed] = useState(new Map<number, Sheet>());
  const [matches, setMatches] = useState(new Map<number, MatchReport | null>());
  const [progress, setProgress] = useState<Progress>();
  useTask(file, async (signal) => {
    if (!file) return;
    try {
      const { game, isLibrary } = await engine.ask("identify", { file }, { signal });
      const headings = isLibrary ? [] : await engine.ask("list", { game, file }, { signal });
      setOpened({ game, headings });
    } catch (error) {
      setOpened(`${file.name}: ${messageOf(error)}`);
    }
  });

  const { game, headings = [] } = typeof opened === "object" ? opened : {};
  const heading = headings[(route && indexAt(route, headings)) ?? -1];
  const due = heading && !heading.error && !matches.has(heading.group) ? heading.group : null;
  useTask(due, async (signal) => {
    if (!file || !game || due === null) return;
    setProgress(undefined);
    const match = await engine.ask(
      "review",
      { game, file, index: due },
      {
        signal,
        onNews(news) {
          if ("sheet" in news) setReviewed((known) => new Map(known).set(news.index, news.sheet));
          else setProgress(news);
        },
      },
    );
    setMatches((known) => new Map(known).set(due, match));
  });

  if (!route) return null;
  if (!file || typeof opened === "string")
    return <Landing onFile={onFile} error={opened as string | undefined} />;
  if (!game)
    return (
      <main class="page">
        <Bar label={`Reading ${file.name}`} />
      </main>
    );
  const questions = (group?: number) =>
    [...reviewed]
      .flatMap(([index, sheet]) => (headings[index]?.group === group ? questionsOf(sheet) : []))
      .sort((a, b) => b.loss - a.loss);
  if (route.parts[1] === "quiz") {
    const group = Number(route.parts[2]);
    return <Quiz questions={questions(group)} back={`${BASE}/${group + 1}`} />;
  }
  const opener = <Opener onFile={onFile} label="Open another file" />;
  if (headings.length === 0) return <Library key={route.visit} {...{ route, file, opener }} />;
  return (
    <Collection
      {...{ route, file, reviewed, opener }}
      title={file.name}
      shelf={{
        headings,
        sheet: (index, signal) => engine.ask("sheet", { game, file, index }, { signal }),
      }}
      matches={[...matches.values()].filter((match) => match !== null)}
      status={due !== null && <Bar label="Reviewing" progress={progress} />}
      actions={
        due === null &&
        questions(heading?.group).length > 0 && (
          <button onClick={() => go(`${BASE}/quiz/${heading?.group ?? 0}`)}>
            Try the errors again
          </button>
        )
      }
    />
  );
}
