// What the editor's buttons and keys do.

import { redo, undo } from "@codemirror/commands";
import { openSearchPanel } from "@codemirror/search";
import { askName, attempt, toast } from "../dialogs.js";
import { project } from "../project/project.js";
import { applyEdit, difference, edit, goTo, view, visit } from "./editor.js";
import { inquire, nameOf, offsetsOf, positionAt } from "./language.js";

const cursor = () => ({ position: positionAt(view.state.doc, view.state.selection.main.head) });

async function goToDefinition() {
  const found = [await inquire("definition", cursor())].flat()[0];
  if (!found) return toast("Put the cursor on a name that a scenario or a pack declares.");
  const file = nameOf(found.uri);
  await goTo({ file, ...offsetsOf(await visit(file), found.range) });
}

async function rename() {
  const [place, { revision }] = [cursor(), project];
  const found = await inquire("prepareRename", place);
  if (!found) return toast("Put the cursor on the name that you want to change.");
  const { from, to } = offsetsOf(view.state.doc, found.range ?? found);
  const old = view.state.sliceDoc(from, to);
  const newName = await askName(`Rename ${old} everywhere`, old, "Rename");
  const change = newName && (await inquire("rename", { ...place, newName }));
  if (change && revision === project.revision) applyEdit(change);
  view.focus();
}

async function tidy() {
  const [{ revision, active }, { state }] = [project, view];
  /** @type {import("vscode-languageserver-types").TextEdit[] | null} */
  const edits = await inquire("formatting", { options: { tabSize: 2, insertSpaces: true } });
  if (revision !== project.revision || state.readOnly) return;
  const changes = state.changes(
    edits?.map((it) => ({ ...offsetsOf(state.doc, it.range), insert: it.newText })),
  );
  const change = difference(state.doc.toString(), changes.apply(state.doc).toString());
  if (change.from === change.to && !change.insert) toast("It is tidy already.");
  else edit([[active, change]]);
}

/** Each with its words, its keys, and whether it needs the language server. @type {[string, string, () => unknown, boolean][]} */
export const COMMANDS = [
  ["Undo", "Ctrl+Z", () => undo(view), false],
  ["Redo", "Ctrl+Shift+Z", () => redo(view), false],
  ["Find", "Ctrl+F", () => openSearchPanel(view), false],
  ["Definition", "F12, or Ctrl and a click", attempt(goToDefinition), true],
  ["Rename", "F2", attempt(rename), true],
  ["Tidy", "Shift+Alt+F", attempt(tidy), true],
];

export function listenToKeys() {
  view.dom.addEventListener(
    "click",
    (event) => (event.ctrlKey || event.metaKey) && attempt(goToDefinition)(),
  );
  addEventListener("keydown", (event) => {
    const { key, code, shiftKey, altKey, target } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const isTyping = target instanceof Element && target.closest("input, .cm-editor, dialog");
    const letter = isCommand && key.toLowerCase();
    const commands = [
      view.hasFocus && key === "F2" && attempt(rename),
      view.hasFocus && key === "F12" && attempt(goToDefinition),
      shiftKey && altKey && code === "KeyF" && attempt(tidy),
      // The text's undo serves for the map too.
      !isTyping && letter === "z" && (() => (shiftKey ? redo : undo)(view)),
      !isTyping && letter === "y" && (() => redo(view)),
      letter === "s" &&
        (() => toast("Your work is saved in this browser as you type. Download gives you a file.")),
    ];
    const command = commands.find(Boolean);
    if (!command) return;
    event.preventDefault();
    command();
  });
}
