// The game as last told, and what the person is looking at. Everything on the page is drawn from these.

import { listed } from "./words.js";

/** It is empty until the first update, and nothing is drawn before that. */
export const game = /** @type {Game} */ ({ lines: /** @type {LogLine[]} */ ([]) });

/** @typedef {{ counted_by: string, lines: number }} Time so many lines into the log of some view */

/**
 * @typedef {object} Replay
 * @property {string | null} through whose view it is, or null for one's own
 * @property {LogLine[]} lines
 * @property {number} at how many of the lines have happened
 * @property {Position & { lines: number }} moment
 * @property {Time} time where the slider was last put, which a change of view keeps to
 * @property {boolean} isPlaying
 */

export const ui = {
  /** @type {"connecting" | "live" | "lost" | "gone"} */
  link: "connecting",
  /** How many things that the person asked for are still being done. */
  busy: 0,
  /** @type {string | null} */
  notice: null,
  tab: "log",
  /** The unit whose card was asked for. @type {number | null} */
  inspected: null,
  /** What a click on the map is for, if it is not for orders. @type {"ruler" | "sight" | "carry" | null} */
  tool: null,
  /** Clicks on a table mean the highest floor there. */
  isAloft: false,
  /** @type {Replay | null} */
  replay: null,
  /** The length of the log, and the tokens, when this player last gave an order. */
  seen: { lines: Infinity, tokens: /** @type {BoardToken[] | null} */ (null) },
};

/** @type {(() => void)[]} */
const painters = [];
let isDue = false;

/** @param {(() => void)[]} more */
export function paintWith(...more) {
  painters.push(...more);
}

export function redraw() {
  if (isDue || !game.rulebook) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const paint of painters) paint();
  });
}

/** @param {Partial<typeof ui>} changes */
export function change(changes) {
  Object.assign(ui, changes);
  redraw();
}

/** The position on the map. @returns {Position} */
export function shown() {
  return ui.replay?.moment ?? game;
}

/** The decision that this person must make now. */
export function decision() {
  return game.role === "player" && !ui.replay ? game.decision : null;
}

/** @param {string | null} side */
export function isMine(side) {
  return game.sides.some(({ name, player }) => name === side && player === game.seat);
}

/** The title of a side or a seat. @param {string} name */
export function titleOf(name) {
  return [...game.sides, ...game.seats].find((party) => party.name === name)?.title ?? name;
}

/** The sides in the game. A seat that is nothing but the player of a side is folded into it. */
export function contenders() {
  const { sides, units } = shown();
  const seats = sides.filter(({ name, score, fields }) => {
    const played = sides.filter((other) => other.player === name && other.name !== name);
    const isBare = !Object.keys(fields).length && !units.some(({ side }) => side === name);
    return isBare && played.length === 1 && (score === "0" || played[0].score === "0");
  });
  return sides
    .filter((side) => !seats.includes(side))
    .map((side) => {
      const seat = side.score === "0" && seats.find(({ name }) => name === side.player);
      return seat ? { ...side, score: seat.score } : side;
    });
}

/** The sides that a seat plays, with its own name if that is none of theirs. @param {string} seat */
export function seatTitle(seat) {
  if (seat === game.seat && !game.knows_side) return titleOf(seat);
  const sides = contenders().filter(({ player }) => player === seat);
  const played = listed(sides.map(({ title }) => title));
  return !played
    ? titleOf(seat)
    : sides.some(({ name }) => name === seat)
      ? played
      : `${played} (${titleOf(seat)})`;
}
