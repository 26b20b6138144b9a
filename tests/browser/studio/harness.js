// Serves the built studio under a sub-path with no special headers, and works it as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { DESK, ROOT, SCN, scratch } from "../harness.js";

export const SITE = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "studio");
const PATH = "/club/tools/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

export async function serveSite() {
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, "http://localhost");
    const name = pathname.slice(PATH.length) || "index.html";
    const bytes = pathname.startsWith(PATH) && (await readFile(join(SITE, name)).catch(() => null));
    response.writeHead(bytes ? 200 : 404, {
      "content-type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(bytes || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.closeAllConnections(), server.close());
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, close };
}

/** A browser of its own. A script's error, a breach of the content policy or a request to elsewhere fails the test. */
export async function visit(t, browser, url, device = DESK) {
  const [context, faults] = [await browser.newContext({ reducedMotion: "reduce", ...device }), []];
  const home = url.split("#")[0];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "console",
    (it) => /Content.Security.Policy/i.test(it.text()) && faults.push(it.text()),
  );
  context.on(
    "request",
    (it) => /^http/.test(it.url()) && !it.url().startsWith(home) && faults.push(it.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const press = (page, name) =>
  page
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
export const pick = (page, name, option) =>
  page.getByRole("combobox", { name, exact: true }).selectOption(option);
export const tab = (page, name) => page.getByRole("tab", { name, exact: true }).click();

/** Waits for the list of mistakes and the map to be of the text as it stands. */
export async function settled(page) {
  await page
    .locator('#bench:not([hidden]) #mistakes[aria-busy="false"]')
    .waitFor({ state: "attached" });
  await page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
}

export async function fromTemplate(page, title, name = "Hill") {
  await press(page, new RegExp(`^${title}`));
  await page.getByLabel("Name").fill(name);
  await press(page, "Start");
  await settled(page);
}

/** @param files contents by name */
export async function choose(page, button, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, button)]);
  const all = Object.entries(files).map(([name, it]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(it),
  }));
  await chooser.setFiles(all);
}

export async function openFiles(page, files) {
  await choose(page, "Open files or a zip…", files);
  await settled(page);
}

/** Gives the path of the file that a button saves. */
export async function saved(t, page, button = "Download") {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  const path = join(scratch(t), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Of a scenario that is one file. */
export const textOf = async (t, page) => readFile(await saved(t, page), "utf8");

/** Finds a passage, and types over it. */
export async function retype(page, old, text) {
  await press(page, "Find");
  await page.getByPlaceholder("Find").fill("");
  await page.keyboard.type(old);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.insertText(text);
}

/** Where a spot of the map is on the screen, given in shares of its width and depth. */
export function spot(page, east, south) {
  return page.locator("#map").evaluate(
    (svg, [east, south]) => {
      const { x, y, width, height } = svg.viewBox.baseVal;
      const at = new DOMPoint(east * (width + 2 * x), south * (height + 2 * y)).matrixTransform(
        svg.getScreenCTM(),
      );
      return [at.x, at.y];
    },
    [east, south],
  );
}

/** Drags through some spots of the map, or clicks at one. */
export async function stroke(page, ...spots) {
  for (const [index, [east, south]] of spots.entries()) {
    await page.mouse.move(...(await spot(page, east, south)), { steps: 3 });
    if (!index) await page.mouse.down();
  }
  await page.mouse.up();
  await page.locator('#map:not([aria-busy="true"])').waitFor();
  await settled(page);
}

/** The game's page, with what the helpers for whole pages need. */
export async function seat(page) {
  const frame = await (
    await page.locator("#seats iframe:not(.behind)").elementHandle()
  ).contentFrame();
  await frame.locator('body[aria-busy="false"]').waitFor();
  const { x, y } = await page.locator("#seats").boundingBox();
  return Object.assign(frame, {
    mouse: { click: (left, top) => page.mouse.click(x + left, y + top) },
  });
}

export function scn(t, cwd, ...words) {
  const env = { ...process.env, SCN_CACHE: scratch(t) };
  return execFileSync(SCN, words, { cwd, env, encoding: "utf8", stdio: "pipe" });
}
