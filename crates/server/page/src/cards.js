// Cards for units and kinds of unit, and the marks of the sides.

import { placeOf, placeTitle, tokenOf } from "./board.js";
import { drawn, h, s } from "./dom.js";
import { game, shown, titleOf } from "./state.js";
import { stateLabel } from "./states.js";
import { capital, firstSentence, isBlank, plain } from "./words.js";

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

/** The words that the rules give a field. @param {string} title */
function fieldDoc(title) {
  return game.rulebook.terms.find((term) => term.title.toLowerCase() === title.toLowerCase())?.doc;
}

/** What a card says, as a row of labels. @param {Fact[] | undefined} facts */
export function stats(facts = []) {
  const stat = (/** @type {Fact} */ [title, words]) =>
    h("span.stat", { title: fieldDoc(title) }, title, words && [" ", h("b", {}, words)]);
  return facts.length > 0 && h("span.stats", {}, facts.map(stat));
}

/** @param {KindCard} kind */
export function kindStats(kind) {
  const owner = kind.family ? "record" : "unit";
  const facts = Object.entries(kind.fields).flatMap(([name, value]) => {
    const term = game.rulebook.terms.find((term) => term.name === name && term.owner === owner);
    if (!term || name === "base" || value === 0 || isBlank(value)) return [];
    const words = [value].flat().map((item) => term.values[String(item)] ?? plain(item));
    return [/** @type {Fact} */ ([term.title, value === true ? "" : words.join(", ")])];
  });
  return stats(facts);
}

/** Its states come first, and are not said twice. @param {UnitView} unit */
export function unitStats({ card = [], states = [] }) {
  const isState = (/** @type {Fact} */ [title, words]) => states.includes(words || title);
  return [
    states.length > 0 && h("span.stats", {}, states.map(stateLabel)),
    stats(card.filter((fact) => !isState(fact))),
  ];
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
