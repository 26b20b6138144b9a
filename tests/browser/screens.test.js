// Phones, upright and sideways, and the keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, launch, open, PHONE, serve, SIDEWAYS, SMALL_SIDEWAYS } from "./harness.js";
import { clickAt, clickOn, idle, logText, middleOf, press, sit, token } from "./player.js";

const YARD = "tests/browser/yard.scn";
const [ARCHER, ENEMY] = ["3", "4"];
const browser = await launch();
after(() => browser.close());

/** Whether both ends of something are on the screen, with nothing over them. */
function isInSight(part) {
  return part.first().evaluate((element) => {
    const { x, width, top, bottom } = element.getBoundingClientRect();
    return [top + 2, bottom - 2].every((y) =>
      element.contains(document.elementFromPoint(x + width / 2, y)),
    );
  });
}

async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key).then(() => idle(page));
}

async function assertOrderInSight(page) {
  for (const part of [
    '.rivals [aria-pressed="true"]',
    ".step",
    ".prospect :is(.chance, .columns, .consequence)",
    ".verdict .primary",
  ])
    assert(await isInSight(page.locator(part)), `${part} is out of sight`);
}

for (const device of [PHONE, SMALL_SIDEWAYS, SIDEWAYS]) {
  const { width, height } = device.viewport;
  test(`the order, its odds and Confirm are in sight together at ${width} by ${height}`, async (t) => {
    const page = await sit(t, browser, (await serve(t, YARD)).seats.Red, device);
    await clickOn(page, token(page, ARCHER));
    const map = await page.locator("#map").boundingBox();
    assert(map.width >= 330 && map.height >= 225, `the map is ${map.width} by ${map.height}`);

    const panel = page.locator("#wanted");
    const hidden = () =>
      panel.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
    while ((await hidden()) > 9) {
      await page.locator("#wanted.more-below").waitFor();
      const [box, before] = [await panel.boundingBox(), await hidden()];
      await clickAt(page, { x: box.x + box.width / 2, y: box.y + box.height - 8 });
      assert((await hidden()) < before, "a tap on the cue shows no more");
    }
    await page.locator("#wanted:not(.more-below)").waitFor();
    assert(await isInSight(page.locator(".barred summary")));

    await clickOn(page, token(page, ENEMY));
    await assertOrderInSight(page);
    assert.deepEqual(await page.locator("#map").boundingBox(), map);
    await press(page, "Confirm: Shoot");
    assert.match(await logText(page), /shoots/);
  });
}

test("an attack is weighed and confirmed by keyboard alone", async (t) => {
  const page = await sit(t, browser, (await serve(t, YARD)).seats.Red);
  await type(page, "3", "n", "Enter", "2");
  assert.equal(await page.locator(".verdict .primary").textContent(), "Confirm: Attack");
  await type(page, "1");
  await assertOrderInSight(page);
  await type(page, "c");
  assert.match(await logText(page), /shoots/);
});

test("the arrows move the cursor after an action is chosen in the panel", async (t) => {
  const page = await sit(t, browser, (await serve(t, YARD)).seats.Red);
  await type(page, "3");
  const start = await middleOf(token(page, ARCHER));
  await page.getByRole("button", { name: /^Move/ }).focus();
  await type(page, "Enter", "ArrowUp", "ArrowUp", "Enter", "c");
  assert((await middleOf(token(page, ARCHER))).y < start.y - 30);
});

test("a tooltip goes with its unit", async (t) => {
  const links = await serve(t, YARD);
  const [page, referee] = [
    await sit(t, browser, links.seats.Red),
    await open(t, browser, links.referee),
  ];
  const { x, y } = await middleOf(token(page, ENEMY));
  await page.mouse.move(x, y);
  await page.locator("#tip", { hasText: "Archer #4" }).waitFor();
  await idle(referee);
  await clickOn(referee, token(referee, ENEMY));
  await press(referee, "Remove");
  await token(page, ENEMY).waitFor({ state: "detached" });
  assert.doesNotMatch(await page.locator("#tip").textContent(), /Archer/);
});

for (const [size, device] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`a change of view keeps the replay's moment (${size})`, async (t) => {
    const links = await serve(t, "tests/browser/market.scn");
    const red = await sit(t, browser, links.seats.Red);
    // Only Red reads of these, so the two logs keep different paces.
    for (const name of [
      /^Horde/,
      ...Array(4)
        .fill([/^Sneak/, "Yes"])
        .flat(),
      "Pass",
      "Pass",
    ])
      await press(red, name);
    const page = await open(t, browser, links.referee, device);
    await press(page, /^Replay/);
    const slider = page.getByRole("slider", { name: "Time" });
    const last = page.locator("#lines li", { hasText: "Take a knife" });
    await slider.fill(
      String(await last.last().evaluate((line) => [...line.parentNode.children].indexOf(line) - 1)),
    );
    await page.locator('#replay [aria-valuetext="turn 1"]').waitFor();
    const before = await logText(page);
    await page.getByLabel("Whose view").selectOption("Blue");
    await idle(page);
    assert.equal(await slider.getAttribute("aria-valuetext"), "turn 1");
    await page.getByLabel("Whose view").selectOption("referee");
    await idle(page);
    assert.equal(await logText(page), before);
  });
}
