// Chromium, and the ways in which the tests use a page.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, type Page, chromium } from "playwright-core";
import { onPath } from "./program";

export const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };

const browser = await chromium.launch({
  executablePath: onPath("chromium"),
  args: ["--disable-gpu"],
});
const faults: string[] = [];

/**
 * Opens an address or a file. A script's error, or a request to anywhere else, fails the test.
 * With $FRESH_BUNDLE the page runs what is in dist/, so a change to it needs no new program.
 */
export async function open(address: string, options: BrowserContextOptions = {}): Promise<Page> {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 860 },
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(120_000);
  const url = address.startsWith("http") ? address : pathToFileURL(address).href;
  if (process.env.FRESH_BUNDLE) {
    await context.route(/\/board\.(js|css)$/, (route) =>
      route.fulfill({ path: `dist/${route.request().url().split("/").at(-1)}` }),
    );
    if (url !== address) writeFileSync(address, refreshed(readFileSync(address, "utf8")));
  }
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on(
    "console",
    (message) => message.text().includes("Content Security") && faults.push(message.text()),
  );
  page.on("request", (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|file:|data:|blob:)/.test(request.url()))
      faults.push(request.url());
  });
  await page.goto(url);
  return page;
}

function refreshed(html: string): string {
  const [script, style] = ["js", "css"].map((kind) => readFileSync(`dist/board.${kind}`, "utf8"));
  return html
    .replace(/<style>.*?<\/style>/s, () => `<style>${style}</style>`)
    .replace(/\n<script>.*/s, () => `\n<script>${script}</script>`);
}

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

after(() => browser.close());

export function press(page: Page, name: string | RegExp): Promise<void> {
  return page.getByRole("button", { name, exact: true }).first().click();
}

export function tab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name, exact: true }).click();
}

/** Waits for an element with this text. */
export function see(page: Page, selector: string, text?: string | RegExp): Promise<void> {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

export async function type(page: Page, label: string | RegExp, text: string): Promise<void> {
  await page.getByLabel(label).fill(text);
  await page.keyboard.press("Enter");
}

/** Where a point of the board's own picture is in the window. */
export function at(page: Page, x: number, y: number): Promise<[number, number]> {
  return page.locator(".arena .board > svg").evaluate(
    (svg: SVGSVGElement, [x, y]) => {
      const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM() ?? undefined);
      return [point.x, point.y] as [number, number];
    },
    [x, y],
  );
}

export function gomokuPoint(page: Page, name: string): Promise<[number, number]> {
  return at(page, 50 * (name.charCodeAt(0) - 96), 50 * (16 - Number(name.slice(1))));
}

/** The middle of an element, for what lies under others on the board. */
export async function middle(page: Page, selector: string): Promise<[number, number]> {
  const box = await page.locator(selector).first().boundingBox();
  assert(box, selector);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

export async function drag(
  page: Page,
  from: [number, number],
  to: [number, number],
): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

/** Checks that these are wholly in the window, and that the page is no wider than it. */
export async function fits(page: Page, ...selectors: string[]): Promise<void> {
  const { width, height } = page.viewportSize() ?? { width: 0, height: 0 };
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
  for (const selector of selectors) {
    const box = await page.locator(selector).first().boundingBox();
    assert(
      box && box.y >= 0 && box.y + box.height <= height + 1 && box.x + box.width <= width + 1,
      selector,
    );
  }
}

/** Keeps a picture for people to look at, if $SCREENSHOTS names a folder. */
export async function shot(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
}
