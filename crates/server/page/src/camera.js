// The part of the picture that is on the screen.

import { part } from "./dom.js";

/** Room round the map for its coordinates and its scale, in the picture's pixels. */
export const MARGIN = 32;
const MOST_ZOOM = 10;
const stage = part("map");

const camera = { centre: /** @type {Xy} */ ([0, 0]), size: /** @type {Xy} */ ([1, 1]), zoom: 1 };
/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function afterZoom(listener) {
  listeners.push(listener);
}

/** How many of the picture's pixels go into one of the screen's. */
export function pixel() {
  const [width, height] = camera.size.map((length) => length + 2.5 * MARGIN);
  const whole = Math.max(
    width / Math.max(stage.clientWidth, 1),
    height / Math.max(stage.clientHeight, 1),
    0.55,
  );
  return whole / camera.zoom;
}

/** @param {{ clientX: number, clientY: number }} pointer @returns {Xy} */
export function toPicture({ clientX, clientY }) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [
    camera.centre[0] + (clientX - left - width / 2) * pixel(),
    camera.centre[1] + (clientY - top - height / 2) * pixel(),
  ];
}

/** From the top left of the map's frame. @param {Xy} at @returns {Xy} */
export function toScreen([x, y]) {
  return [
    (x - camera.centre[0]) / pixel() + stage.clientWidth / 2,
    (y - camera.centre[1]) / pixel() + stage.clientHeight / 2,
  ];
}

export const centre = () => camera.centre;

/** Shows the whole of a picture. @param {Xy} size */
export function fit(size = camera.size) {
  Object.assign(camera, { size, zoom: 1, centre: [size[0] / 2, size[1] / 2] });
  apply();
}

/** @param {number} across @param {number} down both in the screen's pixels */
export function pan(across, down) {
  camera.centre = [camera.centre[0] - across * pixel(), camera.centre[1] - down * pixel()];
  apply();
}

/** @param {number} factor @param {Xy} about the spot that stays where it is */
export function zoom(factor, about = camera.centre) {
  const before = camera.zoom;
  camera.zoom = Math.min(Math.max(before * factor, 0.7), MOST_ZOOM);
  const towards = (/** @type {number} */ axis) =>
    about[axis] + ((camera.centre[axis] - about[axis]) * before) / camera.zoom;
  camera.centre = [towards(0), towards(1)];
  apply();
}

/** @param {Xy} at */
function isInView(at) {
  const [x, y] = toScreen(at);
  return x > 12 && y > 12 && x < stage.clientWidth - 12 && y < stage.clientHeight - 12;
}

/** Moves to the first of some spots if all are out of sight. @param {Xy[]} spots */
export function bringIntoView(...spots) {
  if (spots.length && !spots.some(isInView)) centreOn(spots[0]);
}

/**
 * Closes in on a token that is too small to work with.
 * @param {BoardToken} token
 * @param {number} least its radius on the screen
 * @param {Xy[]} wanted the nearest first; they stay in view while that leaves the token half as large
 */
export function closeIn({ at, radius }, least, wanted) {
  const room = [stage.clientWidth, stage.clientHeight].map(
    (length) => length - Math.max(3 * least, 64),
  );
  let frame = { low: at, high: at, pixel: 0 };
  for (const spot of wanted) {
    const [low, high] = [Math.min, Math.max].map(
      (end) =>
        /** @type {Xy} */ (spot.map((it, axis) => end(it, frame.low[axis], frame.high[axis]))),
    );
    const needed = Math.max(...room.map((length, axis) => (high[axis] - low[axis]) / length));
    if (radius / needed >= least / 2) frame = { low, high, pixel: needed };
  }
  const isLarge = radius / pixel() >= least * 0.7;
  if (isLarge && isInView(frame.low) && isInView(frame.high)) return;
  zoom(pixel() / Math.max(isLarge ? pixel() : radius / least, frame.pixel));
  centreOn([(frame.low[0] + frame.high[0]) / 2, (frame.low[1] + frame.high[1]) / 2]);
}

/** As nearly as it can without looking past the map's edge. @param {Xy} at */
function centreOn(at) {
  const halves = [stage.clientWidth, stage.clientHeight].map(
    (length) => (length * pixel()) / 2 - MARGIN,
  );
  const [x, y] = camera.size.map((length, axis) =>
    halves[axis] * 2 > length
      ? length / 2
      : Math.min(Math.max(at[axis], halves[axis]), length - halves[axis]),
  );
  camera.centre = [x, y];
  apply();
}

let lastPixel = 0;

function apply() {
  const within = (/** @type {number} */ axis) =>
    Math.min(Math.max(camera.centre[axis], 0), camera.size[axis]);
  camera.centre = [within(0), within(1)];
  const unit = pixel();
  const [width, height] = [stage.clientWidth * unit, stage.clientHeight * unit];
  const box = [camera.centre[0] - width / 2, camera.centre[1] - height / 2, width, height].join(
    " ",
  );
  for (const id of ["ground", "pieces"]) part(id).setAttribute("viewBox", box);
  if (unit === lastPixel) return;
  lastPixel = unit;
  stage.style.setProperty("--pixel", String(unit));
  for (const listener of listeners) listener();
}

new ResizeObserver(apply).observe(stage);
