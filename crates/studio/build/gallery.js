// Lists the templates and the bundled scenarios, with a picture of each, so that the first screen need not wait for the core.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BINDINGS } from "./places.js";

/** @returns {Promise<[string, string][]>} files by name */
export async function gallery() {
  const { Core, initSync } = await import(pathToFileURL(join(BINDINGS, "core.js")).href);
  initSync({ module: readFileSync(join(BINDINGS, "core_bg.wasm")) });
  /** @type {Gallery} */
  const listed = JSON.parse(new Core().ask(JSON.stringify({ ask: "gallery" })));
  /** @type {[string, string][]} */
  const files = [];
  const illustrate = (/** @type {Exhibit} */ exhibit) => {
    const core = new Core();
    const ask = (/** @type {CoreRequest} */ it) => JSON.parse(core.ask(JSON.stringify(it)));
    for (const { name, base64 } of ask({ ask: "start", from: exhibit.name, stem: "shown" }))
      core.put(name, Buffer.from(base64, "base64"));
    const subject = { files: ["shown.scn"], options: {} };
    const svg = draw(
      ask({ ask: "overview", subject, viewpoint: { seat: null, map: null, seed: 1 } }),
    );
    const picture = svg && `gallery/${exhibit.name}.svg`;
    if (svg && picture) files.push([picture, svg]);
    return { ...exhibit, picture };
  };
  const shown = {
    templates: listed.templates.map(illustrate),
    scenarios: listed.scenarios.map(illustrate),
  };
  return [...files, ["gallery.json", JSON.stringify(shown)]];
}

/** @param {Overview} overview */
function draw({ board: { ground, tokens, faces }, pictures }) {
  if (!ground) return null;
  const units = tokens.map(
    ({ at, radius, face }) =>
      `<g transform="translate(${at}) scale(${radius / 10})">${faces[face]}</g>`,
  );
  const frame = `viewBox="0 0 ${ground.size.join(" ")}" font-family="sans-serif"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>${pictures}${ground.markup}${units.join("")}</svg>`;
}
