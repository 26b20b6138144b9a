// A button that cannot be used now still takes a tap and the focus, and says why.

import { change, ui } from "./state.js";

/** A button's attributes: none if there is no reason. @param {string | false | null | undefined} reason */
export function greyFor(reason) {
  if (!reason) return {};
  const explain = (/** @type {Event} */ event) => {
    event.preventDefault();
    change({ notice: reason });
  };
  return {
    "aria-disabled": true,
    title: reason,
    onclick: explain,
    onfocus: (/** @type {any} */ event) => event.target.matches(":focus-visible") && explain(event),
    onblur: () => ui.notice === reason && change({ notice: null }),
  };
}
