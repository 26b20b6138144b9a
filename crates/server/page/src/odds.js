// What an order would do, with the chances, and whether it needs a second look.

import { h } from "./dom.js";
import { firstSentence } from "./words.js";

/** With more than these, an order's button could not say it all. */
const MOST_IN_BRIEF = 2;
const MOST_OUTCOMES = 6;

/** What can happen is never rounded to what cannot, nor to what must. @param {number} percent */
function rounded(percent) {
  if (percent < 0.5) return "<1%";
  return percent >= 99.5 && percent < 100 ? ">99%" : `${Math.round(percent)}%`;
}

/** @param {Preview | undefined} preview */
export function forecast(preview) {
  if (!preview) return null;
  const { consequences, notes, irreversible, achieves_nothing, roll } = preview;
  const futility = achieves_nothing ? consequences[0] : undefined;
  const rest = consequences.filter((consequence) => consequence !== futility);
  const hasChances = rest.some(({ percent }) => percent < 100);
  const row = (/** @type {Consequence} */ { text, percent }) =>
    h(
      "li.consequence",
      {},
      hasChances && h("b", {}, rounded(percent)),
      h("span", {}, text),
      hasChances && h("meter", { value: percent, max: 100, "aria-hidden": true }),
    );
  return h(
    "div.forecast",
    {},
    futility && h("p.warning.futile", {}, futility.text),
    irreversible && h("p.warning.final", {}, `It cannot be taken back: ${irreversible}.`),
    rest.length > 0 && h("ul", { "aria-label": "What it would do" }, rest.map(row)),
    !consequences.length && roll && firstRoll(roll),
    notes.length > 0 && h("p.faint.basis", {}, notes.join(" ")),
  );
}

/** For dice that change nothing which a player is shown. @param {RollPreview} roll */
function firstRoll(roll) {
  const isShort = roll.outcomes.length > 0 && roll.outcomes.length <= MOST_OUTCOMES;
  return isShort && [h("p", {}, firstSentence(roll.doc)), chanceRows(roll)];
}

/** @param {Pick<RollPreview, "outcomes">} roll */
export function chanceRows({ outcomes }) {
  return outcomes.map(({ value, p, percent }) =>
    h(
      "div.chance",
      { title: p },
      h("span", {}, value),
      h("meter", { value: percent, max: 100, "aria-label": value }),
      h("b", {}, rounded(percent)),
    ),
  );
}

/** The same in one line. @param {Preview | undefined} preview */
export function forecastInBrief(preview) {
  const lines = (preview?.consequences ?? []).map(
    ({ text, percent }) =>
      text.replace(/\.$/, "") + (percent < 100 ? ` (${rounded(percent)})` : ""),
  );
  return [...lines, ...(preview?.depends_on_secret ? ["It rests on a secret"] : [])].join(" · ");
}

/** Whether one click on a button that has the forecast on it may give the order. @param {Preview} preview */
export function isBrief({ irreversible, achieves_nothing, routine, consequences }) {
  return !irreversible && !achieves_nothing && (routine || consequences.length <= MOST_IN_BRIEF);
}

/** Whether one click on the map may give the order. @param {Preview} preview */
export function isPlain({ irreversible, routine }) {
  return routine && !irreversible;
}
