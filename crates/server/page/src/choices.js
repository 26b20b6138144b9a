// Buttons for the values that a question or a pick can take.

import { placeOf, placeTitle, spotOf, unitOf } from "./board.js";
import { bringIntoView } from "./camera.js";
import { kindOf, kindStats, sideEmblem, unitEmblem, unitStats } from "./cards.js";
import { button, h } from "./dom.js";
import { cardValues, faceOf } from "./faces.js";
import { hover } from "./pointer.js";
import { capital, counted, firstSentence, same } from "./words.js";

/** More than this are folded away if they are also on the map. */
const MOST_UNFOLDED = 12;

/**
 * @param {string} type
 * @param {Candidate[]} candidates
 * @param {(value: Value) => () => unknown} onclick
 * @param {Value | undefined} chosen
 */
export function choices(type, candidates, onclick, chosen = undefined) {
  const spotFor = (/** @type {Value} */ value) =>
    ["unit", "place", "point"].includes(type) ? spotOf(value) : undefined;
  const buttons = candidates.map((candidate) => {
    const { value } = candidate;
    const at = spotFor(value);
    const point = () => at && (bringIntoView(at), hover(at));
    const pointing = at && {
      onpointerenter: () => hover(at),
      onpointerleave: () => hover(null),
      onblur: () => hover(null),
    };
    const onfocus = (/** @type {FocusEvent} */ { target }) =>
      target instanceof Element && target.matches(":focus-visible") && point();
    const [name, label] = face(type, candidate, Boolean(at));
    return button(name, label, onclick(value), {
      ...pointing,
      onfocus,
      "aria-pressed": chosen === undefined ? null : same(value, chosen),
    });
  });
  const list = h("div.choices", {}, buttons);
  const isFolded =
    candidates.length > MOST_UNFOLDED && candidates.every(({ value }) => spotFor(value));
  return isFolded
    ? h(
        "details",
        {},
        h("summary", {}, `Or choose from a list of ${counted(candidates.length, type)}`),
        list,
      )
    : list;
}

/** A button's classes and what is on it. @param {string} type @param {Candidate} candidate @param {boolean} isOnMap @returns {[string, import("./dom.js").Child]} */
function face(type, { label, value }, isOnMap) {
  const words = capital(label.replaceAll("_", " "));
  const [kind, unit, place] = [
    type === "kind" && kindOf(value),
    type === "unit" && unitOf(value),
    type === "place" && placeOf(value),
  ];
  const card = type === "kind" && faceOf(value);
  if (card)
    return ["choice.wide", [h("b", {}, words), h("small", {}, card.text), cardValues(card)]];
  if (kind)
    return [
      "choice.wide",
      [h("b", {}, words), kind.doc && h("small", {}, firstSentence(kind.doc)), kindStats(kind)],
    ];
  if (unit && !isOnMap) return ["choice.wide", [h("b", {}, words), unitStats(unit)]];
  if (unit) return ["choice", [unitEmblem(unit), words]];
  if (place && place.is_named) return ["choice", capital(placeTitle(place))];
  return ["choice", [type === "side" && sideEmblem(String(value)), words]];
}
