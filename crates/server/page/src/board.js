// Where things are in the picture, and what is at a spot of it.

import { drawn, part } from "./dom.js";
import { isMine, shown, ui } from "./state.js";
import { spaced } from "./words.js";

/**
 * What is at a spot.
 * @typedef {object} Hit
 * @property {Xy} at
 * @property {number} slack how far off a pointer may be, in the picture's pixels
 * @property {UnitView | null} unit
 * @property {PlaceView[]} places the smallest first
 * @property {Value} position a cell's name or a point on a table; null off the map
 */

/**
 * Makes a look-up for an array once, however often it is asked for.
 * @template T, K
 * @param {(item: T) => K} keyOf
 */
function indexer(keyOf) {
  /** @type {WeakMap<T[], Map<unknown, number>>} */
  const made = new WeakMap();
  return (/** @type {T[]} */ items, /** @type {unknown} */ key) => {
    if (!made.has(items))
      made.set(items, new Map(items.map((item, index) => [keyOf(item), index])));
    return made.get(items)?.get(key) ?? -1;
  };
}
const byHandle = indexer((/** @type {{ handle: number }} */ { handle }) => handle);
const byName = indexer((/** @type {PlaceView} */ { name }) => name);

/** @param {unknown} handle @returns {UnitView | undefined} */
export const unitOf = (handle) => shown().units[byHandle(shown().units, handle)];
/** @param {unknown} handle @returns {BoardToken | undefined} */
export const tokenOf = (handle) => shown().tokens[byHandle(shown().tokens, handle)];
/** @param {unknown} name @returns {PlaceView | undefined} */
export const placeOf = (name) => places()[byName(places(), name)];
/** @param {unknown} name @returns {PlaceShape | undefined} */
export const siteOf = (name) => shown().ground?.sites[byName(places(), name)];
/** @param {Value | undefined} handles */
export const unitsOf = (handles) => [handles].flat().flatMap((handle) => unitOf(handle) ?? []);
/** Whether a unit is this player's. @param {Value} handle */
export const isOwn = (handle) => isMine(unitOf(handle)?.side ?? null);
/** @param {Xy} one @param {Xy} other */
export const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
export const places = () => shown().map?.places ?? [];
export const isTable = () => Boolean(shown().map?.table);
export const scale = () => shown().ground?.scale ?? 1;

/** @param {UnitView} unit @returns {Value} */
export function positionOf({ base, place }) {
  return base ? [...base.centre, base.level] : place;
}

/** Where a point, a place or a unit's handle is drawn. @param {Value | undefined} value @returns {Xy | undefined} */
export function spotOf(value) {
  if (Array.isArray(value)) return [Number(value[0]) * scale(), Number(value[1]) * scale()];
  if (typeof value !== "number") return siteOf(value)?.middle;
  // A counter that lies under another is found by the strip of it that shows.
  const token = tokenOf(value);
  return token && [token.at[0], token.at[1] + token.radius * (1 - (token.showing ?? 1))];
}

/** A name hides a hex's number, which players go by too. @param {PlaceView} place */
function hexNumber({ cells }) {
  const first = shown().map?.numbered_from;
  if (!first || cells.length !== 1) return "";
  return ` (${cells[0].map((at, axis) => String(at + first[axis]).padStart(2, "0")).join("")})`;
}

/** @param {PlaceView} place */
export function placeTitle(place) {
  if (place.is_named) return spaced(place.title) + hexNumber(place);
  return place.cells.length === 1 ? `${place.name}, ${place.terrain}` : place.terrain;
}

/** @type {{ ground: Ground | null, shapes: { shape: SVGGeometryElement, box: DOMRect }[] }} */
let outlined = { ground: null, shapes: [] };

/** The browser measures only shapes that are on the page, so they are kept there unseen. */
function shapes() {
  const { ground } = shown();
  if (outlined.ground !== ground) {
    const all = drawn(ground?.sites.map((site) => site.outline).join("") ?? "");
    part("sites").replaceChildren(all);
    const elements = /** @type {SVGGeometryElement[]} */ ([...all.children]);
    outlined = { ground, shapes: elements.map((shape) => ({ shape, box: shape.getBBox() })) };
  }
  return outlined.shapes;
}

/** @param {Xy} at @param {number} slack */
function placesAt([x, y], slack) {
  const point = new DOMPoint(x, y);
  part("sites").setAttribute("stroke-width", String(2 * slack));
  const found = shapes().flatMap(({ shape, box }, index) => {
    if (
      x < box.x - slack ||
      y < box.y - slack ||
      x > box.x + box.width + slack ||
      y > box.y + box.height + slack
    )
      return [];
    const isLine = shown().ground?.sites[index].is_line;
    const isHit = isLine ? shape.isPointInStroke(point) : shape.isPointInFill(point);
    return isHit ? [{ place: places()[index], size: isLine ? 0 : box.width * box.height }] : [];
  });
  return found.sort((a, b) => a.size - b.size).map(({ place }) => place);
}

/** @param {Xy} at @param {PlaceView[]} under @param {number} slack @returns {Value} */
function pointAt(at, under, slack) {
  const table = shown().map?.table ?? [0, 0];
  const inches = at.map((length, axis) =>
    Math.min(Math.max(Math.round((length / scale()) * 10) / 10, 0), table[axis]),
  );
  if (apart(at, [inches[0] * scale(), inches[1] * scale()]) > 3 * slack + scale() / 10) return null;
  const floors = under.map(({ piece }) => (piece && !piece.is_stairs ? piece.level : 0));
  const level = ui.isAloft ? Math.max(0, ...floors) : 0;
  return level ? [...inches, level] : inches;
}

/** @param {Xy} at @param {number} slack @returns {Hit} */
export function hitAt(at, slack) {
  // Of tokens that overlap, the one painted last is on top.
  const gap = (/** @type {BoardToken} */ { at: [x, y], radius, showing }) => {
    const way = showing ? Math.max(Math.abs(x - at[0]), Math.abs(y - at[1])) : apart([x, y], at);
    return Math.max(0, way - radius);
  };
  const near = shown().tokens.filter((token) => gap(token) <= (isTable() ? slack / 2 : 0));
  const unit = unitOf(near.reverse().sort((a, b) => gap(a) - gap(b))[0]?.handle) ?? null;
  const under = placesAt(at, slack);
  const cell = under.find((place) => place.cells.length === 1);
  return {
    at,
    slack,
    unit,
    places: under,
    position: isTable() ? pointAt(at, under, slack) : (cell?.name ?? null),
  };
}

/** The units whose tokens are in a box. @param {Xy} one @param {Xy} other */
export function handlesIn(one, other) {
  const isInside = (/** @type {Xy} */ at) =>
    [0, 1].every((axis) => (at[axis] - one[axis]) * (at[axis] - other[axis]) <= 0);
  return shown()
    .tokens.filter((token) => isInside(token.at))
    .map((token) => token.handle);
}
