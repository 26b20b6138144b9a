// Starts the studio, on the gallery or on the scenario that the address names. A page holds one scenario for its whole life.

import { showBench } from "./bench.js";
import { coreModule, errands } from "./core/client.js";
import { askName, complain, toast } from "./dialogs.js";
import { part } from "./dom.js";
import { usePart } from "./editor/editor.js";
import { showGallery } from "./gallery.js";
import { keepOffline } from "./offline.js";
import { add, scenarioAmong, stemOf } from "./project/adding.js";
import { project } from "./project/project.js";
import { save } from "./project/store.js";
import { chooseFiles, droppedFiles, fromCore, fromLink } from "./project/transfer.js";

/** Makes a new scenario, whatever others there are. @param {Files} files @param {Notes} more @param {boolean} isFromLink */
async function begin(files, more = {}, isFromLink = false) {
  const entry = scenarioAmong(files);
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((it) => it.toString(36)).join("");
  const [title, notes] = [entry ?? "Untitled", { entry, ...more }];
  if (project.id) {
    await save({ id, title, changed: Date.now() }, [...files], notes);
    location.hash = `open=${id}`;
    return;
  }
  await project.create(id, title, files, notes);
  history[isFromLink ? "replaceState" : "pushState"](null, "", `#open=${id}`);
  part("gallery").hidden = true;
  showBench(addChosen);
}

/** @param {string} from @param {string} stem @param {Notes} [notes] */
async function startFrom(from, stem, notes) {
  await begin(await fromCore(await errands.ask("start", { from, stem })), notes);
}

/** @param {[string, File][]} chosen */
async function addFiles(chosen) {
  const scenario = await add(chosen, usePart);
  if (!scenario) return;
  await begin(scenario.files);
  if (scenario.notes.length) toast(scenario.notes.join(" "));
}

const addChosen = () => chooseFiles().then(addFiles);

async function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  const [id, shared] = [address.get("open"), address.get("share")];
  if (shared !== null) {
    await fromLink(shared).then((files) => begin(files, {}, true), complain);
    if (project.id) return toast("This is your own copy of the shared scenario.");
  } else if (id) {
    if (await project.open(id)) return showBench(addChosen);
    toast("That scenario is not in this browser. To send one to somebody, use Share.");
  }
  await showGallery({
    tutorial: () => startFrom("basic", "hill", { hasTutorial: true }),
    open: addChosen,
    async start({ name }, isTemplate) {
      const title = isTemplate
        ? await askName("What is your scenario called?", "My scenario", "Start")
        : name.replace(/^.*\//, "");
      if (title) await startFrom(name, stemOf(title));
    },
  });
}

addEventListener("hashchange", () => location.reload());
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    droppedFiles(event.dataTransfer).then(addFiles).catch(complain);
  },
  { capture: true },
);
coreModule().catch(complain);
await route();
keepOffline();
