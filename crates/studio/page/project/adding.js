// Files that are dropped in or chosen: a scenario, some more of its files, or a map from another tool.

import { errands, Trouble } from "../core/client.js";
import { askPerson, toast } from "../dialogs.js";
import { h, prose } from "../dom.js";
import { project } from "./project.js";
import { fromCore, fromDisk } from "./transfer.js";

export const HEADING = /^[ \t]*scenario[ \t]+".*(\s+based on .*)?/m;
const MAPS = /\.(tmx|tmj|dd2vtt|df2vtt|uvtt)$/i;

/** @typedef {{ files: Files, notes: string[] }} Bundle the files of a new scenario, and what to say of them */

/** Only a first guess, before the core has read them. @param {Files} files */
export function scenarioAmong(files) {
  const isScenario = (/** @type {string} */ name) =>
    /\.scn$/i.test(name) && HEADING.test(files.get(name)?.text ?? "");
  const names = [...files.keys()].sort(
    (one, other) => one.split("/").length - other.split("/").length,
  );
  return names.find(isScenario) ?? names.find((name) => /\.scn$/i.test(name));
}

/** @param {string} words */
export function stemOf(words) {
  const plain = words
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-");
  return plain.slice(0, 60).replace(/^-|-$/g, "") || "scenario";
}

/** The part comes first. @param {Files} given @param {string} map @returns {Promise<Bundle>} */
async function imported(given, map) {
  const name = stemOf(map.replace(/^.*\/|\.[^.]*$/g, ""));
  let stem = `${name}-map`;
  for (let number = 2; project.files.has(`${stem}.scn`); number++) stem = `${name}-map-${number}`;
  const { files, notes } = await errands.ask("import", { map, stem }, given);
  return { files: await fromCore(files), notes };
}

/** @param {Bundle} map @returns {Bundle} */
function scenarioOn({ files, notes }) {
  const [part] = files.keys();
  const stem = part.replace(/-map(-\d+)?\.scn$/, "");
  const text = `/// Say here what the game is about.
scenario "${stem[0].toUpperCase()}${stem.slice(1).replaceAll("-", " ")}"
use "${part}"

side Red, Blue
unit Soldier "soldier"

turn { orders(Red), orders(Blue) }
phase orders(army: side) { nothing }

victory { ending "Nightfall" after 8 turns won by Blue }
`;
  return { files: new Map([[`${stem}.scn`, { text }], ...files]), notes };
}

/**
 * Adds files to the open scenario, unless they are one of their own.
 * @param {[string, File][]} chosen
 * @param {(part: string) => void} use makes the open scenario use a part
 * @returns {Promise<Bundle | null>} a scenario to open beside the others
 */
export async function add(chosen, use) {
  if (!chosen.length) return null;
  const files = await fromDisk(chosen);
  const scenario = scenarioAmong(files);
  const map = [...files.keys()].find((name) => MAPS.test(name));
  if (map && !scenario) return addMap(await imported(files, map), use);
  if (!project.id && !scenario) throw new Trouble("There is no `.scn` file or map among these.");
  const isWhole = HEADING.test(files.get(scenario ?? "")?.text ?? "");
  if (!project.id) return { files, notes: [] };

  const [apart, here] = ["Open it by itself", "Add the files here"];
  const choice = isWhole && (await askPerson("This is a whole scenario", null, apart, here));
  if (choice === null) return null;
  if (choice && choice.answer === apart) return { files, notes: [] };
  const clashes = [...files.keys()].filter((name) => project.files.has(name));
  const warning = h("p", {}, `These are here already: ${clashes.join(", ")}.`);
  if (clashes.length && !(await askPerson("Replace them?", warning, "Replace"))) return null;
  project.write([...files]);
  toast(`Added ${[...files.keys()].join(", ")}.`);
  return null;
}

/** @param {Bundle} map @param {(part: string) => void} use */
async function addMap(map, use) {
  if (!project.id) return scenarioOn(map);
  const [here, apart] = ["Use it in this scenario", "Start a new scenario on it"];
  const advice =
    "If this scenario has a map or terrains of the same names already, the editor will show what to delete.";
  const words = [...map.notes, advice].map((note) => h("p", {}, prose(note)));
  const choice = await askPerson("A map from another tool", words, here, apart);
  if (choice?.answer !== here) return choice && scenarioOn({ ...map, notes: [] });
  project.write([...map.files]);
  use([...map.files.keys()][0]);
  return null;
}
