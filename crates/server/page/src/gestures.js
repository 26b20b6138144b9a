// Turns the mouse and fingers into taps, drags, pans and zooms of the map.

import { pan, toPicture, zoom } from "./camera.js";

/**
 * @typedef {{ move: (at: Xy) => void, drop: (at: Xy) => void, cancel: () => void }} Drag
 * @typedef {object} Listener
 * @property {(at: Xy, event: PointerEvent, isEcho: boolean) => void} tap an echo is the second tap of a double one
 * @property {(at: Xy | null) => void} hover
 * @property {(from: Xy, event: PointerEvent) => Drag | undefined} drag with none, the map is panned
 */

/** A press that strays no further than this is a tap. */
const STRAY = { mouse: 4, other: 10 };
const DOUBLE_TAP_MS = 300;

/** @param {HTMLElement} surface @param {Listener} listener */
export function listen(surface, listener) {
  /** @type {Map<number, PointerEvent>} */
  const down = new Map();
  /** @type {{ start: PointerEvent, isMoved: boolean, drag?: Drag } | null} */
  let press = null;
  /** @type {PointerEvent | null} */
  let lastTap = null;
  let clicks = 0;

  // The system counts a mouse's clicks, but not a finger's taps.
  surface.addEventListener("mousedown", (event) => (clicks = event.detail));
  const tap = (/** @type {PointerEvent} */ event) => {
    const isQuick = lastTap && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS;
    const isDoubleTap = Boolean(isQuick && lastTap && gap(event, lastTap) <= STRAY.other);
    lastTap = event;
    listener.tap(toPicture(event), event, event.pointerType === "mouse" ? clicks > 1 : isDoubleTap);
  };

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    press?.drag?.cancel();
    press = { start: event, isMoved: down.size > 1 || event.button !== 0 };
  });

  surface.addEventListener("pointermove", (event) => {
    const last = down.get(event.pointerId);
    if (!last || !press)
      return event.pointerType === "touch" ? undefined : listener.hover(toPicture(event));
    if (!press.isMoved) {
      if (gap(event, press.start) <= (event.pointerType === "mouse" ? STRAY.mouse : STRAY.other))
        return;
      press = { ...press, isMoved: true, drag: listener.drag(toPicture(press.start), press.start) };
    }
    down.set(event.pointerId, event);
    if (press.drag) return press.drag.move(toPicture(event));
    const other = [...down.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) zoom(gap(event, other) / Math.max(gap(last, other), 1), toPicture(other));
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });

  const release = (/** @type {PointerEvent} */ event) => {
    if (!down.delete(event.pointerId) || !press) return;
    if (event.type === "pointercancel") press.drag?.cancel();
    else if (press.drag) press.drag.drop(toPicture(event));
    else if (!press.isMoved) tap(event);
    press = down.size ? { start: event, isMoved: true } : null;
  };
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", () => listener.hover(null));

  const turnWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    zoom(Math.exp(-Math.min(Math.max(pixels, -200), 200) / 500), toPicture(event));
  };
  surface.addEventListener("wheel", turnWheel, { passive: false });
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function gap(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
