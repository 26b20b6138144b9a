// Adding, dragging and reshaping the pieces of a table. Outlines are in inches, and pointers in the picture's pixels.

import { toast } from "../dialogs.js";
import { s } from "../dom.js";
import { pixel } from "./camera.js";
import { apart, change, draw, ground, numberAt, sheet, trace } from "./sheet.js";
import { brushOr, needTerrain } from "./terrains.js";

/** @typedef {import("./sheet.js").Tool} Tool */
/** @typedef {import("./sheet.js").Drag} Drag */

/** With Alt held, a spot is rounded to so small a part of the usual step. */
const FINE = 1 / 5;
const HANDLE_RADIUS = 6;

/** @param {number} length in inches @param {{ altKey: boolean }} event */
function rounded(length, { altKey }) {
  const step = (sheet.marks?.step ?? 0.5) * (altKey ? FINE : 1);
  return Math.round(length / step) * step;
}

/** The nearest spot on the table that a ruler would give. @param {Xy} at @param {{ altKey: boolean }} event @returns {Xy} */
export function spotAt(at, event) {
  const { scale, size } = ground();
  const along = (/** @type {number} */ axis) =>
    rounded(Math.min(Math.max(at[axis], 0), size[axis]) / scale, event);
  return [along(0), along(1)];
}

/** @param {Xy} spot @returns {Xy} */
const drawnAt = ([east, south]) => [east * ground().scale, south * ground().scale];

/** @param {Outline} outline @returns {Xy[]} */
function cornersOf({ form, spots: [a, b], spots }) {
  return form === "box" ? [a, [b[0], a[1]], b, [a[0], b[1]]] : spots;
}

/** @param {Outline} outline */
function shapeOf(outline) {
  const corners = cornersOf(outline).map(drawnAt);
  if (outline.form === "circle")
    return s("circle.outline", {
      cx: corners[0][0],
      cy: corners[0][1],
      r: outline.radius * ground().scale,
    });
  return s(`${outline.form === "line" ? "polyline" : "polygon"}.outline`, {
    points: corners.join(" "),
  });
}

/** What a piece can be pulled by: each with its spot, and the outline that pulling it to another gives. @param {Outline} outline */
function gripsOf(outline) {
  const { form, spots, radius } = outline;
  /** @type {{ at: Xy, pull: (to: Xy, event: PointerEvent) => Outline, isNew?: boolean }[]} */
  const grips = cornersOf(outline).map((at, index, all) => ({
    at,
    pull(to) {
      if (form !== "box") return { ...outline, spots: spots.with(index, to) };
      const [a, b] = [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ][index];
      const moved = (/** @type {number} */ end) =>
        /** @type {Xy} */ ([
          end === a ? to[0] : all[2 * end][0],
          end === b ? to[1] : all[2 * end][1],
        ]);
      return { ...outline, spots: [moved(0), moved(1)] };
    },
  }));
  if (form === "circle") {
    const at = /** @type {Xy} */ ([spots[0][0] + radius, spots[0][1]]);
    return [
      {
        at,
        isNew: false,
        pull: (/** @type {Xy} */ to, /** @type {PointerEvent} */ event) => ({
          ...outline,
          radius: rounded(apart(to, spots[0]), event),
        }),
      },
    ];
  }
  const sides = form === "box" ? 0 : spots.length - Number(form === "line");
  for (let index = 0; index < sides; index++) {
    const [from, to] = [spots[index], spots[(index + 1) % spots.length]];
    const pull = (/** @type {Xy} */ spot) => ({
      ...outline,
      spots: spots.toSpliced(index + 1, 0, spot),
    });
    grips.push({ at: [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], pull, isNew: true });
  }
  return grips;
}

export function chosenPiece() {
  return sheet.chosen && "piece" in sheet.chosen
    ? sheet.marks?.pieces[sheet.chosen.piece]
    : undefined;
}

export function handles() {
  const outline = chosenPiece()?.outline;
  if (!outline) return [];
  const grips = gripsOf(outline).map(({ at, isNew }, index) => {
    const [cx, cy] = drawnAt(at);
    return s(`circle.grip.${isNew ? "new" : ""}`, {
      cx,
      cy,
      r: HANDLE_RADIUS * pixel() * (isNew ? 0.75 : 1),
      "data-grip": index,
    });
  });
  return [shapeOf(outline), grips];
}

/** @param {(at: Xy, event: PointerEvent) => Outline} outlineAt @param {(outline: Outline) => unknown} done @returns {Drag} */
function shaping(outlineAt, done) {
  return {
    move: (at, event) => trace(shapeOf(outlineAt(at, event))),
    release: (at, event) => done(outlineAt(at, event)),
  };
}

