// The analysis board. Its address is always a link to the position on it.

import { useMemo } from "preact/hooks";
import { type Cursor, useCursor } from "../cursor";
import { download } from "../files";
import { complain, isTyping, useAsk, useEngine, useListener, useStored } from "../hooks";
import { Icon, type IconName } from "../parts/icons";
import { Settings, useGameInfo } from "../parts/settings";
import { Entry, Problem, Segments } from "../parts/widgets";
import { type Route, go, linkTo, parseRoute, placeOf, useAddress } from "../route";
import { Node } from "../tree";
import type { GameName, Place, View } from "../wire";
import { GAMES, capital } from "../words";
import { Editor } from "./editor";
import { Explorer } from "./explorer";

const FORMS = { checkers: "a FEN", gomoku: "moves or stones", backgammon: "an XGID or GNU ID" };

/** The settings that the moves so far cannot outlive. */
const RESTARTING = ["size", "variant", "opening-rule"];

function fresh(game: GameName): Place {
  return { game, rules: {}, start: "startpos", moves: [] };
}

function copy(text: string, what: string): void {
  navigator.clipboard.writeText(text).then(() => complain(`${what} is copied`), complain);
}

function Position({
  place,
  cursor,
  read,
}: {
  place: Place;
  cursor: Cursor;
  read: (text: string) => Promise<boolean>;
}) {
  const engine = useEngine();
  const { game, rules, start } = place;
  const { info, error } = useGameInfo(game, rules);
  const text = useAsk("view", { ...place, from: place.moves.length }).answer?.position ?? "";
  const { root, node, goTo } = cursor;
  const save = async () => {
    const plies = root.children[0]?.written() ?? [];
    const games = [{ rules, start, players: ["", ""] as [string, string], ending: null, plies }];
    const { extension, text } = await engine.ask("write", { game, games });
    download(`analysis.${extension}`, text);
  };
  const action = (icon: IconName, label: string, onClick: (() => void) | undefined) => (
    <button class="item" disabled={!onClick} onClick={onClick}>
      <Icon name={icon} />
      {label}
    </button>
  );
  const { parent } = node;
  const promote = () => {
    node.promote();
    goTo(node);
  };
  const remove = () => {
    node.remove();
    goTo(parent ?? root);
  };
  return (
    <div class="padded form">
      <Entry label={`Paste ${FORMS[game]}`} onEnter={read} />
      <output class="position" aria-label="Position">
        {text}
      </output>
      <div>
        {action("edit", "Set up a position", () => go(linkTo(place, "setup")))}
        {action("plus", "New board", () => go(linkTo({ ...fresh(game), rules })))}
        {action("copy", "Copy the position", () => copy(text, "The position"))}
        {action("link", "Copy a link to it", () => copy(location.href, "The link"))}
        {action("download", "Download with variations", () => void save().catch(complain))}
        {action("promote", "Make this the main line", node.branch() && promote)}
        {action("remove", "Delete from this move", parent ? remove : undefined)}
      </div>
      <Settings
        settings={
          info?.settings.filter(
            (setting) => setting.forPositions && (game !== "backgammon" || start === "startpos"),
          ) ?? []
        }
        {...{ error, rules }}
        onChange={(changed) => {
          const keepsMoves = RESTARTING.every((name) => changed[name] === rules[name]);
          go(linkTo({ ...(keepsMoves ? place : fresh(game)), rules: changed }));
        }}
      />
    </div>
  );
}

function GamePicker({ game }: { game: GameName }) {
  return (
    <div class="head">
      <Segments
        label="Game"
        value={game}
        options={GAMES.map((game) => [game, capital(game)])}
        onChange={(game) => go(linkTo(fresh(game)))}
      />
    </div>
  );
}

function Analysis({ first, view }: { first: Place; view: View }) {
  const engine = useEngine();
  const root = useMemo(() => Node.of(view), [view]);
  const cursor = useCursor(root, () => root.end());
  const place = cursor.node.place(first);
  useAddress(linkTo(place));

  /** Takes a position in any of its notations, or a link to one from this or an earlier run. */
  const read = async (text: string) => {
    const linked = text.includes("#/analyse/") ? placeOf(parseRoute(text)) : undefined;
    const found =
      linked ??
      (await engine.ask("read", { game: first.game, rules: first.rules, text }).catch(complain));
    if (found) go(linkTo(found));
    return !!found;
  };
  useListener("paste", (event) => {
    const text = event.clipboardData?.getData("text").trim();
    if (text && (!isTyping(event) || text.includes("\n"))) void read(text);
  });
  return (
    <Explorer
      base={first}
      cursor={cursor}
      header={<GamePicker game={first.game} />}
      about={{ name: "Position", content: <Position {...{ place, cursor, read }} /> }}
    />
  );
}

export function Analyse({ route }: { route: Route }) {
  const [usual] = useStored<GameName>("game", "checkers");
  const first = placeOf(route) ?? fresh(usual);
  const { answer, error } = useAsk("view", { ...first, from: 0 });
  if (error) {
    return (
      <main class="page">
        <section class="card padded">
          <h2>This position cannot be shown</h2>
          <Problem text={error} />
          <div class="row">
            <button onClick={() => history.back()}>Go back</button>
            <button onClick={() => go(linkTo(fresh(first.game)))}>New board</button>
          </div>
        </section>
      </main>
    );
  }
  if (!answer) return null;
  if (route.parts[0] === "setup") return <Editor place={first} view={answer} />;
  return <Analysis first={first} view={answer} />;
}
