// What the panes share: problems with a way to their lines, and the progress of a study.

import { attempt } from "../dialogs.js";
import { button, h, prose } from "../dom.js";
import { goTo } from "../editor/editor.js";

/** @param {Passage} passage @param {string} [words] */
export function passageLink(
  passage,
  words = `${passage.file.replace(/^.*\//, "")}, line ${passage.line}`,
) {
  return button(
    "link",
    words,
    attempt(() => goTo(passage)),
  );
}

/** @param {Problem[]} problems */
export function problemList(problems) {
  return problems.map(({ message, hints, passage }) =>
    h(
      "div.refusal",
      { role: "alert" },
      passage && [passageLink(passage), ": "],
      prose(message),
      hints.map((hint) => h("span.hint", {}, prose(hint))),
    ),
  );
}

/** @param {import("../core/crew.js").Progress} progress @param {() => unknown} stop */
export function progressBar({ label, done, steps }, stop) {
  const bar = h("progress", {
    max: steps || 1,
    value: steps ? Math.min(done, steps) : null,
    "aria-label": label,
  });
  return h(
    "div.progress",
    { "data-key": "progress" },
    bar,
    h("span", {}, `${label}…`),
    button("plain", "Stop", stop),
  );
}

/** For something that is told of far more often than a screen is drawn. @param {() => void} paint */
export function eachFrame(paint) {
  let isDue = false;
  return () => {
    if (!isDue) requestAnimationFrame(() => ((isDue = false), paint()));
    isDue = true;
  };
}
