// What an order would cost, and the chances of its roll.

import { h, s } from "./dom.js";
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
  return [
    shifts.map(({ name, from, to }) =>
      h("p.shift", {}, capital(ownName(name)), h("span", {}, `${from} → `, h("b", {}, to))),
    ),
    roll &&
      h(
        "div.odds",
        {},
        h("p", {}, h("b", {}, `Odds of the first roll (${roll.name}). `), firstSentence(roll.doc)),
        roll.secrets &&
          h("p", {}, `They rest on what you do not know: ${roll.secrets.join(", ")}.`),
        isSpread(roll) ? columns(roll) : chanceRows(roll),
      ),
  ];
}

/** @typedef {NonNullable<Preview["roll"]>} Roll */

/** @param {Roll} roll */
function isSpread({ outcomes }) {
  return outcomes.length > 4 && outcomes.every(({ value }) => Number.isFinite(Number(value)));
}

/** @param {Pick<Roll, "outcomes">} roll */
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

/** A column for each number. Of a margin, what matters most is which side of 0 it falls. @param {Roll} roll */
function columns({ outcomes }) {
  const most = Math.max(...outcomes.map(({ percent }) => percent));
  const column = (/** @type {Roll["outcomes"][0]} */ { value, p, percent }) => {
    const height = (percent / most) * 100;
    const bar = s(
      "svg",
      { viewBox: "0 0 1 100", preserveAspectRatio: "none", "aria-hidden": true },
      s("rect", { y: 100 - height, width: 1, height }),
    );
    return h("li", { title: p }, h("small", {}, rounded(percent)), bar, h("b", {}, value));
  };
  const [below, level, above] = [-1, 0, 1].map((sign) =>
    outcomes.reduce(
      (sum, { value, percent }) => sum + (Math.sign(Number(value)) === sign ? percent : 0),
      0,
    ),
  );
  const share = (/** @type {string} */ words, /** @type {number} */ percent) =>
    h("span", {}, `${words} `, h("b", {}, rounded(percent)));
  return [
    h("ol.columns", {}, outcomes.map(column)),
    below > 0 &&
      above > 0 &&
      h(
        "p.margin",
        {},
        share("Below 0:", below),
        level > 0 && share("0:", level),
        share("Above 0:", above),
      ),
  ];
}

/** The same in one line. @param {Preview | undefined} preview */
export function forecastInBrief(preview) {
  const shifts =
    preview?.shifts.map(({ name, from, to }) => `${ownName(name)} ${from} → ${to}`) ?? [];
  const { name, outcomes = [], secrets } = preview?.roll ?? {};
  const isEven = outcomes.length > 2 && outcomes.every(({ p }) => p === outcomes[0].p);
  const chances = isEven
    ? `${outcomes.map(({ value }) => value).join(", ")} (${rounded(outcomes[0].percent)} each)`
    : outcomes.map(({ value, percent }) => `${value} (${rounded(percent)})`).join(", ");
  if (secrets) return [...shifts, `${name}: the odds rest on a secret`].join(" · ");
  return [
    ...shifts,
    ...(name ? [outcomes.length > MOST_IN_BRIEF ? `rolls ${name}` : `${name}: ${chances}`] : []),
  ].join(" · ");
}

/** Whether one line can say all that there is to know. @param {Preview} preview */
export function isBrief({ roll }) {
  return !roll || roll.outcomes.length <= MOST_IN_BRIEF;
}
