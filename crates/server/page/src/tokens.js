// The ground, the units' tokens, which slide when they move, and their captions.

import { apart, isTable, unitOf } from "./board.js";
import { afterZoom, fit, MARGIN, pixel } from "./camera.js";
import { drawn, fill, part, s, watcher } from "./dom.js";
import { label } from "./shapes.js";
import { shown } from "./state.js";
import { same } from "./words.js";

/** The radius for which a face is drawn. */
export const FACE_RADIUS = 10;
/** On the screen: the size of a caption's letters, and the least radius of a common figure that has one. */
const CAPTION = { width: 6.1, height: 13, leastRadius: 15 };

/** @type {Map<number, { element: SVGElement, face: string }>} */
const standing = new Map();
const [isNewGround, isNewSize, areNewTokens, areNewCaptions] = [
  watcher(),
  watcher(),
  watcher(),
  watcher(),
];

export function paintBoard() {
  const { ground, tokens, faces, units } = shown();
  if (isNewGround(ground?.markup))
    part("terrain").replaceChildren(...(ground ? [mat(ground), drawn(ground.markup)] : []));
  part("map").classList.toggle("grid", !isTable());
  if (ground && isNewSize(...ground.size)) fit(ground.size);
  if (areNewTokens(tokens, faces)) placeTokens(tokens, faces);
  if (areNewCaptions(tokens, units, pixel())) fill(part("captions"), captions(tokens));
}

/** The sheet that the map is printed on. @param {Ground} ground */
function mat({ size: [width, height] }) {
  return s("rect.mat", {
    x: -MARGIN,
    y: -MARGIN,
    width: width + 2 * MARGIN,
    height: height + 2 * MARGIN,
    rx: 6,
  });
}

/** @param {BoardToken[]} tokens @param {string[]} faces */
function placeTokens(tokens, faces) {
  const layer = part("tokens");
  const present = new Set(tokens.map(({ handle }) => handle));
  for (const [handle, { element }] of standing) {
    if (!present.has(handle) && standing.delete(handle)) element.remove();
  }
  tokens.forEach(({ handle, at, radius, face }, index) => {
    const old = standing.get(handle);
    const element = old?.element ?? s("g.token", { "data-unit": handle });
    if (old?.face !== faces[face]) element.innerHTML = faces[face];
    element.style.transform = `translate(${at[0]}px, ${at[1]}px) scale(${radius / FACE_RADIUS})`;
    standing.set(handle, { element, face: faces[face] });
    if (layer.children[index] !== element)
      layer.insertBefore(element, layer.children[index] ?? null);
  });
}

/** Names for as many units as there is room for, the unique ones first. @param {BoardToken[]} tokens */
function captions(tokens) {
  const unit = pixel();
  const named = tokens.flatMap((token) => {
    const { name, title, place, side } = unitOf(token.handle) ?? {};
    // A counter bears its own name.
    return title && !token.showing
      ? [{ ...token, title, place, side, isUnique: name === title }]
      : [];
  });
  const isVaried = named.some(({ title }) => title !== named[0].title);
  const isWanted = (/** @type {typeof named[0]} */ { isUnique, radius }) =>
    isUnique
      ? radius / unit > 3.5
      : isVaried && radius / unit >= (isTable() ? CAPTION.leastRadius : 6);
  const taken = tokens.map(({ at: [x, y], radius }) => [x, y, radius * 0.8, radius * 0.8]);
  /** @type {{ at: Xy, about: unknown }[]} */
  const said = [];
  return named
    .filter(isWanted)
    .sort((a, b) => Number(b.isUnique) - Number(a.isUnique))
    .flatMap(({ at, radius, title, place, side, isUnique }) => {
      // One caption serves for those of a kind who stand together.
      const about = [title, side, place];
      if (said.some((other) => same(other.about, about) && apart(other.at, at) < 8 * radius))
        return [];
      const [half, high] = [
        ((title.length + 1) * CAPTION.width * unit) / 2,
        (CAPTION.height * unit) / 2,
      ];
      const offsets = [
        [0, radius + high],
        [0, -radius - high],
        [radius * 1.3 + half, 0],
        [-radius * 1.3 - half, 0],
      ];
      // In a crowd, the name of a unique unit stands further off, at the end of a line.
      const afar = isUnique
        ? [2, 3, 4, 5].flatMap((times) => offsets.slice(0, 2).map(([, down]) => [0, down * times]))
        : [];
      const spot = [...offsets, ...afar]
        .map(([across, down]) => /** @type {Xy} */ ([at[0] + across, at[1] + down]))
        .find(([x, y]) =>
          taken.every(
            (box) => Math.abs(box[0] - x) >= box[2] + half || Math.abs(box[1] - y) >= box[3] + high,
          ),
        );
      if (!spot) return [];
      taken.push([...spot, half, high]);
      said.push({ at, about });
      const way = Math.sign(spot[1] - at[1]);
      const isAfar = Math.abs(spot[1] - at[1]) > 1.5 * (radius + high);
      return [
        isAfar &&
          s("path.leader", { d: `M${at[0]} ${at[1] + way * radius}V${spot[1] - way * high}` }),
        label("caption", spot, title),
      ];
    });
}

let zooming = 0;
afterZoom(() => {
  clearTimeout(zooming);
  zooming = setTimeout(() => shown().ground && paintBoard(), 80);
});
