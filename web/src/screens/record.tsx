// One recorded game out of a list: from a file, or from a match.

import type { ComponentChildren } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { type Cursor, shownAt, useCursor } from "../cursor";
import type { Shelf } from "../embedded";
import { useKeys, useTask } from "../hooks";
import { Tool } from "../parts/icons";
import { numberOf, quote } from "../parts/moves";
import { LineOfPlay, follow } from "../parts/note";
import { EnginePlots, Plot } from "../parts/plot";
import { Figures, Problem, Stone } from "../parts/widgets";
import { type Route, go, linkTo, useAddress } from "../route";
import { Engine } from "../transport";
import { Node } from "../tree";
import type { Figure, MatchReport, Sheet, Upload } from "../wire";
import { BOTH, duration, endingText, lossText, messageOf, namesOf } from "../words";
import { Explorer } from "./explorer";

const WORST = 8;

interface RecordProps {
  route: Route;
  shelf: Shelf;
  index: number;
  /** The address of a game but for its number, and that of the list. */
  base: string;
  list: string;
  /** Takes the place of the shelf's sheet, once there is one. */
  reviewed?: Sheet;
  match?: MatchReport | null;
  collection?: Upload;
  /** The review's progress, and what else the screen offers. */
  status?: ComponentChildren;
  actions?: ComponentChildren;
}

function faultsOf({ root }: Cursor): Node[] {
  return root.rest().filter(({ ply }) => ply.fault);
}

/** How long each player thought, where the record says. */
function timesOf({ root }: Cursor): Figure[] {
  const times = BOTH.map((side) =>
    root.rest().flatMap((node) => (node.mover === side ? (node.ply.millis ?? []) : [])),
  );
  const sum = (millis: number[]) => millis.reduce((sum, more) => sum + more, 0);
  const row = (label: string, of: (millis: number[]) => number): Figure => {
    return { label, values: [duration(of(times[0] ?? [])), duration(of(times[1] ?? []))] };
  };
  if (times.flat().length === 0) return [];
  return [
    row("In all", sum),
    row("A move", (millis) => sum(millis) / (millis.length || 1)),
    row("Longest", (millis) => Math.max(0, ...millis)),
  ];
}

