// The handouts, to read and print.

import { CoreWorker, errands, problemsOf } from "../core/client.js";
import { attempt } from "../dialogs.js";
import { button, coalesced, field, fill, frame, h, part, select } from "../dom.js";
import { project } from "../project/project.js";
import { download } from "../project/transfer.js";
import { problemList } from "./problems.js";
import { panes } from "./tabs.js";

const PAUSE_MS = 400;

const worker = new CoreWorker(90);
const state = {
  pages: /** @type {Handout[]} */ ([]),
  file: "index.html",
  problems: /** @type {Problem[]} */ ([]),
  isBusy: false,
};

const make = coalesced(async () => {
  change({ isBusy: true });
  const made = worker.ask("handouts", { subject: project.subject() }, project.files);
  const result = await made.then(
    (pages) => ({ pages, problems: [] }),
    (error) => ({ problems: problemsOf(error).slice(0, 1) }),
  );
  change({ ...result, isBusy: false });
}, PAUSE_MS);

export function startPrint() {
  const outdate = panes.whileShown("print", make);
  project.watch(outdate);
  project.addEventListener("active", outdate);
  const paper = frame("handout");
  paper.onload = () =>
    paper.contentDocument?.addEventListener("click", (event) => {
      const file = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
      if (!file) return;
      event.preventDefault();
      if (state.pages.some((page) => page.file === file)) change({ file });
    });
}

async function downloadAll() {
  const files = new Map(state.pages.map(({ file, html }) => [file, { text: html }]));
  download(`${project.stem()}-handouts.zip`, await errands.call("zip", files));
}

/** @param {Partial<typeof state>} changes */
function change(changes) {
  const { pages, file, problems, isBusy } = Object.assign(state, changes);
  const [page, paper] = [pages.find((it) => it.file === file) ?? pages[0], frame("handout")];
  if (page && paper.srcdoc !== page.html) paper.srcdoc = page.html;
  const words = (/** @type {string} */ name) =>
    name
      .replace(".html", "")
      .replaceAll("-", " ")
      .replace(/^index$/, "what to print");
  fill(
    part("print-controls"),
    page && [
      field(
        "Page",
        select(
          {},
          pages.map((it) => [it.file, words(it.file)]),
          page.file,
          (file) => change({ file }),
        ),
      ),
      button("primary", "Print this page", () => paper.contentWindow?.print()),
      button("tool", "Download all", attempt(downloadAll)),
    ],
    isBusy && h("span.faint", { role: "status" }, "Setting the pages…"),
    problemList(problems),
  );
}
