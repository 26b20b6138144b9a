// What the pointer, or the keyboard's cursor, does on the map.

import { hitAt } from "./board.js";
import { pixel } from "./camera.js";
import { act } from "./connection.js";
import { part, watcher } from "./dom.js";
import { listen } from "./gestures.js";
import { box, intentAt } from "./intent.js";
import { measureFrom, measureTo, ruler, sightFrom } from "./measure.js";
import { aimedStep, cancel, order, settle } from "./order.js";
import { carryTo } from "./referee.js";
import { change, decision, game, redraw, shown, ui } from "./state.js";

/** @import { Hit } from "./board.js" */
/** @import { Intent, Manner } from "./intent.js" */
/** @import { Plan } from "./plan.js" */

export const pointer = {
  /** @type {Hit | null} */
  hit: null,
  /** What a click would do. @type {Intent | undefined} */
  intent: undefined,
  /** What would come of that. @type {Plan | undefined} */
  plan: undefined,
  /** @type {[Xy, Xy] | null} */
  box: null,
  isKeyboard: false,
};

/** @param {Xy} at @param {Manner} manner */
const hitFor = (at, manner) => hitAt(at, (manner.isRough ? 14 : 6) * pixel());
const [isNewPosition, isNewMeaning] = [watcher(), watcher()];
let isForeseeing = false;
/** @type {Manner} */
let hovering = {};

/** What is under a pointer that stands still changes with the game. */
export function paintPointer() {
  const [hasMoved, hasChanged] = [
    isNewPosition(shown().tokens, game.decision),
    isNewMeaning(order.leads, order.draft, ui.busy > 0),
  ];
  if (!pointer.hit || !(hasMoved || hasChanged)) return;
  // Nothing tells when a finger, or a button that has gone, no longer points.
  const isGone = hovering.isAside || (hasMoved && hovering.isRough);
  pointer.plan = undefined;
  hover(isGone ? null : pointer.hit.at, hovering);
}

/** @param {Xy | null} at @param {Manner} manner */
export function hover(at, manner = {}) {
  const before = pointer.intent;
  hovering = manner;
  pointer.hit = at && hitFor(at, manner);
  pointer.intent =
    pointer.hit && !ui.tool && !ui.busy && !manner.isRough
      ? intentAt(pointer.hit, manner)
      : undefined;
  if (!pointer.intent || pointer.intent.words !== before?.words) pointer.plan = undefined;
  if (pointer.hit && ui.tool === "ruler" && !ruler.isFixed) measureTo(pointer.hit, false);
  foresee();
  redraw();
}

/** Asks one thing at a time, so that a moving pointer does not flood the server. */
async function foresee() {
  const { intent } = pointer;
  if (isForeseeing || !intent?.foresee) return;
  isForeseeing = true;
  const plan = await intent.foresee();
  isForeseeing = false;
  if (pointer.intent?.words === intent.words) pointer.plan = plan;
  redraw();
  if (pointer.intent !== intent) foresee();
}

/** The game's ticket when the last tap that was no echo came to be carried out. */
let tappedTicket = "";

/** A double click gives at most one order. @param {Xy} at @param {Manner} manner */
export function tap(at, manner, isEcho = false) {
  const hit = hitFor(at, manner);
  if (ui.tool === "ruler")
    return ruler.from && !ruler.isFixed ? measureTo(hit, true) : measureFrom(hit);
  if (ui.tool === "sight") return act(() => sightFrom(hit));
  if (ui.tool === "carry") return act(() => carryTo(hit.position));
  Object.assign(pointer, { intent: undefined, plan: undefined });
  act(async () => {
    if (isEcho && game.ticket !== tappedTicket) return;
    tappedTicket = game.ticket;
    await settle();
    // An earlier click may have changed what is here.
    const now = hitFor(at, manner);
    const intent = intentAt(now, manner);
    if (intent) {
      change({ inspected: null });
      return intent.run();
    }
    if (!order.draft?.isNamed) cancel();
    if (!manner.isDrop) change({ inspected: now.unit?.handle ?? null });
    // A finger has no other way to ask what a place is.
    if (manner.isRough && !now.unit) hover(at, manner);
  });
}

/** @param {Xy} from @param {PointerEvent} event @returns {import("./gestures.js").Drag | undefined} */
function drag(from, event) {
  const hit = hitFor(from, { isRough: event.pointerType === "touch" });
  if (ui.tool === "ruler") {
    measureFrom(hit);
    return {
      move: (at) => hover(at),
      drop: (at) => measureTo(hitFor(at, {}), true),
      cancel: redraw,
    };
  }
  if (ui.tool || !decision()) return undefined;
  if (
    event.shiftKey ||
    order.isGathering ||
    (order.draft?.editing != null && aimedStep()?.type === "list of unit")
  )
    return boxing(from);
  const isActing = hit.unit && hit.unit.handle === game.decision?.unit && !game.decision.answer;
  const intent = intentAt(hit);
  if (!isActing && !(hit.unit && intent?.takesUnit)) return undefined;
  if (!isActing && intent) act(intent.run);
  const drop = (/** @type {Xy} */ at) => {
    hover(null);
    if (hitFor(at, {}).unit?.handle !== hit.unit?.handle) tap(at, { isDrop: true });
  };
  return { move: (at) => hover(at, { isDrop: true }), drop, cancel: () => hover(null) };
}

/** @param {Xy} from @returns {import("./gestures.js").Drag} */
function boxing(from) {
  const show = (/** @type {Xy | null} */ at) => {
    pointer.box = at && [from, at];
    hover(null);
  };
  const drop = (/** @type {Xy} */ at) => {
    show(null);
    act(() => box(from, at));
  };
  return { move: show, drop, cancel: () => show(null) };
}

export function listenToPointer() {
  part("map").addEventListener("pointerdown", () => part("news").replaceChildren());
  listen(part("map"), {
    drag,
    tap: (at, event, isEcho) =>
      tap(at, { isAdding: event.shiftKey, isRough: event.pointerType === "touch" }, isEcho),
    hover: (at) => {
      pointer.isKeyboard = false;
      hover(at);
    },
  });
}
