// The board as a static site: the engines are WebAssembly, and games are kept by the browser.

import { render } from "preact";
import { App } from "../app";
import "../style/index.css";
import { Engine, type Transport } from "../transport";
import { pool as backgammon } from "../wasm/backgammon";
import { pool as checkers } from "../wasm/checkers";
import { pool as gomoku } from "../wasm/gomoku";
import type { GameName } from "../wire";

const POOLS = { checkers, gomoku, backgammon };

const transport: Transport = {
  async ask(ask, request, options = {}) {
    // Any module can tell which game a file holds.
    const { game = "checkers", saved } = request as { game?: GameName; saved?: unknown };
    const key = `trilude-game-${game}`;
    switch (ask) {
      case "hello":
        return { given: null } as never;
      case "load":
        return JSON.parse(localStorage.getItem(key) ?? "null") as never;
      case "save":
        localStorage.setItem(key, JSON.stringify(saved));
        return null;
      default:
        return POOLS[game].ask({ ask, ...request }, options);
    }
  },
};

const root = document.body.appendChild(document.createElement("div"));
root.id = "app";
render(
  <Engine.Provider value={transport}>
    <App isLost={false} />
  </Engine.Provider>,
  root,
);

// Only a secure origin has service workers. Elsewhere the site works, but not offline.
if (isSecureContext) navigator.serviceWorker.register("offline.js").catch(console.warn);
