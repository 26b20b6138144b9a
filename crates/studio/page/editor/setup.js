// How CodeMirror is set up for a file.

import {
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  acceptCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
} from "@codemirror/view";
import { h } from "../dom.js";
import { inquire, isRules, offsetsOf, positionAt, tokenTypes } from "./language.js";

const INDENT = 2;

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const recolour = StateEffect.define();

/** Until the server has spoken again, the old colours move with the text. */
const colours = StateField.define({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((it) => it.is(recolour))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {import("@codemirror/state").Text} doc @param {number[]} data semantic tokens, five numbers to each */
export function coloured(doc, data) {
  const marks = tokenTypes.map((type) => Decoration.mark({ class: `token-${type}` }));
  const ranges = [];
  for (let [index, line, column] = [0, 1, 0]; index < data.length; index += 5) {
    const [down, across, length, type] = data.slice(index, index + 4);
    [line, column] = [line + down, (down ? 0 : column) + across];
    const from = doc.line(line).from + column;
    if (length) ranges.push(marks[type].range(from, from + length));
  }
  return recolour.of(Decoration.set(ranges));
}

/** The server is asked for plain text, so nothing in a shared scenario's comments can become markup. @param {any} words */
const plain = (words) => String(words?.value ?? words ?? "");

const hover = hoverTooltip(async ({ state: { doc } }, at) => {
  const found = await inquire("hover", { position: positionAt(doc, at) }).catch(() => null);
  if (!found) return null;
  const { from, to } = found.range ? offsetsOf(doc, found.range) : { from: at, to: at };
  return {
    pos: from,
    end: to,
    create: () => ({ dom: h("pre.explanation", {}, plain(found.contents)) }),
  };
});

/** @type {import("@codemirror/autocomplete").CompletionSource} */
async function complete(context) {
  const { doc } = context.state;
  const word = context.matchBefore(/[\p{L}\p{N}_]*/u);
  const line = doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from);
  const isProse = /^\s*\||\/\//.test(before);
  if (!context.explicit && (isProse || !/(\p{L}[\p{L}\p{N}_]+|\p{L}\.\p{L}?|")$/u.test(before)))
    return null;
  const answer = await inquire("completion", { position: positionAt(doc, context.pos) }).catch(
    () => null,
  );
  /** @type {import("vscode-languageserver-types").CompletionItem[]} */
  const items = answer?.items ?? answer ?? [];
  const edit = items[0]?.textEdit;
  const from =
    edit && "range" in edit ? offsetsOf(doc, edit.range).from : (word?.from ?? context.pos);
  const typed = doc.sliceString(from, context.pos);
  // A word that is whole needs no help, and Enter must then start a new line.
  if (!context.explicit && items.some(({ label }) => label === typed)) return null;
  const options = items.map(({ label, detail, documentation, textEdit, insertText, sortText }) => ({
    label,
    detail,
    sortText,
    info: plain(documentation) || undefined,
    apply: textEdit?.newText ?? insertText,
  }));
  return { from, options };
}

const indentation = indentService.of((context, at) => {
  let above = context.lineAt(at, -1);
  const own = context.lineAt(at, 1);
  if (above.from === own.from && own.from > 0) above = context.lineAt(own.from - 1, -1);
  while (!above.text.trim() && above.from > 0) above = context.lineAt(above.from - 1, -1);
  const steps = Number(/[{([]\s*$/.test(above.text)) - Number(/^\s*[})\]]/.test(own.text));
  return Math.max(0, context.lineIndent(above.from, -1) + INDENT * steps);
});

/** A long line is folded to the editor's width, but not a row of a map's drawing. */
const rows = new MatchDecorator({
  regexp: /^\s*\|/g,
  decorate: (add, from) => add(from, from, Decoration.line({ class: "row-of-map" })),
});
const unfoldedRows = ViewPlugin.define(
  (view) => ({
    lines: rows.createDeco(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.lines = rows.createDeco(update.view);
    },
  }),
  { decorations: ({ lines }) => lines },
);

const language = [
  EditorView.lineWrapping,
  unfoldedRows,
  EditorState.languageData.of(() => [
    {
      commentTokens: { line: "//" },
      indentOnInput: /^\s*\}$/,
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
    },
  ]),
  colours,
  hover,
  autocompletion({ override: [complete], icons: false }),
  indentation,
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  lintGutter(),
];

/** @param {string} name @param {boolean} isOwn @returns {import("@codemirror/state").Extension} */
export function setupFor(name, isOwn) {
  return [
    isRules(name) ? language : [],
    lineNumbers(),
    history(),
    drawSelection(),
    highlightActiveLine(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    EditorState.readOnly.of(!isOwn),
    EditorView.contentAttributes.of({ "aria-label": name }),
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
      ...lintKeymap,
      { key: "Tab", run: acceptCompletion },
      indentWithTab,
    ]),
  ];
}
