// A hand of cards, and the piles beside it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESK, launch, open, PHONE, scratch, serve } from "./harness.js";
import { idle, logText, press, sit } from "./player.js";

const browser = await launch();
after(() => browser.close());

const OMENS = `
scenario "Omens"
side Seer
card Omen
/// A fine day for a battle.
card Sun: Omen { copies 3, drawn as "sun.svg" }
deck of Omen
hand of Omen
setup { draw 2 from deck to Seer.hand }
turn { reading }
phase reading { Seer may act regardless }
victory { ending "Night" after 1 turns drawn }
`;

const held = (page) => page.locator(".held .playing-card");
const sizeOf = (page, pile) => page.locator(`[data-pile="${pile}"] > b`).textContent();

for (const [name, device] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`two clicks on a card play it, and only then does the enemy see it (${name})`, async (t) => {
    const { seats } = await serve(t, "command-cards", "--seed", "1");
    const king = await sit(t, browser, seats.King, device);
    const enemy = await sit(t, browser, seats.Parliament, device);
    assert.equal(await held(king).count(), 4);
    assert.equal(await sizeOf(enemy, "King.hand"), "4");
    assert.match(await logText(enemy), /King draws 4 cards/);

    const card = held(king).first();
    const title = await card.locator(".title").textContent();
    await card.click();
    await idle(king);
    assert.equal(await card.getAttribute("aria-pressed"), "true");
    assert.equal(await sizeOf(king, "discards"), "0");
    await card.click();
    await enemy.locator('[data-pile="discards"]', { hasText: title }).waitFor();
    assert((await logText(enemy)).includes(`King plays ${title}`));
  });
}

test("a deck gives the odds of a draw, by the cards that this player has not seen", async (t) => {
  const { seats } = await serve(t, "command-cards", "--seed", "1");
  const page = await sit(t, browser, seats.King);
  await press(page, "Deck: 19 cards");
  const chances = await page
    .locator("#dialog .chance")
    .evaluateAll((rows) => rows.map((row) => row.title));
  // Of 27 cards he holds 4.
  assert(chances.length > 5 && chances.every((chance) => chance.endsWith("/23")), `${chances}`);
  assert.equal(await page.locator("#dialog .playing-card").count(), 0);
});

test("the referee deals the top card into a hand", async (t) => {
  const links = await serve(t, "command-cards", "--seed", "1");
  const king = await sit(t, browser, links.seats.King);
  const referee = await open(t, browser, links.referee);
  await press(referee, "Deck: 19 cards");
  const to = referee.getByLabel("To", { exact: true });
  const hand = to.locator("option", { hasText: /King.* hand/ });
  await to.selectOption(await hand.getAttribute("value"));
  await press(referee, "Move");
  await held(king).nth(4).waitFor();
  assert.equal(await sizeOf(king, "deck"), "18");
});

test("a card in the hand shows its picture", async (t) => {
  const folder = scratch(t);
  const sun =
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"><rect width="90" height="60" fill="teal"/><circle cx="45" cy="30" r="20" fill="gold"/></svg>';
  writeFileSync(join(folder, "sun.svg"), sun);
  writeFileSync(join(folder, "omens.scn"), OMENS);
  const { seats } = await serve(t, join(folder, "omens.scn"));
  const page = await sit(t, browser, seats.Seer);
  const { width, height } = await held(page).first().locator(".plate use").boundingBox();
  assert(width > 60 && Math.abs(width / height - 1.5) < 0.1, `${width} by ${height}`);
});
