// The controls above the map.

import { askPerson } from "../dialogs.js";
import { button, field, fill, h, part, select, tick } from "../dom.js";
import { overviews } from "../overview.js";
import { fit, zoom } from "./camera.js";
import { hexsides, paint } from "./grid.js";
import { deleteChosen, point, units } from "./pointing.js";
import { change, draw, isTable, sheet, trace } from "./sheet.js";
import { box, chosenPiece, circle, door, line, polygon } from "./table.js";
import { terrainDrawnAs, USUAL_NAMES } from "./terrains.js";

/** @typedef {import("./sheet.js").Tool} Tool */

/** The looks that each tool is likeliest to be wanted for, the likeliest first. */
const USUAL_LOOKS = new Map([
  [paint, ["wood"]],
  [hexsides, ["water", "wall", "hedge", "road"]],
  [box, ["building", "crops", "wood"]],
  [circle, ["wood", "hill"]],
  [polygon, ["wood", "hill"]],
  [line, ["wall", "hedge"]],
  [door, ["door"]],
]);

let chosenTool = point;
/** Each tool keeps its own. @type {Map<Tool, string>} */
const brushes = new Map();

function offered() {
  const { marks } = sheet;
  if (!marks || !overviews.latest?.board.ground) return [point];
  const hasAreas = overviews.latest.view.map?.links;
  const drawing = isTable()
    ? [box, circle, polygon, line, door]
    : hasAreas
      ? [paint]
      : [paint, hexsides];
  return [point, ...(marks.locked ? [] : drawing), units];
}

export const tool = () => (offered().includes(chosenTool) ? chosenTool : point);

/** @param {Tool} next */
export function takeUp(next) {
  chosenTool.cancel?.();
  chosenTool = next;
  trace();
  change({ chosen: null });
}

/** The name of the terrain that the tool would declare, if the scenario has none that suits it. @returns {string | undefined} */
function lacking() {
  const looks = USUAL_LOOKS.get(tool()) ?? [];
  return looks.some(terrainDrawnAs) ? undefined : Reflect.get(USUAL_NAMES, looks[0]);
}

/** Puts right any choice that the text no longer has. */
function settleChoices() {
  const { brushes: all = [], kinds = [], sides = [] } = sheet.marks?.palette ?? {};
  const texts = all.map(({ text }) => text);
  const usual = USUAL_LOOKS.get(tool())?.map(terrainDrawnAs).find(Boolean);
  const spare = lacking() ? [] : [usual, texts[1], texts[0]];
  sheet.brush = [brushes.get(tool()), ...spare].find((it) => it && texts.includes(it)) ?? "";
  if (!kinds.includes(sheet.kind)) sheet.kind = kinds[0] ?? "";
  if (!sides.includes(sheet.side)) sheet.side = sides[0] ?? "";
}

/** @param {string[]} all @returns {[string, string][]} */
const entries = (all) => all.map((it) => [it, it]);

async function newTerrain() {
  const [known, own] = [sheet.marks?.palette.brushes.map(({ text }) => text) ?? [], tool()];
  const looks = entries(sheet.marks?.palette.looks ?? []);
  const body = [
    field("Name", h("input", { name: "title", required: true })),
    field(
      "Drawn as",
      select({ name: "look" }, looks, USUAL_LOOKS.get(own)?.[0] ?? "open", () => {}),
    ),
    h(
      "p.faint",
      {},
      "This gives it a name and a look. What it does to movement and sight is for your rules to say.",
    ),
  ];
  const reply = await askPerson("A new terrain", body, "Add it");
  if (!reply) return;
  await draw({
    do: "declare_terrain",
    title: String(reply.form.get("title")),
    look: String(reply.form.get("look")),
  });
  const fresh = sheet.marks?.palette.brushes.find(({ text }) => !known.includes(text));
  if (fresh) brushes.set(own, fresh.text);
  change({});
}

function toolControls() {
  const { brushes: all = [], kinds = [], sides = [] } = sheet.marks?.palette ?? {};
  const pick = (/** @type {string} */ brush) => (brushes.set(tool(), brush), change({}));
  /** @type {[string, string][]} */
  const fresh = lacking() ? [["", `${lacking()} (new)`]] : [];
  const controls = {
    brush: () => [
      select(
        { "aria-label": "Terrain", "data-key": "brush" },
        [...fresh, ...entries(all.map(({ text }) => text))],
        sheet.brush,
        pick,
      ),
      button("tool", "New terrain…", newTerrain),
    ],
    walls: () => tick("Walled", sheet.isWalled, (isWalled) => change({ isWalled })),
    eraser: () => tick("Rub out", sheet.isErasing, (isErasing) => change({ isErasing })),
    unit: () => [
      select(
        { "aria-label": "Kind of unit", "data-key": "kind" },
        entries(kinds),
        sheet.kind,
        (kind) => change({ kind }),
      ),
      select({ "aria-label": "Side", "data-key": "side" }, entries(sides), sheet.side, (side) =>
        change({ side }),
      ),
    ],
  };
  return [
    tool().needs?.map((need) => controls[need]()),
    tool() === paint &&
      offered().includes(hexsides) && [
        button("tool", "Add a column", () => draw({ do: "add_column" })),
        button("tool", "Add a row", () => draw({ do: "add_row" })),
      ],
    sheet.chosen &&
      button("tool", "Delete", deleteChosen, { title: "The Delete key does this too" }),
  ];
}

function hint() {
  const { chosen, marks } = sheet;
  if (chosen && "unit" in chosen && !marks?.loose_units.includes(chosen.unit))
    return "The rules of the set-up place this unit, so it can be moved only in the text.";
  const form = chosenPiece()?.outline?.form;
  if (form === "line" || form === "polygon")
    return "Drag a corner, or the middle of a side for a new one. Shift and a click takes a corner out.";
  return [tool().hint, isTable() && tool() !== point && "Hold Alt for finer steps.", marks?.locked]
    .filter(Boolean)
    .join(" ");
}

export function paintToolbars() {
  const { seats = [], maps = [], map, board } = overviews.latest ?? {};
  const { seat, seed } = overviews.viewpoint;
  settleChoices();
  for (const id of ["map-view", "map-tools", "map-hint"]) part(id).hidden = !board?.ground;
  /** @type {[string, string][]} */
  const readers = [
    ["", "The referee"],
    ...seats.map(({ name, title }) => /** @type {[string, string]} */ ([name, title])),
  ];
  fill(
    part("map-view"),
    field(
      "See as",
      select(
        {},
        readers,
        seat ?? "",
        (it) => (change({ chosen: null }), overviews.look({ seat: it || null })),
      ),
    ),
    maps.length > 1 &&
      field(
        "Map",
        select({}, entries(maps), map ?? "", (map) => overviews.look({ map })),
      ),
    button("tool", "Set up again", () => overviews.look({ seed: seed + 1 }), {
      title: "With other dice, and other choices by the sides",
    }),
    button("tool.last", "−", () => zoom(1 / 1.5), { "aria-label": "Zoom out" }),
    button("tool", "+", () => zoom(1.5), { "aria-label": "Zoom in" }),
    button("tool", "Fit", () => fit()),
  );
  const tools = offered().map((it) =>
    button("tool", it.name, () => takeUp(it), { "aria-pressed": it === tool() }),
  );
  fill(part("map-tools"), h("span.choice", {}, tools), toolControls());
  fill(part("map-hint"), hint());
  part("map").dataset.tool = tool().name;
}
