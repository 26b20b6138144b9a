// Spots all over the map, for asking the server about each and shading the answers.

import { places, scale, siteOf } from "./board.js";
import { request } from "./http.js";
import { shown } from "./state.js";

/** @typedef {{ position: Value, shape: string }} Sample a cell with its markup, or a point with its path */

/** How many spots go in one request. */
const BATCH = 900;

/** Every cell of a grid, or about so many spots of a table. @param {number} count @returns {Sample[]} */
export function samples(count) {
  const table = shown().map?.table;
  if (!table) {
    const cells = places().filter((place) => place.cells.length === 1);
    return cells.map(({ name }) => ({ position: name, shape: siteOf(name)?.outline ?? "" }));
  }
  const [across, down] = table.map((inches) =>
    Math.ceil(inches / Math.sqrt((table[0] * table[1]) / count)),
  );
  const [width, depth] = [table[0] / across, table[1] / down];
  return Array.from({ length: across * down }, (_, index) => {
    const [x, y] = [(index % across) * width, Math.floor(index / across) * depth];
    const position = [x + width / 2, y + depth / 2].map((inches) => Number(inches.toFixed(2)));
    return {
      position,
      shape: `M${x * scale()} ${y * scale()}h${width * scale()}v${depth * scale()}h${-width * scale()}z`,
    };
  });
}

/** Yes or no for each spot. @param {Sample[]} spots @param {(positions: Value[]) => object} query */
export async function askOf(spots, query) {
  /** @type {boolean[]} */
  const answers = [];
  for (let start = 0; start < spots.length; start += BATCH) {
    const positions = spots.slice(start, start + BATCH).map(({ position }) => position);
    answers.push(...(await request("query", query(positions))));
  }
  return answers;
}
