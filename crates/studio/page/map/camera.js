// The part of the map that is on the screen.

import { part } from "../dom.js";

/** Room round the map for its coordinates, in the picture's pixels. */
const MARGIN = 36;
const ZOOMS = [0.5, 16];

export const svg = /** @type {SVGSVGElement} */ (/** @type {unknown} */ (part("map")));
const camera = { size: /** @type {Xy} */ ([0, 0]), centre: /** @type {Xy} */ ([0, 0]), zoom: 1 };
export const zooming = new EventTarget();

/** How many of the picture's pixels go into one of the screen's. */
export const pixel = () => 1 / (svg.getScreenCTM()?.a || 1);

/** @param {{ clientX: number, clientY: number }} pointer @returns {Xy} */
export function toPicture({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}

/** A picture of another size is shown whole. @param {Xy} size */
export function frameTo(size) {
  if (String(size) !== String(camera.size)) fit(size);
}

export function fit(size = camera.size) {
  Object.assign(camera, { size, zoom: 1, centre: [size[0] / 2, size[1] / 2] });
  apply();
}

/** Moves the picture so that a spot that was under the pointer is so again. @param {Xy} held @param {Xy} now */
export function pan(held, now) {
  camera.centre = [camera.centre[0] + held[0] - now[0], camera.centre[1] + held[1] - now[1]];
  apply();
}

/** @param {number} factor @param {Xy} about the spot that stays where it is */
export function zoom(factor, about = camera.centre) {
  const before = camera.zoom;
  camera.zoom = Math.min(Math.max(before * factor, ZOOMS[0]), ZOOMS[1]);
  const towards = (/** @type {number} */ axis) =>
    about[axis] + ((camera.centre[axis] - about[axis]) * before) / camera.zoom;
  camera.centre = [towards(0), towards(1)];
  apply();
  zooming.dispatchEvent(new Event("change"));
}

function apply() {
  const [width, height] = camera.size.map((length) => (length + 2 * MARGIN) / camera.zoom);
  const [x, y] = camera.centre.map((at, axis) => Math.min(Math.max(at, 0), camera.size[axis]));
  camera.centre = [x, y];
  svg.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
}
