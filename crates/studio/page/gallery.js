// The first screen: your scenarios, and those to start from.

import { askPerson, attempt } from "./dialogs.js";
import { button, fill, h, part } from "./dom.js";
import { deleteProject } from "./project/project.js";
import { shelf } from "./project/store.js";

/**
 * @typedef {object} Ways
 * @property {(exhibit: Exhibit, isTemplate: boolean) => Promise<unknown>} start
 * @property {() => Promise<unknown>} tutorial
 * @property {() => Promise<unknown>} open
 */

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Ways} ways */
export async function showGallery(ways) {
  /** @type {[{ templates: Illustrated[], scenarios: Illustrated[] }, Shelved[]]} */
  const [{ templates, scenarios }, own] = await Promise.all([
    fetch("gallery.json").then((it) => it.json()),
    shelf(),
  ]);
  const isClassic = (/** @type {Exhibit} */ { name }) => name.includes("/");
  const cards = (/** @type {Illustrated[]} */ all, isTemplate = false) =>
    h(
      "div.cards",
      {},
      all.map((it) =>
        card(
          it,
          attempt(() => ways.start(it, isTemplate)),
        ),
      ),
    );
  part("gallery").hidden = false;
  fill(
    part("gallery"),
    h(
      "header",
      {},
      h("h1", {}, "scn studio"),
      h(
        "p.story",
        {},
        "Write a tabletop wargame as text that reads like a rulebook. See its map as you type, find out whether it is fair, and play it.",
      ),
      h(
        "div.row",
        {},
        button("primary", "Take the tutorial", attempt(ways.tutorial)),
        button("plain", "Open files or a zip…", attempt(ways.open)),
      ),
    ),
    own.length > 0 && [
      h("h2", {}, "Your scenarios"),
      h(
        "p.aside",
        {},
        "They are kept in this browser alone. Download any that you would hate to lose.",
      ),
      h(
        "ul.shelf.paper",
        {},
        own.map((it) => shelved(it, () => showGallery(ways))),
      ),
    ],
    h("h2", {}, "Start from a template"),
    cards(templates, true),
    h("h2", {}, "Start from a whole scenario"),
    cards(scenarios.filter((it) => !isClassic(it))),
    h("h2", {}, "Classic games"),
    cards(scenarios.filter(isClassic).map((it) => ({ ...it, picture: "" }))),
  );
}

/** @param {Illustrated} exhibit @param {() => unknown} start */
function card({ title, about, picture }, start) {
  const art = picture
    ? h("img", { src: picture, alt: "", loading: "lazy" })
    : picture === null && h("span.blank", { "aria-hidden": true }, "♠ ♥ ♣");
  return button("card.paper", [art, h("strong", {}, title), h("span.doc", {}, about)], start);
}

/** @param {Shelved} scenario @param {() => unknown} refresh */
function shelved({ id, title, changed }, refresh) {
  const remove = async () => {
    if (!(await askPerson(`Delete ${title}?`, h("p", {}, "This cannot be undone."), "Delete")))
      return;
    await deleteProject(id);
    refresh();
  };
  return h(
    "li",
    { "data-key": id },
    h("a", { href: `#open=${id}` }, title),
    h("span.faint", {}, DATE.format(changed)),
    button("link", "Delete", remove, { "aria-label": `Delete ${title}` }),
  );
}