function Summary({
  sheet,
  cursor,
  match,
  actions,
}: { sheet: Sheet; cursor: Cursor } & Pick<RecordProps, "match" | "actions">) {
  const [showsAll, setShowsAll] = useState(false);
  const players = namesOf(sheet.players);
  const faults = faultsOf(cursor).sort(
    (a, b) => (b.ply.fault?.loss ?? 0) - (a.ply.fault?.loss ?? 0),
  );
  const times = timesOf(cursor);
  // The match's table is further down, so its rating also stands beside the game's.
  const figures = (sheet.figures ?? []).flatMap((figure) => {
    const whole = figure.label === "PR" && match?.figures.find(({ label }) => label === "PR");
    return whole ? [figure, { ...whole, label: "PR of the match" }] : [figure];
  });
  const position = cursor.node.ply.fault?.position;
  return (
    <div class="padded">
      {sheet.ending && <p class="ending">{endingText(sheet.ending, players)}</p>}
      {sheet.notes?.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {sheet.solution && (
        <p>
          <span class="best">Best play</span>{" "}
          <LineOfPlay nodes={follow(cursor.root, sheet.solution)} cursor={cursor} />
        </p>
      )}
      {sheet.figures && <Figures title="This game" players={players} figures={figures} coloured />}
      {times.length > 0 && <Figures title="Time" players={players} figures={times} coloured />}
      {sheet.reviewed && (
        <div role="group" aria-label="Worst errors">
          <h3>{faults.length ? "Worst errors" : "No errors were found"}</h3>
          {faults.slice(0, showsAll ? undefined : WORST).map((node) => (
            <button
              key={node.depth}
              class="item"
              aria-pressed={node === cursor.node}
              onClick={() => cursor.goTo(node)}
            >
              <Stone side={node.mover} />
              <b class={`fill ${node.ply.fault?.severity ?? ""}`}>
                {numberOf(sheet.game, node)}. {quote(node)}
              </b>
              <span class="quiet">{lossText(sheet.game, node.ply.fault?.loss ?? 0)}</span>
            </button>
          ))}
          {faults.length > WORST && !showsAll && (
            <button class="small" onClick={() => setShowsAll(true)}>
              Show all {faults.length}
            </button>
          )}
        </div>
      )}
      {position && <output class="position">{position}</output>}
      {actions}
      {match && match.games > 1 && <Figures title={`All ${match.games} games`} {...match} />}
      {sheet.tags.length > 0 && (
        <dl class="tags">
          {sheet.tags.map(([name, value]) => (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          ))}
        </dl>
      )}
    </div>
  );
}

function Game({
  sheet,
  route,
  shelf,
  index,
  base,
  list,
  collection,
  status,
  ...props
}: RecordProps & { sheet: Sheet }) {
  const engine = useContext(Engine);
  const [root] = useState(() => Node.root(sheet.cells));
  // The review arrives later, and is laid over the game where the user stands in it.
  useMemo(() => {
    root.ply = { ...root.ply, comment: sheet.comment || undefined, score: sheet.score };
    root.graft(sheet.plies, true);
    root.graft(sheet.solution ?? [], true);
  }, [root, sheet]);
  const cursor = useCursor(root, () => root.rest()[Number(route.query.get("ply")) - 1] ?? root);
  const { node } = cursor;
  const depth = node.branch()?.parent?.depth ?? node.depth;
  useAddress(`${base}/${index + 1}${depth ? `?ply=${depth}` : ""}`);

  const { headings } = shelf;
  const turn = (by: number) =>
    headings[index + by] ? () => go(`${base}/${index + by + 1}`) : undefined;
  const faults = faultsOf(cursor);
  useKeys({
    PageUp: turn(-1),
    PageDown: turn(1),
    n: () => cursor.goTo(faults.find((fault) => fault.depth > depth) ?? node),
    p: () => cursor.goTo(faults.findLast((fault) => fault.depth < depth) ?? node),
  });
  const players = namesOf(sheet.players);
  const isTimed =
    sheet.plies.some((ply) => ply.millis !== undefined) && sheet.plies.some((ply) => ply.score);
  const analyse = () => go(linkTo(shownAt(sheet.game, node).place(sheet)));
  const header = (
    <>
      <div class="head">
        <Tool icon="list" label="All games" onClick={() => go(list)} />
        <h2 class="fill">
          Game {headings[index]?.label}
          {headings.length > 1 && <span class="quiet"> of {headings.at(-1)?.label}</span>}
        </h2>
        {engine && <Tool icon="search" label="Open in Analyse" onClick={analyse} />}
        {headings.length > 1 && (
          <>
            <Tool icon="back" label="Previous game" shortcut="Page Up" onClick={turn(-1)} />
            <Tool icon="forward" label="Next game" shortcut="Page Down" onClick={turn(1)} />
          </>
        )}
      </div>
      {status}
    </>
  );
  return (
    <Explorer
      {...{ cursor, header }}
      collection={collection && { name: "Played", file: collection }}
      base={sheet}
      record={{
        players,
        ending: sheet.ending,
        plies: sheet.plies.length,
        hasVariations: sheet.plies.some((ply) => ply.alternatives),
      }}
      plot={
        sheet.reviewed
          ? sheet.plies.length > 0 && <Plot cursor={cursor} />
          : isTimed && <EnginePlots {...{ cursor, players }} />
      }
      about={{ name: "Summary", content: <Summary {...{ sheet, cursor, ...props }} /> }}
    />
  );
}

export function Record(props: RecordProps) {
  const { shelf, index, list, reviewed } = props;
  const [loaded, setLoaded] = useState<{ sheet?: Sheet; error?: string }>({});
  const heading = shelf.headings[index];
  useTask(heading && !heading.error ? index : null, async (signal) => {
    const sheet = shelf.sheet(index, signal);
    setLoaded(
      await sheet.then(
        (sheet) => ({ sheet }),
        (error: unknown) => ({ error: messageOf(error) }),
      ),
    );
  });
  const sheet = reviewed ?? loaded.sheet;
  const error = heading ? (heading.error ?? loaded.error) : "There is no such game.";
  if (sheet) return <Game {...props} sheet={sheet} />;
  if (!error) return null;
  return (
    <main class="page">
      <section class="card padded">
        <h2>Game {heading?.label ?? index + 1} cannot be shown</h2>
        <Problem text={error} />
        <a href={list}>All games</a>
      </section>
    </main>
  );
}
