import { EngineBase, type Settings } from "./engine.js";
import { Pool } from "./pool.js";

export type { Analysis, Line, Place, Position, Search, Settings } from "./engine.js";

/** @internal */
export const pool = new Pool(
  new URL("./gomoku.wasm", import.meta.url),
  () => new Worker(new URL("./gomoku.worker.js", import.meta.url), { type: "module" }),
);

/** The gomoku engine. */
export class Engine extends EngineBase {
  /** `options` are the engine's, such as `{ Level: "club", Hash: 16 }`. */
  constructor(options: Settings = {}) {
    super(pool, options);
  }
}
