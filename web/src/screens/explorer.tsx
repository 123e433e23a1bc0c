// A game to walk through and play on from. Analysis, review and a match's games are all this.

import type { ComponentChildren } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { Board, USUAL_BOTTOM } from "../boards/board";
import type { Marks } from "../boards/props";
import { type Cursor, marksAt, shownAt } from "../cursor";
import { complain, useAsk, useKeys, useMedia, useStateFor, useStored } from "../hooks";
import { Assessment } from "../insights/cube";
import { Lines } from "../insights/lines";
import { Played } from "../insights/played";
import { Prover } from "../insights/proof";
import type { InsightProps } from "../insights/props";
import { Rollout } from "../insights/rollout";
import { Tables } from "../insights/tables";
import { Threats } from "../insights/threats";
import { Branches } from "../parts/branches";
import { Weighed } from "../insights/weighed";
import { Moves, Steps } from "../parts/moves";
import { Note } from "../parts/note";
import { Stage } from "../parts/stage";
import { Entry } from "../parts/widgets";
import { Engine } from "../transport";
import type { Ending, Pair, Place, Ply, Side, Upload, View } from "../wire";
import { SIDES, capital, other } from "../words";

interface ExplorerProps {
  base: Omit<Place, "moves">;
  cursor: Cursor;
  /** Given for a recorded game, where the engine is off until it is wanted. */
  record?: { players: Pair<string>; ending: Ending | null; plies: number; hasVariations: boolean };
  /** The games or the library that the position is looked up in. */
  collection?: { name: string; file: Upload };
  header: ComponentChildren;
  plot?: ComponentChildren;
  /** Has a column of its own where there is room, and else the first tab. */
  about: { name: string; content: ComponentChildren };
}

function randomThrow(throws: string[]): string {
  const die = () => 1 + Math.floor(6 * Math.random());
  const dice = [die(), die()].sort().reverse().join("");
  return throws.includes(dice) ? dice : randomThrow(throws);
}

/** Here the user throws the dice, so Roll is offered wherever they are due. */
function withRoll(view: View | undefined): View | undefined {
  const isDue = view && view.throws.length > 0 && view.choices.length === 0;
  return isDue ? { ...view, choices: [{ move: "roll", label: "Roll" }] } : view;
}

