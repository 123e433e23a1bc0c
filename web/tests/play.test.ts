import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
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
import { file, folder, run, serve, until } from "./program";

// $SITE names the board on another host.
const address = process.env.SITE ?? (await serve()).address;

async function begin(
  page: Page,
  game: string,
  choose: () => Promise<unknown> = async () => {},
  seed = "7",
): Promise<void> {
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await press(page, new RegExp(`^${game}`));
  await press(page, "Beginner");
  await page.getByLabel("No pauses").check();
  await page.getByLabel("Seed").fill(seed);
  await choose();
  await press(page, `Play ${game.toLowerCase()}`);
  await see(page, ".prompt");
}

async function ply(page: Page): Promise<number> {
  return Number(await page.locator(".prompt").getAttribute("data-ply"));
}

/** Waits for the user's turn, after the ply given. Says whether the game goes on. */
async function turn(page: Page, after = -1): Promise<boolean> {
  const state = await page.waitForFunction((after) => {
    const prompt = document.querySelector<HTMLElement>(".prompt");
    if (prompt?.matches(".over")) return "over";
    return Number(prompt?.dataset.ply) > after && document.querySelector(".board.live") && "live";
  }, after);
  return (await state.jsonValue()) === "live";
}

/** Makes a move for the user at each turn, to the end of the game. */
async function playOut(page: Page, move: () => Promise<void>): Promise<void> {
  for (let before = -1; await turn(page, before);) {
    before = await ply(page);
    await move();
  }
}

async function downloaded(page: Page): Promise<{ name: string; text: string }> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download the game"),
  ]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

/** The results that the command line reads in the downloaded game. */
async function results(page: Page): Promise<string[]> {
  const { name, text } = await downloaded(page);
  const lines = run("review", file(name, text), "--no-analysis", "--json").trim().split("\n");
  return lines.map((line) => (JSON.parse(line) as { result: string }).result);
}

/** Presses whatever the board offers first, until the move is made. */
async function clickAnyMove(page: Page, selectors: string[]): Promise<void> {
  for (let before = await ply(page), presses = 0; ; presses++) {
    assert(presses < 200, "the move is never made");
    const spot = await page.evaluate(
      ([selectors, before]) => {
        if (document.querySelector<HTMLElement>(".prompt")?.dataset.ply !== String(before))
          return null;
        const box = selectors
          .map((selector) => document.querySelector(selector))
          .find(Boolean)
          ?.getBoundingClientRect();
        return box ? ([box.x + box.width / 2, box.y + box.height / 2] as const) : null;
      },
      [selectors, before] as const,
    );
    if (!spot) return;
    await page.mouse.click(...spot);
  }
}

test("a whole game of checkers by mouse, which then downloads and goes to review", async () => {
  const page = await open(address);
  await see(page, ".picture .backgammon");
  await shot(page, "lobby");
  await begin(page, "Checkers");
  await drag(page, await middle(page, "[data-spot='11']"), await middle(page, "[data-spot='15']"));
  await turn(page, 1);
  await see(page, ".moves", "11-15");
  await page.mouse.click(...(await middle(page, ".movable")));
  await shot(page, "play-checkers");
  await playOut(page, () => clickAnyMove(page, [".target", ".movable"]));
  await see(page, ".prompt", /wins?|Draw/);
  assert.notDeepEqual(await results(page), ["*"]);
  await shot(page, "play-over");
  await press(page, "Review the game");
  await see(page, "table", "Blunders");
  await page.goBack();
  await see(page, ".prompt.over");
});

test("a whole game of renju by touch on a phone, where the first tap only aims", async () => {
  const page = await open(address, { ...PHONE, colorScheme: "dark" });
  await begin(page, "Gomoku", async () => {
    await press(page, "Club");
    await page.getByLabel("Rule", { exact: true }).selectOption("renju");
    await shot(page, "lobby-phone");
    await fits(page);
  });
  const points = "h8 b2 d2 f2 j2 l2 n2 b14 d14 f14 j14 l14 n14 b5 b11 n5 n11".split(" ");
  await playOut(page, async () => {
    const [before, point] = [await ply(page), await gomokuPoint(page, points.shift() ?? "")];
    await page.touchscreen.tap(...point);
    await see(page, ".aimed");
    assert.equal(await ply(page), before);
    await page.touchscreen.tap(...point);
  });
  await see(page, ".prompt", "Trilude wins · five in a row");
  await fits(page, ".board", ".prompt", ".steps");
  await shot(page, "play-gomoku-phone");
  assert.deepEqual(await results(page), ["0-1"]);
});

test("a whole backgammon match, with the cube and the score", async () => {
  const page = await open(address);
  await begin(page, "Backgammon", () => page.getByLabel("Match to").selectOption("2"));
  await turn(page);
  if (!(await page.locator(".movable").count())) await press(page, "Roll");
  await see(page, ".movable");
  await page.mouse.click(...(await middle(page, ".movable")));
  await see(page, ".die.used");
  await shot(page, "play-backgammon");
  await press(page, "Undo");
  assert.equal(await page.locator(".die.used").count(), 0);
  let games = 0;
  for (let isOver = false; !isOver; games++) {
    await playOut(page, () => clickAnyMove(page, [".on-felt .primary", ".movable"]));
    await see(page, ".prompt p");
    isOver = (await page.locator(".prompt p").innerText()).includes("the match");
    if (isOver) continue;
    await press(page, "Next game");
    await see(page, ".prompt:not(.over)");
  }
  const ends = await results(page);
  assert.equal(ends.length, games);
  assert(!ends.includes("*"));
});

