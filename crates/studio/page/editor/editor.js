// The editor. Every change to a text goes through it, whoever makes it, so that one undo serves for all.

import { isolateHistory } from "@codemirror/commands";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { part } from "../dom.js";
import { panes } from "../panes/tabs.js";
import { HEADING } from "../project/adding.js";
import { project } from "../project/project.js";
import { nameOf, offsetsOf, readBundled } from "./language.js";
import { setupFor } from "./setup.js";

/** @typedef {import("@codemirror/state").TransactionSpec} Spec */
/** @typedef {{ from: number, to?: number, insert: string }} Change */

/** By file, with the history of each. @type {Map<string, EditorState>} */
const states = new Map();
/** The files as the editor last wrote or read them. @type {Files} */
const known = new Map();
/** @type {Map<string, import("@codemirror/state").StateEffect<unknown>>} */
const scrolls = new Map();

export const view = new EditorView({
  dispatchTransactions(transactions) {
    view.update(transactions);
    keep(project.active, view.state, transactions);
  },
});

/** @param {string} name @param {EditorState} state @param {readonly Transaction[]} transactions */
function keep(name, state, transactions) {
  states.set(name, state);
  if (!transactions.some((it) => it.docChanged && !it.annotation(Transaction.remote))) return;
  const file = { text: state.doc.toString() };
  known.set(name, file);
  project.write([[name, file]]);
}

/** Undefined for a file that is not text. @param {string} name */
export function stateOf(name) {
  const file = project.files.get(name);
  if (!states.has(name) && file?.text !== undefined) {
    states.set(name, EditorState.create({ doc: file.text, extensions: setupFor(name, true) }));
    known.set(name, file);
  }
  return states.get(name);
}

/** @param {string} name @param {Spec} spec */
export function dispatch(name, spec) {
  const transaction = stateOf(name)?.update(spec);
  if (!transaction) return;
  if (name === project.active) view.dispatch(transaction);
  else keep(name, transaction.state, [transaction]);
}

/** @param {string} name one of the author's files, or a bundled one that has been read */
export function openFile(name) {
  if (name === project.active) return;
  scrolls.set(project.active, view.scrollSnapshot());
  project.active = name;
  view.setState(stateOf(name) ?? EditorState.create({ extensions: EditorState.readOnly.of(true) }));
  view.dispatch({ effects: scrolls.get(name) ?? EditorView.scrollIntoView(0) });
  project.dispatchEvent(new Event("active"));
}

/** Opens a file that may be bundled, and gives its text. @param {string} name */
export async function visit(name) {
  const doc = project.files.has(name) || states.has(name) ? null : await readBundled(name);
  if (doc !== null)
    states.set(name, EditorState.create({ doc, extensions: setupFor(name, false) }));
  openFile(name);
  return view.state.doc;
}

/** Selects a passage. With `focus`, the text is also brought to the front. @param {Omit<Passage, "line">} passage */
export async function goTo({ file, from, to }, focus = true) {
  const { length } = await visit(file);
  const [anchor, head] = [Math.min(from, length), Math.min(to, length)];
  if (focus) panes.showText();
  view.dispatch({
    selection: { anchor, head },
    effects: EditorView.scrollIntoView(anchor, { y: "center" }),
  });
  if (focus) view.focus();
}

/** Makes some changes as one step of undo, in sight. @param {[string, Change][]} changes each with its file */
export function edit(changes) {
  const names = [...new Set(changes.map(([name]) => name))];
  if (names.length && !names.includes(project.active)) openFile(names[0]);
  for (const name of names) {
    const own = changes.filter((change) => change[0] === name).map(([, change]) => change);
    dispatch(name, { changes: own, annotations: isolateHistory.of("full") });
  }
}

/** @param {TextChange[]} changes from the core */
export function applyChanges(changes) {
  edit(changes.map(({ passage: { file, from, to }, text }) => [file, { from, to, insert: text }]));
  const here = changes.filter(({ passage }) => passage.file === project.active);
  if (!here.length) return;
  const anchor = Math.min(...here.map(({ passage }) => passage.from));
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { yMargin: 120 }),
  });
}

/** @param {import("vscode-languageserver-types").WorkspaceEdit} workspaceEdit */
export function applyEdit({ changes = {} }) {
  const all = Object.entries(changes).flatMap(([uri, edits]) => {
    const [name, state] = [nameOf(uri), stateOf(nameOf(uri))];
    /** @type {[string, Change][]} */
    const own = state
      ? edits.map((it) => [name, { ...offsetsOf(state.doc, it.range), insert: it.newText }])
      : [];
    return own;
  });
  edit(all);
}

/** @param {string} name */
export function usePart(name) {
  const entry = project.notes.entry ?? project.active;
  const heading = HEADING.exec(project.files.get(entry)?.text ?? "");
  const from = heading ? heading.index + heading[0].length : 0;
  edit([[entry, { from, insert: heading ? `\nuse "${name}"` : `use "${name}"\n` }]]);
  goTo({ file: entry, from, to: from }, false);
}

/** The least that makes one text another, so that the cursor and the history keep their places. @param {string} old @param {string} text */
export function difference(old, text) {
  const most = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/** Takes in what has been done to some files elsewhere: in another tab, or by dropping one in. @param {string[]} names */
function follow(names) {
  for (const name of names) {
    const [file, state] = [project.files.get(name), states.get(name)];
    if (file?.text === undefined || !state) {
      states.delete(name);
      if (name !== project.active) continue;
      project.active = "";
      openFile(file ? name : firstFile());
    } else if (file !== known.get(name)) {
      known.set(name, file);
      const annotations = [Transaction.remote.of(true), isolateHistory.of("full")];
      dispatch(name, { changes: difference(state.doc.toString(), file.text), annotations });
    }
  }
}

export function firstFile() {
  const { entry = "" } = project.notes;
  return project.files.has(entry) ? entry : ([...project.files.keys()][0] ?? "");
}

export function startEditor() {
  part("editor").append(view.dom);
  project.addEventListener("files", (event) => follow(/** @type {CustomEvent} */ (event).detail));
  openFile(firstFile());
}
