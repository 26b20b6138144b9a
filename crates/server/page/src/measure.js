// The ruler, and line of sight.

import { apart, isTable, placeOf, places, positionOf, scale, spotOf, unitOf } from "./board.js";
import { act } from "./connection.js";
import { drawn, s } from "./dom.js";
import { reasonOf, request } from "./http.js";
import { askOf, samples } from "./samples.js";
import { label, line } from "./shapes.js";
import { change, game, redraw, shown, ui } from "./state.js";
import { counted, same } from "./words.js";

/** @import { Hit } from "./board.js" */
/** @typedef {{ position: Value, radius: number, handle?: number }} End a ruler runs from the edge of a base */

/** About how many spots of a table are tested for sight. */
const SAMPLES = 3600;

export const ruler = {
  from: /** @type {End | null} */ (null),
  to: /** @type {End | null} */ (null),
  isFixed: false,
  isClear: /** @type {boolean | null} */ (null),
};
/** @type {{ from: Value, shade: string } | null} */
let sight = null;

/** @param {"ruler" | "sight"} tool */
export function toggleTool(tool) {
  Object.assign(ruler, { from: null, to: null, isFixed: false });
  sight = null;
  change({ tool: ui.tool === tool ? null : tool });
  const unit = unitOf(ui.inspected ?? game.decision?.unit);
  if (ui.tool === "sight" && unit) act(() => sightFrom({ unit, position: null }));
}

/** @param {Pick<Hit, "unit" | "position">} hit @returns {End | null} */
function endAt({ unit, position }) {
  const end = { position: unit ? positionOf(unit) : position, radius: unit?.base?.radius ?? 0 };
  return end.position === null ? null : { ...end, handle: ui.replay ? undefined : unit?.handle };
}

/** A unit is named as such, since the rules may let it see less than its spot does. @param {End} end */
const asSighted = ({ handle, position }) => handle ?? position;

/** @param {Hit} hit */
export function measureFrom(hit) {
  Object.assign(ruler, { from: endAt(hit), to: null, isFixed: false });
  redraw();
}

let isAsking = false;

/** @param {Hit} hit @param {boolean} isFixed */
export function measureTo(hit, isFixed) {
  const to = endAt(hit) ?? ruler.to;
  if (!same(to, ruler.to)) Object.assign(ruler, { to, isClear: null });
  ruler.isFixed = isFixed;
  checkSight();
  redraw();
}

async function checkSight() {
  const { from, to } = ruler;
  // The server knows only the doors of the present.
  if (isAsking || !from || !to || ruler.isClear !== null || ui.replay) return;
  isAsking = true;
  const seen = await request("query", {
    ask: "sees",
    from: asSighted(from),
    to: [asSighted(to)],
  }).catch(reasonOf);
  isAsking = false;
  if (to !== ruler.to) return checkSight();
  if (Array.isArray(seen)) ruler.isClear = seen[0];
  redraw();
}

/** @param {End} from @param {End} to */
function distance(from, to) {
  if (isTable()) {
    const inches = apart(spotOf(from.position) ?? [0, 0], spotOf(to.position) ?? [0, 0]) / scale();
    return `${Math.max(inches - from.radius - to.radius, 0).toFixed(1)}in`;
  }
  const { map } = shown();
  if (map?.links) return linksBetween(map.links, from.position, to.position);
  const [[x1, y1], [x2, y2]] = [from, to].map(
    ({ position }) => placeOf(position)?.cells[0] ?? [0, 0],
  );
  if (!map?.hexes)
    return `${Math.abs(x2 - x1)} across, ${Math.abs(y2 - y1)} ${y2 < y1 ? "up" : "down"}`;
  // Flat-topped hexes are pointed ones with their columns and rows exchanged.
  const [along1, line1, along2, line2] = map.flat_topped ? [y1, x1, y2, x2] : [x1, y1, x2, y2];
  const drift = (/** @type {number} */ line) => (line + Number(map.shifts_first)) >> 1;
  const [slant, down] = [along2 - drift(line2) - (along1 - drift(line1)), line2 - line1];
  const hexes = Math.max(Math.abs(slant), Math.abs(down), Math.abs(slant + down));
  return hexes === 1 ? "1 hex" : `${hexes} hexes`;
}

/** @param {[number, number][]} links @param {Value} from @param {Value} to */
function linksBetween(links, from, to) {
  const [start, goal] = [from, to].map((name) =>
    places().findIndex((place) => place.name === name),
  );
  const steps = new Map([[start, 0]]);
  for (const [area, count] of steps) {
    if (area === goal) return counted(count, "link");
    const neighbours = links.filter((link) => link.includes(area)).flat();
    for (const next of neighbours) if (!steps.has(next)) steps.set(next, count + 1);
  }
  return "not linked";
}

/** @param {Pick<Hit, "unit" | "position">} hit */
export async function sightFrom(hit) {
  const from = endAt(hit);
  if (!from) return;
  const spots = samples(SAMPLES);
  const seen = await askOf(spots, (to) => ({ ask: "sees", from: asSighted(from), to }));
  const shade = spots.map(({ shape }, index) => (seen[index] ? "" : shape)).join("");
  sight = { from: from.position, shade };
  redraw();
}

export const sightShown = () => (ui.tool === "sight" ? sight : null);

export function sightMarks() {
  const now = sightShown();
  const [cx, cy] = spotOf(now?.from) ?? [];
  return (
    now && [
      s("g.unseen", {}, isTable() ? s("path", { d: now.shade }) : drawn(now.shade)),
      s("circle.dot.eye", { cx, cy }),
    ]
  );
}

export function rulerMarks() {
  const { from, to, isClear } = ruler;
  const [start, end] = [spotOf(from?.position), spotOf(to?.position)];
  if (ui.tool !== "ruler" || !from || !start) return [];
  const dots = [start, end ?? start].map(([cx, cy]) => s("circle.dot", { cx, cy }));
  if (!to || !end) return dots;
  const words =
    distance(from, to) + (isClear === null ? "" : isClear ? " · in sight" : " · no line of sight");
  return [
    line(isClear === false ? "tape.blocked" : "tape", start, end),
    dots,
    label("reading", end, words),
  ];
}
