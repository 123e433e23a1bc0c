// A game against the engine.

import { useEffect, useMemo, useReducer, useState } from "preact/hooks";
import { Board } from "../boards/board";
import { tableOf } from "../boards/cells";
import type { Marks } from "../boards/props";
import { marksAt, useCursor } from "../cursor";
import { download } from "../files";
import { complain, useAsk, useEngine, useKeys, useStateFor } from "../hooks";
import { Tool } from "../parts/icons";
import { Moves, Steps } from "../parts/moves";
import { Stage } from "../parts/stage";
import { Entry } from "../parts/widgets";
import { go, linkTo } from "../route";
import { begin, placeOfSaved, randomSeed } from "../saved";
import {
  type Moment,
  colourOf,
  endingOf,
  isUsersTurn,
  ticking,
  timeLeft,
  useSession,
} from "../session";
import { Node } from "../tree";
import type { Asks, GameName, Pair, Side } from "../wire";
import { BOTH, capital, clockFace, endingText, lossText, moveText, other } from "../words";
import { Lobby } from "./lobby";

type Session = ReturnType<typeof useSession>;
/** What the user is being asked, or told. */
type Dialogue =
  | { kind: "resign" }
  | { kind: "said"; text: string }
  | ({ kind: "tutor"; move: string } & Asks["judge"]["answer"]);

/** A game's title with one more of its rules. */
function titled(title: string, [name, value]: [string, string]): string {
  if (name === "size") return `${title}, ${value} × ${value}`;
  if (name === "match") return `${title} to ${value}`;
  if (name === "variant" || value === "renju") return title.replace(/^\w+/, capital(value));
  return `${title}, ${value === "true" ? name : value}`;
}

