// What goes on round the game: the lobby, the referee, messages, hostile text and a lost server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, open, ROOT, scratch, serve } from "./harness.js";
import { acting, clickAt, clickOn, idle, logText, middleOf, press, sit, token } from "./player.js";

const YARD = "tests/browser/yard.scn";
const browser = await launch();
after(() => browser.close());

test("a host picks a scenario, sets it up and opens a seat", async (t) => {
  const lobby = await open(t, browser, (await serve(t)).host);
  await lobby.getByRole("link", { name: /^Pig/ }).click();
  await lobby.getByLabel("Target").fill("0");
  await lobby.getByLabel("Target").blur();
  assert.match(await lobby.getByRole("alert").textContent(), /target/);
  await lobby.getByLabel("Target").fill("20");
  await lobby.getByLabel("Target").blur();
  await lobby.getByRole("alert").waitFor({ state: "detached" });
  await lobby.getByRole("button", { name: "Start the game" }).click();
  const page = await sit(t, browser, await lobby.getByLabel("First's link").inputValue());
  assert.equal(await lobby.getByLabel("Second's link").count(), 0);
  await page.locator('[data-action="Roll"]').click();
  assert.match(await page.locator(".forecast").textContent(), /17%/);
});

test("the referee reveals, moves and removes a unit and awards points", async (t) => {
  const links = await serve(t, YARD, "--set", "lurking=true");
  const [red, referee] = [
    await sit(t, browser, links.seats.Red),
    await open(t, browser, links.referee),
  ];
  assert.equal(await red.locator(".token").count(), 4);
  await clickOn(referee, token(referee, 5));
  await press(referee, "Reveal");
  const before = await middleOf(token(red, 5));
  await press(referee, "Move");
  await clickAt(referee, { x: before.x, y: before.y + 100 });
  await red.locator("#lines li", { hasText: "steps in" }).nth(1).waitFor();
  assert(Math.abs((await middleOf(token(red, 5))).y - before.y - 100) < 5);
  await press(referee, "Remove");
  await token(red, 5).waitFor({ state: "detached" });
  await referee.getByLabel("Points").fill("7");
  await press(referee, "Award");
  await red.locator(".scores .mine b", { hasText: "7" }).waitFor();
  await press(referee, "Take back the last move or ruling");
  await red.locator(".scores").waitFor({ state: "detached" });
  await press(referee, "Take back the last move or ruling");
  await token(red, 5).waitFor();
});

test("two people who will pick sides are offered seats, and told no side", async (t) => {
  const lobby = await open(t, browser, (await serve(t)).host);
  await lobby.getByRole("link", { name: /^The Thief/ }).click();
  await lobby
    .getByLabel(/^Empire/)
    .first()
    .selectOption("");
  await lobby.getByLabel(/^South/).waitFor();
  await lobby.getByRole("button", { name: "Start the game" }).click();
  const north = await open(t, browser, await lobby.getByLabel("North's link").inputValue());
  assert.equal(await north.locator("dialog .eyebrow").textContent(), "You are North");
});

test("a scenario's words and a player's stay text", async (t) => {
  const links = await serve(t, YARD);
  const [red, blue] = [
    await open(t, browser, links.seats.Red),
    await sit(t, browser, links.seats.Blue),
  ];
  const isShownAsText = async (page, selector, text) => {
    await page.locator(selector, { hasText: text }).first().waitFor({ state: "attached" });
    assert.equal(await page.locator("#injected").count(), 0);
  };
  await isShownAsText(red, "dialog", "<script id=injected>");
  await press(red, "Take your seat");
  await isShownAsText(red, "#header", "<u id=injected>");
  await isShownAsText(red, "#terrain", "</text><g");
  await isShownAsText(red, "#lines", "<em id=injected>");
  await clickOn(red, token(red, 1));
  await isShownAsText(red, "#wanted", "<a id='injected'>");
  for (const [tab, text] of [
    ["Brief", "<img src=x"],
    ["Forces", "<a id='injected'>"],
    ["Rules", "<b id=injected>"],
  ]) {
    await press(red, tab);
    await isShownAsText(red, "#page", text);
  }
  await press(red, "Messages");
  await red.getByRole("textbox", { name: "Message" }).fill("<hr id=injected>");
  await press(red, "Send");
  await press(blue, "Messages1");
  await isShownAsText(blue, ".said", "<hr id=injected>");
});

