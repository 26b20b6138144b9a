// The scenario that is open. Each change is saved at once, and told to any other tab that has it open.

import { alarm } from "../dialogs.js";
import { discard, load, save } from "./store.js";

/** @typedef {[string, StoredFile | null][]} Changes with null for a file that is deleted */

const tabs = new BroadcastChannel("scn studio");

/** Tells of `files`, with the names of those that changed, and of `options`. */
class Project extends EventTarget {
  /** Empty while none is open. */
  id = "";
  title = "";
  /** A file that changes is another object. @type {Files} */
  files = new Map();
  /** @type {Notes} */
  notes = {};
  /** It grows with each change to the files. */
  revision = 0;
  /** After a save has failed, the next is of everything. */
  isUnsaved = false;
  /** The file that is being edited. */
  active = "";

  /** @param {string} id @returns {Promise<boolean>} whether there is such a scenario */
  async open(id) {
    /** @type {MessageEvent[]} */
    const meanwhile = [];
    tabs.onmessage = (event) => meanwhile.push(event);
    const found = await load(id);
    if (found) Object.assign(this, { id, ...found });
    tabs.onmessage = (event) => this.#hear(event.data);
    for (const { data } of meanwhile) this.#hear(data);
    return Boolean(found);
  }

  /** @param {string} id @param {string} title @param {Files} files @param {Notes} notes */
  async create(id, title, files, notes) {
    Object.assign(this, { id, title, files, notes });
    tabs.onmessage = (event) => this.#hear(event.data);
    // Without this, a browser that is short of room may throw the work away.
    navigator.storage?.persist?.();
    await this.#save([...files], notes);
  }

  /** @param {Changes} changes */
  write(changes) {
    this.#save(changes, {});
    tabs.postMessage({ id: this.id, changes });
    this.#take(changes);
  }

  /** @param {Notes} notes */
  note(notes) {
    Object.assign(this.notes, notes);
    this.#save([], notes);
    if (notes.options) this.dispatchEvent(new Event("options"));
  }

  /** What the core's questions are about. @returns {ScenarioAsked} */
  subject() {
    return { files: [this.active, this.notes.entry ?? ""], options: this.notes.options ?? {} };
  }

  /** The scenario's own file, without its folder and ending. */
  stem() {
    return (this.notes.entry ?? "scenario").replace(/^.*\/|\.scn$/gi, "");
  }

  /** @param {() => unknown} listener is told of any change that bears on play */
  watch(listener) {
    for (const name of ["files", "options"]) this.addEventListener(name, listener);
  }

  /** @param {Changes} changes */
  #take(changes) {
    for (const [name, file] of changes) {
      if (file) this.files.set(name, file);
      else this.files.delete(name);
    }
    this.revision += 1;
    this.dispatchEvent(new CustomEvent("files", { detail: changes.map(([name]) => name) }));
  }

  /** @param {{ id: string, changes?: Changes }} news with no changes, the scenario has been deleted */
  #hear({ id, changes }) {
    if (id !== this.id) return;
    if (changes) return this.#take(changes);
    this.isUnsaved = true;
    alarm("saving", "This scenario was deleted in another tab. Any change here brings it back.");
  }

  /** @param {Changes} changes @param {Notes} notes */
  async #save(changes, notes) {
    const scenario = { id: this.id, title: this.title, changed: Date.now() };
    const isWhole = this.isUnsaved;
    try {
      await (isWhole
        ? save(scenario, [...this.files, ...changes], this.notes)
        : save(scenario, changes, notes));
      if (!isWhole) return;
      this.isUnsaved = false;
      alarm("saving");
    } catch (error) {
      this.isUnsaved = true;
      alarm(
        "saving",
        `Your work is not being saved (${error}). Download it before you close this tab.`,
      );
    }
  }
}

export const project = new Project();

addEventListener("beforeunload", (event) => project.isUnsaved && event.preventDefault());

/** @param {string} id */
export async function deleteProject(id) {
  await discard(id);
  tabs.postMessage({ id });
}
