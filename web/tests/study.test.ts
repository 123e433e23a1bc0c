import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, press, see, shot } from "./browser";
import { MAT } from "./games";
import { file, folder, serve } from "./program";

test("a folder of matches gives a player's PR, where the equity goes, and a quiz", async () => {
  mkdirSync(join(folder, "mine"));
  file("mine/first.mat", MAT);
  file("mine/second.mat", MAT.replaceAll("Ben", "Cyd").replace("8/2 8/3", "13/7 13/8"));
  const page = await open((await serve("mine")).address);
  await see(page, "h1", "Ann");
  await see(page, "[aria-label='PR over time'] canvas");
  await see(page, "[aria-label='Kind of position']", "Opening");
  await see(page, "[aria-label=Matches]", "Cyd");
  await shot(page, "study");
  await press(page, /^Quiz/);
  await see(page, "h2", "Find the best move");
  await press(page, "Show the answer");
  await see(page, "[role=status] b.best");
  await press(page, "Next");
  await see(page, "h2", "Problem 2");
  await page.goBack();
  await page.getByLabel("Player").selectOption("Ben");
  await see(page, "h1", "Ben");
});
