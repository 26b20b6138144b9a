// The states that units are in, such as wanted or alarmed: a badge on each token, and their key.

import { tokenOf } from "./board.js";
import { fill, h, part, s, watcher } from "./dom.js";
import { shown } from "./state.js";

/** All bear a dark letter, and none is a side's colour. */
const COLOURS = ["#ffe14d", "#ff9d8a", "#9fe3ff", "#b6f09c", "#e5b8ff", "#ffc46b", "#ffffff"];
/** A token has room for no more. Its card has the rest. */
const MOST_BADGES = 4;
/** The radius for which a badge is drawn. */
const RADIUS = 7;
/** A state keeps its badge for as long as the page is open. @type {Map<string, { letters: string, colour: string }>} */
const badges = new Map();
const isNew = watcher();

/** @param {string} state */
function badgeOf(state) {
  const [first = "?", ...rest] = [...state.replace(/[^\p{L}\p{N}]/gu, "")];
  const taken = [...badges.values()].map(({ letters }) => letters);
  const choices = ["", ...rest].map((second) => first.toUpperCase() + second);
  const letters = choices.find((choice) => !taken.includes(choice)) ?? choices[0];
  const badge = badges.get(state) ?? { letters, colour: COLOURS[badges.size % COLOURS.length] };
  badges.set(state, badge);
  return badge;
}

/** @param {string} state */
function face(state) {
  const { letters, colour } = badgeOf(state);
  return [
    s("circle", { r: RADIUS, fill: colour }),
    s("text", { "font-size": letters.length > 1 ? 8 : 10 }, letters),
  ];
}

/** A badge with its state's name, for a card or the key. @param {string} state */
export function stateLabel(state) {
  const picture = s("svg.mark", { viewBox: "-8 -8 16 16", "aria-hidden": true }, face(state));
  return h("span.stat.state", {}, picture, state);
}

/** They stand round the rim of a token, from its upper right, and leave its face clear. */
export function stateBadges() {
  return shown().units.map(({ handle, states = [] }) => {
    const token = tokenOf(handle);
    if (!token) return null;
    const { at, radius, showing } = token;
    const size = radius * (showing ? 0.26 : 0.45);
    /** @param {number} index @returns {number[]} */
    const spot = (index) => {
      if (showing) return [at[0] + radius + size * 0.6, at[1] + radius - size * (1 + 2 * index)];
      const bearing = -0.9 + index * 0.75;
      const reach = radius + size * 0.6;
      return [at[0] + reach * Math.cos(bearing), at[1] + reach * Math.sin(bearing)];
    };
    return states.slice(0, MOST_BADGES).map((state, index) => {
      const badge = s("g.mark", { "data-unit": handle, "data-state": state }, face(state));
      badge.style.setProperty("--size", String(size / RADIUS));
      return s("g", { transform: `translate(${spot(index)})` }, badge);
    });
  });
}

/** The key to the badges and the lines that are on the map now. */
export function paintStateKey() {
  const { units, routes = [], tokens } = shown();
  if (!isNew(units, shown().routes, tokens)) return;
  const onMap = units.filter(({ handle }) => tokenOf(handle));
  const states = new Set(onMap.flatMap(({ states = [] }) => states));
  const lines = [...new Set(routes.map(({ title }) => title))].map((title) =>
    h("span.stat", {}, h("b", { "aria-hidden": true }, title ? "→ " : "┄ "), title ?? "route"),
  );
  fill(part("marks-key"), [...states].sort().map(stateLabel), lines);
}
