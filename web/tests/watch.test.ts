import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, fits, open, press, see, shot } from "./browser";
import { folder, run, serve, start, until } from "./program";

const ENGINES = ["--engine", "self", "--engine", "self"];

test("a running match is watched, with its SPRT, its games in play and those that end", async () => {
  const flags =
    "match gomoku --size 9 --time 60ms --games 400 --sprt 0,5 --concurrency 1 --out live";
  const runner = start(...flags.split(" "), ...ENGINES);
  await until(() => existsSync(join(folder, "live", "playing.json")));
  const page = await open((await serve("live")).address);
  await see(page, ".verdict", "Running");
  await see(page, "[aria-label=SPRT]", "LLR");
  await see(page, "figure .score");
  await see(page, ".games .link");
  await shot(page, "watch");
  runner.kill("SIGINT");
  await once(runner, "exit");
  await see(page, ".verdict", "Stopped");
  await page.getByRole("link", { name: "Game 1", exact: true }).click();
  await page.locator(".moves .move:not(.imposed)").first().click();
  await see(page, ".note", /ms.*(Black|White|Even)/);
  await see(page, '[aria-label="Each engine\'s time"] canvas');
  await shot(page, "watch-game");
  await page.goBack();
  await see(page, "[aria-label=Standings]");
});

test("a report works from a file, speaks of every engine and links to its games", async () => {
  run(
    ..."match checkers --nodes 60 --games 12 --max-plies 60 --seed 1 --out three --engine self".split(
      " ",
    ),
    ...ENGINES,
  );
  const page = await open(join(folder, "three", "report.html"), { colorScheme: "dark" });
  await see(page, "[aria-label='Elo over games'] canvas");
  assert.equal(await page.locator("[aria-label=Standings] tbody tr", { hasText: "±" }).count(), 3);
  await see(page, "[aria-label=Crosstable]");
  await shot(page, "report");
  await page.getByRole("link", { name: "Game 7", exact: true }).click();
  await press(page, "Last move");
  await see(page, ".note .ending");
  await press(page, "Next game");
  await see(page, "h2", "Game 8");
  await page.goBack();
  await see(page, "h2", "Game 7");
});

test("a few games get no error band, and a backgammon match lists each of its games", async () => {
  run(
    ..."match backgammon --match 3 --depth 1 --games 2 --seed 1 --out few".split(" "),
    ...ENGINES,
  );
  const page = await open(join(folder, "few", "report.html"), PHONE);
  await see(page, ".hint", "too few for an error bar");
  assert.equal(await page.locator("canvas, th:has-text('±')").count(), 0);
  await fits(page);
  await shot(page, "report-phone");
  await page
    .getByRole("link", { name: /^Game 1/ })
    .first()
    .click();
  await press(page, "Next move");
  await see(page, ".arrow.played");
});
