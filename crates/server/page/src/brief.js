// The story and a player's own briefs.

import { h } from "./dom.js";
import { game } from "./state.js";
import { paragraphs } from "./words.js";

export function brief() {
  const { story, briefs } = game.rulebook;
  const orders = briefs.map((text) => h("div.sealed", {}, paragraphs(text)));
  const heading = game.role === "player" ? "Your brief" : "Briefs";
  return [
    h("div.story", {}, paragraphs(story)),
    orders.length > 0 && [h("h3.chapter", {}, heading), orders],
  ];
}
