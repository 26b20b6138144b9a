// Choosing things, and placing and dragging units.

import { toast } from "../dialogs.js";
import { s } from "../dom.js";
import { overviews } from "../overview.js";
import { pan, toPicture } from "./camera.js";
import { cellAt, highlight, placeAt } from "./grid.js";
import { change, draw, ground, isTable, locate, numberAt, sheet, trace } from "./sheet.js";
import { chosenPiece, dragPiece, spotAt } from "./table.js";

/** @param {Xy} at @param {PointerEvent} event @returns {UnitPosition | undefined} */
function positionAt(at, event) {
  if (isTable()) return { point: spotAt(at, event) };
  const cell = cellAt(at);
  return cell === undefined ? undefined : { cell };
}

/** @param {Xy} at @param {PointerEvent} event */
function showPosition(at, event) {
  const [position, { scale }] = [positionAt(at, event), ground()];
  if (!position || "cell" in position) return trace(position && highlight(position.cell));
  trace(
    s("circle.outline", {
      cx: position.point[0] * scale,
      cy: position.point[1] * scale,
      r: scale / 2,
    }),
  );
}

/** @param {Xy} start @returns {import("./sheet.js").Drag} */
export function panning(start) {
  return { move: (_, event) => pan(start, toPicture(event)) };
}

/** @type {import("./sheet.js").Tool} */
export const point = {
  name: "Point",
  hint: "Click a thing to go to its line. Drag a unit or a piece to move it.",
  press(start, event) {
    const unit = numberAt(event, "unit");
    if (unit !== null) {
      change({ chosen: { unit } });
      const release = (/** @type {Xy} */ at, /** @type {PointerEvent} */ event) => {
        const to = positionAt(at, event);
        if (to)
          draw({ do: "move_unit", unit, to }).then((isMoved) =>
            isMoved ? change({ chosen: null }) : locate({ unit }),
          );
        else trace();
      };
      return { move: showPosition, release, click: () => locate({ unit }) };
    }
    const place = isTable() ? numberAt(event, "place") : (placeAt(start) ?? null);
    const drag = isTable() ? dragPiece(start, event) : null;
    if (!drag) change({ chosen: null });
    return { click: () => place !== null && locate({ place }), ...(drag ?? panning(start)) };
  },
};

/** @type {import("./sheet.js").Tool} */
export const units = {
  name: "Units",
  hint: "Click to place a unit of the set-up.",
  needs: ["unit"],
  hover: showPosition,
  press(start, event) {
    const { kind, side } = sheet;
    const click = () => {
      const at = positionAt(start, event);
      if (!kind || !side) toast("Declare a `unit` and a `side` first.");
      else if (at) draw({ do: "place_unit", kind, side, at });
    };
    return { click, release: click };
  },
};

export function deleteChosen() {
  const { chosen } = sheet;
  const place = chosen && "opening" in chosen ? chosen.opening : chosenPiece()?.places[0];
  change({ chosen: null });
  if (chosen && "unit" in chosen) draw({ do: "delete_unit", unit: chosen.unit });
  else if (place !== undefined) draw({ do: "delete_piece", place });
}

/** A ring round the unit that is chosen, or the line of the opening. */
export function chosenMark() {
  const { chosen } = sheet;
  if (chosen && "opening" in chosen)
    return ground().sites[chosen.opening] && highlight(chosen.opening);
  const token =
    chosen &&
    "unit" in chosen &&
    overviews.latest?.board.tokens.find(({ handle }) => handle === chosen.unit);
  return token && s("circle.outline", { cx: token.at[0], cy: token.at[1], r: 1.45 * token.radius });
}
