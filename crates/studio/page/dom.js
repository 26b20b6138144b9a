// The game page's way of making elements, and a few controls that the panes share.

import { h } from "../../server/page/src/dom.js";

export * from "../../server/page/src/dom.js";

/** @typedef {import("../../server/page/src/dom.js").Child} Child */

/** @param {string} words @param {Child} control @param {string} [title] */
export function field(words, control, title) {
  return h("label.field", { title }, h("span", {}, words), control);
}

/** @param {string} words @param {boolean} checked @param {(checked: boolean) => unknown} change @param {string} [title] */
export function tick(words, checked, change, title) {
  const box = h("input", {
    type: "checkbox",
    checked,
    onchange: (event) => change(event.target.checked),
  });
  return h("label.tick", { title }, box, words);
}

/** A sentence in which backticks mark code. @param {string} text @returns {Child[]} */
export function prose(text) {
  return text.split("`").map((words, index) => (index % 2 ? h("code", {}, words) : words));
}

/** @param {string} id */
export function frame(id) {
  return /** @type {HTMLIFrameElement} */ (document.getElementById(id));
}

/**
 * Gives a function that has some work done soon. Calls that come while it is being done have it done once more.
 * @param {() => Promise<unknown>} work
 * @param {number} pause milliseconds to wait for more calls
 * @returns {(() => Promise<void>) & { settled: () => Promise<void> }}
 */
export function coalesced(work, pause = 0) {
  let [last, isWaiting] = [Promise.resolve(), false];
  const ask = () => {
    if (isWaiting) return last;
    isWaiting = true;
    const paused = new Promise((resolve) => setTimeout(resolve, pause));
    last = Promise.all([last, paused]).then(async () => {
      isWaiting = false;
      await work().catch(reportError);
    });
    return last;
  };
  return Object.assign(ask, { settled: () => last });
}