function Clock({ moment, seat }: { moment: Moment; seat: Side }) {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  const isRunning = ticking(moment) === seat;
  useEffect(() => {
    const timer = isRunning ? setInterval(() => tick(null), 100) : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);
  const left = timeLeft(moment)[seat];
  return (
    <span class={`clock ${isRunning ? "running" : ""} ${left < 10_000 ? "low" : ""}`} role="timer">
      {clockFace(left)}
    </span>
  );
}

interface GameProps {
  session: Session;
  moment: Moment;
  onReview: (file: File) => void;
}

function Game({ session, moment, onReview }: GameProps) {
  const engine = useEngine();
  const { saved, view } = moment;
  const { game, rules, seed, earlier } = saved;
  const place = placeOfSaved(saved);
  const [ending, side, mayMove] = [
    endingOf(moment),
    colourOf(moment, saved.human),
    isUsersTurn(moment),
  ];
  const root = useMemo(() => Node.of(view), [view]);
  const cursor = useCursor(root, () => root.end());
  const { node } = cursor;
  const isLive = node.children.length === 0;

  const [flipped, setFlipped] = useState(false);
  const flip = () => setFlipped(!flipped);
  const home = game === "gomoku" ? 0 : side;
  const [dialogue, setDialogue] = useStateFor<Dialogue | null>(saved, null);
  const [wantsHint, setWantsHint] = useStateFor(saved, false);
  const hinted = useAsk(
    "move",
    wantsHint && mayMove ? { ...place, level: "full", seed, hint: true } : null,
  );
  const hint = hinted.answer;
  const nextSeed = seed + earlier.length + 1;
  const next = useAsk(
    "next",
    ending && game === "backgammon" ? { ...place, ending, seed: nextSeed } : null,
  ).answer;

  const names = (you: string) =>
    BOTH.map((each) => (each === side ? you : `Trilude (${saved.level})`)) as Pair<string>;
  const play = async (move: string) => {
    const verdict =
      saved.tutor && !view.prompt
        ? await engine.ask("judge", { ...place, move }).catch(() => null)
        : null;
    if (!verdict?.severity) return session.play(move);
    setDialogue({ kind: "tutor", move, ...verdict });
    return true;
  };
  const offer = async (resign?: number) => {
    const agreed = await engine.ask("offer", { ...place, side, resign });
    if (agreed) session.end(agreed);
    else
      setDialogue({
        kind: "said",
        text: resign ? "Trilude plays on for more." : "Trilude declines the draw.",
      });
  };
  const record = async () => {
    const games = [...earlier, { ...place, ending }].map(({ start, moves, ending }) => {
      return {
        rules,
        start,
        ending,
        players: names("You"),
        plies: moves.map((move) => ({ move })),
      };
    });
    const { extension, text } = await engine.ask("write", { game, games });
    return { name: `${game}-${new Date().toISOString().slice(0, 10)}.${extension}`, text };
  };
  const run = (work: () => Promise<unknown>) => () => void work().catch(complain);
  const save = run(() => record().then(({ name, text }) => download(name, text)));
  const review = run(() => record().then(({ name, text }) => onReview(new File([text], name))));
  const again = run(async () => {
    const start = next?.start;
    if (!start || !ending)
      return session.replace(await begin(engine, game, saved, saved.human, randomSeed()));
    const done = { start: saved.start, moves: saved.moves, ending };
    return session.replace({
      ...saved,
      start,
      moves: [],
      decisions: [],
      ending: null,
      earlier: [...earlier, done],
    });
  });
  const retry = (withHint: boolean) => () => {
    setDialogue(null);
    setWantsHint(withHint);
    session.reset();
  };
  const takeBack = saved.decisions.length ? session.takeBack : undefined;
  const askHint = mayMove ? () => setWantsHint(true) : undefined;
  useKeys({ f: flip, h: askHint, z: takeBack });

  const marks: Marks = {
    ...marksAt(game, node),
    arrows: isLive && hint ? [{ path: hint.path, tone: "best" }] : [],
  };
  const isMatchOver = next && !next.start;
  const prompt = () => {
    if (ending) {
      const { length } = tableOf(node.cells);
      return (
        <>
          <h2>
            {endingText(
              ending,
              BOTH.map((each) => (each === side ? "You" : "Trilude")) as Pair<string>,
            )}
          </h2>
          {next && (
            <p>
              {isMatchOver
                ? `${ending.winner === side ? "You win" : "Trilude wins"} the match`
                : "The score is"}{" "}
              {Math.max(...next.score)}–{Math.min(...next.score)}
              {!isMatchOver &&
                next.score[0] !== next.score[1] &&
                (next.score[side] > next.score[other(side)] ? " to you" : " to Trilude")}
              {!isMatchOver && length > 0 && `, in a match to ${length}`}.
            </p>
          )}
          <div class="row">
            <button class="primary" onClick={next?.start ? again : review}>
              {next?.start ? "Next game" : "Review the game"}
            </button>
            <button onClick={next?.start ? review : again}>
              {next?.start ? "Review" : "Play again"}
            </button>
          </div>
        </>
      );
    }
    if (dialogue?.kind === "tutor") {
      return (
        <>
          <p>
            The tutor doubts <b class={dialogue.severity ?? ""}>{moveText(dialogue.move)}</b> (
            {lossText(game, dialogue.loss)}).
          </p>
          <div class="row wrap">
            <button class="primary" onClick={retry(false)}>
              Think again
            </button>
            <button onClick={retry(true)}>Show me</button>
            <button onClick={() => void session.play(dialogue.move)}>Play it anyway</button>
          </div>
        </>
      );
    }
    if (dialogue?.kind === "resign") {
      const ways = game === "backgammon" ? ["A game", "A gammon", "A backgammon"] : ["Yes, resign"];
      return (
        <>
          <h2>Resign?</h2>
          <div class="row wrap">
            {ways.map((label, index) => (
              <button key={label} class="danger" onClick={run(() => offer(index + 1))}>
                {label}
              </button>
            ))}
            <button onClick={() => setDialogue(null)}>Play on</button>
          </div>
        </>
      );
    }
    const isAnswer = view.choices.some(({ move }) => move === "take");
    return (
      <>
        <div class="row">
          <h2>
            {view.seat !== saved.human
              ? "Trilude is thinking"
              : isAnswer
                ? "Trilude doubles"
                : view.pass
                  ? "You cannot move"
                  : "Your move"}
          </h2>
          {(view.seat !== saved.human || (wantsHint && !hint && !hinted.error)) && (
            <span class="spinner" />
          )}
          <span class="fill" />
          <span class="quiet">{view.name}</span>
        </div>
        {mayMove && view.prompt && <p>{capital(view.prompt)}</p>}
        {dialogue && <p>{dialogue.text}</p>}
        {hint && (
          <p>
            Hint: <b class="best">{moveText(hint.move)}</b>
          </p>
        )}
        {mayMove && game !== "backgammon" && view.choices.length > 0 && (
          <div class="row wrap">
            {view.choices.map(({ move, label }) => (
              <button key={move} onClick={() => void play(move)}>
                {label}
              </button>
            ))}
          </div>
        )}
      </>
    );
  };

  const { cells } = node;
  const bottom = flipped ? other(home) : home;
  const clocks = BOTH.map(
    (each) => saved.clock && <Clock key={each} moment={moment} seat={colourOf(moment, each)} />,
  );
  return (
    <Stage
      {...{ game, cells }}
      bottom={flipped ? other(side) : side}
      players={names("You")}
      extras={[clocks[0], clocks[1]]}
      isOver={!!ending}
      board={
        <Board
          {...{ game, cells, bottom, marks }}
          view={mayMove && isLive ? view : undefined}
          onMove={(move) => void play(move)}
          numbering={side}
          confirms
        />
      }
    >
      <div class="head">
        <h2 class="fill">{Object.entries(rules).reduce(titled, capital(game))}</h2>
        <Tool icon="search" label="Open in Analyse" onClick={() => go(linkTo(node.place(place)))} />
        <Tool icon="download" label="Download the game" onClick={save} />
        <Tool icon="plus" label="New game" onClick={() => go("#/play")} />
      </div>
      <div class={ending ? "prompt over" : "prompt"} role="status" data-ply={saved.moves.length}>
        {prompt()}
      </div>
      <div class="scroll">
        <Moves game={game} cursor={cursor} />
      </div>
      <Entry label="Type a move" shortcut="m" onEnter={play} />
      <div class="tools">
        <Tool named icon="undo" label="Take back" shortcut="z" onClick={takeBack} />
        <Tool named icon="hint" label="Hint" shortcut="h" onClick={askHint} />
        {game !== "backgammon" && (
          <Tool
            named
            icon="draw"
            label="Offer a draw"
            onClick={ending ? undefined : run(() => offer())}
          />
        )}
        <Tool
          named
          icon="flag"
          label="Resign"
          onClick={ending ? undefined : () => setDialogue({ kind: "resign" })}
        />
        <Tool
          named
          icon="list"
          label="Review"
          onClick={saved.moves.length + earlier.length ? review : undefined}
        />
      </div>
      <Steps cursor={cursor} onFlip={flip} />
    </Stage>
  );
}

export function Play({ game, onReview }: { game: GameName; onReview: (file: File) => void }) {
  const session = useSession(game);
  if (session.moment === null) return <Lobby />;
  return session.moment ? (
    <Game session={session} moment={session.moment} onReview={onReview} />
  ) : null;
}
