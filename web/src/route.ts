// Where the user is, kept after the # of the address so that it also works from a file.

import { useEffect, useState } from "preact/hooks";
import type { GameName, Place } from "./wire";
import { GAMES } from "./words";

export interface Route {
  parts: string[];
  query: URLSearchParams;
  /** Differs from one visit to the next, even of the same address. */
  visit: number;
}

let visits = 0;

export function parseRoute(address: string): Route {
  const [path = "", query] = address.replace(/^[^#]*#?\/?/, "").split("?");
  return {
    parts: path.split("/").filter(Boolean),
    query: new URLSearchParams(query),
    visit: visits++,
  };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(() => parseRoute(location.hash));
  useEffect(() => {
    const follow = () => setRoute(parseRoute(location.hash));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

export function go(hash: string): void {
  if (location.hash === hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}

/** Keeps the address true to the screen, without adding to what Back goes through. */
export function useAddress(hash: string): void {
  useEffect(() => {
    try {
      history.replaceState(null, "", hash);
    } catch {
      // Browsers refuse a flood of these, as from a key that is held down.
    }
  }, [hash]);
}

export function gameOf(name: string | undefined): GameName | undefined {
  return GAMES.find((game) => game === name);
}

export function linkTo({ game, rules, start, moves }: Place, screen = "analyse"): string {
  const query = new URLSearchParams(rules);
  if (start !== "startpos") query.set("start", start);
  if (moves.length > 0) query.set("moves", moves.join("_"));
  const text = query.toString().replace(/%(2F|3A|2C|28|29)/g, decodeURIComponent);
  return `#/${screen}/${game}${text && "?"}${text}`;
}

export function placeOf({ parts, query }: Route): Place | undefined {
  const game = gameOf(parts[1]);
  const { start = "startpos", moves, ...rules } = Object.fromEntries(query);
  return game && { game, rules, start, moves: moves ? moves.split("_") : [] };
}
