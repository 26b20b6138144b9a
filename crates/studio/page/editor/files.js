// The scenario's files: a tab for each, and what can be done with the one that is open.

import { Trouble } from "../core/client.js";
import { askName, askPerson, attempt } from "../dialogs.js";
import { button, fill, h, part, prose, watcher } from "../dom.js";
import { bytesOf, isFileName, TEXTS } from "../project/archive.js";
import { project } from "../project/project.js";
import { download } from "../project/transfer.js";
import { COMMANDS, listenToKeys } from "./commands.js";
import { openFile, stateOf } from "./editor.js";
import { isRules } from "./language.js";

const PICTURES = {
  png: "png",
  jpg: "jpeg",
  jpeg: "jpeg",
  gif: "gif",
  webp: "webp",
  svg: "svg+xml",
};
const isOtherFile = watcher();

/** @param {() => Promise<unknown>} addFiles */
export function startFiles(addFiles) {
  const paint = () => {
    paintTabs(addFiles);
    paintTools();
    paintOtherFile();
  };
  for (const name of ["files", "active"]) project.addEventListener(name, paint);
  listenToKeys();
  paint();
}

/** @param {() => Promise<unknown>} addFiles */
function paintTabs(addFiles) {
  const { active, notes } = project;
  const rank = (/** @type {string} */ name) =>
    name === notes.entry ? 0 : !isRules(name) ? 2 : /\.test\.scn$/i.test(name) ? 3 : 1;
  const names = [...project.files.keys()].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  if (active && !project.files.has(active)) names.push(active);
  const tab = (/** @type {string} */ name) => {
    const words = project.files.has(name)
      ? name.replace(/^.*\//, "")
      : `${name.replace(/^.*\//, "")} (bundled)`;
    return button("file", words, () => openFile(name), {
      title: name,
      "aria-current": name === active,
      "data-key": name,
    });
  };
  fill(
    part("files"),
    names.map(tab),
    button("file.more", "New…", attempt(create)),
    button("file.more", "Add…", attempt(addFiles), {
      title: "Army lists, pictures, parts or maps. You can also drop them on the page.",
    }),
  );
}

function paintTools() {
  const file = project.files.get(project.active);
  const commands = COMMANDS.map(([words, title, run, needsLanguage]) =>
    button("tool", words, run, {
      title,
      disabled: !stateOf(project.active) || (needsLanguage && !isRules(project.active)),
    }),
  );
  fill(
    part("text-tools"),
    commands,
    file &&
      button(
        "tool.last",
        "This file…",
        attempt(() => manage(project.active, file)),
      ),
  );
}

function paintOtherFile() {
  const [name, file] = [project.active, project.files.get(project.active)];
  const isOther = Boolean(file) && file?.text === undefined;
  [part("editor").hidden, part("other-file").hidden] = [isOther, !isOther];
  if (!isOtherFile(isOther && file) || !file?.bytes || !isOther) return;
  const type = Reflect.get(PICTURES, name.replace(/^.*\./, "").toLowerCase());
  const advice = type
    ? `To use it, write \`drawn as "${name}"\` in a map, a unit or a card.`
    : TEXTS.test(name)
      ? "This is not saved as UTF-8 text, so it cannot be edited here. Save it with that encoding, and drop it in again."
      : `To change it, edit it in its own program and drop it in again. A workbook is used with \`use "${name}" as KIND\`.`;
  const picture = type && h("img", { alt: name });
  part("other-file").replaceChildren(h("p", {}, prose(advice)), picture || "");
  if (!picture) return;
  // A `data:` address has no origin, so a script in an SVG file could reach nothing even in a tab of its own.
  const reader = new FileReader();
  reader.onload = () => picture.setAttribute("src", String(reader.result));
  reader.readAsDataURL(new Blob([file.bytes], { type: `image/${type}` }));
}

/** @param {string} name @param {string} [old] */
function checkName(name, old) {
  if (!isFileName(name))
    throw new Trouble(
      'A name cannot start with a full stop, or have any of < > : " \\ | ? * in it.',
    );
  const isTaken = (/** @type {string} */ other) =>
    other !== old && other.toLowerCase() === name.toLowerCase();
  if ([...project.files.keys()].some(isTaken))
    throw new Trouble(`There is a file called ${name} already.`);
}

async function create() {
  const advice =
    'A part of the rules, which the scenario reads with `use "forces.scn"`; or an army list, ending in `.csv`.';
  const typed = await askName("A new file", "forces.scn", "Create", advice);
  if (!typed) return;
  const name = TEXTS.test(typed) ? typed : `${typed}.scn`;
  checkName(name);
  project.write([[name, { text: "" }]]);
  openFile(name);
}

/** @param {string} name @param {StoredFile} file */
async function manage(name, file) {
  const input = h("input", { name: "name", value: name, required: true, "aria-label": "Name" });
  const answers = ["Rename", "Download", ...(project.files.size > 1 ? ["Delete"] : [])];
  const reply = await askPerson(name, input, ...answers);
  const fresh = String(reply?.form.get("name")).trim().normalize();
  if (reply?.answer === "Download") download(name.replace(/^.*\//, ""), bytesOf(name, file));
  if (
    reply?.answer === "Delete" &&
    (await askPerson(`Delete ${name}?`, h("p", {}, "This cannot be undone."), "Delete"))
  )
    project.write([[name, null]]);
  if (reply?.answer !== "Rename" || fresh === name) return;
  checkName(fresh, name);
  project.write([
    [fresh, project.files.get(name) ?? file],
    [name, null],
  ]);
  openFile(fresh);
}
