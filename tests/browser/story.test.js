// What the page says has happened: rolls, the header, marks on the map, and the result.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, launch, open, PHONE, serve } from "./harness.js";
import { clickAt, clickOn, idle, middleOf, press, sit, token } from "./player.js";

const browser = await launch();
after(() => browser.close());

const HEIST = ["tests/browser/heist.scn", "--seed", "1"];
const [GATE, GUARD, CAPTAIN, ROBBER] = [1, 3, 4, 5];
const words = async (page, selector) =>
  (await page.locator(selector).textContent()).replace(/\s+/g, " ");

/** Where a spot of the 24in by 16in table is on the screen. */
async function spot(page, across, down) {
  const { x, y, width, height } = await page.locator("#terrain svg > rect").first().boundingBox();
  return { x: x + (width * across) / 24, y: y + (height * down) / 16 };
}

async function confirmIfAsked(page) {
  if (await page.getByRole("button", { name: /^Confirm/ }).count()) await press(page, /^Confirm/);
}

async function deployed(t, device) {
  const links = await serve(t, ...HEIST);
  const page = await sit(t, browser, links.seats.Robbers, device);
  await page.locator("#zone .allowed").waitFor();
  const [zone, corner, end] = [
    await page.locator("#zone .allowed").evaluate((it) => it.getBoundingClientRect().toJSON()),
    await spot(page, 0, 12),
    await spot(page, 24, 16),
  ];
  const slack = (end.x - corner.x) / 48;
  assert(Math.abs(zone.top - corner.y) < slack && Math.abs(zone.bottom - end.y) < slack);
  await clickAt(page, await spot(page, 12, 14));
  await confirmIfAsked(page);
  await token(page, ROBBER).waitFor();
  assert.equal(await page.locator("#zone path").count(), 0);
  return { page, links };
}

async function breakIn(page) {
  if (!(await page.getByRole("button", { name: /^Confirm/ }).count()))
    await press(page, /Break in/);
  await confirmIfAsked(page);
}

for (const [name, device] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`the log, the header and the result say what happened (${name})`, async (t) => {
    const { page, links } = await deployed(t, device);
    assert.match(await words(page, ".when"), /Turn 1 of 2/);
    await breakIn(page);
    const roll = page.locator("#lines .dice");
    const face = Number(await roll.locator(".die").textContent());
    assert.equal(
      await roll.textContent(),
      `Pick lock: d6 rolls ${face} + 2 (skill) = ${face + 2}, needing 4 or more: yes`,
    );
    const gauges = await words(page, ".gauges");
    assert.equal(gauges, "Dragoons in 2 turnsAlarm 1 of 3Robbers' points 2 of 3");
    assert.match(await words(page, ".score.mine"), /Robbers 2/);
    assert((await page.locator("#header").boundingBox()).height <= 70);

    const watch = await sit(t, browser, links.seats.Watch, device);
    assert.match(await words(watch, ".gauge.goal"), /\? of 3/);
    await page.locator(".gauges").click();
    assert.match(await words(page, "#dialog"), /Silver \(if the game ended now\)2/);
    await press(page, "Close");

    await breakIn(page);
    const result = await words(page, ".result");
    assert.match(result, /Turn 2 was the last\. Robbers' points: 4, needing 3 or more \(quota\)\./);
    assert.equal(await words(page, ".result .source"), "Silver4");
  });

  test(`the map marks states, orders and routes, and Forces goes by leaders (${name})`, async (t) => {
    const { page, links } = await deployed(t, device);
    assert.equal(await page.locator("#over .mark").count(), 0);
    await breakIn(page);
    const stateOf = (unit) => page.locator(`#over .mark[data-unit="${unit}"]`);
    assert.equal(await stateOf(ROBBER).getAttribute("data-state"), "wanted");
    assert.equal(await stateOf(GUARD).getAttribute("data-state"), "alarmed");
    assert.match(await words(page, "#marks-key"), /Aalarmed.*Wwanted.*route.*rendezvous/);

    const arrows = (on) =>
      on.locator(".line.order").evaluateAll((all) => all.map((it) => Number(it.dataset.unit)));
    assert.deepEqual(await arrows(page), [GUARD, CAPTAIN]);
    const spectator = await open(t, browser, links.spectator, device);
    await token(spectator, GUARD).waitFor();
    assert.deepEqual(await arrows(spectator), [GUARD]);

    const painted = await page
      .locator("#tokens .token")
      .evaluateAll((all) => all.map((it) => Number(it.dataset.unit)));
    assert(painted.indexOf(GATE) < painted.indexOf(GUARD));
    assert.notDeepEqual(await middleOf(token(page, GATE)), await middleOf(token(page, GUARD)));

    await page.locator("#tabs").getByText("Forces").click();
    assert.match(await words(page, ".band"), /Captain #4.*Robber #5.*wanted/);
    await press(page, "Robber #5");
    const card = await words(page, "#card");
    assert.match(card, /skill 2.*captain captain #4/);
    assert.doesNotMatch(card, /seen on|base/);
  });

  test(`the ruler goes by the scenario's own rule of sight (${name})`, async (t) => {
    const { page } = await deployed(t, device);
    await press(page, "Ruler (R)");
    for (const [down, verdict] of [
      [2, "in sight"],
      [10, "no line of sight"],
    ]) {
      await clickOn(page, token(page, GUARD));
      await clickAt(page, await spot(page, 6, down));
      await page.locator(".label.reading", { hasText: verdict }).waitFor();
      await idle(page);
    }
  });
}
