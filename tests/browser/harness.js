// Starts `scn serve` and a browser for a test, and stops them after it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");
export const DESK = { viewport: { width: 1440, height: 900 } };
const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
/** What is left of each screen beside the browser's own bars. */
export const PHONE = phone(390, 664);
export const SMALL_SIDEWAYS = phone(667, 320);
export const SIDEWAYS = phone(844, 390);

export const SCN =
  process.env.SCN ?? resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/scn");
/** Enough for a machine that is busy with something else. */
const PATIENCE_MS = 20_000;
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: OFFLINE });
}

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "scn-browser-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Gives the links that the server prints, and a way to kill it. */
export async function serve(t, ...args) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(SCN, ["serve", ...args, ...port, "--json"], {
    cwd: ROOT,
    env: { ...process.env, SCN_CACHE: scratch(t), SCN_BUDGET: "0.05" },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let complaints = "";
  server.stderr.on("data", (text) => (complaints += text));
  const exit = once(server, "close");
  const stop = () => (server.kill("SIGKILL"), exit);
  t.after(stop);
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exit]);
  assert.equal(typeof line, "string", complaints);
  return { ...JSON.parse(line), stop };
}

/** Opens a link in a browser of its own. A script's error or a breach of the content policy fails the test. */
export async function open(t, browser, link, device = DESK) {
  const context = await browser.newContext({ reducedMotion: "reduce", ...device });
  const [page, errors] = [await context.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on(
    "console",
    (message) =>
      /Content.Security.Policy|attribute/i.test(message.text()) && errors.push(message.text()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(link);
  return page;
}
