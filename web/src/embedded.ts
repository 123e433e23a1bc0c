// The data of a page that is one file. src/page writes it.

import type { Event, Heading, MatchReport, Sheet } from "./wire";

/** A list of games, each fetched when it is opened. */
export interface Shelf {
  headings: Heading[];
  sheet: (index: number, signal: AbortSignal) => Promise<Sheet>;
}

export interface Embedded extends Shelf {
  title: string;
  matches: MatchReport[];
  event: Event | null;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

export function embedded(): Embedded | null {
  const index = document.getElementById("index")?.textContent;
  if (!index) return null;
  // One line a game: its sheet, deflated, in base64.
  const lines = document.getElementById("games")?.textContent.split("\n") ?? [];
  const sheet = (index: number) => {
    const packed = new Blob([fromBase64(lines[index] ?? "")]).stream();
    const json = packed.pipeThrough(new DecompressionStream("deflate"));
    return new Response(json).json() as Promise<Sheet>;
  };
  return { ...(JSON.parse(index) as Omit<Embedded, "sheet">), sheet };
}
