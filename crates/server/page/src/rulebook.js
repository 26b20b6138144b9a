// The Rules tab: the rulebook's chapters, and a search through them.

import { h } from "./dom.js";
import { plate } from "./pictures.js";
import { game, redraw } from "./state.js";
import { counted } from "./words.js";

export const lookup = { words: "" };

export function rules() {
  const sought = lookup.words.toLowerCase().split(/\s+/).filter(Boolean);
  const found = game.rulebook.chapters.flatMap((chapter) => narrowed(chapter, sought));
  const oninput = (/** @type {any} */ event) => {
    lookup.words = event.target.value;
    redraw();
  };
  const label = "Find a rule";
  const count = found.reduce((sum, { entries }) => sum + Math.max(entries.length, 1), 0);
  return [
    h(
      "div.finder",
      {},
      h("input", {
        type: "search",
        placeholder: label,
        "aria-label": label,
        value: lookup.words,
        oninput,
      }),
    ),
    h(
      "p.faint",
      { role: "status" },
      sought.length > 0 &&
        (count > 0
          ? `${counted(count, "rule")} found.`
          : "No rule that you know of mentions that."),
    ),
    found.map((part, index) => chapter(part, sought, sought.length > 0 || index === 0)),
  ];
}

/**
 * As much of a chapter as has all the words, if any of it has.
 * @param {Chapter} chapter @param {string[]} sought @returns {Chapter[]}
 */
function narrowed(chapter, sought) {
  const has = (/** @type {string[]} */ texts) => {
    const text = texts.join(" ").toLowerCase();
    return sought.every((word) => text.includes(word));
  };
  if (has([chapter.title])) return [chapter];
  const wordsOf = (/** @type {Paragraph[]} */ text) => text.map(({ words }) => words);
  const entries = chapter.entries.flatMap((entry) => {
    const { title, note, text, table } = entry;
    if (has([title, note, ...wordsOf(text), ...(table?.headings ?? [])])) return [entry];
    const rows = table?.rows.filter(has) ?? [];
    return table && rows.length > 0 ? [{ ...entry, text: [], table: { ...table, rows } }] : [];
  });
  const text = has(wordsOf(chapter.text)) ? chapter.text : [];
  const unnumbered = entries.map((entry) => ({ ...entry, depth: 0 }));
  return text.length + entries.length > 0 ? [{ ...chapter, text, entries: unnumbered }] : [];
}

/** @param {Chapter} chapter @param {string[]} sought @param {boolean} isOpen */
function chapter({ title, text, entries, secret }, sought, isOpen) {
  const mark = marker(sought);
  const secrets = entries.filter(({ secret }) => secret).length;
  const aside = secret ? `secret, known to ${secret}` : secrets > 0 && `${secrets} secret`;
  return h(
    "details",
    { open: isOpen, "data-key": `${title} ${sought}` },
    h("summary.chapter", {}, title, aside && h("small.secret", {}, aside)),
    prose(text, mark),
    entries.map((one) => entry(one, mark)),
  );
}

/** @typedef {(words: string) => import("./dom.js").Child} Marker */

/** Gives a function that picks out the sought words. @param {string[]} sought @returns {Marker} */
function marker(sought) {
  if (sought.length === 0) return (words) => words;
  const literal = sought.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(${literal.join("|")})`, "i");
  return (words) =>
    words.split(pattern).map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));
}

/** @param {Entry} entry @param {Marker} mark */
function entry({ title, note, text, table, depth, secret }, mark) {
  const { kinds, cards = [] } = game.rulebook;
  const pictured = [...kinds, ...cards].find(
    (kind) => kind.picture && kind.title.toLowerCase() === title.toLowerCase(),
  );
  return h(
    `article.${["", "step", "substep"][Math.min(depth, 2)]}`,
    {},
    h("h4", {}, mark(title), secret && h("small.secret", {}, `secret, known to ${secret}`)),
    note && h("p.note", {}, mark(note)),
    plate(pictured?.picture),
    table && tabulated(table, title, mark),
    prose(text, mark),
  );
}

/** Items that follow one another make a list. @param {Paragraph[]} text @param {Marker} mark */
function prose(text, mark) {
  /** @type {HTMLElement[]} */
  const blocks = [];
  for (const { style, words } of text) {
    if (style !== "item") blocks.push(h(style === "example" ? "p.example" : "p", {}, mark(words)));
    else {
      if (blocks.at(-1)?.tagName !== "UL") blocks.push(h("ul"));
      blocks.at(-1)?.append(h("li", {}, mark(words)));
    }
  }
  return blocks;
}

/** @param {Tabulation} table @param {string} title @param {Marker} mark */
function tabulated({ headings, rows, note }, title, mark) {
  // Beside many columns of figures there is no room for words, so they go under each row.
  const isWordy = (/** @type {string | undefined} */ words) => (words ?? "").length > 14;
  const hasFooters = headings.length > 4 && rows.some((row) => isWordy(row.at(-1)));
  const columns = headings.length - Number(hasFooters);
  const head = headings.slice(0, columns).map((words) => h("th", { scope: "col" }, mark(words)));
  const cell = (/** @type {string} */ words) =>
    h(isWordy(words) ? "td.wordy" : "td", {}, mark(words));
  const body = rows.map((row) => {
    const footer = hasFooters && row[columns];
    const heading = h("th", { scope: "row", rowspan: footer ? 2 : null }, mark(row[0]));
    return [
      h("tr", {}, heading, row.slice(1, columns).map(cell)),
      footer && h("tr", {}, h("td.wordy.faint", { colspan: columns - 1 }, mark(footer))),
    ];
  });
  const table = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return [
    h("div.tabulated", { tabindex: 0, role: "group", "aria-label": title }, table),
    note && h("p.note", {}, mark(note)),
  ];
}