export function Explorer({ base, cursor, record, collection, header, plot, about }: ExplorerProps) {
  const engine = useContext(Engine);
  const { game } = base;
  const { node, goTo } = cursor;
  const shown = shownAt(game, node);
  const { cells } = shown;
  const place = shown.place(base);
  const { answer } = useAsk("view", { ...place, from: shown.depth });
  const view = useMemo(() => withRoll(answer), [answer]);
  const isOpen = !!view && !view.ending;

  const [bottom, setBottom] = useState<Side>(USUAL_BOTTOM[game]);
  const flip = () => setBottom(other(bottom));
  useKeys({ f: flip });
  const isStudy = !!(record ?? collection);
  const [isOn, setOn] = useStored(isStudy ? "engine.review" : "engine", !isStudy);
  const [deep, setDeep] = useStateFor(shown, false);
  const [lineMarks, setLineMarks] = useState<Marks>({});
  const [tabMarks, setTabMarks] = useState<Marks>({});

  const graft = (plies: Ply[], nth: number) => goTo(shown.graft(plies)[nth] ?? node);
  const enter = async (text: string) => {
    const move = text === "roll" && view?.throws.length ? randomThrow(view.throws) : text;
    const request = { ...place, moves: [...place.moves, move], from: shown.depth, strict: true };
    const after = await engine?.ask("view", request).catch(complain);
    if (after) graft(after.plies, 0);
    return !!after;
  };
  const play = (move: string) => void enter(move);
  const insight: InsightProps = { place, cells, view, play, graft, draw: setTabMarks };

  const players = record?.players ?? SIDES;
  const { fault } = node.ply;
  const isPhone = useMedia("(max-width: 799px)");
  const isWide = useMedia(`(min-width: ${game === "backgammon" ? 1420 : 1240}px)`);
  const candidates = fault?.candidates && (
    <Weighed
      key={node.depth}
      {...{ fault, played: node.ply, player: players[node.mover], draw: setTabMarks }}
    />
  );
  const tabs: Record<string, ComponentChildren> = {};
  const played = collection && <Played {...insight} file={collection.file} />;
  if (!record && played) tabs[collection.name] = played;
  if (!isWide && record) tabs[about.name] = about.content;
  if (isPhone && engine) tabs.Engine = <></>;
  tabs.Moves = <Moves game={game} cursor={cursor} />;
  if (isPhone && record && game === "backgammon")
    tabs.Plays = candidates ?? <p class="empty">An error has its candidates here.</p>;
  if (engine && game === "checkers") tabs.Tables = <Tables {...insight} />;
  if (engine && game === "gomoku") {
    tabs.Threats = <Threats {...insight} />;
    tabs.Proof = <Prover {...insight} cursor={cursor} />;
  }
  if (engine && game === "backgammon") {
    tabs.Cube = isOpen && <Assessment {...insight} />;
    tabs.Rollout = isOpen && <Rollout {...insight} />;
  }
  if (record?.hasVariations && game !== "backgammon")
    tabs.Tree = (
      <div class="padded">
        <Branches cursor={cursor} draw={setTabMarks} />
      </div>
    );
  if (record && played) tabs[collection.name] = played;
  if (!isWide && !record) tabs[about.name] = about.content;
  const [chosen, choose] = useState("");
  const [tab = "Moves"] = chosen in tabs ? [chosen] : Object.keys(tabs);

  const isThinking = isOn && isOpen && tab !== "Rollout";
  const asked = useAsk(
    "analyse",
    isThinking ? { ...place, lines: game === "backgammon" ? 5 : 3, deep } : null,
  );
  const score = (asked.answer ?? asked.news)?.lines[0]?.score ?? node.ply.score;
  const [gauge] = useStateFor(base.start, { share: 0.5 });
  gauge.share = view?.ending
    ? { 0: 1, 1: 0, draw: 0.5 }[view.ending.winner ?? "draw"]
    : (score?.share ?? gauge.share);

  const own = marksAt(game, node);
  const isQuiet = Object.keys(tabMarks).length > 0 || (game === "backgammon" && shown !== node);
  const branch = node.branch();
  const marks: Marks = {
    ...own,
    ...tabMarks,
    arrows: tabMarks.arrows ?? [...(lineMarks.arrows ?? []), ...(own.arrows ?? [])],
    order:
      branch &&
      node
        .line()
        .slice(branch.depth - 1)
        .flatMap(({ ply }) => ply.path),
  };
  const isAtEnd = record && !branch && node.depth === record.plies;
  const lines = engine && (
    <Lines
      {...{ ...insight, draw: setLineMarks, on: isOn, onSwitch: setOn, isQuiet }}
      asked={
        isThinking
          ? asked
          : { answer: { lines: [], depth: 0, nodes: 0, seconds: 0, source: null, warnings: [] } }
      }
      onDeeper={deep ? undefined : () => setDeep(true)}
    />
  );

  return (
    <Stage
      {...{ game, cells, bottom, players }}
      isOver={!!view?.ending || !!isAtEnd}
      gauge={(engine && isOn) || node.ply.score ? gauge.share : undefined}
      board={
        <Board {...{ game, cells, bottom, marks, view: isOpen ? view : undefined, onMove: play }} />
      }
      aside={
        isWide && (
          <>
            {header}
            <div class="scroll">{about.content}</div>
          </>
        )
      }
    >
      {!isWide && header}
      {!isPhone && lines}
      {(record ?? node.ply.comment ?? view?.ending) && (
        <Note
          {...{ game, cursor, players }}
          ending={(isAtEnd ? record.ending : null) ?? view?.ending}
        />
      )}
      {!isPhone && plot}
      <div class="tabs" role="tablist" hidden={Object.keys(tabs).length < 2}>
        {Object.keys(tabs).map((name) => (
          <button key={name} role="tab" aria-selected={name === tab} onClick={() => choose(name)}>
            {name}
          </button>
        ))}
      </div>
      <div class="scroll" role="tabpanel">
        {isPhone && <div hidden={tab !== "Engine"}>{lines}</div>}
        {isPhone && tab === about.name && plot}
        {tabs[tab]}
      </div>
      {!isPhone && tab === "Moves" && candidates}
      {isOpen && game === "gomoku" && view.prompt && (
        <div class="row wrap foot">
          <span class="fill">{capital(view.prompt)}</span>
          {view.choices.map(({ move, label }) => (
            <button key={move} class="small" onClick={() => play(move)}>
              {label}
            </button>
          ))}
        </div>
      )}
      {isOpen && !record && view.throws.length > 0 && (
        <div class="throws" role="group" aria-label="Choose the dice">
          {view.throws.map((dice) => (
            <button key={dice} onClick={() => play(dice)}>
              {dice}
            </button>
          ))}
        </div>
      )}
      {engine && <Entry label="Type a move" shortcut="m" onEnter={enter} />}
      <Steps cursor={cursor} onFlip={flip} />
    </Stage>
  );
}
