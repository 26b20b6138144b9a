// Plays as a person would: by what is on the page, and with the mouse or a finger.

import assert from "node:assert/strict";
import { open } from "./harness.js";

export async function idle(page) {
  await page.locator('body[aria-busy="false"]').waitFor();
}

/** Opens a seat's link and closes the briefing. */
export async function sit(t, browser, link, device) {
  const page = await open(t, browser, link, device);
  await page.getByRole("button", { name: "Take your seat" }).click();
  await idle(page);
  return page;
}

export async function press(page, name) {
  await page
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();
  await idle(page);
}

export async function middleOf(mark) {
  return mark.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

export async function clickAt(page, { x, y }) {
  const isPhone = await page.evaluate(() => navigator.maxTouchPoints > 0);
  await (isPhone ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
  await idle(page);
}

/** The marks take no events themselves, so the map is clicked where one is drawn. */
export async function clickOn(page, mark) {
  const isOffMap = await mark.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const there = document.elementFromPoint(x + width / 2, y + height / 2);
    return Boolean(element.closest("#map")) && !there?.closest("#map");
  });
  if (isOffMap) await press(page, /^Whole map/);
  await clickAt(page, await middleOf(mark));
}

export const token = (page, handle) => page.locator(`#tokens [data-unit="${handle}"]`);
export const logText = (page) => page.locator("#lines").textContent();
export const isAsked = async (page) => (await page.locator("body.asked").count()) > 0;
export const isOver = async (page) => (await page.locator(".result").count()) > 0;
export const acting = (page) => page.locator(".ring.acting").getAttribute("data-unit");

export async function turnOf(page) {
  return Number((await page.locator(".when b").textContent()).replace(/\D/g, ""));
}

/** Numbers below a limit, the same for the same seed. */
export function dice(seed) {
  return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

/** A seat's next click: on the map if anything is marked there, and otherwise in the panel. */
export async function clickSomething(page, roll) {
  const any = async (selector) => {
    const count = await page.locator(selector).count();
    return count ? page.locator(selector).nth(roll(count)) : null;
  };
  const button = async (selector) => {
    const found = await any(selector);
    await found?.click();
    await idle(page);
    return found;
  };
  // A player is briefed again on learning their side.
  if (await page.locator("#dialog[open]").count()) return press(page, "Take your seat");
  if (await button(".verdict .primary:not([aria-disabled])")) return;
  if (await page.locator(".draft .refusal").count()) return giveUp(page);
  const mark = await any(".halo.ready, #over .target, #over .point, #under .legal");
  if (mark && roll(8) > 0) return clickOn(page, mark);
  if (await button(".question > .choices .choice, .step .choices .choice:visible")) return;
  if (await page.locator("#hint", { hasText: "a spot" }).count()) return clickAhead(page, roll);
  if (mark) return clickOn(page, mark);
  if (await page.locator(".draft").count()) return giveUp(page);
  assert(await button("#wanted .action, #pass"), "the page offers nothing to do");
}

async function giveUp(page) {
  await press(page, "Cancel");
  if (await page.locator("#pass").count()) await press(page, "Pass");
}

/** Somewhere near the middle of the table. */
async function clickAhead(page, roll) {
  const { x, y } = await middleOf(page.locator("#map"));
  await clickAt(page, { x: x + roll(160) - 80, y: y + roll(160) - 80 });
}

/** Clicks for whichever page is asked, until something is so. */
export async function playUntil(pages, isDone, { seed = 1, mostClicks = 600 } = {}) {
  const roll = dice(seed);
  for (let clicks = 0; !(await isDone());) {
    assert(
      clicks < mostClicks,
      `not done after ${clicks} clicks:\n${await pages[0].locator("#orders").innerText()}`,
    );
    const asked = await Promise.all(pages.map(isAsked));
    const page = pages[asked.indexOf(true)];
    clicks += page ? 1 : 0.1;
    if (!page) await pages[0].waitForTimeout(20);
    else await idle(page).then(() => clickSomething(page, roll));
  }
}
