// The faces of playing cards and chits.

import { h } from "./dom.js";
import { plate } from "./pictures.js";
import { game } from "./state.js";
import { capital, paragraphs } from "./words.js";

const TINTS = 6;

/** @param {Value | undefined} name */
export function faceOf(name) {
  return game.rulebook.cards?.find((card) => card.name === name);
}

/** Cards that inherit from the same card are of one colour. @param {CardFace} face */
export function tintOf({ sort }) {
  const sorts = [...new Set(game.rulebook.cards?.map((card) => card.sort))];
  return `tint${sorts.indexOf(sort) % TINTS}`;
}

/** @param {CardFace} face */
export function cardValues({ values }) {
  const stat = (/** @type {[string, string]} */ [name, value]) =>
    h("span.stat", {}, name, value && [" ", h("b", {}, value)]);
  return values.length > 0 && h("span.stats", {}, values.map(stat));
}

/** What is printed on a card. @param {CardFace} face */
export function printed(face) {
  return [
    h("b.title", {}, capital(face.title)),
    plate(face.picture),
    h("div.text", {}, cardValues(face), paragraphs(face.text)),
  ];
}
