// The links of the game that is running, for the host to open or hand out.

import { h } from "./dom.js";
import { spaced } from "./words.js";

/** @param {Links} links */
export function linkSheet({ title, seats, spectator, referee }) {
  return h("section.links.paper", {}, [
    h("p.eyebrow", {}, "The table is set"),
    h("h1", {}, title),
    h(
      "p.faint",
      {},
      "Open your own seat, and send each player theirs. Whoever has a link sees that seat's secrets.",
    ),
    Object.entries(seats).map(([seat, link]) => row(spaced(seat), link, "primary")),
    row("Spectator", spectator, "plain"),
    row("Referee", referee, "plain"),
  ]);
}

/** @param {string} name @param {string} link @param {string} weight */
function row(name, link, weight) {
  const { href } = new URL(link, location.href);
  // The clipboard is open only to a secure page, so elsewhere the link is left selected.
  const copy = async (/** @type {any} */ { target }) => {
    target.parentElement.querySelector("input").select();
    await navigator.clipboard?.writeText(href).then(
      () => (target.textContent = "Copied"),
      () => {},
    );
  };
  return h("div.row", {}, [
    h("b", {}, name),
    h("input", { readonly: true, value: href, "aria-label": `${name}'s link` }),
    h("button.quiet", { type: "button", onclick: copy }, "Copy"),
    h(
      `a.${weight}`,
      { href, target: "_blank", rel: "noreferrer", "aria-label": `Open as ${name}` },
      "Open",
    ),
  ]);
}
