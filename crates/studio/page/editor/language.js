// The language server, in a worker of its own.

import { CoreWorker, Trouble } from "../core/client.js";
import { project } from "../project/project.js";

/** @typedef {import("vscode-languageserver-types").Position} LinePosition */
/** @typedef {import("@codemirror/state").Text} Doc */
/** @typedef {[method: string, params: object]} Call */

const CAPABILITIES = {
  textDocument: {
    codeAction: { codeActionLiteralSupport: {} },
    completion: { completionItemKind: { valueSet: [] } },
    rename: { prepareSupport: true },
  },
};

const worker = new CoreWorker(20);
/** What the server has been told, in this life of its worker. */
let session = { life: -1, opened: /** @type {Files} */ (new Map()) };
/** The kinds of token that colours are given by. @type {string[]} */
export let tokenTypes = [];

/** @param {string} name */
export const uriOf = (name) => `file:///${name.split("/").map(encodeURIComponent).join("/")}`;
/** @param {string} uri */
export const nameOf = (uri) => decodeURIComponent(uri.replace(/^file:\/*/, ""));
/** @param {string} name */
export const isRules = (name) => /\.scn$/i.test(name);

/** @param {Doc} doc @param {number} offset @returns {LinePosition} */
export function positionAt(doc, offset) {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

/** @param {Doc} doc @param {import("vscode-languageserver-types").Range} range */
export function offsetsOf(doc, { start, end }) {
  const offset = (/** @type {LinePosition} */ { line, character }) =>
    line < doc.lines
      ? Math.min(doc.line(line + 1).from + character, doc.line(line + 1).to)
      : doc.length;
  return { from: offset(start), to: offset(end) };
}

/** The messages that bring the server up to date. */
function news() {
  /** @type {object[]} */
  const messages = [];
  if (session.life !== worker.life) {
    session = { life: worker.life, opened: new Map() };
    messages.push({ id: -1, method: "initialize", params: { capabilities: CAPABILITIES } });
  }
  for (const name of new Set([...project.files.keys(), ...session.opened.keys()])) {
    const [file, uri] = [project.files.get(name), uriOf(name)];
    if (file === session.opened.get(name)) continue;
    const isOpen = isRules(name) && file?.text !== undefined;
    const textDocument = { uri, languageId: "scn", version: project.revision, text: file?.text };
    messages.push({
      method: `textDocument/${isOpen ? "didOpen" : "didClose"}`,
      params: { textDocument },
    });
  }
  session.opened = new Map(project.files);
  return messages;
}

/**
 * @param {Call[]} calls
 * @param {boolean} check whether to have the files checked too
 */
export async function converse(calls, check) {
  const requests = calls.map(([method, params], id) => ({
    id,
    method: `textDocument/${method}`,
    params,
  }));
  const said = await worker.ask(
    "language",
    { messages: [...news(), ...requests], check },
    project.files,
  );
  const offer = said.find(({ id }) => id === -1)?.result.capabilities;
  if (offer) tokenTypes = offer.semanticTokensProvider.legend.tokenTypes;
  /** @type {{ uri: string, diagnostics: import("vscode-languageserver-types").Diagnostic[] }[]} */
  const published = said
    .filter(({ method }) => method === "textDocument/publishDiagnostics")
    .map((it) => it.params);
  return {
    answers: requests.map(({ id }) => said.find((it) => it.id === id && !it.method)),
    published,
  };
}

/** About the file that is being edited. @param {string} method @param {object} params @returns {Promise<any>} */
export async function inquire(method, params) {
  const textDocument = { uri: uriOf(project.active) };
  const [answer] = (await converse([[method, { textDocument, ...params }]], false)).answers;
  if (answer?.error) throw new Trouble(answer.error.message);
  return answer?.result;
}

/** A bundled file's text. @param {string} file */
export function readBundled(file) {
  return worker.ask("read", { file });
}
