// Work outlasts a reload, a crash and a second tab; and what comes from elsewhere can do no harm.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { launch, PHONE } from "../harness.js";
import {
  choose,
  fromTemplate,
  openFiles,
  pick,
  press,
  retype,
  saved,
  scn,
  seat,
  serveSite,
  settled,
  tab,
  textOf,
  visit,
} from "./harness.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(() => (site.close(), browser.close()));

async function linkOf(page) {
  await press(page, "Share");
  const link = await page.getByLabel("The link").inputValue();
  await page.keyboard.press("Escape");
  return link;
}

test("a second tab and the first keep each other's changes, and a crash loses none", async (t) => {
  const page = await visit(t, browser, site.url);
  await fromTemplate(page, "Basic");
  const second = await page.context().newPage();
  await second.goto(page.url());
  await retype(second, "1..8 = 5", "1..8 = 6");
  await page.getByText("1..8 = 6").waitFor();
  await retype(page, "1..30 = 8", "1..30 = 9");
  await second.getByText("1..30 = 9").waitFor();
  await second.close();

  await retype(page, "speed: int = 2", "speed: int = 4");
  await settled(page);
  const [address, inspector] = [page.url(), await page.context().newCDPSession(page)];
  await Promise.all([
    page.waitForEvent("crash"),
    Promise.race([inspector.send("Page.crash").catch(() => {}), null]),
  ]);
  const third = await page.context().newPage();
  await third.goto(address);
  await retype(third, "skill: target = 4+", "skill: target = 5+");
  await third.reload();
  assert.match(
    await textOf(t, third),
    /8 = 6[^]*30 = 9[^]*speed: int = 4\n {2}skill: target = 5\+/,
  );
});

test("a link gives a copy beside the reader's own work, and a broken one says so", async (t) => {
  const author = await visit(t, browser, site.url);
  await fromTemplate(author, "Squad", "Heath");
  const link = await linkOf(author);
  const reader = await visit(t, browser, site.url);
  await fromTemplate(reader, "Basic", "Heath");
  const own = reader.url();
  await reader.goto(link);
  await reader.getByRole("button", { name: "troops.csv" }).waitFor();
  await reader.goto(link.slice(0, -200));
  await reader.getByText("This link is damaged or cut short.").waitFor();
  assert.equal(await reader.locator(".shelf li").count(), 2);
  await reader.goto(own);
  await reader.getByText("option attackers").waitFor();
});

test("a zip goes out to the command and comes back, and a file is saved as it came", async (t) => {
  const page = await visit(t, browser, site.url);
  await press(page, /^The Fall of Troy/);
  await settled(page);
  const zip = await saved(t, page);
  execFileSync("python3", ["-m", "zipfile", "-e", zip, "game"], { cwd: dirname(zip) });
  assert.match(scn(t, dirname(zip), "check", "game/troy.scn"), /no problems/);
  execFileSync("python3", ["-m", "zipfile", "-c", "again.zip", "game"], { cwd: dirname(zip) });
  await page.goto(site.url);
  await openFiles(page, { "again.zip": readFileSync(`${dirname(zip)}/again.zip`) });
  await page.getByText("No mistakes.").waitFor();

  const text =
    '\ufeffscenario "Défense"\r\nside Red\r\nturn { day }\r\nphase day { nothing }\r\nvictory { ending "Dusk" after 1 turns }\r\n';
  const bytes = Buffer.from(text, "utf16le");
  await choose(page, "Add…", { "notepad.scn": bytes });
  await press(page, "Open it by itself");
  await page.getByRole("heading", { name: "Défense" }).waitFor();
  assert.deepEqual(readFileSync(await saved(t, page)), bytes);
});

test("a zip from a Mac opens with its accents, and one that would fill the memory is refused", async (t) => {
  const zip = (script) =>
    execFileSync("python3", [
      "-c",
      `import io, sys, zipfile
out = io.BytesIO()
with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as zip: ${script}
sys.stdout.buffer.write(out.getvalue().replace(b"XXX.scn", "e\\u0301.scn".encode()))`,
    ]);
  const rules =
    'scenario "Mac"\\nuse "é.scn"\\nturn { day }\\nphase day { nothing }\\nvictory { ending "Dusk" after 1 turns }';
  const files = `("mac/mac.scn", '${rules}'), ("mac/XXX.scn", "side Red"), ("__MACOSX/mac/._mac.scn", "?")`;
  const page = await visit(t, browser, site.url);
  await choose(page, "Open files or a zip…", {
    "bomb.zip": zip('zip.writestr("a.png", bytes(40 << 20))'),
  });
  await page.getByText("which is the limit").waitFor();
  await openFiles(page, { "mac.zip": zip(`[zip.writestr(*it) for it in [${files}]]`) });
  assert.deepEqual(await page.locator(".file:not(.more)").allInnerTexts(), ["mac.scn", "é.scn"]);
  assert.equal(await page.locator("#mistakes .error").count(), 0);
});

test("a shared scenario's words stay words, and its picture runs nothing", async (t) => {
  const words = "<img src=x onerror=top.ran=1>";
  const text = `/// ${words}
scenario "${words}"
side Red "${words}"
side Blue
/// ${words}
option size: int = 1
unit Man "${words}" { drawn as "man.svg" }
terrain Wood "${words}"
map Yard of 9in by 9in { Wood Copse "${words}" circle (5, 5) radius 2 }
setup { create Man for Red at Copse }
turn { day }
phase day { Red acts }
action "${words}" { say "${words} {size}" }
victory { ending "${words}" after 1 turns won by Red }
`;
  const svg =
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran=1"><rect width="9" height="9"/></svg>';
  const author = await visit(t, browser, site.url);
  await openFiles(author, {
    "trap.scn": text,
    "man.svg": svg.replace(/ onload="[^"]*"/, ""),
    "spare.svg": svg,
  });
  const page = await visit(t, browser, await linkOf(author));
  await page.locator("#map .unit").waitFor();
  assert.equal(await page.locator("#bar h1").innerText(), words);
  await press(page, "spare.svg");
  await tab(page, "Playtest");
  await pick(page, "Bots", "All at random");
  await press(page, "Playtest");
  await page.frameLocator("#report").getByRole("heading", { name: words }).first().waitFor();
  await tab(page, "Print");
  await page.frameLocator("#handout").getByText(words).first().waitFor();
  await tab(page, "Play");
  await pick(page, "Blue", "Random moves");
  await press(page, "Start the game");
  await seat(page);
  for (const frame of page.frames()) assert.equal(await frame.locator('img[src="x"]').count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

test("after one visit it works with no server, also on a phone", async (t) => {
  const own = await serveSite();
  t.after(own.close);
  const page = await visit(t, browser, own.url, PHONE);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  own.close();
  await page.reload();
  await fromTemplate(page, "Basic");
  await page.locator("#map .unit").first().waitFor();
  await tab(page, "Manual");
  await page.frameLocator("#manual").getByRole("link", { name: "The language" }).click();
  await page.frameLocator("#manual").getByRole("heading", { name: "Selections" }).waitFor();
  await tab(page, "Text");
  await page.getByText("No mistakes.").waitFor();
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    PHONE.viewport.width,
  );
});
