// Written orders and patrol routes, as lines on the map.

import { apart, scale, spotOf, tokenOf, unitOf } from "./board.js";
import { s } from "./dom.js";
import { shown } from "./state.js";

export function routeMarks() {
  return shown().routes?.map(({ unit, title, through }) => {
    const stops = [spotOf(unit), ...through.map(spotOf)].filter((stop) => stop !== undefined);
    if (stops.length < 2) return null;
    const [from, end] = stops.slice(-2);
    // An arrow stops short of the marker that it points at.
    const room = title ? (tokenOf(through.at(-1))?.radius ?? 0) : 0;
    const share = Math.max(0, 1 - room / (apart(from, end) || 1));
    const tip = from.map((start, axis) => start + (end[axis] - start) * share);
    const d = `M${[...stops.slice(0, -1), tip].join("L")}${title ? head(from, tip) : ""}`;
    const colour = shown().liveries.find(({ side }) => side === unitOf(unit)?.side)?.colour;
    return s(
      title ? "g.line.order" : "g.line.route",
      { stroke: colour, "data-unit": unit },
      s("path.edge", { d }),
      s("path", { d }),
    );
  });
}

/** The path of an arrow's head. @param {number[]} from @param {number[]} tip */
function head(from, tip) {
  const bearing = Math.atan2(from[1] - tip[1], from[0] - tip[0]);
  const size = Math.min(Math.max(scale() * 0.25, 7), 14);
  const barb = (/** @type {number} */ turn) =>
    [Math.cos, Math.sin].map((part, axis) => tip[axis] + size * part(bearing + turn));
  return `M${barb(-0.5)}L${tip}L${barb(0.5)}`;
}
