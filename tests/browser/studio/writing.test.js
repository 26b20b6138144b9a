// The language server behind the editor, and drawing on the map.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../harness.js";
import {
  choose,
  fromTemplate,
  openFiles,
  pick,
  press,
  retype,
  serveSite,
  settled,
  spot,
  stroke,
  textOf,
  visit,
} from "./harness.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(() => (site.close(), browser.close()));

const RULES = `scenario "Yard"
side Red, Blue
unit Man
terrain Wood { drawn as wood }
terrain Wall { drawn as wall }
terrain Door { drawn as door }
turn { day }
phase day { say "{count(Man)}" }
victory { ending "Dusk" after 1 turns }
`;
const TABLE = "map Yard of 20in by 20in {\n  Wood circle (5, 5) radius 2 // old oaks\n}\n";

async function opened(t, files) {
  const page = await visit(t, browser, site.url);
  await openFiles(page, files);
  return page;
}

test("names are completed, explained, followed, renamed and tidied across files", async (t) => {
  const rules = RULES.replace("unit Man", 'use "men.scn"\nroll hits = 2d6 >= 8');
  const page = await opened(t, {
    "yard.scn": rules,
    "men.scn": "/// <b>Bold</b> fellows.\nunit Man\n",
  });
  const word = (text) => page.locator(".cm-content").getByText(text, { exact: true }).first();
  await word("hits").hover();
  await page.locator(".explanation", { hasText: "41.67%" }).waitFor();
  await page.mouse.move(0, 0);
  await word("Man").hover();
  await page.locator(".explanation", { hasText: "<b>Bold</b> fellows." }).waitFor();

  await word("Man").click();
  await page.keyboard.press("F2");
  await page.getByLabel("Name", { exact: true }).fill("Yeoman");
  await page.keyboard.press("Enter");
  await word("Yeoman").click({ modifiers: ["Control"] });
  await page.locator('.file[aria-current="true"]', { hasText: "men.scn" }).waitFor();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("unit   Boy:Yeo");
  await page.getByRole("option", { name: /^Yeoman/ }).click();
  await press(page, "Tidy");
  await page.locator(".cm-line", { hasText: /^unit Boy: Yeoman$/ }).waitFor();
});

test("a pack's definition opens to be read, and an army list's mistake is found", async (t) => {
  const page = await visit(t, browser, site.url);
  await fromTemplate(page, "Hex and counter");
  await page
    .locator(".cm-content")
    .getByText("Counter", { exact: true })
    .first()
    .click({ modifiers: ["Control"] });
  await page.locator('.file[aria-current="true"]', { hasText: "(bundled)" }).waitFor();

  await page.goto(site.url);
  await fromTemplate(page, "Squad");
  await press(page, "troops.csv");
  await page.locator(".cm-content").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("Cook,plenty");
  await page.locator("#mistakes", { hasText: "plenty" }).waitFor();
});

test("pieces are added, dragged, reshaped, cut and deleted, and the editor's undo takes it all back", async (t) => {
  const page = await opened(t, { "yard.scn": RULES + TABLE });
  const map = async () => (await textOf(t, page)).slice(RULES.length);
  await stroke(page, [0.25, 0.25], [0.35, 0.25]);
  await stroke(page, [0.45, 0.25], [0.5, 0.25]);
  await press(page, "Box");
  await page.getByLabel("Walled").check();
  await stroke(page, [0.9, 0.9], [0.5, 0.6]);
  await press(page, "Door");
  await stroke(page, [0.7, 0.6]);
  await press(page, "Line");
  for (const east of [0.1, 0.2]) await page.mouse.click(...(await spot(page, east, 0.9)));
  await page.mouse.dblclick(...(await spot(page, 0.3, 0.8)));
  await press(page, "Units");
  await pick(page, "Side", "Blue");
  await stroke(page, [0.8, 0.1]);
  await press(page, "Point");
  await stroke(page, [0.8, 0.1], [0.9, 0.2]);
  const drawn = `map Yard of 20in by 20in {
  Wood circle (7, 5) radius 3 // old oaks
  Wood box (10, 12) to (18, 18) walled by Wall with Door at (14, 12)
  Wall line (2, 18) (4, 18) (6, 16)
}

setup {
  create Man for Blue at point(18in, 4in)
}
`;
  assert.equal(await map(), drawn);

  await stroke(page, [0.7, 0.8]);
  await page.locator(".cm-activeLine", { hasText: "Wood box" }).waitFor();
  await page.keyboard.press("Delete");
  await page.locator(".cm-line", { hasText: "Wood box" }).waitFor({ state: "hidden" });
  for (let step = 0; step < 8; step++) await page.keyboard.press("Control+z");
  assert.equal(await map(), TABLE);
});

test("a river is declared and painted on a map that had no hexsides", async (t) => {
  const grid = 'map Yard of squares {\n  | . . .\n  | . . .\n  ".": Wood\n}\n';
  const page = await opened(t, { "yard.scn": RULES + grid });
  await press(page, "Hexsides");
  await press(page, "New terrain…");
  await page.getByLabel("Name", { exact: true }).fill("River");
  await page.keyboard.press("Enter");
  await page.getByRole("option", { name: "River", selected: true }).waitFor({ state: "attached" });
  await stroke(page, [1 / 3, 0.2], [1 / 3, 0.8]);
  assert.match(
    await textOf(t, page),
    /with hexsides \{\n {2}\| \.~\. \.\n {2}\|\n {2}\| \.~\. \.\n.*\n {2}"~": River/,
  );
});

test("a seat's view of the set-up leaves out what it may not see", async (t) => {
  const hidden = "setup { hide create Man for Red at point(1in, 1in) }\n";
  const page = await opened(t, { "yard.scn": RULES + TABLE + hidden });
  await page.locator("#map .unit").waitFor();
  await pick(page, "See as", "Blue");
  await page.locator("#map .unit").waitFor({ state: "hidden" });
});

test("a map from another tool starts a scenario, or joins one", async (t) => {
  const wall = [
    { x: 1, y: 1 },
    { x: 5, y: 1 },
  ];
  const resolution = { map_origin: { x: 0, y: 0 }, map_size: { x: 8, y: 6 }, pixels_per_grid: 50 };
  const vtt = {
    "Old Inn.dd2vtt": JSON.stringify({ resolution, line_of_sight: [wall], portals: [] }),
  };
  const page = await opened(t, vtt);
  assert.equal(await page.locator("#bar h1").innerText(), "Old inn");
  await page.locator("#map .site.line").waitFor({ state: "attached" });

  const other = await opened(t, { "yard.scn": RULES.replace(/terrain.*\n/g, "") });
  await choose(other, "Add…", vtt);
  await press(other, "Use it in this scenario");
  await other.locator("#map .site.line").waitFor({ state: "attached" });
});

test("a rule that never ends, and a text that is too large, each end in a message", async (t) => {
  const page = await opened(t, { "yard.scn": `${RULES}${TABLE}var n: int\nsetup { n = 1 }\n` });
  await retype(page, "n = 1", "while n < 1 { n -= 1 }");
  await page.locator("#map-notice .refusal").waitFor();
  await choose(page, "Add…", {
    "huge.scn": "// More.\n".repeat(500_000),
  });
  await page.getByText("larger than 4 MB").waitFor();
  await retype(page, "while n < 1", `if ${"(".repeat(39)}true${")".repeat(39)}`);
  await settled(page);
  assert.doesNotMatch(
    await page.locator("#bench").innerText(),
    /fault of its own|needs more memory/,
  );
});
