// The program under test, with a folder of its own for each file of tests.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";

const program = resolve(process.env.TRILUDE ?? "../target/debug/trilude");
export const folder = mkdtempSync(join(tmpdir(), "trilude-board-"));
const env = { ...process.env, XDG_DATA_HOME: folder };
const children: ChildProcess[] = [];

export function onPath(name: string): string {
  return execFileSync("which", [name], { encoding: "utf8" }).trim();
}

export function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export function run(...args: string[]): string {
  return execFileSync(program, args, {
    env,
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 1 << 26,
    stdio: "pipe",
  });
}

export function start(...args: string[]): ChildProcess {
  const child = spawn(program, args, { env, cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  children.push(child);
  return child;
}

export async function serve(...args: string[]): Promise<{ address: string; server: ChildProcess }> {
  const server = start("serve", "--no-open", "--port", "0", ...args);
  assert(server.stdout);
  const [address] = (await once(createInterface(server.stdout), "line")) as [string];
  return { address, server };
}

after(() => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** Waits for something outside the page, for ten seconds at most. */
export async function until(isDone: () => boolean): Promise<void> {
  for (let waited = 0; !isDone(); waited += 50) {
    assert(waited < 10_000, String(isDone));
    await setTimeout(50);
  }
}
