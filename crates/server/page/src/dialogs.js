// The briefing that opens a game, and the help.

import { paintCues } from "./cues.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { LINK } from "./http.js";
import { brief } from "./brief.js";
import { game, seatTitle } from "./state.js";

const CONTROLS = [
  [
    "Give an order",
    "Click a unit lit in gold, then a place, a spot or a target; or drag it there. An order with a roll or a cost waits for you to confirm it.",
  ],
  [
    "Save clicks",
    "Once a unit has acted, click the next to finish with it. Under a question that recurs you can give a standing answer. Tap a grey button to be told why it is grey.",
  ],
  [
    "Make a group",
    "Shift-click units, or Shift-drag a box round them. Without a keyboard, use “Pick on the map”.",
  ],
  [
    "Look around",
    "Drag the map, and zoom with the wheel or two fingers. Point at a unit for its card, or click it to see its reach.",
  ],
  [
    "Read the marks",
    "A unit lit in gold can be chosen, and one in green is in the group. A broken red ring is a target, and a dot is somewhere to go. Dotted trails and crosses show what has moved or gone since your last order.",
  ],
];
const KEYS = [
  ["N, Shift+N", "go to the next or the last marked unit or place"],
  ["Arrows", "move the cursor on the map"],
  ["Enter", "click at the cursor; with Shift, add to the group"],
  ["1 to 9", "choose an action or an answer"],
  ["C, Esc", "confirm, cancel"],
  ["P, U", "pass, undo"],
  ["+, −, 0", "zoom in, zoom out, show the whole map"],
  ["R, L, F, H", "ruler, line of sight, aim at roofs, replay"],
];
const isNewGame = watcher();

/** @param {string} closing @param {import("./dom.js").Child[]} content */
export function openDialog(closing, ...content) {
  const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
  fill(
    dialog,
    h("div.sheet", { tabindex: 0 }, content),
    h(
      "footer",
      {},
      button("primary", closing, () => dialog.close(), { autofocus: true }),
    ),
  );
  if (!dialog.open) dialog.showModal();
  paintCues();
}

export function openHelp() {
  const list = (/** @type {string[][]} */ entries) =>
    entries.map(([term, words]) => [h("dt", {}, term), h("dd", {}, words)]);
  openDialog(
    "Close",
    h("h2", { id: "dialog-title" }, "How to play"),
    h("dl.help", {}, list(CONTROLS)),
    h("h3.chapter", {}, "Keys"),
    h("dl.help", {}, list(KEYS)),
  );
}

/** Each player is briefed once, and not again on a reload. One who picks a side is briefed then too. */
export function paintBriefing() {
  const briefing = `${game.rulebook.title}${game.knows_side ? "" : ", with no side"}`;
  if (
    !isNewGame(briefing) ||
    !game.seat ||
    game.result ||
    sessionStorage.getItem(LINK) === briefing
  )
    return;
  sessionStorage.setItem(LINK, briefing);
  openDialog(
    "Take your seat",
    h("p.eyebrow", {}, `You are ${seatTitle(game.seat)}`),
    h("h2", { id: "dialog-title" }, game.rulebook.title),
    brief(),
  );
}
