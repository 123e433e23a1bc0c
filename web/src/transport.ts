// The page's one way to the engine.

import { createContext } from "preact";
import type { Asks } from "./wire";

export interface AskOptions<News> {
  /** Stops the work. */
  signal?: AbortSignal;
  onNews?: (news: News) => void;
}

export interface Transport {
  /** Requests run side by side: one that is quick never waits for a search. */
  ask<Name extends keyof Asks>(
    name: Name,
    request: Asks[Name]["request"],
    options?: AskOptions<Asks[Name]["news"]>,
  ): Promise<Asks[Name]["answer"]>;
}

/** The engine cannot be reached, as opposed to refusing a request. */
export class Lost extends Error {}

/** `null` in a page that is a file and has no engine. */
export const Engine = createContext<Transport | null>(null);
