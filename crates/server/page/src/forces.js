// The Forces page: each side's units under their leaders, and the key to the map.

import { placeOf, placeTitle, tokenOf } from "./board.js";
import { bringIntoView } from "./camera.js";
import { sideEmblem, stats, unitEmblem } from "./cards.js";
import { button, drawn, h, s } from "./dom.js";
import { standings } from "./progress.js";
import { change, contenders, game, isMine, shown, titleOf } from "./state.js";
import { stateLabel } from "./states.js";
import { capital, grouped, mixed } from "./words.js";

export function forces() {
  const { card, key } = shown();
  const scores = standings();
  const armies = contenders()
    .sort((a, b) => Number(isMine(b.name)) - Number(isMine(a.name)))
    .map(({ name, title, player, card }) => {
      const bot = game.seats.find((seat) => seat.name === player)?.bot;
      const total = scores.find(({ side }) => side === name)?.total;
      const notes = [
        isMine(name) ? "you" : bot ? "a bot" : player !== name && titleOf(player),
        total && `${mixed(total)} ${total === "1" ? "point" : "points"}`,
      ];
      return h(
        "section",
        {},
        h(
          "h3.chapter",
          {},
          sideEmblem(name),
          title,
          h("small", {}, notes.filter(Boolean).join(" · ")),
        ),
        stats(card),
        muster(name),
      );
    });
  const [unowned, state] = [muster(null), stats(card)];
  const marks = key.map(({ words, swatch }) =>
    h(
      "li",
      {},
      s("svg.swatch", { viewBox: "0 0 36 22", "aria-hidden": true }, drawn(swatch)),
      words,
    ),
  );
  return [
    armies,
    unowned.length > 0 && h("section", {}, h("h3.chapter", {}, "No side"), unowned),
    state && h("section", {}, h("h3.chapter", {}, "The game"), state),
    marks.length > 0 &&
      h("section", {}, h("h3.chapter", {}, "Key to the map"), h("ul.key", {}, marks)),
  ];
}

/** Each leader with those who follow it, and then the rest. @param {string | null} side */
function muster(side) {
  const units = shown().units.filter((unit) => unit.side === side);
  const bands = grouped(units, (unit) => unit.leader).flatMap(([handle, followers]) => {
    const leader = units.find((unit) => unit.handle === handle);
    return leader ? [{ leader, followers }] : [];
  });
  const isLoose = (/** @type {UnitView} */ unit) =>
    unit.leader === undefined && !bands.some(({ leader }) => leader === unit);
  return [
    ...bands.map(({ leader, followers }) =>
      h(
        "div.band",
        { "data-key": leader.handle },
        h("p.company", {}, unitEmblem(leader), entry(leader), whereabouts(leader)),
        h("div.followers", {}, companies(followers)),
      ),
    ),
    ...companies(units.filter(isLoose)),
  ];
}

/** @param {UnitView} unit */
function whereabouts({ handle, place }) {
  const [site, order] = [placeOf(place), shown().routes?.find(({ unit }) => unit === handle)];
  const notes = [site && `at ${placeTitle(site)}`, order?.title && `${order.title} ${order.words}`];
  return h("small", {}, notes.filter(Boolean).join(", "));
}

/** @param {UnitView} unit */
function entry({ handle, name, states = [] }) {
  const token = tokenOf(handle);
  const inspect = () => {
    if (token) bringIntoView(token.at);
    change({ inspected: handle });
  };
  const absence = !token && shown().map && h("small", {}, " (not on the map)");
  return h("span", {}, button("link", [capital(name), absence], inspect), states.map(stateLabel));
}

/** Those of one kind are folded into one line. @param {UnitView[]} units */
function companies(units) {
  return grouped(units, (unit) => unit.title).map(([title, alike]) => {
    if (alike.length === 1) return h("p.company", {}, unitEmblem(alike[0]), entry(alike[0]));
    const words = `${capital(title ?? "something")} ×${alike.length}`;
    const summary = h("summary.company", {}, unitEmblem(alike[0]), words);
    return h("details", { "data-key": title }, summary, h("div.roster", {}, alike.map(entry)));
  });
}
