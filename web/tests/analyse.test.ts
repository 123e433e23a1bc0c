import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import {
  PHONE,
  at,
  drag,
  fits,
  gomokuPoint,
  middle,
  open,
  press,
  see,
  shot,
  tab,
  type,
} from "./browser";
import { serve, until } from "./program";

const { address, server } = await serve();
const analyse = (link: string) => `${address}#/analyse/${link}`;

test("live lines are stepped through, with variations, a link and Back", async () => {
  const page = await open(analyse("checkers?moves=11-15_23-19"));
  await type(page, "Type a move", "9-13");
  await see(page, ".moves", "9-13");
  await type(page, /^Paste/, "W:W17,19,21,22,24,25,28,30:B2,5,6,7,10,11,12,13");
  await see(page, ".position", "W:W17,19");
  await see(page, ".line .move:nth-child(4)");
  await page.locator(".line .move:nth-child(3)").first().dispatchEvent("click");
  await page.waitForURL(/moves=[^_]+_[^_]+_[^_]+$/);
  await page.getByLabel("Engine").uncheck();
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(/moves=[^_]+(_[^_]+){3}$/);
  const position = await page.locator(".position", { hasText: /^W:/ }).innerText();
  await page.reload();
  await see(page, ".position", position);

  await page.goBack();
  await see(page, ".moves", "9-13");
  await page.keyboard.press("ArrowLeft");
  await see(page, ".board.live");
  await drag(page, await middle(page, "[data-spot='8']"), await middle(page, "[data-spot='11']"));
  await see(page, ".variation", "8-11");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download with variations"),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /9-13 \( ?2\. 8-11 ?\)/);
  await press(page, "Make this the main line");
  await see(page, ".variation", "9-13");
  await type(page, /^Paste/, "W:W99:B1");
  await see(page, ".notice", "expected a square from 1 to 32");
});

test("two captures with the same ends are told apart jump by jump", async () => {
  const page = await open(analyse("checkers?start=B:W6,7,14,15,32:B2"));
  await see(page, ".board.live");
  for (const square of [2, 11, 18])
    await page.mouse.click(...(await middle(page, `[data-spot='${square}']`)));
  await see(page, ".moves", "2x11x18");
});

test("a position is set up, and each move has its table result and MTC", async () => {
  const page = await open(analyse("checkers"));
  await press(page, "Set up a position");
  await press(page, "Clear");
  for (const [brush, square] of [
    [0, 12],
    [1, 28],
    [3, 23],
    [3, 27],
  ] as const) {
    await page.getByLabel("Piece").getByRole("button").nth(brush).click();
    await page.mouse.click(...(await middle(page, `[data-spot='${square}']`)));
  }
  await press(page, "White");
  await shot(page, "setup");
  await press(page, "Analyse");
  await see(page, ".position", "W:WK23,K27:B12,K28");
  await tab(page, "Tables");
  await see(page, ".item", /MTC \d+Win/);
  await see(page, ".item", "Draw");
  await shot(page, "analyse-tables");
});

test("donors and the acceptor are drawn, and a proof is walked to its five", async () => {
  const page = await open(analyse("gomoku?start=b:d8,e8,h9,i7,i10,j11,l5,m5,n5:c8,k12,o5"), {
    colorScheme: "dark",
  });
  await tab(page, "Threats");
  await see(page, ".sequences", "Acceptor");
  assert(
    (await page.locator(".segment.donor").count()) > 0 && (await page.locator(".sign").count()) > 0,
  );
  await shot(page, "analyse-threats");

  await page.getByLabel("Engine").uncheck();
  await page.goto(analyse("gomoku?rule=renju&moves=h8_a1_i8_a3_h9_a5_i10_o15"));
  await tab(page, "Proof");
  await press(page, "Prove a win for Black");
  await see(page, "[role=status]", /Black wins by threats\. The proof has [\d,]+ moves/);
  await shot(page, "analyse-proof");
  await page.getByLabel("Branches").getByRole("button").last().click();
  await press(page, "Last move");
  await see(page, ".note", "Black wins · five in a row");
});

test("a forbidden point is marked, and cannot be played", async () => {
  const page = await open(analyse("gomoku?rule=renju&moves=g8_a1_i8_a3_h7_a5_h9_a7"));
  await see(page, ".board.live .forbidden");
  assert.deepEqual(
    (await middle(page, ".forbidden")).map(Math.round),
    (await gomokuPoint(page, "h8")).map(Math.round),
  );
  await type(page, "Type a move", "h8");
  await see(page, ".notice", "forbidden");
});

test("backgammon plays have arrows, equities and Nactation, and are rolled out", async () => {
  const page = await open(analyse("backgammon"));
  await press(page, "31");
  await see(page, ".candidate:first-of-type", /8\/5 6\/5 31P\+0\.\d{3}/);
  await see(page, ".candidate small", "–");
  assert.equal(await page.locator(".arrow.best").count(), 2);
  await shot(page, "analyse-backgammon");
  // One man is dragged the whole throw, from the mid-point.
  await drag(page, await at(page, 90, 200), await at(page, 246, 560));
  await see(page, ".moves", "31: 13/9");

  await type(page, /^Paste/, "XGID=--BBBBB-------------bbbbb-:0:0:1:00:0:0:0:0:10");
  await see(page, ".position", "--BBBBB-");
  await tab(page, "Cube");
  await see(page, "[aria-label=Cube]", "Double, take");
  await see(page, "table", "Pipples");
  await shot(page, "analyse-cube");
  await tab(page, "Rollout");
  await press(page, "144");
  await press(page, "Roll out");
  await see(page, "[role=status]", "144 games each");
  await shot(page, "analyse-rollout");
});

test("a backgammon position is set up on a phone", async () => {
  const page = await open(analyse("backgammon"), PHONE);
  await press(page, "Roll");
  await see(page, ".candidate");
  await fits(page, ".board", ".candidate", ".steps");
  await shot(page, "analyse-phone");
  await tab(page, "Position");
  await press(page, "Set up a position");
  await press(page, "Clear");
  await page.touchscreen.tap(...(await at(page, 710, 480)));
  await page.getByLabel("Piece").getByRole("button", { name: "White" }).click();
  await page.touchscreen.tap(...(await at(page, 710, 100)));
  await page.getByLabel("Dice").selectOption("21");
  await page.getByLabel("To move").getByRole("button", { name: "Black" }).click();
  await shot(page, "setup-phone");
  await press(page, "Analyse");
  await page.waitForURL(/XGID%3D-C-{22}b-:0:0:1:21/);
});

test("a closed tab stops its search", async () => {
  const threads = () => readdirSync(`/proc/${server.pid}/task`).length;
  const page = await open(analyse("gomoku?moves=h8_i9"));
  await see(page, ".line");
  const busy = threads();
  await page.close();
  // Left alone, the search would go on for 20 seconds.
  await until(() => threads() < busy);
});