test("a reload loses nothing, and a lost server is shown and found again", async (t) => {
  const command = [YARD, "--save", join(scratch(t), "game.jsonl")];
  const first = await serve(t, ...command);
  const page = await sit(t, browser, first.seats.Red);
  await clickOn(page, token(page, 3));
  const log = await logText(page);
  await page.reload();
  await idle(page);
  assert.deepEqual([await acting(page), await logText(page)], ["3", log]);

  await first.stop();
  await page.getByText("The connection is lost").waitFor();
  await serve(t, ...command, "--port", new URL(first.referee).port);
  await page.getByText("The connection is lost").waitFor({ state: "detached" });
  await idle(page);
  assert.equal(await logText(page), log);
  await press(page, "Pass");
  assert.equal(await page.locator(".halo.ready").count(), 2);
});

test("a watched file's mistakes are shown to the referee, and its changes to all", async (t) => {
  const [file, source] = [join(scratch(t), "yard.scn"), readFileSync(join(ROOT, YARD), "utf8")];
  writeFileSync(file, source);
  const links = await serve(t, file, "--watch");
  const [red, referee] = [
    await sit(t, browser, links.seats.Red),
    await open(t, browser, links.referee),
  ];
  await clickOn(red, token(red, 3));
  writeFileSync(file, source.replace("create Lurker", "create Lurkr"));
  await referee.locator(".problems", { hasText: "Lurkr" }).waitFor();
  await red.getByText("The scenario's file has a mistake").waitFor();
  assert.doesNotMatch(await red.locator("#orders").textContent(), /Lurkr/);
  writeFileSync(file, source.replace("Dawn.", "Noon."));
  await referee.locator(".problems").waitFor({ state: "detached" });
  await red.locator("#lines", { hasText: "Noon." }).waitFor();
  assert.doesNotMatch(await logText(red), /Dawn/);
  assert.equal(await red.getByText("has a mistake").count(), 0);
  assert.equal(await red.locator(".halo.ready").count(), 3);
});

test("a private message stays private while others arrive", async (t) => {
  const { seats, spectator } = await serve(t, YARD);
  const [red, blue] = [await sit(t, browser, seats.Red), await sit(t, browser, seats.Blue)];
  const watcher = await open(t, browser, spectator);
  const say = async (page, text, reader) => {
    await page.getByRole("textbox", { name: "Message" }).fill(text);
    await press(page, "Send");
    await reader.locator(".said").getByText(text).waitFor();
    await idle(page);
  };
  for (const page of [red, blue, watcher]) await press(page, "Messages");
  await red.getByLabel("To", { exact: true }).selectOption("Blue");
  await say(blue, "Well met", red);
  await say(red, "At dawn", blue);
  await say(red, "By the ford", blue);
  await say(blue, "Farewell", watcher);
  assert.equal(await watcher.locator(".said li").count(), 2);
  assert.equal(await blue.locator(".said li").count(), 4);
});

test("twenty links work in one browser", async (t) => {
  const { seats, spectator } = await serve(t, YARD);
  const page = await sit(t, browser, seats.Red);
  for (let count = 1; count < 20; count++) {
    const tab = await page.context().newPage();
    await tab.goto(spectator);
    await tab.getByText("Turn 1").first().waitFor();
  }
  await clickOn(page, token(page, 3));
  assert.equal(await acting(page), "3");
});

test("a game goes on behind a proxy that lets no WebSocket through", async (t) => {
  const page = await open(t, browser, "about:blank");
  await page.routeWebSocket(/socket/, (socket) => socket.close());
  await page.goto((await serve(t, YARD)).seats.Red);
  await press(page, "Take your seat");
  await clickOn(page, token(page, 3));
  assert.equal(await acting(page), "3");
});

test("a double click gives one order", async (t) => {
  const save = join(scratch(t), "game.jsonl");
  const page = await sit(t, browser, (await serve(t, YARD, "--save", save)).seats.Red);
  const orders = () => readFileSync(save, "utf8").match(/^{"choice"/gm).length;
  const slowly = async ({ x, y }) => {
    for (const clickCount of [1, 2]) {
      await page.mouse.move(x, y);
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await idle(page);
    }
  };
  await slowly(await middleOf(token(page, 3)));
  assert.equal(orders(), 1);
  await slowly(await middleOf(page.getByRole("button", { name: "Pass", exact: true })));
  assert.equal(orders(), 2);
});
