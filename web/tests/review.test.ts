import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FOUL, MAT, PDN } from "./games";
import { PHONE, fits, gomokuPoint, middle, open, press, see, shot, tab, type } from "./browser";
import { file, folder, run, serve } from "./program";

/** Writes the page of a record, even if one of its games is refused. */
function pageOf(name: string, text: string, ...flags: string[]): string {
  const page = join(folder, `${name}.html`);
  try {
    run("review", file(name, text), "--html", page, ...flags);
  } catch (error) {
    assert.match(String(error), /could not be read/);
  }
  return page;
}

test("a dropped file is reviewed, and an error leads to its better line and to a quiz", async () => {
  const page = await open(`${(await serve()).address}#/review`);
  await shot(page, "review-empty");
  const dropFile = (name: string, text: string) =>
    page.evaluate(
      ([name, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [name, text] as const,
    );
  await see(page, ".drop");
  await dropFile("notes.txt", "hello");
  await see(page, ".problem", "no game record");
  await dropFile("games.pdn", PDN);
  await page.getByRole("link", { name: "Game 1" }).click();
  await page.getByLabel("Worst errors").getByRole("button", { name: /12-16/ }).click();
  await see(page, ".note", /(Blunder|Mistake), /);
  await see(page, ".arrow.best");
  await shot(page, "review-checkers");
  await page.locator(".note .move").nth(1).click();
  await see(page, ".variation [aria-current=true]");
  await press(page, "Back to the game");
  await see(page, ".note", "12-16");

  await press(page, "First move");
  await tab(page, "Played");
  await see(page, ".item", /11-151 game/);
  await see(page, ".item", /9-131 game/);
  await shot(page, "review-played");
  await press(page, "Try the errors again");
  await press(page, "Show the answer");
  await see(page, "[role=status]", "Not this time");
  await shot(page, "quiz");
});

test("a match that is named to the server has each game's PR and the match's, both labelled", async () => {
  const page = await open((await serve(file("match.mat", MAT))).address, { colorScheme: "dark" });
  await see(page, "[aria-label='This game']", "PR");
  await see(page, "[aria-label='All 2 games']", "PR");
  await page
    .getByLabel("Worst errors")
    .getByRole("button", { name: /8\/3 8\/2/ })
    .click();
  assert.equal(await page.locator(".arrow.blunder").count(), 2);
  await see(page, ".arrow.best");
  await shot(page, "review-backgammon");
  await press(page, "Next game");
  await see(page, ".moves", "13/7 8/7");
  await page.goBack();
  await see(page, ".note", "8/3 8/2");
  await type(page, "Type a move", "21/10");
  await see(page, ".variation", "21/10");
});

test("a page works from a file: its text stays text, and Back shows the right game", async () => {
  const page = await open(pageOf("games.pdn", PDN, "--nodes", "3000"));
  await see(page, ".games", "<img src=x onerror=alert(1)>");
  await see(page, ".games", /Could not be read: line 15/);
  await shot(page, "page-list");
  await page.getByRole("link", { name: "Game 1" }).click();
  await see(page, ".seat", "Ann </script><b>");
  for (let step = 0; step < 3; step++) await page.keyboard.press("ArrowRight");
  await see(page, ".note", "A <i>note</i> & more");
  assert.equal(await page.locator("img, i").count(), 0);
  await press(page, "Next game");
  await see(page, ".seat", "Cy");
  await page.goBack();
  await see(page, ".note", "8-11");
  await page.mouse.click(...(await middle(page, ".plot")));
  await see(page, ".note", "12-16");
  await page.goBack();
  await see(page, ".games");
});

test("a forbidden move loses, by the note, the score and the verdict alike", async () => {
  const page = await open(pageOf("foul.sgf", FOUL, "--nodes", "2000", "--opening", "4"));
  await see(page, "aside", "Wu wins · forbidden move");
  assert.equal(await page.locator(".move.imposed:not(.blunder)").count(), 4);
  await page.keyboard.press("End");
  await see(page, ".note", "Wu wins · forbidden move");
  await see(page, ".note .score", "White wins");
  assert.equal(await page.locator(".board .disc").count(), 9);
  await shot(page, "page-foul");
});

test("on a phone the board and its note are on the screen together", async () => {
  for (const [name, text] of [
    ["match.mat", MAT],
    ["foul.sgf", FOUL],
  ] as const) {
    const page = await open(pageOf(name, text, "--depth", "2"), PHONE);
    await page.getByLabel("Worst errors").getByRole("button").first().tap();
    await see(page, ".note", "Better");
    await fits(page, ".board", ".note", ".steps");
    await shot(page, `page-phone-${name}`);
    await page.setViewportSize({ width: 760, height: 390 });
    await fits(page, ".board", ".note");
    await shot(page, `page-phone-sideways-${name}`);
  }
});

test("a page of 5,000 games is small, and lists and opens any of them", async (context) => {
  const moves = "1. 11-15 23-19 2. 8-11 22-17 3. 4-8 17-13 4. 15-18 24-20 5. 11-15 28-24 *\n\n";
  const games = Array.from(
    { length: 5000 },
    (_, index) => `[Black "Player ${index + 1}"]\n${moves}`,
  );
  const path = pageOf("many.pdn", games.join(""), "--no-analysis");
  assert(statSync(path).size < 5000 * 1000);
  const page = await open(path);
  await see(page, "h2", "5,000 games");
  context.diagnostic(`listed after ${Math.round(await page.evaluate(() => performance.now()))} ms`);
  await page.getByLabel("Filter the games").fill("player 4999");
  await page.getByRole("link", { name: "Game 4999" }).click();
  await see(page, ".seat", "Player 4999");
});

test("a library opens as a tree, in which a mirror image is found", async () => {
  const sgf = "(;GM[4]SZ[15]RU[Renju];B[hh];W[hg](;B[jf]C[The main line];W[ig])(;B[ig];W[gi]))";
  run("convert", file("lines.sgf", sgf), "lines.lib");
  const page = await open((await serve("lines.lib")).address);
  await page.locator(".item", { hasText: "h8" }).click();
  await see(page, ".item", "h9");
  await page.mouse.click(...(await gomokuPoint(page, "h7")));
  await see(page, ".item", /[fj]6The main line/);
  await shot(page, "library");
  await page.locator(".item", { hasText: "The main line" }).click();
  await see(page, ".comment", "The main line");
});
