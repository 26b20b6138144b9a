// The built studio's size, how soon it answers a key, and its playouts beside the native interpreter's.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DESK, launch, ROOT } from "../harness.js";
import { bundled, loadScenario } from "./core.js";
import { press, serveSite, settled, SITE } from "./harness.js";

const KEYS = 21;
const ROUNDS = 3;
const BATCH_SECONDS = 0.7;

const sorted = (numbers) => numbers.toSorted((one, other) => one - other);
const median = (numbers) => sorted(numbers)[numbers.length >> 1];

function size() {
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((it) =>
    it.isFile(),
  );
  const bytes = files.map(
    (file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length,
  );
  console.log(
    `The site: ${(bytes.reduce((sum, it) => sum + it) / 1e6).toFixed(2)} MB gzipped, in ${files.length} files`,
  );
}

/** Each key moves a piece of the table, and is timed until the frame after the mistakes and the map are new. */
async function keys(page) {
  await press(page, /^The Fall of Troy/);
  await settled(page);
  await page.locator("#map .site:not(.line)").last().click();
  await page.locator(".grip").first().waitFor();
  const line = page.locator(".cm-activeLine");
  await line.locator(".token-number").first().dblclick();
  const number = Number(await page.evaluate(() => String(getSelection())));
  await page.keyboard.type(`${number}.1`);
  const times = [];
  for (let key = 0; key < KEYS; key++) {
    await page.keyboard.press("Shift+ArrowLeft");
    await settled(page);
    const waiting = page.evaluate(async () => {
      const { timeStamp } = await new Promise((resolve) =>
        addEventListener("keydown", resolve, { once: true, capture: true }),
      );
      const ground = document.getElementById("map-ground").firstChild;
      const isDone = () =>
        ground !== document.getElementById("map-ground").firstChild &&
        !document.querySelector('[aria-busy="true"]');
      while (!isDone()) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      return performance.now() - timeStamp;
    });
    await page.waitForTimeout(300);
    await page.keyboard.press(String(2 + (key % 7)));
    times.push(await waiting);
  }
  console.log(
    `Troy's mistakes and map: ${median(times).toFixed(0)} ms after a key, and at worst ${Math.max(...times).toFixed(0)}`,
  );
}

/** A batch of one game is taken off, which leaves out compiling and the report. */
async function secondsInStudio(page, games) {
  const time = (games) =>
    page.evaluate(async (games) => {
      const start = performance.now();
      await window.study({
        bots: ["random"],
        seed: 1,
        learning: 1,
        task: { name: "sim", games, challenge: false },
      });
      return (performance.now() - start) / 1000;
    }, games);
  return (await time(games + 1)) - (await time(1));
}

async function playouts(page) {
  const built = execFileSync(
    "cargo",
    ["bench", "--bench", "sim", "--no-run", "--message-format", "json"],
    { cwd: ROOT, maxBuffer: 1 << 26 },
  );
  const { executable } = String(built)
    .trim()
    .split("\n")
    .map(JSON.parse)
    .find((it) => it.target?.kind[0] === "bench");
  const secondsNatively = (name, games) =>
    Number(execFileSync(executable, ["--interpret", name, String(games)]));
  console.log(
    "| scenario | games a second, interpreted natively | in the studio | ratio |\n| --- | --- | --- | --- |",
  );
  for (const name of await bundled(page)) {
    await loadScenario(page, name);
    const games = [0, 1].reduce(
      (games) => Math.ceil((games * BATCH_SECONDS) / secondsNatively(name, games)),
      20,
    );
    await secondsInStudio(page, games);
    const rounds = [];
    while (rounds.length < ROUNDS)
      rounds.push([secondsNatively(name, games), await secondsInStudio(page, games)]);
    const rates = [0, 1].map((side) =>
      (games / median(rounds.map((round) => round[side]))).toFixed(0),
    );
    console.log(
      `| \`${name}\` | ${rates.join(" | ")} | ${median(rounds.map(([native, studio]) => studio / native)).toFixed(2)} |`,
    );
  }
}

const [browser, site] = await Promise.all([launch(), serveSite()]);
try {
  const page = await (await browser.newContext(DESK)).newPage();
  await page.goto(site.url);
  size();
  await keys(page);
  if (!process.argv.includes("--no-playouts")) await playouts(page);
} finally {
  site.close();
  await browser.close();
}
