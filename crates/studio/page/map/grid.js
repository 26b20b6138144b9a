// Painting cells and hexsides.

import { drawn, s } from "../dom.js";
import { apart, draw, ground, places, sheet, trace } from "./sheet.js";
import { brushOr } from "./terrains.js";

/** The places nearest to a spot first. @param {Xy} at @param {number} cells how many each must lie between @param {number} reach in cells */
function near(at, cells, reach) {
  const { sites, scale } = ground();
  const found = places().flatMap((place, index) =>
    place.cells.length === cells && apart(sites[index].middle, at) <= reach * scale ? [index] : [],
  );
  return found.sort((one, other) => apart(sites[one].middle, at) - apart(sites[other].middle, at));
}

/** @param {Xy} at @returns {number | undefined} */
export const cellAt = (at) => near(at, 1, 0.72)[0];

/** A hexside, if the spot is close to one's middle, or else the cell. @param {Xy} at */
export const placeAt = (at) => near(at, 2, 0.16)[0] ?? cellAt(at);

/** @param {number} place */
export function highlight(place) {
  return s("g.lit", { "data-key": place }, drawn(ground().sites[place].outline));
}

/** The two cells whose shared side a spot is near the middle of. @param {Xy} at @param {number} reach in cells @returns {[number, number] | undefined} */
function hexsideAt(at, reach) {
  const [one, other] = near(at, 1, 0.9);
  if (other === undefined) return undefined;
  const [a, b] = [one, other].map((cell) => ground().sites[cell].middle);
  const isNear = apart(at, [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]) <= reach * ground().scale;
  return isNear && apart(a, b) < 1.1 * ground().scale
    ? [Math.min(one, other), Math.max(one, other)]
    : undefined;
}

/** @param {[number, number]} cells */
function hexsideLine(cells) {
  const [[ax, ay], [bx, by]] = cells.map((cell) => ground().sites[cell].middle);
  const [x, y, dx, dy] = [(ax + bx) / 2, (ay + by) / 2, 0.3 * (by - ay), 0.3 * (ax - bx)];
  return s("path.stroke", { d: `M${x - dx} ${y - dy}L${x + dx} ${y + dy}` });
}

/**
 * Gathers all that the pointer passes over, however fast it goes.
 * @template T
 * @param {Xy} start
 * @param {(at: Xy) => T | undefined} find
 * @param {(found: T) => Element} show
 * @param {(all: T[]) => Gesture | Promise<Gesture>} gesture
 * @returns {import("./sheet.js").Drag}
 */
function stroke(start, find, show, gesture) {
  /** @type {Map<string, T>} */
  const all = new Map();
  let last = start;
  const move = (/** @type {Xy} */ at) => {
    const steps = Math.max(1, Math.ceil(apart(last, at) / (ground().scale / 8)));
    for (let step = 1; step <= steps; step++) {
      const found = find([
        last[0] + ((at[0] - last[0]) * step) / steps,
        last[1] + ((at[1] - last[1]) * step) / steps,
      ]);
      if (found !== undefined) all.set(String(found), found);
    }
    last = at;
    trace([...all.values()].map(show));
  };
  move(start);
  const end = async () => all.size && draw(await gesture([...all.values()]));
  return { move, release: end, click: end };
}

/** @type {import("./sheet.js").Tool} */
export const paint = {
  name: "Paint",
  hint: "Click or drag over the map to paint it.",
  needs: ["brush"],
  hover: (at) => trace(...[cellAt(at)].map((cell) => cell !== undefined && highlight(cell))),
  press: (at) =>
    stroke(at, cellAt, highlight, (cells) => ({ do: "paint", cells, brush: sheet.brush })),
};

/** @type {import("./sheet.js").Tool} */
export const hexsides = {
  name: "Hexsides",
  hint: "Drag along the edges for a river or a wall, or across them for a road.",
  needs: ["brush", "eraser"],
  hover: (at) => trace(...[hexsideAt(at, 0.25)].map((cells) => cells && hexsideLine(cells))),
  press: (start) =>
    stroke(
      start,
      (at) => hexsideAt(at, apart(at, start) < 1 ? 0.25 : 0.18),
      hexsideLine,
      async (between) => ({
        do: "paint_hexsides",
        between,
        brush: sheet.isErasing ? null : await brushOr("water"),
      }),
    ),
};
