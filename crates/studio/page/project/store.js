// What the browser keeps: scenarios, their files and notes, and the lessons of bots.

import { openDB } from "idb";

const MOST_LESSONS = 60;

/** Null where the browser keeps nothing. It is opened before anything else, so that a write never has to wait for it. */
const database = await openDB("scn studio", 1, {
  upgrade(database) {
    database.createObjectStore("scenarios", { keyPath: "id" });
    for (const name of ["files", "notes"]) database.createObjectStore(name);
    database.createObjectStore("lessons").createIndex("kept", "kept");
  },
}).catch(() => null);

/** Files and notes are keyed by their scenario and their name. @param {string} id */
const allOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** The latest first. @returns {Promise<Shelved[]>} */
export async function shelf() {
  const all = (await database?.getAll("scenarios")) ?? [];
  return all.sort((one, other) => other.changed - one.changed);
}

/** @param {string} id @returns {Promise<{ title: string, files: Files, notes: Notes } | null>} */
export async function load(id) {
  if (!database) return null;
  const reading = database.transaction(["scenarios", "files", "notes"]);
  const entries = async (/** @type {string} */ name) => {
    const store = reading.objectStore(name);
    const [keys, values] = await Promise.all([
      store.getAllKeys(allOf(id)),
      store.getAll(allOf(id)),
    ]);
    return keys.map(
      (key, index) =>
        /** @type {[string, any]} */ ([/** @type {string[]} */ (key)[1], values[index]]),
    );
  };
  const [found, files, notes] = await Promise.all([
    reading.objectStore("scenarios").get(id),
    entries("files"),
    entries("notes"),
  ]);
  return found
    ? { title: found.title, files: new Map(files), notes: Object.fromEntries(notes) }
    : null;
}

/**
 * It is handed to the browser whole before this returns, so closing the tab at once loses nothing.
 * @param {Shelved} scenario
 * @param {[string, StoredFile | null][]} files with null for one that is deleted
 * @param {Notes} notes
 */
export async function save(scenario, files, notes) {
  if (!database) throw new Error("this browser keeps nothing for the studio");
  const writing = database.transaction(["scenarios", "files", "notes"], "readwrite");
  const key = (/** @type {string} */ name) => [scenario.id, name];
  const [fileStore, noteStore] = [writing.objectStore("files"), writing.objectStore("notes")];
  const requests = [
    writing.objectStore("scenarios").put(scenario),
    ...files.map(([name, file]) =>
      file ? fileStore.put(file, key(name)) : fileStore.delete(key(name)),
    ),
    ...Object.entries(notes).map(([name, note]) => noteStore.put(note, key(name))),
  ];
  writing.commit();
  await Promise.all([...requests, writing.done]);
}

/** @param {string} id */
export async function discard(id) {
  const writing = database?.transaction(["scenarios", "files", "notes"], "readwrite");
  writing?.objectStore("scenarios").delete(id);
  for (const name of ["files", "notes"]) writing?.objectStore(name).delete(allOf(id));
  await writing?.done;
}

/** Losing one costs only time, so this cannot fail. @returns {Promise<Map<string, string>>} */
export async function lessons() {
  const all = (await database?.getAll("lessons").catch(() => [])) ?? [];
  return new Map(all.map(({ key, text }) => [key, text]));
}

/** @param {string} key @param {string} text */
export function keepLesson(key, text) {
  const keep = async () => {
    await database?.put("lessons", { key, text, kept: Date.now() }, key);
    const oldestFirst = (await database?.getAllKeysFromIndex("lessons", "kept")) ?? [];
    for (const old of oldestFirst.slice(0, -MOST_LESSONS)) await database?.delete("lessons", old);
  };
  keep().catch(() => {});
}
