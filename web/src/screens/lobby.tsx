// Choosing a game to play.

import { useState } from "preact/hooks";
import { Board, USUAL_BOTTOM } from "../boards/board";
import { complain, useAsk, useEngine, useStored, useTask } from "../hooks";
import { Settings, useGameInfo } from "../parts/settings";
import { Field, Segments, Stone, Switch } from "../parts/widgets";
import { go } from "../route";
import { type Saved, type Terms, begin, load, placeOfSaved, randomSeed } from "../saved";
import { Node } from "../tree";
import type { GameName, Pair, Place, Side } from "../wire";
import { BOTH, GAMES, SIDES, capital } from "../words";

/** Minutes, and the seconds that a move adds. */
const CLOCKS: Pair<number>[] = [
  [1, 0],
  [3, 2],
  [10, 5],
  [30, 10],
];
const USUAL: Terms = { rules: {}, level: "club", clock: null, tutor: false, quick: false };
/** What each game's card shows while there is no game to go on with. */
const SAMPLES = {
  checkers: "11-15 23-19 8-11 22-17",
  gomoku: "h8 i9 j8 i8 i7 h6 k9 l10 j9 j7 h9 g7",
  backgammon: "31",
};
const NAMES = { checkers: "Checkers", gomoku: "Gomoku and renju", backgammon: "Backgammon" };

function Card({
  game,
  isChosen,
  onChoose,
}: {
  game: GameName;
  isChosen: boolean;
  onChoose: () => void;
}) {
  const engine = useEngine();
  const [saved, setSaved] = useState<Saved | null>();
  useTask(game, async (signal) => {
    setSaved(await load(engine, game, signal).catch((error: unknown) => (complain(error), null)));
  });
  const sample: Place = { game, rules: {}, start: "startpos", moves: SAMPLES[game].split(" ") };
  const view = useAsk(
    "view",
    saved === undefined ? null : { ...(saved ? placeOfSaved(saved) : sample), from: 0 },
  ).answer;
  const cells = view && Node.of(view).end().cells;
  return (
    <div class="choice">
      <button class="card" aria-pressed={isChosen} aria-label={NAMES[game]} onClick={onChoose}>
        <div class="picture">
          {cells && <Board {...{ game, cells }} bottom={USUAL_BOTTOM[game]} />}
        </div>
        <b>{NAMES[game]}</b>
      </button>
      {saved && view && (
        <a class="button" href={`#/play/${game}`} aria-label={`Continue ${game}`}>
          {(saved.ending ?? view.ending) ? "Last game" : "Continue"}
        </a>
      )}
    </div>
  );
}

function Form({ game }: { game: GameName }) {
  const engine = useEngine();
  const [terms, setTerms] = useStored<Terms>(`terms.${game}`, USUAL);
  const [colour, setColour] = useStored<Side | "any">("colour", 0);
  const [seed, setSeed] = useState("");
  const { info, error } = useGameInfo(game, terms.rules);
  const set = (change: Partial<Terms>) => setTerms({ ...terms, ...change });
  const start = async () => {
    const chosen = seed ? Number(seed) : randomSeed();
    const saved = await begin(
      engine,
      game,
      terms,
      colour === "any" ? (chosen % 2 ? 1 : 0) : colour,
      chosen,
    );
    await engine.ask("save", { game, saved });
    go(`#/play/${game}`);
  };
  return (
    <form
      class="card padded form"
      onSubmit={(event) => {
        event.preventDefault();
        start().catch(complain);
      }}
    >
      <Field label="Level">
        <Segments
          label="Level"
          value={terms.level}
          options={(info?.levels ?? [terms.level]).map((level) => [
            level,
            capital(level.replace("-plus", "+")),
          ])}
          onChange={(level) => set({ level })}
        />
      </Field>
      <Field label="You play">
        <Segments<Side | "any">
          label="You play"
          value={colour}
          options={[
            ...BOTH.map(
              (side) =>
                [
                  side,
                  <>
                    <Stone side={side} />
                    {SIDES[side]}
                  </>,
                ] as const,
            ),
            ["any", "Either"],
          ]}
          onChange={setColour}
        />
      </Field>
      <Field label="Clock">
        <Segments
          label="Clock"
          value={terms.clock?.join() ?? ""}
          options={[
            ["", "None"],
            ...CLOCKS.map(
              ([minutes, seconds]) =>
                [`${minutes * 60_000},${seconds * 1000}`, `${minutes}+${seconds}`] as const,
            ),
          ]}
          onChange={(clock) =>
            set({ clock: clock ? (clock.split(",").map(Number) as Pair<number>) : null })
          }
        />
      </Field>
      <Settings
        settings={info?.settings ?? []}
        error={error}
        rules={terms.rules}
        onChange={(rules) => set({ rules })}
      />
      <Field label="Options">
        <div class="row wrap">
          <Switch
            label="Tutor"
            title="Warns before an error stands"
            on={terms.tutor}
            onChange={(tutor) => set({ tutor })}
          />
          <Switch
            label="No pauses"
            title="The engine moves as soon as it has decided"
            on={terms.quick}
            onChange={(quick) => set({ quick })}
          />
          <input
            type="number"
            min="0"
            max={2 ** 31 - 1}
            aria-label="Seed"
            placeholder="Seed"
            title="With the same seed, the same moves give the same game"
            onInput={({ currentTarget }) => setSeed(currentTarget.value)}
          />
        </div>
      </Field>
      <button class="primary large" type="submit" disabled={!!error}>
        Play {game}
      </button>
    </form>
  );
}

export function Lobby() {
  const [game, setGame] = useStored<GameName>("game", "checkers");
  return (
    <main class="page lobby">
      <div class="choices">
        {GAMES.map((each) => (
          <Card key={each} game={each} isChosen={each === game} onChoose={() => setGame(each)} />
        ))}
      </div>
      <Form key={game} game={game} />
    </main>
  );
}