/** What dragging does at a grip, an opening or a piece. @param {Xy} start @param {PointerEvent} event @returns {Drag | null} */
export function dragPiece(start, event) {
  const [grip, place, piece] = [numberAt(event, "grip"), numberAt(event, "place"), chosenPiece()];
  if (grip !== null && piece?.outline) {
    const { outline } = piece;
    const [[place], { pull, isNew }] = [piece.places, gripsOf(outline)[grip]];
    const drag = shaping(
      (at, event) => pull(spotAt(at, event), event),
      (outline) => draw({ do: "reshape", place, outline }),
    );
    const canGo = event.shiftKey && !isNew && ["line", "polygon"].includes(outline.form);
    return {
      ...drag,
      click: () =>
        canGo &&
        draw({
          do: "reshape",
          place,
          outline: { ...outline, spots: outline.spots.toSpliced(grip, 1) },
        }),
    };
  }
  const pieces = sheet.marks?.pieces ?? [];
  if (place !== null && pieces.some(({ openings }) => openings.includes(place))) {
    change({ chosen: { opening: place } });
    return {
      move: ([cx, cy]) => trace(s("circle.outline", { cx, cy, r: ground().scale })),
      release: (at, event) => draw({ do: "move_opening", place, to: spotAt(at, event) }),
    };
  }
  const index = pieces.findIndex(({ places }) => place !== null && places.includes(place));
  if (place === null || index < 0) return null;
  change({ chosen: { piece: index } });
  const { outline } = pieces[index];
  if (!outline)
    return {
      release: () => toast("Its numbers are worked out, so it can be moved only in the text."),
    };
  const moved = (/** @type {Xy} */ at, /** @type {PointerEvent} */ event) => {
    const [east, south] = [0, 1].map((axis) =>
      rounded((at[axis] - start[axis]) / ground().scale, event),
    );
    return {
      ...outline,
      spots: outline.spots.map(([x, y]) => /** @type {Xy} */ ([x + east, y + south])),
    };
  };
  return shaping(moved, (outline) => draw({ do: "reshape", place, outline }));
}

/** @param {Outline} outline */
async function add(outline) {
  const terrain = await brushOr("wall");
  const walls = sheet.isWalled && outline.form !== "line" ? await needTerrain("wall") : null;
  await draw({ do: "add_piece", terrain, outline, walls });
}

/** @type {Tool} */
export const box = {
  name: "Box",
  hint: "Drag from one corner to the other.",
  needs: ["brush", "walls"],
  press: (start, first) =>
    shaping((at, event) => {
      const [a, b] = [spotAt(start, first), spotAt(at, event)];
      const corner = (/** @type {(...all: number[]) => number} */ end) =>
        /** @type {Xy} */ ([end(a[0], b[0]), end(a[1], b[1])]);
      return { form: "box", spots: [corner(Math.min), corner(Math.max)], radius: 0 };
    }, add),
};

/** @type {Tool} */
export const circle = {
  name: "Circle",
  hint: "Drag outward from the centre.",
  needs: ["brush", "walls"],
  press: (start, first) =>
    shaping(
      (at, event) => ({
        form: "circle",
        spots: [spotAt(start, first)],
        radius: rounded(apart(start, at) / ground().scale, event),
      }),
      add,
    ),
};

/** @param {string} name @param {"polygon" | "line"} form @returns {Tool} */
function cornerByCorner(name, form) {
  /** @type {Xy[]} */
  let spots = [];
  const show = (/** @type {Xy[]} */ ...more) =>
    trace(shapeOf({ form, spots: [...spots, ...more], radius: 0 }));
  const extend = (/** @type {Xy} */ spot) =>
    spots.some((other) => apart(other, spot) === 0) || spots.push(spot);
  const finish = () => {
    if (spots.length) add({ form, spots, radius: 0 });
    spots = [];
  };
  return {
    name,
    hint: "Click at each corner, and double-click or press Enter at the last.",
    needs: form === "line" ? ["brush"] : ["brush", "walls"],
    hover: (at, event) => spots.length && show(spotAt(at, event)),
    press(start, first) {
      const isFirst = !spots.length;
      extend(spotAt(start, first));
      return {
        move: (at, event) => show(spotAt(at, event)),
        // One drag makes a straight line.
        release: (at, event) => (
          extend(spotAt(at, event)),
          isFirst && form === "line" && spots.length > 1 && finish()
        ),
      };
    },
    finish,
    cancel: () => (spots = []),
  };
}

export const polygon = cornerByCorner("Shape", "polygon");
export const line = cornerByCorner("Line", "line");

/** @type {Tool} */
export const door = {
  name: "Door",
  hint: "Click on a wall, a line or the edge of a piece to cut a door there.",
  needs: ["brush"],
  press(at, event) {
    const place = numberAt(event, "place");
    const click = async () => {
      if (place === null) return toast(door.hint);
      const [spot, terrain] = [spotAt(at, event), await brushOr("door")];
      if (!ground().sites[place].is_line) await needTerrain("wall");
      await draw({ do: "cut", place, at: spot, terrain });
    };
    return { click, release: click };
  },
};
