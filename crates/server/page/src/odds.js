// What an order would cost, and the chances of its roll.

import { h } from "./dom.js";
import { game, titleOf } from "./state.js";
import { capital, firstSentence, spaced } from "./words.js";

/** With more outcomes than this, the list would not be taken in at a glance. */
const MOST_IN_BRIEF = 6;

/** @param {number} percent */
function rounded(percent) {
  return percent < 0.5
    ? "<1%"
    : percent > 99.5 && percent < 100
      ? ">99%"
      : `${Math.round(percent)}%`;
}

/** A side needs no telling whose gold it is. @param {string} name */
function ownName(name) {
  return spaced(name.replace(`${titleOf(game.decision?.side ?? "")}'s `, ""));
}

/** @param {Preview | undefined} preview */
export function forecast(preview) {
  if (!preview) return null;
  const { shifts, roll } = preview;
  const chances = roll?.outcomes.map(({ value, p, percent }) =>
    h(
      "tr",
      { title: p },
      h("th", {}, value),
      h("td", {}, h("meter", { value: percent, max: 100, "aria-label": value })),
      h("td", {}, rounded(percent)),
    ),
  );
  return [
    shifts.map(({ name, from, to }) =>
      h("p.shift", {}, capital(ownName(name)), h("span", {}, `${from} → `, h("b", {}, to))),
    ),
    roll &&
      h(
        "table.odds",
        {},
        h("caption", { title: firstSentence(roll.doc) }, `Odds: ${roll.name}`),
        h("tbody", {}, chances),
      ),
  ];
}

/** The same in one line. @param {Preview | undefined} preview */
export function forecastInBrief(preview) {
  const shifts =
    preview?.shifts.map(({ name, from, to }) => `${ownName(name)} ${from} → ${to}`) ?? [];
  const { name, outcomes = [] } = preview?.roll ?? {};
  const isEven = outcomes.length > 2 && outcomes.every(({ p }) => p === outcomes[0].p);
  const chances = isEven
    ? `${outcomes.map(({ value }) => value).join(", ")} (${rounded(outcomes[0].percent)} each)`
    : outcomes.map(({ value, percent }) => `${value} (${rounded(percent)})`).join(", ");
  return [
    ...shifts,
    ...(name ? [outcomes.length > MOST_IN_BRIEF ? `rolls ${name}` : `${name}: ${chances}`] : []),
  ].join(" · ");
}

/** Whether one line can say all that there is to know. @param {Preview} preview */
export function isBrief({ roll }) {
  return !roll || roll.outcomes.length <= MOST_IN_BRIEF;
}
