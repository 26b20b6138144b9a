// The state of the places of a grid: who holds each, and what has befallen a named one.

import { isTable, places, scale, siteOf } from "./board.js";
import { drawn, s } from "./dom.js";
import { label } from "./shapes.js";
import { shown } from "./state.js";

export function placeStates() {
  if (isTable()) return [];
  return [shown().units.length ? [] : places().map(pieceOn), heldAndNamed()];
}

/** In a game with no units, a cell that names a side stands for a piece of that side. @param {PlaceView} place */
function pieceOn({ name, fields, is_named }) {
  const owner = shown().liveries.find(({ side }) => Object.values(fields).includes(side));
  const site = !is_named && !fields.holder && siteOf(name);
  if (!owner || !site) return null;
  const transform = `translate(${site.middle.join(" ")})scale(${scale() / 28})`;
  return s("g", { transform }, drawn(owner.face));
}

function heldAndNamed() {
  return places()
    .filter((place) => place.is_named || place.fields.holder)
    .map(({ name, fields, card = [], is_named }) => {
      const site = siteOf(name);
      if (!site) return null;
      const [x, y] = site.middle;
      const sides = "holder" in fields ? [fields.holder] : Object.values(fields);
      const holder = shown().liveries.find(({ side }) => sides.includes(side));
      const flags = card.filter(([, words]) => is_named && !words).map(([title]) => title);
      const corner = `translate(${x + scale() * 0.42} ${y - scale() * 0.3})scale(${scale() / 90})`;
      return [
        holder && [
          s("g.held", { stroke: holder.colour }, drawn(site.outline)),
          s("g.holder", { transform: corner }, drawn(holder.face)),
        ],
        flags.length > 0 && label("state", [x, y + scale() * 0.42], flags.join(", ")),
      ];
    });
}