test("the tutor warns before an error stands, and a gammon is resigned", async () => {
  const page = await open(address);
  await begin(page, "Backgammon", async () => {
    await page.getByLabel("Tutor").check();
    await page.getByLabel("Cubeless").check();
  });
  // Moving the frontmost man each time soon goes wrong.
  for (let before = -1; !(await page.getByText("The tutor doubts").count());) {
    assert(await turn(page, before));
    before = await ply(page);
    while (!(await page.getByRole("button", { name: "Done" }).count())) {
      const places = await page
        .locator(".movable")
        .evaluateAll((all) => all.map((one) => Number(one.getAttribute("data-spot"))));
      await page.mouse.click(
        ...(await middle(page, `.movable[data-spot='${Math.min(...places)}']`)),
      );
    }
    await page.mouse.click(...(await at(page, 580, 315)));
    await see(page, `.prompt:not([data-ply='${before}']), .prompt:has-text("doubts")`);
  }
  await shot(page, "tutor");
  await press(page, "Show me");
  await see(page, ".prompt", "Hint");
  await see(page, ".arrow.best");
  await press(page, "Resign");
  await press(page, "A gammon");
  await see(page, ".prompt", "Trilude wins 2 points · resignation");
});

test("hint, take-back, flip, a draw offer and resigning, and the keyboard", async () => {
  const page = await open(address);
  await begin(page, "Checkers");
  await page.keyboard.press("h");
  await see(page, ".arrow.best");
  await page.keyboard.press("m");
  await page.keyboard.type("11-18\n");
  await see(page, ".notice", "the legal moves are");
  await type(page, "Type a move", "9-13");
  await turn(page, 1);
  await press(page, "Take back");
  await see(page, ".prompt[data-ply='0']");
  const [, before] = await middle(page, "[data-spot='1']");
  await press(page, "Flip the board");
  assert((await middle(page, "[data-spot='1']"))[1] < before);
  await press(page, "Offer a draw");
  await see(page, ".prompt", "declines");
  await press(page, "Resign");
  await press(page, "Yes, resign");
  await see(page, ".prompt", "Trilude wins · resignation");
  assert.deepEqual(await results(page), ["0-1"]);
});

test("a flag falls", async () => {
  const page = await open(address);
  await page.clock.install();
  await page.reload();
  await begin(page, "Checkers", () => press(page, "1+0"));
  await type(page, "Type a move", "11-15");
  await turn(page, 1);
  await page.clock.fastForward(30_000);
  await see(page, ".clock.running", /0:[12]\d/);
  await page.clock.fastForward(31_000);
  await see(page, ".prompt", "Trilude wins · out of time");
});

test("swap2 from both seats, and Soosõrv's offered fifths", async () => {
  const page = await open(address);
  await begin(page, "Gomoku", async () => {
    await page.getByLabel("Opening rule").selectOption("swap2");
    await press(page, "White");
  });
  await turn(page, 2);
  await shot(page, "swap2");
  await press(page, "Swap to Black");
  await turn(page, 4);
  await see(page, ".seat:has(.stone.dark)", "You");
  assert.match((await downloaded(page)).text, /PB\[You\]/);

  await begin(page, "Gomoku", async () => {
    await page.getByLabel("Opening rule").selectOption("soosorv-8");
    await press(page, "Black");
  });
  for (
    let before = -1;
    (await turn(page, before)) && (await page.locator(".arena .disc").count()) < 9;
  ) {
    before = await ply(page);
    if (await page.locator(".offered").count()) await shot(page, "soosorv");
    await press(page, "Hint");
    await type(page, "Type a move", await page.locator(".prompt .best").innerText());
  }
  await see(page, ".moves", /fifths\d/);
  await press(page, "Review");
  await tab(page, "Moves");
  await see(page, ".move.imposed");
});

test("a seed repeats a game, and another seed does not", async () => {
  const page = await open(address);
  const reply = async (seed: string) => {
    await begin(page, "Gomoku", async () => {}, seed);
    for (const [index, point] of ["h8", "a1", "a15"].entries()) {
      await page.mouse.click(...(await gomokuPoint(page, point)));
      await turn(page, 2 * index + 1);
    }
    return page.locator(".moves").innerText();
  };
  const first = await reply("1");
  assert.equal(await reply("1"), first);
  assert.notEqual(await reply("2"), first);
});

test("a game survives a reload and a restart, and a lost server is said", async () => {
  const { address, server } = await serve();
  const page = await open(address);
  await begin(page, "Checkers");
  await type(page, "Type a move", "12-16");
  await turn(page, 1);
  const moves = await page.locator(".moves").innerText();
  await until(() =>
    readFileSync(join(folder, "trilude/board/checkers.json"), "utf8").includes('"12-16","'),
  );
  await page.reload();
  assert.equal(await page.locator(".moves").innerText(), moves);
  server.kill();
  await once(server, "exit");
  await press(page, "Hint");
  await see(page, ".lost", "Trilude has stopped");
  await shot(page, "lost");

  await page.goto((await serve()).address);
  await page.getByRole("link", { name: "Continue checkers" }).click();
  assert.equal(await page.locator(".moves").innerText(), moves);
});
