// The pages of `scn print`, as Chromium prints them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, open, ROOT, SCN, scratch } from "./harness.js";

/** A4 less its margins, which is narrower than Letter, in pixels. */
const PRINTED = { viewport: { width: 680, height: 900 } };
const WIDTHS = { "reference.html": 719, "deck.html": 748 };

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Prints a scenario, and gives the names of its pages and a way to open each. */
async function print(t, scenario, folder = scratch(t)) {
  const out = join(folder, "out");
  execFileSync(SCN, ["print", scenario, "-o", out], {
    cwd: ROOT,
    stdio: "pipe",
  });
  const page = await open(t, browser, "about:blank", PRINTED);
  await page.emulateMedia({ media: "print" });
  const show = async (file) => {
    await page.setViewportSize({
      ...PRINTED.viewport,
      width: WIDTHS[file] ?? 680,
    });
    await page.goto(pathToFileURL(join(out, file)).href);
    return page;
  };
  return {
    files: readdirSync(out).filter((file) => !file.startsWith("map-")),
    show,
  };
}

async function sheets(page, format) {
  return (await page.pdf({ format })).toString("latin1").match(/\/Type\s*\/Page\b/g).length;
}

/** The words of whatever runs out of its box, or off the paper. */
function clipped(page) {
  return page.evaluate(() => {
    const boxes = ".label, .marker, .playing-card, .chit, .card, td, th, .boxes > div, .entry";
    const overflows = (box) =>
      box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1;
    const isOffPaper = (box) => box.getBoundingClientRect().right > window.innerWidth + 1;
    return [
      ...[...document.querySelectorAll(boxes)].filter(overflows),
      ...[...document.querySelectorAll("p, table, .strip")].filter(isOffPaper),
    ].map((box) => box.textContent.slice(0, 60));
  });
}

async function checkPages({ files, show }) {
  for (const file of files) assert.deepEqual(await clipped(await show(file)), [], file);
  const reference = await show("reference.html");
  for (const format of ["A4", "Letter"]) assert.equal(await sheets(reference, format), 1, format);
}

for (const scenario of ["thief", "troy", "command-cards", "firefight"]) {
  test(`${scenario}: the quick reference is one page, and nothing is clipped`, async (t) => {
    await checkPages(await print(t, scenario));
  });
}

test("far too many long words still make a quick reference of one page", async (t) => {
  const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
  const words = "WARNING: Mammoth wagons MOW whomever they meet, ОЧЕНЬ медленно. ".repeat(4);
  const source = `scenario "${"A Very Long Title ".repeat(8)}"
    side Red, Blue
    unit Beast "Extraordinarily heavily armoured war mammoth of the Empress" {
      ${times(30, (n) => `characteristic_${n}: int = ${1000 + n}`)}
      thoroughly_and_utterly_discombobulated: bool
    }
    setup { repeat 3 times { create Beast for Red } }
    turn { orders }
    phase orders { for b in Beast { Red may act with b } }
    ${times(70, (n) => `/// ${words}\naction "Order ${n}" with b: Beast { b.thoroughly_and_utterly_discombobulated = b.characteristic_${n % 30} > d6 }`)}
    victory { ending "End" after 3 turns when all(it.thoroughly_and_utterly_discombobulated for Beast) }`;
  const folder = scratch(t);
  writeFileSync(join(folder, "wordy.scn"), source);
  const pages = await print(t, join(folder, "wordy.scn"), folder);
  await checkPages(pages);
  const text = await (await pages.show("reference.html")).innerText("body");
  assert.match(text, /Order 0\. WARNING: Mammoth/);
  assert.match(text, /Order 69/);
});

test("a counter is 3/4in wide, and its back folds exactly behind it", async (t) => {
  const pages = await print(t, "two-bridges");
  await checkPages(pages);
  const pairs = await (
    await pages.show("counters.html")
  ).$$eval(".folded .cut", (cuts) =>
    cuts.map((cut) => [...cut.children].map((side) => side.getBoundingClientRect().toJSON())),
  );
  assert(pairs.length > 10);
  for (const [front, back] of pairs) {
    const errors = [front.width - 72, front.height - 72, back.x - front.x, back.bottom - front.top];
    assert(
      errors.every((pixels) => Math.abs(pixels) < 0.1),
      JSON.stringify({ front, back }),
    );
  }
});
