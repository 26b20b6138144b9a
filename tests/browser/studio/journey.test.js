// From the first screen to a file that the command reads.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { launch } from "../harness.js";
import { isOver, logText, playUntil } from "../player.js";
import {
  fromTemplate,
  pick,
  press,
  retype,
  saved,
  scn,
  seat,
  serveSite,
  settled,
  stroke,
  tab,
  textOf,
  visit,
} from "./harness.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(() => (site.close(), browser.close()));

async function playtest(page, button = "Playtest") {
  await pick(page, "Learning", "A glance");
  await page.getByLabel("Games").fill("200");
  await press(page, button);
  await page.getByRole("button", { name: "Save as JSON" }).waitFor();
}

test("a template is changed, mended, painted, judged, played, reloaded and downloaded", async (t) => {
  const page = await visit(t, browser, site.url);
  await fromTemplate(page, "Basic");
  await retype(page, "speed: int = 2", "speed: int = 3");
  await retype(page, "{ remove enemy }", "{ remove enemey }");
  await page.locator("#mistakes", { hasText: "nothing is called enemey" }).waitFor();
  await press(page, "Change enemey to enemy");
  await page.getByText("No mistakes.").waitFor();

  await press(page, "Paint");
  await stroke(page, [0.06, 0.1], [0.29, 0.1]);
  const painted = await textOf(t, page);
  assert.match(painted, /speed: int = 3[^]*\| w w w w \. \. \. \.\n[^]*\{ remove enemy \}/);

  await tab(page, "Playtest");
  await playtest(page);
  const report = page.frameLocator("#report");
  assert.match(await report.locator(".verdict").innerText(), /verdict/i);
  assert.doesNotMatch(await report.locator("body").innerText(), /scn \w|--\w/);
  const path = await saved(t, page);
  const native = scn(
    t,
    dirname(path),
    ..."sim hill.scn --games 200 --seed 1 --budget 7 --json".split(" "),
  );
  const [here, there] = [readFileSync(await saved(t, page, "Save as JSON"), "utf8"), native].map(
    JSON.parse,
  );
  assert.deepEqual(
    { ...here, verdict: here.verdict.summary },
    { ...there, verdict: there.verdict.summary },
  );

  await report.locator("tr", { hasText: "Red" }).getByRole("button").first().click();
  await press(page, "Skip to the end");
  assert.equal(await (await seat(page)).locator(".result h2").textContent(), "Won by Red");
  await press(page, "Stop watching");

  await press(page, "Start the game");
  const red = await seat(page);
  await press(red, "Take your seat");
  await playUntil([red], () => isOver(red));
  const story = await logText(red);

  await page.reload();
  await settled(page);
  await tab(page, "Play");
  assert.equal(await logText(await seat(page)), story);
  assert.equal(await textOf(t, page), painted);
  assert.match(
    scn(t, dirname(path), "check", "--deny-warnings", await saved(t, page)),
    /no problems/,
  );
  assert.match(
    scn(t, dirname(path), "replay", await saved(t, page, "Save the record")),
    /Replayed and verified/,
  );
});

test("the tutorial's steps do what it says", async (t) => {
  const page = await visit(t, browser, site.url);
  await press(page, "Take the tutorial");
  await settled(page);
  const units = page.locator("#map .unit");
  await units.filter({ hasText: "B" }).nth(1).click();
  await page
    .locator(".cm-activeLine", { hasText: /create Soldier for Blue at (Hilltop|F2|F4)/ })
    .waitFor();
  await press(page.frameLocator("#tutorial"), "Add this to my scenario");
  await press(page, "Change enemey to enemy");
  await units.nth(8).waitFor();

  await tab(page, "Odds and tests");
  await page.getByLabel("Dice or a roll").fill("arrow_hits(3)");
  await page.locator("#odds tr", { hasText: "true" }).getByText("5/18").waitFor();
  await page.getByText("1 passed, 0 failed.").waitFor();

  await tab(page, "Playtest");
  await pick(page, "Question", "What does an option change?");
  await playtest(page, "Sweep");
  const [, best] = /attackers=(\d)/.exec(
    await page.frameLocator("#report").locator(".summary").innerText(),
  );
  await page.getByText("Options", { exact: true }).click();
  await page.getByRole("spinbutton", { name: "attackers" }).fill(best === "5" ? "6" : best);
  await page.keyboard.press("Enter");
  await press(page, "Keep");
  await page.getByRole("button", { name: "Keep" }).waitFor({ state: "hidden" });
  assert.match(await textOf(t, page), new RegExp(`in 1..8 = ${best === "5" ? 6 : best}\n`));
});

test("two people play at one screen, and an edit keeps the moves that still fit", async (t) => {
  const page = await visit(t, browser, site.url);
  await fromTemplate(page, "Basic");
  await tab(page, "Play");
  await pick(page, "Blue", "A person");
  await press(page, "Start the game");
  const red = await seat(page);
  await press(red, "Take your seat");
  await playUntil(
    [red],
    async () => (await page.getByRole("combobox", { name: "See as" }).inputValue()) === "Blue",
  );
  assert.match(await (await seat(page)).locator("#dialog").innerText(), /You are Blue/i);

  await retype(page, "skill: target = 4+", "skill: target = 3+");
  await page.getByText("Every move so far still fits").waitFor();
  await retype(page, 'action "March"', 'action "Walk"');
  await page.getByText(/the first \d+ of the 5 moves still fit/).waitFor();
  await press(page, "Undo");
  await page.getByText("Every move so far still fits").waitFor();
});

test("a screen that is shared keeps each player's secrets behind a cover", async (t) => {
  const page = await visit(t, browser, site.url);
  await press(page, /^Kuhn Poker/);
  await settled(page);
  await tab(page, "Play");
  await pick(page, "Second", "A person");
  await press(page, "Start the game");
  await press(page, "I am First");
  const first = await seat(page);
  await press(first, "Take your seat");
  await playUntil([first], () => page.getByText("Pass the screen to Second").isVisible());
  assert.equal(await page.locator("#seats iframe:visible").count(), 0);
});

test("a playtest can be stopped, a tuning tried, and the handouts read", async (t) => {
  const page = await visit(t, browser, site.url);
  await fromTemplate(page, "Basic");
  await tab(page, "Playtest");
  await pick(page, "Bots", "All at random");
  await page.getByLabel("Games").fill("999999999");
  await press(page, "Playtest");
  await page.getByRole("progressbar", { name: "Playing" }).waitFor();
  await press(page, "Stop");
  await pick(page, "Question", "Which setting meets a target?");
  await playtest(page, "Tune");
  assert.match(await page.locator(".tuning h2").innerText(), /attackers = \d/);

  await tab(page, "Print");
  const paper = page.frameLocator("#handout");
  await paper.getByRole("link").first().click();
  await paper.getByText("A soldier marches 2 hexes a turn").first().waitFor();
});
