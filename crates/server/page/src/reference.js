// The pages that a player looks things up in: the brief and the rules.

import { kindStats } from "./cards.js";
import { h } from "./dom.js";
import { cardValues } from "./faces.js";
import { plate } from "./pictures.js";
import { game, redraw } from "./state.js";
import { capital, counted, paragraphs, spaced } from "./words.js";

/** The classes of rule under each heading. Any other class is a special rule. @type {[string, string[]][]} */
const CHAPTERS = [
  ["Victory", ["ending", "points", "points_row", "award", "grades", "winner"]],
  ["The turn", ["setup", "schedule", "turn", "phase"]],
  ["Actions", ["action"]],
  ["Dice and tables", ["roll", "table", "row"]],
  ["Special rules", []],
  ["Sides, ground and terms", ["side", "map", "kind", "field", "movement", "definition", "event"]],
  ["Options", ["option"]],
];

export const lookup = { words: "" };

export function brief() {
  const { story, briefs } = game.rulebook;
  const orders = briefs.map((text) => h("div.sealed", {}, paragraphs(text)));
  const heading = game.role === "player" ? "Your brief" : "Briefs";
  return [
    h("div.story", {}, paragraphs(story)),
    orders.length > 0 && [h("h3.chapter", {}, heading), orders],
  ];
}

export function rules() {
  const { kinds, rules } = game.rulebook;
  const sought = lookup.words.trim().toLowerCase();
  const isSought = (/** @type {{ name: string, doc: string }} */ { name, doc }) =>
    `${spaced(name)} ${doc}`.toLowerCase().includes(sought);
  const known = CHAPTERS.flatMap(([, classes]) => classes);
  const isCard = (/** @type {RuleView} */ rule) =>
    rule.class === "kind" && kinds.some(({ name }) => name === rule.name);
  // A table of one row has the row's name.
  const isEcho = (/** @type {RuleView} */ rule) =>
    !rule.doc && rules.find(({ name }) => name === rule.name) !== rule;
  const chapters = CHAPTERS.map(([title, classes]) => {
    const belongs = (/** @type {RuleView} */ rule) =>
      classes.length ? classes.includes(rule.class) : !known.includes(rule.class);
    const found = rules.filter(
      (rule) => belongs(rule) && !isCard(rule) && !isEcho(rule) && isSought(rule),
    );
    return chapter(
      title,
      found.map(({ name, doc, table }) => [
        h("dt", {}, capital(spaced(name))),
        h("dd", {}, paragraphs(doc), table && tabulated(table)),
      ]),
    );
  });
  const cards = kinds.filter(({ title, doc }) => isSought({ name: title, doc }));
  const families = [...new Set(cards.map(({ family }) => family))].map((family) =>
    chapter(
      family ? `${spaced(family)} profiles` : "Units",
      cards
        .filter((kind) => kind.family === family)
        .map((kind) => [
          h("dt", {}, capital(kind.title)),
          h("dd", {}, plate(kind.picture), kindStats(kind), paragraphs(kind.doc)),
        ]),
    ),
  );
  chapters.splice(3, 0, ...families);
  const faces = game.rulebook.cards ?? [];
  chapters.splice(
    3,
    0,
    chapter(
      faces.every((face) => face.is_chit) ? "Chits" : "Cards",
      faces
        .filter(({ title, text }) => isSought({ name: title, doc: text }))
        .map((face) => [
          h("dt", {}, capital(face.title), face.copies > 1 && ` ×${face.copies}`),
          h("dd", {}, cardValues(face), paragraphs(face.text)),
        ]),
    ),
  );
  const oninput = (/** @type {any} */ event) => {
    lookup.words = event.target.value;
    redraw();
  };
  return [
    h("input", {
      type: "search",
      placeholder: "Find a rule",
      "aria-label": "Find a rule",
      value: lookup.words,
      oninput,
    }),
    chapters.some(Boolean) ? chapters : h("p.faint", {}, "No rule that you know of mentions that."),
  ];
}

/** A table with two axes, or a schedule. @param {Tabulation} table */
function tabulated({ headings, rows, note }) {
  const head = headings.map((words) => h("th", { scope: "col" }, words));
  const body = rows.map(([heading, ...entries]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, heading),
      entries.map((words) => h("td", {}, words)),
    ),
  );
  const table = h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
  return [h("div.tabulated", { tabindex: 0 }, table), h("p.faint", {}, note)];
}

/** @param {string} title @param {HTMLElement[][]} entries */
function chapter(title, entries) {
  const isOpen = Boolean(lookup.words) || title === CHAPTERS[0][0];
  const summary = h("summary.chapter", {}, title, h("small", {}, counted(entries.length, "rule")));
  return (
    entries.length > 0 &&
    h("details", { open: isOpen, "data-key": `${title} ${isOpen}` }, summary, h("dl", {}, entries))
  );
}
