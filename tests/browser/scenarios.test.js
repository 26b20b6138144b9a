// The bundled scenarios, played by clicking.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, PHONE, ROOT, serve } from "./harness.js";
import { idle, isOver, logText, playUntil, press, sit, turnOf } from "./player.js";

const browser = await launch();
after(() => browser.close());

const named = (folder) =>
  readdirSync(join(ROOT, folder)).flatMap((file) => /^([^.]+)\.scn$/.exec(file)?.[1] ?? []);

/** The first seat is a person's, and bots have the rest. */
async function againstBots(t, scenario, device) {
  const everyone = await serve(t, scenario);
  const [person, ...others] = Object.keys(everyone.seats);
  await everyone.stop();
  const { seats } = await serve(
    t,
    scenario,
    "--seed",
    "3",
    ...others.flatMap((seat) => ["--bot", `${seat}=doctrine`]),
  );
  return sit(t, browser, seats[person], device);
}

test("two browsers play the thief raid to its end, and then replay it", async (t) => {
  const { seats } = await serve(t, "thief", "--seed", "3");
  const pages = await Promise.all(Object.values(seats).map((link) => sit(t, browser, link)));
  assert.equal(pages.length, 2);
  await playUntil(pages, () => isOver(pages[0]), { mostClicks: 2000 });
  const endings = await Promise.all(
    pages.map((page) => page.locator(".result .eyebrow").textContent()),
  );
  assert.equal(endings[0], endings[1]);

  const empire = (await pages[0].locator("#header .name").textContent()).includes("Empire")
    ? pages[0]
    : pages[1];
  assert.doesNotMatch(await logText(empire), /decoy #\d+ moves/);
  await press(empire, "Replay it with nothing hidden");
  assert.equal(await turnOf(empire), 0);
  await empire.getByRole("slider", { name: "Time" }).press("End");
  await empire.locator("#lines .end").waitFor();
  assert.match(await logText(empire), /decoy #\d+ moves/);
  await empire.getByLabel("Whose view").selectOption("spectator");
  await idle(empire);
  assert.doesNotMatch(await logText(empire), /decoy #\d+ moves/);
});

for (const scenario of ["troy", "peace-keeping", "brain-harvest"]) {
  test(`${scenario} is played for three turns`, async (t) => {
    const page = await againstBots(t, scenario);
    await playUntil([page], async () => (await turnOf(page)) > 3);
    assert.match(await logText(page), /Turn 3/);
  });
}

for (const scenario of ["classics/tic-tac-toe", "classics/pig", "classics/kuhn-poker"]) {
  test(`${scenario} is played to its end`, async (t) => {
    const page = await againstBots(t, scenario);
    await playUntil([page], () => isOver(page));
  });
}

for (const scenario of [
  ...named("scenarios"),
  ...named("scenarios/classics").map((name) => `classics/${name}`),
]) {
  test(`${scenario} loads on a phone and takes a move`, async (t) => {
    const page = await againstBots(t, scenario, PHONE);
    let isTaken = false;
    page.on(
      "response",
      (response) => (isTaken ||= response.url().endsWith("/command") && response.ok()),
    );
    await playUntil([page], () => isTaken, { mostClicks: 20 });
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}
