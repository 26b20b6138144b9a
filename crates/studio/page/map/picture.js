// The ground and the units, as the core has drawn them.

import { drawn, part, s, watcher } from "../dom.js";
import { frameTo } from "./camera.js";

/** The radius for which a face is drawn. */
const FACE_RADIUS = 10;
/** A larger picture would keep the page from answering each time that it changed. */
const MOST = { markup: 4_000_000, tokens: 4000 };

const [arePicturesNew, isGroundNew, areTokensNew] = [watcher(), watcher(), watcher()];

/** @param {Overview} overview @returns {string | null} why there is nothing to see */
export function paintPicture({ board: { ground, tokens, faces }, pictures, view }) {
  const isTooLarge = ground && (ground.markup.length > MOST.markup || tokens.length > MOST.tokens);
  part("map").style.visibility = ground && !isTooLarge ? "" : "hidden";
  if (!ground)
    return "This scenario has no map. The manual's page on the language says how to draw one.";
  if (isTooLarge) return "This map and its units are too many to draw as you type.";
  frameTo(ground.size);
  if (arePicturesNew(pictures)) part("map-pictures").replaceChildren(drawn(pictures));
  if (isGroundNew(ground.markup)) {
    part("map-ground").replaceChildren(drawn(ground.markup));
    part("map-sites").replaceChildren(...(view.map?.table ? sites(ground, view.map.places) : []));
  }
  const names = new Map(view.units.map(({ handle, name }) => [handle, name]));
  if (areTokensNew(JSON.stringify([tokens, faces, [...names]]))) {
    const stock = faces.map(drawn);
    const token = (/** @type {BoardToken} */ { handle, at, radius, face }) =>
      s(
        "g.unit",
        { "data-unit": handle, transform: `translate(${at}) scale(${radius / FACE_RADIUS})` },
        s("title", {}, names.get(handle)),
        stock[face].cloneNode(true),
      );
    part("map-tokens").replaceChildren(...tokens.map(token));
  }
  return null;
}

/** What takes the clicks on a table. Small things lie over large ones, and openings over all. @param {Ground} ground @param {PlaceView[]} places */
function sites(ground, places) {
  const height = (/** @type {number} */ index) => {
    const { shape, is_opening } = places[index].piece ?? {};
    if (!shape || "line" in shape) return is_opening ? 2 : 1;
    if ("circle" in shape) return -((2 * shape.circle.radius) ** 2);
    const [width, depth] = [0, 1]
      .map((axis) => shape.polygon.map((it) => it[axis]))
      .map((all) => Math.max(...all) - Math.min(...all));
    return -width * depth;
  };
  const order = [...places.keys()].sort((one, other) => height(one) - height(other));
  return order.map((index) => {
    const { is_line, outline } = ground.sites[index];
    return s(
      `g.site.${is_line ? "line" : ""}`,
      { "data-place": index },
      s("title", {}, places[index].title),
      drawn(outline),
    );
  });
}
