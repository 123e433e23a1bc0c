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
import { Node } from "../tree";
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
  const isRight =
    verdict.answer &&
    !verdict.answer.severity &&
    move !== played &&
    verdict.answer.loss <= loss / 2;
  const cells = useMemo(() => view && Node.of(view).end().cells, [view]);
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
  return (
    <Stage
      {...{ game, cells, bottom }}
      players={SIDES}
      board={
        <Board
          {...{ game, cells, bottom, marks }}
          view={move === null ? view : undefined}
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
            {[
              ["Best", verdict.answer.better.move, 0] as const,
              ...(move === played ? [] : [["Your choice", move, verdict.answer.loss] as const]),
              ["In the game", played, loss] as const,
            ].map(([label, move, loss]) => (
              <div key={label} class="row">
                <span class="fill quiet">{label}</span>
                <b class={loss ? "" : "best"}>{moveText(move)}</b>
                {loss > 0 && <span class="quiet">{lossText(game, loss)}</span>}
              </div>
            ))}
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
