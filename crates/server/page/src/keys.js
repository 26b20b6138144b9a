// Playing by keyboard. Every button is also reached with Tab.

import { isTable, scale, spotOf } from "./board.js";
import { bringIntoView, centre, fit, zoom } from "./camera.js";
import { openHelp } from "./dialogs.js";
import { part } from "./dom.js";
import { clickable } from "./marks.js";
import { toggleTool } from "./measure.js";
import { aimedStep, cancel, order } from "./order.js";
import { isClickable } from "./plan.js";
import { hover, pointer, tap } from "./pointer.js";
import { closeReplay, toggleReplay } from "./replay.js";
import { hasFloors } from "./stage.js";
import { change, decision, shown, ui } from "./state.js";

/** @type {Record<string, Xy>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, (event: KeyboardEvent) => unknown>} */
const SHORTCUTS = {
  "+": () => zoom(1.4, pointer.hit?.at),
  "=": () => zoom(1.4, pointer.hit?.at),
  "-": () => zoom(1 / 1.4, pointer.hit?.at),
  0: () => fit(),
  "?": openHelp,
  c: confirm,
  f: () => hasFloors() && change({ isAloft: !ui.isAloft }),
  h: toggleReplay,
  l: () => shown().map && !ui.replay && toggleTool("sight"),
  n: (event) => visitNext(event.shiftKey ? -1 : 1),
  p: () => document.getElementById("pass")?.click(),
  r: () => shown().map && toggleTool("ruler"),
  u: () => document.getElementById("undo")?.click(),
  escape: backOut,
};

/** By its button, which says why if it is grey. */
function confirm() {
  /** @type {HTMLElement | null} */ (part("wanted").querySelector(".verdict .primary"))?.click();
}

function backOut() {
  if (ui.tool) change({ tool: null });
  else if (order.draft || order.isGathering) cancel();
  else if (ui.inspected !== null || ui.notice) change({ inspected: null, notice: null });
  else closeReplay();
}

/** @param {Xy} at */
function pointAt(at) {
  pointer.isKeyboard = true;
  part("map").focus();
  bringIntoView(at);
  hover(at);
}

/** @param {number} way */
function visitNext(way) {
  const marked = clickable()
    .map(spotOf)
    .filter((at) => at !== undefined);
  const spots = marked.length ? marked : shown().tokens.map(({ at }) => at);
  const now = spots.findIndex((at) => String(at) === String(pointer.hit?.at));
  if (spots.length)
    pointAt(spots[(Math.max(now, way < 0 ? 0 : -1) + way + spots.length) % spots.length]);
}

/** @param {KeyboardEvent} event */
function onMap(event) {
  const at = pointer.hit?.at ?? spotOf(decision()?.unit) ?? centre();
  const way = ARROWS[event.key];
  const stride = scale() * (isTable() ? 1 : 0.5) * (event.shiftKey ? 0.2 : 1);
  if (way) pointAt([at[0] + way[0] * stride, at[1] + way[1] * stride]);
  else if (event.key === "Enter" || event.key === " ") tap(at, { isAdding: event.shiftKey });
  else return;
  event.preventDefault();
}

/** Whether the arrows are wanted on the map, though the focus is elsewhere. @param {Element} focus */
function steersMap(focus) {
  if (!shown().map || focus.closest("#map, #log, #page, #card, #replay, #piles")) return false;
  const [type, step] = [decision()?.answer, aimedStep()];
  if (ui.tool || !decision()) return true;
  if (type) return ["unit", "place", "point"].includes(type);
  return !order.draft || Boolean(step && isClickable(step));
}

/** @param {KeyboardEvent} event */
function onPage(event) {
  const focus = event.target instanceof Element ? event.target : document.body;
  const isTyping = focus.closest("input:not([type=range], [type=checkbox]), select");
  if (event.ctrlKey || event.metaKey || event.altKey || ui.link === "connecting") return;
  if (focus.closest("dialog") || (isTyping && event.key !== "Escape")) return;
  const numbered =
    /^[1-9]$/.test(event.key) && part("wanted").querySelector(`[data-cap="${event.key}"]`);
  if (numbered) numbered.closest("button")?.click();
  else if (event.key in ARROWS && steersMap(focus)) onMap(event);
  else if (event.key === "Enter" && focus.matches("body, #orders")) confirm();
  else SHORTCUTS[event.key.toLowerCase()]?.(event);
}

export function listenToKeys() {
  part("map").addEventListener("keydown", onMap);
  document.addEventListener("keydown", onPage);
}
