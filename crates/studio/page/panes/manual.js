// The manual, and the tutorial beside the work. Their pages have no script, so their buttons are put in from here.

import { button, frame, part } from "../dom.js";
import { edit, firstFile, goTo, stateOf } from "../editor/editor.js";
import { project } from "../project/project.js";
import { panes } from "./tabs.js";

export function startManual() {
  const [manual, tutorial] = [frame("manual"), frame("tutorial")];
  for (const reader of [manual, tutorial]) reader.onload = () => offerExamples(reader);
  panes.whileShown("manual", () => (manual.src = "manual/README.html"));
  if (!project.notes.hasTutorial) return;
  part("guide").hidden = false;
  tutorial.src = "manual/first-steps.html";
}

export function closeTutorial() {
  part("guide").hidden = true;
  project.note({ hasTutorial: false });
}

/** @param {HTMLIFrameElement} reader */
function offerExamples(reader) {
  for (const code of reader.contentDocument?.querySelectorAll("code.language-scn-add") ?? []) {
    const add = () => {
      const file = firstFile();
      const from = stateOf(file)?.doc.length ?? 0;
      edit([[file, { from, insert: `\n${code.textContent}` }]]);
      goTo({ file, from: from + 1, to: from + 1 }, false);
    };
    code.parentElement?.after(button("add", "Add this to my scenario", add));
  }
}
