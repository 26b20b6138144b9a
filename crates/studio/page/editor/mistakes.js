// Has the files checked as they are typed: colours, marks in the text, and a list with the fixes.

import { setDiagnostics } from "@codemirror/lint";
import { problemsOf } from "../core/client.js";
import { attempt } from "../dialogs.js";
import { button, coalesced, fill, h, part, prose } from "../dom.js";
import { TYPING_PAUSE_MS } from "../overview.js";
import { project } from "../project/project.js";
import { applyEdit, goTo, view, visit } from "./editor.js";
import { converse, isRules, nameOf, offsetsOf, positionAt, uriOf } from "./language.js";
import { coloured } from "./setup.js";

/** @typedef {import("vscode-languageserver-types").Diagnostic} Finding */
/** @typedef {import("vscode-languageserver-types").CodeAction} Fix */
/** @typedef {{ file: string, finding: Finding, fixes: { name: string, apply: () => unknown }[] }} Mistake */

const MOST_LISTED = 50;
/** Colours for a longer text would take the page too long to lay out. */
const LONGEST_COLOURED = 500_000;
const ERROR = 1;

export function startMistakes() {
  const recheck = coalesced(check, TYPING_PAUSE_MS);
  const outdate = () => ((part("mistakes").ariaBusy = "true"), recheck());
  for (const name of ["files", "active"]) project.addEventListener(name, outdate);
  outdate();
}

async function check() {
  const [{ revision, active }, { doc }] = [project, view.state];
  const textDocument = { uri: uriOf(active) };
  const range = { start: positionAt(doc, 0), end: positionAt(doc, doc.length) };
  /** @type {import("./language.js").Call[]} */
  const calls = isRules(active)
    ? [["codeAction", { textDocument, range, context: { diagnostics: [] } }]]
    : [];
  if (calls.length && doc.length <= LONGEST_COLOURED)
    calls.push(["semanticTokens/full", { textDocument }]);
  let said;
  try {
    said = await converse(calls, true);
  } catch (error) {
    part("mistakes").ariaBusy = "false";
    return fill(
      part("mistakes"),
      problemsOf(error).map(({ message }) => h("p.refusal", {}, message)),
    );
  }
  const isCurrent = () => revision === project.revision;
  if (!isCurrent() || active !== project.active) return;

  /** @type {[Fix[] | undefined, { data: number[] } | undefined]} */
  const [fixes, tokens] = [said.answers[0]?.result, said.answers[1]?.result];
  const key = (/** @type {Finding | undefined} */ it) => JSON.stringify([it?.range, it?.message]);
  const mistakes = said.published.flatMap(({ uri, diagnostics }) =>
    diagnostics.map((finding) => {
      const own =
        nameOf(uri) === active
          ? (fixes ?? []).filter((fix) => key(fix.diagnostics?.[0]) === key(finding))
          : [];
      const offer = (/** @type {Fix} */ { title, edit }) => ({
        name: title.replaceAll("`", ""),
        apply: () => edit && isCurrent() && applyEdit(edit),
      });
      return { file: nameOf(uri), finding, fixes: own.map(offer) };
    }),
  );
  const marks = mistakes.filter(({ file }) => file === active).map((it) => mark(it, doc));
  if (isRules(active))
    view.dispatch(setDiagnostics(view.state, marks), {
      effects: tokens ? coloured(doc, tokens.data) : [],
    });
  paintList(mistakes);
  part("mistakes").ariaBusy = "false";
}

/** @param {Mistake} mistake @param {import("@codemirror/state").Text} doc @returns {import("@codemirror/lint").Diagnostic} */
function mark({ finding: { range, severity, message }, fixes }, doc) {
  return {
    ...offsetsOf(doc, range),
    severity: severity === ERROR ? "error" : "warning",
    message: String(message),
    renderMessage: () => h("span.finding", {}, prose(String(message))),
    actions: fixes,
  };
}

/** @param {Mistake[]} mistakes */
function paintList(mistakes) {
  const errorsFirst = mistakes.toSorted(
    (one, other) => Number(one.finding.severity) - Number(other.finding.severity),
  );
  const item = (/** @type {Mistake} */ { file, finding: { range, severity, message }, fixes }) => {
    const [first, ...hints] = String(message).split("\n");
    const show = attempt(async () => goTo({ file, ...offsetsOf(await visit(file), range) }));
    const place = `${file === project.active ? "Line" : `${file}, line`} ${range.start.line + 1}`;
    return h(
      `li.${severity === ERROR ? "error" : "warning"}`,
      {},
      button("link", place, show),
      h(
        "span",
        {},
        prose(first),
        hints.map((hint) => h("span.hint", {}, prose(hint))),
      ),
      h(
        "span.row",
        {},
        fixes.map(({ name, apply }) => button("tool.fix", name, apply)),
      ),
    );
  };
  const more =
    mistakes.length > MOST_LISTED && h("li", {}, `And ${mistakes.length - MOST_LISTED} more.`);
  fill(
    part("mistakes"),
    mistakes.length
      ? h("ul", {}, errorsFirst.slice(0, MOST_LISTED).map(item), more)
      : h("p.sound", {}, "No mistakes."),
  );
}
