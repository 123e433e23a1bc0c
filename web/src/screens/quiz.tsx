// Errors, set again as problems.

import { useMemo, useState } from "preact/hooks";
import { Board, USUAL_BOTTOM } from "../boards/board";
import { turnOf } from "../boards/cells";
import type { Marks } from "../boards/props";
import { useAsk, useKeys } from "../hooks";
import { Tool } from "../parts/icons";
import { Stage } from "../parts/stage";
import { Bar, Problem } from "../parts/widgets";
import { go, linkTo } from "../route";
import { changed } from "../tree";
import type { Place } from "../wire";
import { SIDES, lossText, moveText } from "../words";

export interface Question {
  place: Place;
  played: string;
  loss: number;
  about: string;
}

interface AskedProps {
  question: Question;
  title: string;
  back: string;
  onVerdict: (isRight: boolean) => void;
  onNext: (() => void) | undefined;
}

function Asked({
  question: { place, played, loss, about },
  title,
  back,
  onVerdict,
  onNext,
}: AskedProps) {
  const { game } = place;
  const [move, setMove] = useState<string | null>(null);
  const { answer: view, error } = useAsk("view", { ...place, from: 0 });
  const verdict = useAsk("judge", move === null ? null : { ...place, move });
  const isRight = verdict.answer && !verdict.answer.severity && move !== played;
  const cells = useMemo(
    () => view?.plies.reduce((cells, { change }) => changed(cells, change), view.cells),
    [view],
  );
  const next = () => {
    onVerdict(!!isRight);
    if (onNext) onNext();
    else go(back);
  };
  useKeys({ ArrowRight: next });
  if (!view || !cells)
    return (
      <main class="page">
        <Problem text={error} />
      </main>
    );

  const side = turnOf(cells);
  const bottom = game === "gomoku" ? USUAL_BOTTOM[game] : side;
  const marks: Marks = verdict.answer
    ? { arrows: [{ path: verdict.answer.better.path, tone: "best" }] }
    : { last: view.plies.at(-1)?.path };
  const choices = view.choices.map((choice) =>
    choice.move === "roll" ? { ...choice, label: "No double" } : choice,
  );
  return (
    <Stage
      {...{ game, cells, bottom }}
      players={SIDES}
      board={
        <Board
          {...{ game, cells, bottom, marks }}
          view={move === null ? Object.assign(view, { choices }) : undefined}
          onMove={setMove}
          confirms
        />
      }
    >
      <div class="head">
        <h2 class="fill">{title}</h2>
        <Tool icon="search" label="Open in Analyse" onClick={() => go(linkTo(place))} />
        <Tool icon="close" label="Leave the quiz" onClick={() => go(back)} />
      </div>
      <div class="scroll padded" role="status">
        {move === null && <h2>Find the best move for {SIDES[side]}</h2>}
        {move !== null && !verdict.answer && !verdict.error && <Bar label="Checking" />}
        <Problem text={verdict.error} />
        {move !== null && verdict.answer && (
          <>
            <h2 class={isRight ? "best" : "blunder"}>{isRight ? "Right" : "Not this time"}</h2>
            <p>
              You chose <b>{moveText(move)}</b>
              {verdict.answer.loss > 0.0005 && ` (${lossText(game, verdict.answer.loss)})`}. Best is{" "}
              <b class="best">{moveText(verdict.answer.better.move)}</b>. In the game it was{" "}
              <b>{moveText(played)}</b> ({lossText(game, loss)}).
            </p>
          </>
        )}
        <p class="quiet">{about}</p>
      </div>
      <div class="row foot">
        {move === null ? (
          <button onClick={() => setMove(played)}>Show the answer</button>
        ) : (
          <button onClick={() => setMove(null)}>Try again</button>
        )}
        <span class="fill" />
        <button class="primary" onClick={next}>
          {onNext ? "Next" : "Finish"}
        </button>
      </div>
    </Stage>
  );
}

export function Quiz({ questions, back }: { questions: Question[]; back: string }) {
  const [index, setIndex] = useState(0);
  const [right, setRight] = useState(0);
  const question = questions[index];
  if (!question)
    return (
      <main class="page">
        <p class="empty">
          There are no errors to try again. <a href={back}>Go back</a>
        </p>
      </main>
    );
  return (
    <Asked
      key={index}
      {...{ question, back }}
      title={`Problem ${index + 1} of ${questions.length}${index ? ` · ${right} right` : ""}`}
      onVerdict={(isRight) => setRight(right + +isRight)}
      onNext={index + 1 < questions.length ? () => setIndex(index + 1) : undefined}
    />
  );
}
