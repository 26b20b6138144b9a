// Choices with their words and prices, standing answers, grey buttons, and the clicks that are saved.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESK, launch, PHONE, scratch, serve } from "./harness.js";
import { clickAt, clickOn, idle, logText, middleOf, press, sit, token, turnOf } from "./player.js";

const [MARKET, BAND, POSSE] = ["market", "band", "posse"].map(
  (name) => `tests/browser/${name}.scn`,
);
const browser = await launch();
after(() => browser.close());

const words = async (part) => (await part.innerText()).replace(/\s+/g, " ");
const buttonOf = (page, name) => page.locator("#wanted").getByRole("button", { name });

/** A tap on a phone zooms in, so the whole map is shown again. */
async function take(page, handle) {
  await page.keyboard.press("0");
  await clickOn(page, token(page, handle));
  await page.keyboard.press("0");
}

for (const [size, device] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`a choice shows its words and its price, and a digit makes it (${size})`, async (t) => {
    const page = await sit(t, browser, (await serve(t, MARKET)).seats.Red, device);
    assert.equal(
      await words(buttonOf(page, /^Horde/)),
      "Horde gold 9 → 6 The horde is many and feeble. levy ×3",
    );
    await page.keyboard.press("2");
    await press(page, /^Recruit/);
    assert.equal(
      await words(buttonOf(page, /^Knight/)),
      "Knight gold 5 → 1 He is worth his pay. cost 4",
    );
  });

  test(`a standing answer is seen, outlasts a restart, and is withdrawn (${size})`, async (t) => {
    const command = [MARKET, "--save", join(scratch(t), "game.jsonl")];
    const first = await serve(t, ...command);
    const red = await sit(t, browser, first.seats.Red);
    const blue = await sit(t, browser, first.seats.Blue, device);
    await press(red, /^Horde/);
    await press(red, /^Knock/);
    await press(blue, "For the rest of the game");
    await press(blue, "Refuse");
    await blue.getByText("“Toll”: refuse, for the rest of the game").waitFor();
    // An update that came late would clear the notice below.
    await red.locator("#lines", { hasText: "Blue says refuse" }).waitFor({ state: "attached" });

    await first.stop();
    await press(red, /^Knock/);
    await red.getByText("The server cannot be reached.", { exact: true }).waitFor();
    await serve(t, ...command, "--port", new URL(first.referee).port);
    await red
      .getByText("The server cannot be reached.", { exact: true })
      .waitFor({ state: "detached" });
    await press(red, /^Knock/);
    assert.equal((await logText(red)).match(/Blue says refuse/g).length, 2);
    assert.equal(await red.locator(".standing").count(), 0);

    await press(blue, "Ask me again");
    await press(red, /^Knock/);
    await buttonOf(blue, "Pay").waitFor();
  });

  test(`a grey button gives its reason to a tap and to the keyboard (${size})`, async (t) => {
    const page = await sit(t, browser, (await serve(t, POSSE)).seats.Law, device);
    await press(page, /^Move/);
    await clickOn(page, page.locator(".verdict .primary"));
    assert.match(await words(page.locator("#notice")), /^Choose the goal first\./);
    await press(page, "Cancel");
    assert.equal(await page.locator("#notice").textContent(), "");
    await page.locator("#pass").focus();
    await page.keyboard.press("Tab");
    assert.match(await words(page.locator("#notice")), /no move yet/);
  });

  test(`a click on a target offers the most special order first (${size})`, async (t) => {
    const page = await sit(t, browser, (await serve(t, POSSE)).seats.Law, device);
    const offered = async (handle) => {
      await take(page, handle);
      return page.locator(".rivals .choice").allTextContents();
    };
    assert.deepEqual(await offered(2), ["Arrest", "Attack", "Approach"]);
    await press(page, "Cancel");
    assert.deepEqual(await offered(3), ["Attack", "Approach"]);
  });

  test(`seven models are moved with two clicks each (${size})`, async (t) => {
    const { seats } = await serve(t, BAND, "--seed", "1", "--bot", "Blue=random");
    const page = await sit(t, browser, seats.Red, device);
    for (let handle = 1; handle <= 7; handle += 1) {
      await take(page, handle);
      const [one, two] = [await middleOf(token(page, 7)), await middleOf(token(page, handle))];
      // A run goes twice as far as a walk, which is 5in of a table that is 36in wide.
      const inch = (await page.locator("#terrain .mat").boundingBox()).width / 38;
      const goal = { x: two.x, y: one.y - (handle % 2 ? 4 : 8) * inch };
      await clickAt(page, goal);
      // A finger is asked to confirm, until its owner says that it need not be.
      if (await page.locator(".draft").count()) {
        assert(device === PHONE && handle <= 4, `model ${handle} took a third click`);
        assert.equal(
          await page.locator('.rivals [aria-pressed="true"]').textContent(),
          handle % 2 ? "Walk" : "Run",
        );
        if (handle > 2) await page.getByLabel(/at one click/).check();
        await press(page, /^Confirm/);
      }
      assert(Math.abs((await middleOf(token(page, handle))).y - goal.y) < inch, `model ${handle}`);
    }
    await press(page, "Pass");
    await page.locator(".halo.ready").first().waitFor();
    assert.equal(await turnOf(page), 2);
    await take(page, 1);
    await press(page, "Pass with all");
    assert.equal(await turnOf(page), 3);
  });
}

test("a standing answer to a secret question is given only after a pause", async (t) => {
  const page = await sit(t, browser, (await serve(t, MARKET)).seats.Red);
  await press(page, /^Horde/);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await press(page, /^Sneak/);
  await press(page, "For the rest of the turn");
  await press(page, "No");
  await page.getByText("will be given in a moment").waitFor();
  await page.clock.runFor(500);
  await idle(page);
  assert.equal(await buttonOf(page, /^Sneak/).count(), 0);
  await page.clock.runFor(10_000);
  await buttonOf(page, /^Sneak/).waitFor();
});
