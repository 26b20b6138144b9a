// The terrains that a tool needs and the scenario may lack.

import { toast } from "../dialogs.js";
import { draw, sheet } from "./sheet.js";

/** The name for a new one of each look. */
export const USUAL_NAMES = { wall: "Wall", door: "Door", water: "River" };

/** @typedef {keyof USUAL_NAMES} NeededLook */

/** @param {string} look */
export function terrainDrawnAs(look) {
  const brushes = sheet.marks?.palette.brushes ?? [];
  const isNamedSo = (/** @type {Brush} */ { text }) => text === Reflect.get(USUAL_NAMES, look);
  return (brushes.find((brush) => brush.look === look) ?? brushes.find(isNamedSo))?.text;
}

/** It is declared if there is none. @param {NeededLook} look */
export async function needTerrain(look) {
  const [known, title] = [terrainDrawnAs(look), USUAL_NAMES[look]];
  if (!known && (await draw({ do: "declare_terrain", title, look })))
    toast(
      `\`${title}\` is a new terrain. What it does to movement and sight is for your rules to say.`,
    );
  return known ?? title;
}

/** The chosen terrain. @param {NeededLook} look that of a new one, if the choice is to have one made */
export async function brushOr(look) {
  return sheet.brush || needTerrain(look);
}
