// Questions, remarks and warnings.

import { problemsOf } from "./core/client.js";
import { button, fill, h, part, prose } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

const TOAST_MS = 7000;
let toastTimer = 0;

/** A remark that goes away. @param {string} words */
export function toast(words) {
  fill(part("toast"), prose(words));
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => fill(part("toast")), TOAST_MS);
}

/** @param {unknown} error */
export function complain(error) {
  const [first] = problemsOf(error);
  const sentence = (/** @type {string} */ it) =>
    it[0].toUpperCase() + it.slice(1).replace(/\.?$/, ".");
  if (first) toast([first.message, ...first.hints].map(sentence).join(" "));
}

/** For a button: does some work, and says why if it cannot be done. @param {() => Promise<unknown>} work */
export function attempt(work) {
  return () => work().catch(complain);
}

/** A warning that stays until it is given again with nothing to say. @param {string} name @param {Child[]} words */
export function alarm(name, ...words) {
  part("alarms").querySelector(`[data-name="${name}"]`)?.remove();
  if (words.length) part("alarms").append(h("p", { "data-name": name }, words));
}

/**
 * @param {string} title
 * @param {Child} body
 * @param {string[]} answers the first is the one that Enter gives
 * @returns {Promise<{ answer: string, form: FormData } | null>} null if it is cancelled
 */
export function askPerson(title, body, ...answers) {
  const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
  const buttons = answers.map((value, index) =>
    h(`button.${index ? "plain" : "primary"}`, { value }, value),
  );
  const cancel = button("quiet", answers.length ? "Cancel" : "Close", () => dialog.close(""));
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", { id: "dialog-title" }, title),
    body,
    h("div.row", {}, buttons, cancel),
  );
  dialog.replaceChildren(form);
  dialog.returnValue = "";
  dialog.showModal();
  dialog.querySelector("input")?.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const answer = dialog.returnValue;
      resolve(
        answer ? { answer, form: new FormData(/** @type {HTMLFormElement} */ (form)) } : null,
      );
    };
  });
}

/** @param {string} title @param {string} value @param {string} answer @param {string} [advice] */
export async function askName(title, value, answer, advice) {
  const input = h("input", {
    name: "name",
    value,
    required: true,
    "aria-label": "Name",
    spellcheck: "false",
  });
  const reply = await askPerson(title, [input, advice && h("p.faint", {}, prose(advice))], answer);
  return reply && String(reply.form.get("name")).trim().normalize();
}
