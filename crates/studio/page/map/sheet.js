// The map that is shown, what is chosen on it, and the way from a gesture to the text.

import { complain } from "../dialogs.js";
import { fill, part } from "../dom.js";
import { applyChanges, goTo } from "../editor/editor.js";
import { easel, overviews } from "../overview.js";
import { project } from "../project/project.js";

/**
 * A drag lasts from a press to its release.
 * @typedef {object} Drag
 * @property {(at: Xy, event: PointerEvent) => void} [move]
 * @property {(at: Xy, event: PointerEvent) => void} [release] after the pointer has moved
 * @property {() => void} [click] if it has not
 */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} hint
 * @property {(at: Xy, event: PointerEvent) => Drag} press
 * @property {(at: Xy, event: PointerEvent) => void} [hover]
 * @property {() => void} [finish] for a double click, or Enter
 * @property {() => void} [cancel]
 * @property {("brush" | "walls" | "unit" | "eraser")[]} [needs] its controls
 */

export const sheet = Object.assign(new EventTarget(), {
  /** @type {Marks | null} */
  marks: null,
  /** A piece is given by its place among the marks. @type {{ piece: number } | { opening: number } | { unit: number } | null} */
  chosen: null,
  brush: "",
  isWalled: false,
  isErasing: false,
  kind: "",
  side: "",
});

/** @param {Partial<typeof sheet>} changes */
export function change(changes) {
  Object.assign(sheet, changes);
  sheet.dispatchEvent(new Event("change"));
}

export const ground = () => /** @type {Ground} */ (overviews.latest?.board.ground);
export const places = () => overviews.latest?.view.map?.places ?? [];
export const isTable = () => Boolean(overviews.latest?.view.map?.table);

/** Shows what a gesture would do, until the map has been drawn again. @param {import("../dom.js").Child[]} shapes */
export function trace(...shapes) {
  fill(part("map-trace"), shapes);
}

/** @param {Xy} one @param {Xy} other */
export const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @param {Event} event @param {string} name */
export function numberAt({ target }, name) {
  const found = /** @type {Element} */ (target)
    .closest(`[data-${name}]`)
    ?.getAttribute(`data-${name}`);
  return found ? Number(found) : null;
}

let gestures = Promise.resolve();

/** Each gesture waits for the map that the one before has left. @param {Gesture} gesture @returns {Promise<boolean>} whether it was made */
export function draw(gesture) {
  const made = gestures.then(async () => {
    await overviews.refresh.settled();
    const { revision } = project;
    const changes = await easel.ask("draw", { gesture }, project.files).catch(complain);
    if (changes && revision === project.revision) applyChanges(changes);
    await overviews.refresh.settled();
    trace();
    return Boolean(changes);
  });
  const last = (gestures = made.then(() => {}, reportError));
  part("map").ariaBusy = "true";
  last.then(() => (part("map").ariaBusy = String(last !== gestures)));
  return made;
}

/** Shows where something is written. The map keeps the keys. @param {Thing} thing */
export async function locate(thing) {
  await overviews.refresh.settled();
  const passage = await easel.ask("locate", { thing }, project.files).catch(complain);
  if (passage) await goTo(passage, false);
}
