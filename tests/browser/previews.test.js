// What the page says of an order before it is given, and taking one back.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, launch, PHONE, serve } from "./harness.js";
import { clickAt, clickOn, logText, middleOf, press, sit, token } from "./player.js";

const BUTTS = "tests/browser/butts.scn";
const [MAN, ARCHER, ENEMY] = ["1", "2", "3"];
const browser = await launch();
after(() => browser.close());

async function red(t, device, ...options) {
  const { seats } = await serve(t, BUTTS, "--seed", "1", "--bot", "Blue=random", ...options);
  return sit(t, browser, seats.Red, device);
}

const forecast = (page) => page.locator("form.draft .forecast");
const where = (page, handle) => middleOf(token(page, handle));
const isNear = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) < 5;

/** Takes up a unit, and clicks on the ground a little to its east. */
async function step(page, handle) {
  await clickOn(page, token(page, handle));
  const { x, y } = await where(page, handle);
  await clickAt(page, { x: x + 45, y });
}

for (const [size, device] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`${size}: a shot gives the chance to kill, and stands`, async (t) => {
    const page = await red(t, device);
    await clickOn(page, token(page, ARCHER));
    await page.locator("[data-action=Shoot]").click();
    const kill = forecast(page).locator(".consequence").first();
    assert.match(await kill.textContent(), /^17%Archer #3 is killed\.$/);
    const { y, height } = await kill.boundingBox();
    assert(y > 0 && y + height <= device.viewport.height);
    assert.match(
      await forecast(page).textContent(),
      /cannot be taken back: it leads to dice.*Exact/,
    );
    assert.doesNotMatch(await logText(page), /shoots/);
    await press(page, "Confirm: Shoot");
    assert.match(await logText(page), /shoots/);
    assert(await page.locator("#undo").isDisabled());
    assert.match(await page.locator("#always").innerHTML(), /dice have been thrown/i);
  });

  test(`${size}: an attack that cannot reach says so`, async (t) => {
    const page = await red(t, device);
    await clickOn(page, token(page, MAN));
    await page.locator("[data-action=Attack]").click();
    await clickOn(page, token(page, ENEMY));
    assert.match(
      await forecast(page).locator(".futile").textContent(),
      /nothing against archer #3: it falls [\d.]+in short/,
    );
  });

  test(`${size}: a move that could meet something unseen waits`, async (t) => {
    const page = await red(t, device, "--set", "snares=true");
    await step(page, MAN);
    assert.match(await forecast(page).textContent(), /cannot be taken back: it could meet/);
    assert.doesNotMatch(await logText(page), /Move \(/);
    await press(page, "Confirm: Move");
    assert.match(await logText(page), /Move \(/);
  });
}

test("a plain move is one click, and can be taken back", async (t) => {
  const page = await red(t, DESK);
  const start = await where(page, MAN);
  await step(page, MAN);
  assert(!isNear(await where(page, MAN), start));
  await press(page, "Undo");
  assert(isNear(await where(page, MAN), start));
});
