// The static site at $SITE, and the npm package beside it, as scripts/build-wasm made them.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import type { Analysis, Engine, Place } from "../../src/wasm/gomoku";
import { open, press, see } from "../browser";
import { file, run } from "../program";

const site = process.env.SITE ?? assert.fail("set SITE to the address of the built site");

declare const engine: Engine;

/** A page with that game's `engine` from the npm package. */
async function withEngine(game: string): Promise<Page> {
  const page = await open(site);
  await page.evaluate(
    async (address) => {
      const module = (await import(address)) as { Engine: typeof Engine };
      Object.assign(globalThis, { engine: new module.Engine() });
    },
    new URL(`../npm/${game}.js`, site).href,
  );
  return page;
}

const POSITIONS = {
  checkers: ["B:W13,17,19,21,22,23,26:B1,2,6,9,10,12,14", "W:WK2,10,20,21:B1,3,K22,K23"],
  gomoku: ["c3e5d7", "h8i9j10i7i8"],
  backgammon: ["43", "43D-65R-55", "XGID=-a-BBBD-B--aaB---bbcbbA---:0:0:1:00:0:0:0:0:10"],
};

for (const [game, positions] of Object.entries(POSITIONS)) {
  test(`with a node limit, ${game} is searched exactly as the program does`, async () => {
    const page = await withEngine(game);
    const gist = ({ move, score, pv, depth, nodes }: Analysis) => [move, score, pv, depth, nodes];
    for (const position of positions) {
      const native = run(game, "best", position, "--nodes", "20000", "--json");
      const found = await page.evaluate((place) => engine.best(place, { nodes: 20_000 }), {
        position,
      });
      assert.deepEqual(gist(found), gist(JSON.parse(native) as Analysis));
    }
  });
}

test("an endless search sends lines, leaves others free, and stops with its last depth", async () => {
  const page = await withEngine("gomoku");
  const place: Place = { position: "h8", moves: ["i9"], rules: { rule: "renju", size: 15 } };
  const { depths, answer, turn } = await page.evaluate(async (place) => {
    const [stop, depths] = [new AbortController(), [] as number[]];
    let heard = () => {};
    const onLines = ({ depth }: Analysis) => depths.push(depth) === 3 && heard();
    const searching = engine.best(place, { infinite: true, onLines, signal: stop.signal });
    await new Promise<void>((resolve) => (heard = resolve));
    const { turn } = await engine.position(place);
    stop.abort();
    return { depths, answer: await searching, turn };
  }, place);
  assert.equal(turn, "Black");
  assert.equal(answer.depth, depths.at(-1));
  assert.match(answer.move ?? "", /^[a-o]\d+$/);
});

test("bad input is refused with its cause, and the engine goes on", async () => {
  const page = await withEngine("checkers");
  await assert.rejects(
    page.evaluate(() => engine.best({ moves: ["11-17"] })),
    /bad move "11-17"/,
  );
  assert.equal((await page.evaluate(() => engine.position())).moves.length, 7);
});

test("after one visit the site analyses and reviews offline", async () => {
  const page = await open(site);
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.context().setOffline(true);
  await page.goto(`${site}index.html#/analyse/gomoku`);
  await see(page, ".lines", /[a-o]\d+/);
  await page.getByRole("link", { name: "Review", exact: true }).click();
  const game = file("game.pdn", "1. 11-15 24-20 2. 15-19 23x16 3. 12x19 27-24 *");
  await page.locator("input[type=file]").setInputFiles(game);
  await see(page, "table", "Blunders");
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await press(page, /^Backgammon/);
  await press(page, "Play backgammon");
  await see(page, ".prompt");
});
