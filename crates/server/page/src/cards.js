// Cards for units and kinds of unit, and the marks of the sides.

import { placeOf, placeTitle, tokenOf, unitOf } from "./board.js";
import { afterUpdate } from "./connection.js";
import { drawn, h, s } from "./dom.js";
import { game, shown, titleOf } from "./state.js";
import { capital, firstSentence, isBlank, plain, spaced } from "./words.js";

/** @param {string | undefined} face */
export function emblem(face, isCounter = false) {
  const [name, viewBox] = isCounter
    ? ["svg.emblem.counter", "-10.5 -10.5 21.5 21.5"]
    : ["svg.emblem", "-15 -15 30 30"];
  return face && s(name, { viewBox, "aria-hidden": true }, drawn(face));
}

/** @param {string | null} side */
export function sideEmblem(side) {
  return emblem(shown().liveries.find((livery) => livery.side === side)?.face);
}

/** @param {UnitView} unit */
export function unitEmblem(unit) {
  const { spares, faces } = shown();
  const face = tokenOf(unit.handle)?.face ?? spares.find(([handle]) => handle === unit.handle)?.[1];
  return face === undefined ? sideEmblem(unit.side) : emblem(faces[face], Boolean(unit.counter));
}

/** The whole faces of the counters that share a unit's cell, from the top. @param {UnitView} unit */
export function stackOf({ place }) {
  const stack = shown().units.filter((other) => place && other.counter && other.place === place);
  const face = (/** @type {UnitView} */ other) =>
    h("span", { role: "img", title: other.name }, unitEmblem(other));
  return stack.length > 1 && h("div.stacked", {}, stack.reverse().map(face));
}

/** @param {Value | undefined} name */
export function kindOf(name) {
  return game.rulebook.kinds.find((kind) => kind.name === name);
}

/** @param {Value} name */
function recordOf(name) {
  return game.rulebook?.kinds.find((kind) => kind.family && kind.name === name);
}

/** The records in a unit's fields, such as its weapons. @param {UnitView} unit */
function profiles(unit) {
  const records = new Set(Object.values(unit.fields).flat().map(recordOf));
  return [...records].map(
    (record) => record && h("p.doc", {}, h("b", {}, capital(record.title)), " ", kindStats(record)),
  );
}

/** @param {string} name */
function fieldDoc(name) {
  return game.rulebook.rules.find((rule) => rule.class === "field" && rule.name === name)?.doc;
}

/** The fields that have been seen to be none. A number in one of these is a unit's handle. */
const unitFields = new Set();

afterUpdate(() => {
  const owners = [
    ...(game.rulebook?.kinds ?? []),
    ...(game.sides ?? []),
    { fields: game.variables ?? {} },
  ];
  for (const [name, value] of owners.flatMap(({ fields }) => Object.entries(fields))) {
    if (value === null) unitFields.add(name);
  }
});

/** @param {[string, Value]} field */
export function isAmount([name, value]) {
  return typeof value === "number" && !unitFields.has(name);
}

/** @param {Value} value @param {string} name */
function words(value, name) {
  const records = [value].flat().map(recordOf);
  if (records.length > 0 && records.every(Boolean))
    return records.map((record) => record?.title).join(", ");
  return typeof value === "number" && unitFields.has(name)
    ? (unitOf(value)?.name ?? "someone")
    : plain(value);
}

/** Those of some fields that say something. @param {Fields} fields */
export function stats(fields) {
  const entries = Object.entries(fields).filter(
    ([name, value]) => name !== "base" && !isBlank(value),
  );
  const stat = (/** @type {[string, Value]} */ [name, value]) =>
    h(
      "span.stat",
      { title: fieldDoc(name) },
      spaced(name),
      value !== true && [" ", h("b", {}, words(value, name))],
    );
  return entries.length > 0 && h("span.stats", {}, entries.map(stat));
}

/** @param {KindCard} kind */
export function kindStats(kind) {
  return stats(Object.fromEntries(Object.entries(kind.fields).filter(([, value]) => value !== 0)));
}

/** @param {UnitView} unit */
export function unitStats(unit) {
  const starting = kindOf(unit.kind)?.fields ?? {};
  return stats(
    Object.fromEntries(
      Object.entries(unit.fields).filter(([name, value]) => value !== 0 || starting[name]),
    ),
  );
}

/** @param {UnitView} unit */
export function unitCard(unit) {
  const place = placeOf(unit.place);
  const notes = [
    unit.side && titleOf(unit.side),
    place && placeTitle(place),
    unit.base?.level && `level ${unit.base.level}`,
    unit.visibility !== "public" && unit.visibility,
  ];
  const doc = kindOf(unit.kind)?.doc;
  return [
    h(
      "div.who",
      {},
      unitEmblem(unit),
      h(
        "div",
        {},
        h("h3", {}, capital(unit.name)),
        h("p.faint", {}, notes.filter(Boolean).join(" · ")),
      ),
    ),
    unitStats(unit),
    ...profiles(unit),
    doc && h("p.doc", {}, firstSentence(doc)),
  ];
}
