// Gives pieces an identity from one position to the next, so that they slide.

import { useRef } from "preact/hooks";
import type { Point } from "./pointer";

interface Token extends Point {
  side: number;
}

/** The tokens with their keys, in the order of the keys: a moved element would not animate. */
export function useTokens<T extends Token>(tokens: T[]): (T & { key: number })[] {
  const memory = useRef({ before: [] as (Token & { key: number })[], keys: 0 });
  const free = new Set(memory.current.before);
  const claim = (token: Token, reach: number) => {
    const distance = (old: Token) => Math.hypot(old.x - token.x, old.y - token.y);
    const near = [...free].filter((old) => old.side === token.side && distance(old) <= reach);
    const [nearest] = near.sort((a, b) => distance(a) - distance(b));
    if (nearest) free.delete(nearest);
    return nearest?.key;
  };
  const stayed = tokens.map((token) => claim(token, 0));
  const keyed = tokens.map((token, index) => {
    return { ...token, key: stayed[index] ?? claim(token, Infinity) ?? memory.current.keys++ };
  });
  memory.current.before = keyed;
  return keyed.sort((a, b) => a.key - b.key);
}
