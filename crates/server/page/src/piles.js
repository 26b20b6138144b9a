// The tray under the map: this player's hand as cards, and every other pile as a stack to look into.

import { sideEmblem } from "./cards.js";
import { once } from "./connection.js";
import { rulingsOnPile } from "./dealing.js";
import { openDialog } from "./dialogs.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { faceOf, printed, tintOf } from "./faces.js";
import { chanceRows } from "./odds.js";
import { answer, answers, begin, confirm, order, wish } from "./order.js";
import { candidatesOf } from "./plan.js";
import { decision, game, isMine, redraw, shown, titleOf } from "./state.js";
import { capital, counted, grouped } from "./words.js";

const [isNewTray, isNewDecision] = [watcher(), watcher()];

/** Where in the tray the card was that was last clicked. Copies look alike. @type {string | null} */
let lifted = null;

export function paintPiles() {
  const piles = shown().piles ?? [];
  if (isNewDecision(decision())) lifted = null;
  if (!isNewTray(shown().piles, decision(), order.leads, order.draft, lifted)) return;
  const isHeld = (/** @type {PileView} */ { sort, side }) => sort === "hand" && isMine(side);
  const others = piles.filter((pile) => !isHeld(pile));
  part("piles").hidden = !piles.length;
  fill(
    part("piles"),
    h("div.stacks", {}, others.map(stack)),
    piles.filter((pile) => isHeld(pile) && pile.cards.length).map(hand),
  );
}

/** @param {PileView} pile */
function pileTitle({ side, title }) {
  return side ? `${isMine(side) ? "Your" : `${titleOf(side)}'s`} ${title}` : capital(title);
}

/** @param {PileView} pile */
function hand(pile) {
  const held = (/** @type {string | null} */ name, /** @type {number} */ index) => {
    const [face, place] = [faceOf(name), `${pile.side} ${pile.name} ${index}`];
    if (!face) return h("span.playing-card.back");
    const use = useOf(face.name);
    const isChosen = order.draft?.plan.steps.some(({ value }) => value === name);
    const isFirst = !lifted && pile.cards.indexOf(name) === index;
    const isLifted = order.draft ? isChosen && (lifted === place || isFirst) : lifted === place;
    const onclick = once(async () => {
      if (!use) return openPile(pile);
      lifted = place;
      await (isLifted ? use.give() : use.choose());
    });
    return button(`playing-card.${tintOf(face)}${use ? ".usable" : ""}`, printed(face), onclick, {
      "data-card": name,
      "aria-pressed": use ? Boolean(isLifted) : null,
      title: use && isLifted ? "Click again to confirm" : null,
    });
  };
  return h("div.held", { role: "group", "aria-label": pileTitle(pile) }, pile.cards.map(held));
}

/** What the first click on a card does, and the second, if it can be used now. @param {string} name */
function useOf(name) {
  if (!decision()) return null;
  if (answers().includes(name)) return { choose: redraw, give: () => answer(name) };
  const takes = (/** @type {import("./plan.js").Step} */ step) =>
    step.type === "kind" && candidatesOf(step).includes(name);
  const steps = order.draft?.plan.steps ?? [];
  const unfilled = steps.findIndex((step) => takes(step) && step.value === undefined);
  const index = unfilled >= 0 ? unfilled : steps.findIndex(takes);
  if (index >= 0 && !order.draft?.rivals.length)
    return { choose: () => wish(index, name), give: confirm };
  const rivals = order.leads
    .filter(({ steps }) => steps.some(takes))
    .map(({ form, steps }) => ({ form, wishes: { [steps.findIndex(takes)]: name } }));
  const [first] = rivals;
  const manner = { rivals: rivals.length > 1 ? rivals : [] };
  return first && { choose: () => begin(first.form, first.wishes, manner), give: confirm };
}

/** @param {PileView} pile */
function stack(pile) {
  const { cards, side, sort } = pile;
  const top = sort === "hand" ? undefined : faceOf(cards[0]);
  const look = !cards.length ? "bare" : top ? tintOf(top) : "back";
  const label = [
    h(`span.mini.${look}.of-${sort}`, {}, top ? capital(top.title) : side && sideEmblem(side)),
    h("b", {}, cards.length),
    h("small", {}, pileTitle(pile)),
  ];
  return button("stack", label, () => openPile(pile), {
    "data-pile": [side, pile.name].filter(Boolean).join("."),
    "aria-label": `${pileTitle(pile)}: ${counted(cards.length, noun(pile))}`,
  });
}

/** @param {PileView} pile */
function noun({ cards, odds }) {
  return faceOf(odds[0]?.card ?? cards.find(Boolean))?.is_chit ? "chit" : "card";
}

/** @param {PileView} pile */
function openPile(pile) {
  const seen = pile.cards.flatMap((name) => faceOf(name) ?? []);
  const unseen = pile.cards.length - seen.length;
  const cards = grouped(seen, (face) => face).map(([face, copies]) =>
    h(
      `div.playing-card.${tintOf(face)}`,
      {},
      printed(face),
      copies.length > 1 && h("span.copies", {}, `×${copies.length}`),
    ),
  );
  const odds = [...pile.odds]
    .sort((one, other) => other.percent - one.percent)
    .map(({ card, p, percent }) => ({ value: faceOf(card)?.title ?? card, p, percent }));
  const basis =
    game.role === "referee"
      ? "By what is really there."
      : "By counting what you have seen. Some of these may be in other hands.";
  openDialog(
    "Close",
    h("h2", { id: "dialog-title" }, pileTitle(pile)),
    h(
      "p",
      {},
      capital(counted(pile.cards.length, noun(pile))),
      unseen > 0 && (seen.length ? `, ${unseen} of them face down` : ", face down"),
      ".",
    ),
    h("div.spread", {}, cards),
    rulingsOnPile(pile, pileTitle),
    odds.length > 0 &&
      h(
        "div.odds",
        {},
        h("p", {}, h("b", {}, "Odds of the next draw. "), basis),
        chanceRows({ outcomes: odds }),
      ),
  );
}
