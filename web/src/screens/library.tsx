// A renju library, walked on the board. The engine looks each position up, so size is no matter.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { useCursor } from "../cursor";
import { useAsk } from "../hooks";
import { Tool } from "../parts/icons";
import { type Route, go, linkTo, placeOf, useAddress } from "../route";
import { Node } from "../tree";
import type { Place, Upload, View } from "../wire";
import { Explorer } from "./explorer";

const START: Place = { game: "gomoku", rules: { rule: "renju" }, start: "startpos", moves: [] };

interface LibraryProps {
  file: Upload;
  opener: ComponentChildren;
}

function Walk({ view, file, opener }: LibraryProps & { view: View }) {
  const root = useMemo(() => Node.of(view), [view]);
  const cursor = useCursor(root, () => root.end());
  const place = cursor.node.place(START);
  useAddress(linkTo(place, "review"));
  const header = (
    <div class="head">
      <h2 class="fill">{file.name}</h2>
      <Tool icon="search" label="Open in Analyse" onClick={() => go(linkTo(place))} />
    </div>
  );
  const content = (
    <div class="padded">
      <p class="hint">
        Play a move to follow it. A position is found however it was reached, and in any of its
        mirror images.
      </p>
      {opener}
    </div>
  );
  return (
    <Explorer
      {...{ cursor, header }}
      base={START}
      collection={{ name: "Library", file }}
      about={{ name: "File", content }}
    />
  );
}

export function Library({ route, ...props }: LibraryProps & { route: Route }) {
  const view = useAsk("view", { ...START, moves: placeOf(route)?.moves ?? [], from: 0 }).answer;
  return view && <Walk view={view} {...props} />;
}
