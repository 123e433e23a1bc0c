// The main paths in a second browser.

import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { MAT, PDN } from "./games";
import { file, folder, onPath, run, serve } from "./program";

const browser = await launch({
  browser: "firefox",
  executablePath: onPath("firefox-esr"),
  timeout: 90_000,
});
after(() => browser.close());

test("in Firefox: play, analysis, review, and a page from a file", async () => {
  const { address } = await serve(file("match.mat", MAT));
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.setViewport({ width: 1440, height: 860 });
  const see = (selector: string, text = "") =>
    page.waitForFunction(
      (selector, text) =>
        [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text)),
      { polling: 100 },
      selector,
      text,
    );
  const middle = (selector: string) =>
    page.$eval(selector, (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2] as const;
    });
  const click = async (selector: string) => {
    await see(selector);
    await page.mouse.click(...(await middle(selector)));
  };
  const shot = (name: string) =>
    process.env.SCREENSHOTS &&
    page.screenshot({ path: `${process.env.SCREENSHOTS}/firefox-${name}.png` });

  await page.goto(address);
  await see("[aria-label='All 2 games']", "PR");
  await click("[aria-label='Worst errors'] button");
  await see(".note", "Better");
  await shot("review");

  await click("a[href='#/play']");
  await see(".lobby", "Beginner");
  await click("[type=submit]");
  await see(".board.live");
  await page.mouse.move(...(await middle("[data-spot='11']")));
  await page.mouse.down();
  await page.mouse.move(...(await middle("[data-spot='15']")), { steps: 3 });
  await page.mouse.up();
  await see(".prompt[data-ply='2']", "Your move");

  await page.goto(`${address}#/analyse/backgammon?moves=31`);
  await see(".candidate", "8/5 6/5");
  await click(".movable[data-spot='8']");
  await see(".die.used");
  await click(".movable[data-spot='6']");
  await see(".moves", "31: 8/5 6/5");
  await page.goto(`${address}#/analyse/gomoku?moves=h8_i9`);
  await see(".line");
  await shot("analyse");

  const html = join(folder, "games.html");
  run(
    "review",
    file("games.pdn", PDN.split('[Black "Cy"]')[0] ?? ""),
    "--html",
    html,
    "--nodes",
    "2000",
  );
  await page.goto(pathToFileURL(html).href);
  await see(".plot canvas");
  await page.keyboard.press("End");
  await see(".note", "Ben wins");
});
