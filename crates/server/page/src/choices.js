// Buttons for the values that a question or a pick can take.

import { placeOf, placeTitle, spotOf, unitOf } from "./board.js";
import { bringIntoView } from "./camera.js";
import { sideEmblem, unitEmblem, unitStats } from "./cards.js";
import { button, h } from "./dom.js";
import { hover } from "./pointer.js";
import { capital, counted, same } from "./words.js";

/** More than this are folded away if they are also on the map. */
const [MOST_UNFOLDED, MOST_POINTS] = [12, 3];

/**
 * @param {string} type
 * @param {Candidate[]} candidates
 * @param {(value: Value) => () => unknown} onclick
 * @param {{ chosen?: Value, hasKeys?: boolean }} manner the digits on the keyboard serve one list at a time
 */
export function choices(type, candidates, onclick, { chosen, hasKeys = false } = {}) {
  const spotFor = (/** @type {Value} */ value) =>
    ["unit", "place", "point"].includes(type) ? spotOf(value) : undefined;
  const isFolded =
    candidates.length > (type === "point" ? MOST_POINTS : MOST_UNFOLDED) &&
    candidates.every(({ value }) => spotFor(value));
  const buttons = candidates.map((candidate, index) => {
    const { value } = candidate;
    const at = spotFor(value);
    const point = () => at && (bringIntoView(at), hover(at, { isAside: true }));
    const pointing = at && {
      onpointerenter: (/** @type {PointerEvent} */ { pointerType }) =>
        pointerType !== "touch" && hover(at, { isAside: true }),
      onpointerleave: () => hover(null),
      onblur: () => hover(null),
    };
    const onfocus = (/** @type {FocusEvent} */ { target }) =>
      target instanceof Element && target.matches(":focus-visible") && point();
    const [name, label] = face(type, candidate);
    // A number is its own key.
    const digit = hasKeys && !isFolded && (type === "int" ? digitOf(value) : digitFor(index));
    return button(name, [label, digit], onclick(value), {
      ...pointing,
      onfocus,
      "aria-pressed": chosen === undefined ? null : same(value, chosen),
    });
  });
  const picked = candidates.find(({ value }) => same(value, chosen));
  // On a phone the buttons shrink once one is chosen, and its words go under them.
  const list = [
    h("div.choices", {}, buttons),
    picked && h("div.of-chosen", {}, description(type, picked)),
  ];
  return isFolded
    ? h(
        "details",
        {},
        h("summary", {}, `Or choose from a list of ${counted(candidates.length, type)}`),
        list,
      )
    : list;
}

/** The key for a button at some place in its list. @param {number} index */
export function digitFor(index) {
  return index < 9 && keyCap(index + 1);
}

/** The key for a button that shows a number. @param {Value} number */
export function digitOf(number) {
  return /^[1-9]$/.test(String(number)) && h("kbd", { hidden: true, "data-cap": String(number) });
}

/** It is drawn by the style sheet, and so is no part of its button's words. @param {string | number} key */
export function keyCap(key) {
  return h("kbd", { "aria-hidden": true, "data-cap": key });
}

/** Whether the buttons hold more than names. @param {string} type @param {Candidate[]} candidates */
export function isDescribed(type, candidates) {
  return candidates.some((candidate) => description(type, candidate).length > 0);
}

/** A value's words and numbers, if it has any. @param {string} type @param {Candidate} candidate */
function description(type, { value, about }) {
  const unit = type === "unit" && !spotOf(value) && unitOf(value);
  const facts = about?.facts.map((fact) => h("span.stat", {}, fact)) ?? [];
  return [
    about?.doc && h("small", {}, about.doc),
    facts.length > 0 && h("span.stats", {}, facts),
    unit && unitStats(unit),
  ].filter(Boolean);
}

/** A button's classes and what is on it. @param {string} type @param {Candidate} candidate @returns {[string, import("./dom.js").Child]} */
function face(type, candidate) {
  const { label, value, about } = candidate;
  const [unit, place] = [type === "unit" && unitOf(value), type === "place" && placeOf(value)];
  const words = capital(place && place.is_named ? placeTitle(place) : label.replaceAll("_", " "));
  const emblem = unit ? unitEmblem(unit) : type === "side" && sideEmblem(String(value));
  const price = about?.price.length ? h("span.price", {}, about.price.join(", ")) : null;
  const details = description(type, candidate);
  return details.length
    ? ["choice.wide", [h("span.name", {}, emblem, h("b", {}, words), price), details]]
    : ["choice", [emblem, words, price]];
}
