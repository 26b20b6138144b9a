// What takes the map's place in a game that has none: each side's hand, and what has just happened.

import { sideEmblem, unitEmblem } from "./cards.js";
import { fill, h, part, watcher } from "./dom.js";
import { logRow } from "./log.js";
import { game, isMine, shown, ui } from "./state.js";
import { grouped, tally } from "./words.js";

const RECENT_LINES = 5;
const isNew = watcher();

export function paintBaize() {
  const { map, sides, card, units } = shown();
  part("map").hidden = !map;
  part("baize").hidden = Boolean(map);
  const lines = ui.replay ? ui.replay.lines.slice(0, ui.replay.moment.lines) : game.lines;
  if (map || !isNew(sides, card, units, lines)) return;
  const hands = sides.map(({ name, title, card }) => {
    const kinds = grouped(
      units.filter(({ side }) => side === name),
      (unit) => unit.title,
    );
    return h(isMine(name) ? "section.hand.mine" : "section.hand", {}, [
      h("h2", {}, sideEmblem(name), title, isMine(name) && h("small", {}, "you")),
      counters(card),
      kinds.map(([, alike]) => h("p.company", {}, unitEmblem(alike[0]), tally(alike))),
    ]);
  });
  const recent = lines
    .filter(({ tone }) => tone !== "phase" && tone !== "turn")
    .slice(-RECENT_LINES);
  fill(
    part("baize"),
    h("div.hands", {}, hands),
    counters(card),
    h("ol.lines", { "aria-hidden": true }, recent.map(logRow)),
  );
}

/** @param {Fact[] | undefined} facts */
function counters(facts = []) {
  const counter = (/** @type {Fact} */ [title, words]) =>
    h("div", {}, h("dt", {}, title), h("dd", {}, words || "yes"));
  return h("dl.counters", {}, facts.map(counter));
}
