// How the game stands: its tracks, timers and goals, and where each side's points have come from.

import { sideEmblem } from "./cards.js";
import { openDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { contenders, isMine, shown } from "./state.js";
import { counted, mixed } from "./words.js";

/** A longer track is given by its numbers alone. */
const MOST_PIPS = 8;

/** Each side with its points, those due at the end included. A seat's own go to the side that it plays. */
export function standings() {
  const { scores } = shown().progress;
  const sides = contenders();
  return sides.flatMap(({ name, title, player }) => {
    const isFolded = !sides.some((side) => side.name === player);
    const own = scores.find(({ side }) => side === name);
    const seat = scores.find(({ side }) => isFolded && side === player);
    const score = own?.sources.length || !seat ? own : seat;
    return score ? [{ ...score, grade: own?.grade ?? seat?.grade, side: name, title }] : [];
  });
}

/** The player's own goals come first. */
function goals() {
  const rank = (/** @type {GoalView} */ { side }) => (side === null ? 2 : isMine(side) ? 0 : 1);
  return shown().progress.goals.toSorted((a, b) => rank(a) - rank(b));
}

/** @param {TimerView} timer */
function countdown({ due }) {
  const left = due - shown().turn;
  return left > 0 ? `in ${counted(left, "turn")}` : "this turn";
}

/** @param {TrackView} track */
function level({ value, low, high }) {
  return low === 0 || low === 1 ? `${value} of ${high}` : `${value} (${low} to ${high})`;
}

/** @param {number | null} share */
function meter(share) {
  return share !== null && h("meter", { value: share, "aria-hidden": true });
}

/** @param {TrackView} track */
function pips({ value, low, high }) {
  if (high - low > MOST_PIPS) return meter((value - low) / (high - low));
  const pip = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    h(low + index < value ? "i.lit" : "i");
  return h("span.pips", { "aria-hidden": true }, Array.from({ length: high - low }, pip));
}

/** The short form, for the header. */
export function gauges() {
  const { tracks, timers } = shown().progress;
  /** @param {string} sort @param {string} title @param {string} words @param {import("./dom.js").Child} picture */
  const gauge = (sort, title, words, picture = null) =>
    h(`span.gauge.${sort}`, {}, h("span", {}, title), " ", h("b", {}, words), picture);
  return [
    timers.map((timer) => gauge("timer", timer.title, countdown(timer))),
    tracks.map((track) => gauge("track", track.title, level(track), pips(track))),
    goals().map((goal) => gauge("goal", goal.title, goal.words, meter(goal.share))),
  ].flat();
}

/** Rows for the sources of some points. @param {SourceView[]} sources */
export function sourceRows(sources) {
  return sources.map(({ title, points, is_due }) =>
    h(
      "tr.source",
      {},
      h("td", { colspan: 2 }, title, is_due && h("small", {}, " (if the game ended now)")),
      h("td", {}, mixed(points)),
    ),
  );
}

export function openStanding() {
  const { turn, progress } = shown();
  const { turn_limit, tracks, timers, has_unknown_points } = progress;
  const entries = [
    ...(turn_limit === null ? [] : [["Turn", `${turn} of ${turn_limit}`, ""]]),
    ...timers.map((timer) => [timer.title, countdown(timer), `At the end of turn ${timer.due}.`]),
    ...tracks.map((track) => [track.title, level(track), ""]),
    ...goals().map(({ title, words, meaning }) => [title, words, meaning]),
  ];
  const scores = standings().map(({ side, title, total, sources, grade }) => [
    h(
      "tr",
      {},
      h("th", {}, sideEmblem(side), title),
      h("td", {}, grade && `so far ${grade}`),
      h("td", {}, mixed(total)),
    ),
    sourceRows(sources),
  ]);
  openDialog(
    "Close",
    h("h2", { id: "dialog-title" }, "How the game stands"),
    h(
      "ul.gauge-list",
      {},
      entries.map(([title, words, meaning]) =>
        h("li", {}, `${title}: `, h("b", {}, words), h("p.faint", {}, meaning)),
      ),
    ),
    scores.length > 0 && [
      h("h3.chapter", {}, "The points that you know of"),
      h("table.tally", {}, h("tbody", {}, scores)),
      has_unknown_points &&
        h("p.faint", {}, "More will be counted at the end, which you cannot work out yet."),
    ],
  );
}
