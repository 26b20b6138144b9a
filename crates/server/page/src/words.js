// Names and values as a person reads them.

import { h } from "./dom.js";

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `used_door` and `NorthRoof` as words. @param {string} name */
export function spaced(name) {
  return name.replaceAll("_", " ").replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** @param {Value} value @returns {string} */
export function plain(value) {
  if (Array.isArray(value)) return value.map(plain).join(", ") || "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  return value === null ? "none" : String(value).replaceAll("_", " ");
}

/** An exact number such as "21/2" as "10½". @param {string} exact */
export function mixed(exact) {
  const [, sign, above, below] = /^(-?)(\d+)\/(\d+)$/.exec(exact) ?? [];
  if (!below) return exact;
  const [whole, rest] = [Math.floor(+above / +below) || "", `${+above % +below}/${below}`];
  const glyph = { "1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾" }[rest];
  return `${sign}${whole}${glyph ?? (whole ? ` ${rest}` : rest)}`;
}

/** The inches in a value such as "6in", "1/3in" or "20cm", if it is a length. @param {Value} value */
export function inchesOf(value) {
  const [, amount, divisor, unit] =
    (typeof value === "string" && /^([\d.]+)(?:\/(\d+))?(in|cm)$/.exec(value)) || [];
  return unit ? Number(amount) / Number(divisor ?? 1) / (unit === "cm" ? 2.54 : 1) : null;
}

/** Whether a value says nothing: no, none, or a length of 0. @param {Value} value */
export function isBlank(value) {
  return ["no", "none", "", "0in"].includes(plain(value));
}

/** A doc comment or a story, whose lines were broken to fit a source file. @param {string} text */
export function paragraphs(text) {
  const withCode = (/** @type {string} */ words) =>
    words.split("`").map((piece, index) => (index % 2 ? h("em", {}, spaced(piece)) : piece));
  const blocks = text.split(/\n\s*\n|\n(?=\s*[-*] )/).filter((block) => block.trim());
  return blocks.map((block) => h("p", {}, withCode(block)));
}

/** @param {string} text */
export function firstSentence(text) {
  return (/^.*?[.!?](?=\s+\p{Lu}|\s*$)/su.exec(text)?.[0] ?? text).replaceAll("`", "");
}

/** @param {unknown} one @param {unknown} other */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups];
}

/** Units by kind, as in "Ajax, spearman ×12". @param {UnitView[]} units */
export function tally(units) {
  const kinds = grouped(units, (unit) => unit.title ?? "something");
  return kinds
    .map(([title, alike]) => (alike.length > 1 ? `${title} ×${alike.length}` : alike[0].name))
    .join(", ");
}
