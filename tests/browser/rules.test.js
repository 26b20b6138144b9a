// The Rules tab.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESK, launch, open, PHONE, serve } from "./harness.js";
import { sit } from "./player.js";

const browser = await launch();
after(() => browser.close());

const chapters = (page) => page.locator(".rules summary").allTextContents();
const entry = (page, title) =>
  page.locator(".rules article", { has: page.getByRole("heading", { name: title, exact: true }) });

async function openRules(t, link, device, enter = sit) {
  const page = await enter(t, browser, link, device);
  await page.getByRole("button", { name: "Rules", exact: true }).click();
  await page.locator(".rules summary").first().waitFor();
  return page;
}

async function search(page, words) {
  await page.getByRole("searchbox", { name: "Find a rule" }).fill(words);
  await page
    .locator(`.rules details[data-key$=" ${words}"], .rules:not(:has(details))`)
    .first()
    .waitFor();
}

for (const [name, device] of Object.entries({ desk: DESK, phone: PHONE })) {
  test(`the rules open at how to win, fit the screen and can be searched (${name})`, async (t) => {
    const options = ["--set", "turn_limit=17", "--seed", "1"];
    const { seats } = await serve(t, "troy", ...options);
    const page = await openRules(t, seats.Player1, device);
    assert.deepEqual((await chapters(page)).slice(0, 4), [
      "How to win",
      "Setting up",
      "The turn",
      "Orders",
    ]);
    assert.match(await entry(page, "Dawn").innerText(), /after 17 turns/);
    const helen = entry(page, "Points").getByRole("row", { name: /Captives: Helen/ });
    assert.match(await helen.innerText(), /\b15\b/);

    for (const summary of await page.locator(".rules details:not([open]) summary").elementHandles())
      await summary.click();
    const text = await page.locator(".rules").innerText();
    assert.doesNotMatch(text, /[_`{}]|\.scn|\p{Ll}\p{Lu}/u);
    assert.doesNotMatch(text, /morale|Athena's anger/i);
    const overflow = await page.locator("#page").evaluate((it) => it.scrollWidth - it.clientWidth);
    assert.equal(overflow, 0);

    await search(page, "deiphobus");
    const rows = entry(page, "Points").locator("tbody tr");
    assert.deepEqual(await rows.locator("th").allTextContents(), ["Kills: Deiphobus"]);
    assert.equal(await rows.locator("mark").textContent(), "Deiphobus");
    await search(page, "zeppelin");
    assert.match(await page.locator(".rules [role=status]").textContent(), /^No rule/);
  });
}

test("only the side that knows a secret finds it in the rules", async (t) => {
  const { seats, referee } = await serve(t, "egypt-raid");
  const [raider, umpire] = [
    await openRules(t, seats.Sherden, DESK),
    await openRules(t, referee, DESK, open),
  ];
  await search(raider, "ambush");
  await search(umpire, "ambush");
  assert.equal(await raider.locator(".rules mark").count(), 0);
  assert.notEqual(await umpire.locator(".rules mark").count(), 0);
});
