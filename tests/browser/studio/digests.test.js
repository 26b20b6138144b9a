// WebAssembly plays the very same games as the command.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, ROOT } from "../harness.js";
import { bundled, loadScenario } from "./core.js";
import { scn, serveSite, visit } from "./harness.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
after(() => (site.close(), browser.close()));

test("every bundled scenario gives the same digest as natively, also with bots that learn", async (t) => {
  const page = await visit(t, browser, site.url);
  const names = await bundled(page);
  assert.equal(names.length, scn(t, ROOT, "list").split("\n\n")[0].split("\n").length - 1);
  for (const name of names) {
    await loadScenario(page, name);
    const result = await page.evaluate(async () => {
      const task = { name: "sim", games: 1, challenge: false };
      const { bots } = await window.study({ bots: [], seed: 1, learning: 1 / 140, task });
      await window.ask({ ask: "watch", bots, seed: "7", number: 1 });
      while ((await window.ask({ ask: "play_on", pace: "fast" })).is_busy);
      return JSON.parse((await window.ask({ ask: "record" })).trim().split("\n").at(-1)).result;
    });
    assert.match(result.digest, /^\w{16}$/);
    assert.deepEqual(
      result,
      JSON.parse(scn(t, ROOT, "run", name, ..."--seed 7 --budget 0.5 --json".split(" "))),
      name,
    );
  }
});
