// The referee's rulings on cards: any card of a pile can go to another, or out of the game.

import { act, send } from "./connection.js";
import { h } from "./dom.js";
import { faceOf } from "./faces.js";
import { game, ui } from "./state.js";
import { capital } from "./words.js";

/**
 * @param {PileView} pile
 * @param {(pile: PileView) => string} titleOf
 */
export function rulingsOnPile(pile, titleOf) {
  if (game.role !== "referee" || game.result || ui.replay || !pile.cards.length) return null;
  const piles = game.piles ?? [];
  const nameOf = (/** @type {PileView | undefined} */ it) =>
    it ? { name: it.name, side: it.side } : null;
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const { card, to } = Object.fromEntries(new FormData(form));
    const ruling = { card: card || null, from: nameOf(pile), to: nameOf(piles[Number(to)]) };
    form.closest("dialog")?.close();
    act(() => send({ do: "rule", ruling: { card: ruling } }));
  };
  const cards = [...new Set(pile.cards)].map((name) =>
    h("option", { value: name }, capital(faceOf(name)?.title ?? "")),
  );
  const others = piles.map(
    (other, index) =>
      (other.name !== pile.name || other.side !== pile.side) &&
      h("option", { value: index }, titleOf(other)),
  );
  const next = ["hand", "bag"].includes(pile.sort) ? "One at random" : "The top one";
  return h("form.row", { onsubmit }, [
    h("select", { name: "card", "aria-label": "Card" }, h("option", { value: "" }, next), cards),
    h("select", { name: "to", "aria-label": "To" }, [
      others,
      h("option", { value: -1 }, "Out of the game"),
    ]),
    h("button.plain", { type: "submit" }, "Move"),
  ]);
}
