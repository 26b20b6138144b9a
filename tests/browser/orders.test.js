// The ways of giving an order, on a small table.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, PHONE, serve } from "./harness.js";
import {
  acting,
  clickAt,
  clickOn,
  idle,
  logText,
  middleOf,
  press,
  sit,
  token,
  turnOf,
} from "./player.js";

const YARD = "tests/browser/yard.scn";
const [MAN, OTHER_MAN, ARCHER, ENEMY] = ["1", "2", "3", "4"];
const browser = await launch();
after(() => browser.close());

async function red(t, device) {
  const { seats } = await serve(t, YARD, "--seed", "1");
  return { page: await sit(t, browser, seats.Red, device), seats };
}

const where = (page, handle) => middleOf(token(page, handle));
const eastOf = ({ x, y }, pixels) => ({ x: x + pixels, y });
const isNear = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) < 5;

async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
  await idle(page);
}

test("two clicks move a unit, and another unit can be taken before that", async (t) => {
  const { page } = await red(t);
  await clickOn(page, token(page, MAN));
  assert.equal(await page.locator(".halo.member").count(), 2);
  await clickOn(page, token(page, ARCHER));
  assert.equal(await acting(page), ARCHER);
  assert.match(await page.locator("#over").textContent(), /speed 6in.*range 18in/);
  const goal = eastOf(await where(page, ARCHER), 80);
  await clickAt(page, goal);
  assert(isNear(await where(page, ARCHER), goal));
});

test("a drag moves a unit", async (t) => {
  const { page } = await red(t);
  const start = await where(page, ARCHER);
  await drag(page, start, eastOf(start, 80));
  assert(isNear(await where(page, ARCHER), eastOf(start, 80)));
});

test("a box gathers a group, and Shift leaves one out", async (t) => {
  const { page } = await red(t);
  const [one, other] = [await where(page, MAN), await where(page, OTHER_MAN)];
  await page.keyboard.down("Shift");
  await drag(page, { x: one.x - 30, y: one.y - 40 }, { x: other.x + 30, y: other.y + 25 });
  assert.equal(await page.locator(".halo.member").count(), 2);
  await clickAt(page, other);
  await page.keyboard.up("Shift");
  await clickAt(page, eastOf(one, 80));
  assert(isNear(await where(page, MAN), eastOf(one, 80)));
  assert(isNear(await where(page, OTHER_MAN), other));
});

test("an action that is not allowed says why, and a roll shows its odds first", async (t) => {
  const { page } = await red(t);
  await clickOn(page, token(page, MAN));
  assert.match(await page.locator(".barred").textContent(), /Shoot: it has nothing to shoot with/);
  await clickOn(page, token(page, ARCHER));
  await clickOn(page, token(page, ENEMY));
  assert.match(await page.locator(".verdict .consequence").first().textContent(), /%.*is killed/);
  assert.doesNotMatch(await logText(page), /shoots/);
  await clickOn(page, token(page, ENEMY));
  assert.match(await logText(page), /shoots/);
  assert(await page.locator("#undo").isDisabled());
});

test("a move is made, and a choice undone, by keyboard alone", async (t) => {
  const { page } = await red(t);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(() => idle(page));
  };
  await type("n", "Enter");
  assert.equal(await acting(page), MAN);
  await type("u", "n", "n", "Enter");
  assert.equal(await acting(page), ARCHER);
  const start = await where(page, ARCHER);
  await type("ArrowUp", "ArrowUp", "Enter");
  assert((await where(page, ARCHER)).y < start.y - 30);
});

test("on a phone a pinch zooms, and a tap on the table waits to be confirmed", async (t) => {
  const { page } = await red(t, PHONE);
  const gap = async () => (await where(page, OTHER_MAN)).y - (await where(page, MAN)).y;
  const [before, { x, y }, screen] = [
    await gap(),
    await where(page, ARCHER),
    await page.context().newCDPSession(page),
  ];
  const touch = (type, spread) =>
    screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: spread
        ? [
            { x: x - spread, y },
            { x: x + spread, y },
          ]
        : [],
    });
  await touch("touchStart", 20);
  await touch("touchMove", 40);
  await touch("touchEnd");
  assert(Math.abs((await gap()) / before - 2) < 0.1);
  await clickOn(page, token(page, ARCHER));
  const start = await where(page, ARCHER);
  await clickAt(page, eastOf(start, 60));
  assert(isNear(await where(page, ARCHER), start));
  await press(page, "Confirm: Move");
  assert(isNear(await where(page, ARCHER), eastOf(start, 60)));
});

test("a standing pass answers an interrupt, and a turn can be passed or handed over", async (t) => {
  const { page, seats } = await red(t);
  const blue = await sit(t, browser, seats.Blue);
  await clickOn(page, token(page, ARCHER));
  await clickAt(page, eastOf(await where(page, ARCHER), -60));
  await press(blue, "Pass for the rest of the game");
  await blue.getByRole("button", { name: "Ask me again" }).waitFor();
  await press(page, "Pass with all");
  await blue.locator("[data-action=Shoot]").waitFor();
  await press(blue, "Let a bot finish this turn");
  await page.locator("body.asked").waitFor();
  assert.equal(await turnOf(page), 2);
});

test("the ruler measures between bases, and knows what a wall hides", async (t) => {
  const { page } = await red(t);
  await press(page, /^Ruler/);
  await drag(page, await where(page, ARCHER), await where(page, ENEMY));
  await page.locator(".reading", { hasText: "13.0in · in sight" }).waitFor();
  await drag(page, await where(page, MAN), eastOf(await where(page, MAN), 500));
  await page.locator(".reading", { hasText: "no line of sight" }).waitFor();
  await press(page, /^Line of sight/);
  await clickOn(page, token(page, MAN));
  const isShaded = (inches) =>
    page
      .locator(".unseen path")
      .evaluate((path, x) => path.isPointInFill({ x, y: 135 }), (inches * 1200) / 36);
  assert.deepEqual([await isShaded(14.1), await isShaded(24.1)], [false, true]);
});

test("an army is built with a running total", async (t) => {
  const { seats } = await serve(t, "brain-harvest", "--seed", "1", "--bot", "Gallows=doctrine");
  const page = await sit(t, browser, seats.Barrow);
  await press(page, /own/i);

  await press(page, /^Confirm/);
  await press(page, /^Raise zombies/);
  const cost = async (number) => {
    await page.getByRole("textbox", { name: "number" }).fill(number);
    await idle(page);
    return page.locator(".verdict").textContent();
  };
  assert.match(await cost("900"), /Not allowed: the army would cost \d+ points/);
  const [, total] = /goes from \d+ to (\d+)/.exec(await cost("7"));
  await press(page, /^Confirm/);
  assert.match(await page.locator(".purse").textContent(), new RegExp(`spent ${total}.*zombie ×7`));
});
