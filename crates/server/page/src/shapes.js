// The few marks that are drawn over the map. Their style sheet keeps them one size at any zoom.

import { s } from "./dom.js";

/** A line with a pale edge, so that it shows on any terrain. @param {string} classes @param {Xy} from @param {Xy} to */
export function line(classes, from, to) {
  const d = `M${from}L${to}`;
  return s(`g.line.${classes}`, {}, s("path.edge", { d }), s("path", { d }));
}

/** @param {string} classes @param {Xy} centre @param {number} r */
export function ring(classes, [cx, cy], r) {
  return s(`g.ring.${classes}`, {}, s("circle.edge", { cx, cy, r }), s("circle", { cx, cy, r }));
}

/**
 * The part of a counter that shows, or the whole of a round token, with a margin.
 * @param {string} classes @param {BoardToken} token @param {number} grown a share of its radius
 */
export function around(classes, { at: [cx, cy], radius, showing }, grown) {
  if (!showing) return s(`circle.${classes}`, { cx, cy, r: radius * (1 + grown) + 1 });
  const [margin, height] = [(radius * grown) / 2, 2 * radius * showing];
  return s(`rect.${classes}`, {
    x: cx - radius - margin,
    y: cy + radius - height - margin,
    width: 2 * (radius + margin),
    height: height + 2 * margin,
    rx: radius * 0.14 + margin,
  });
}

/**
 * A bar on each side of a counter in a stack, where a ring would cover its neighbours' factors.
 * @param {string} classes @param {BoardToken} token @param {number} grown a share of its radius
 */
export function beside(classes, { at: [cx, cy], radius, showing = 1 }, grown) {
  const [reach, height] = [radius * (1 + grown), 2 * radius * showing];
  const bar = (/** @type {number} */ x) => `M${x} ${cy + radius}v${-height}`;
  return s(`path.${classes}`, { d: bar(cx - reach) + bar(cx + reach) });
}

/** @param {string} classes @param {Xy} at @param {string} words */
export function label(classes, at, words) {
  return s("g", { transform: `translate(${at})` }, s(`text.label.${classes}`, {}, words));
}
