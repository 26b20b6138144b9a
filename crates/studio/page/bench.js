// The screen on which a scenario is worked on: the text, and a pane of results beside it.

import { errands } from "./core/client.js";
import { askPerson, attempt, toast } from "./dialogs.js";
import { button, fill, h, part } from "./dom.js";
import { startEditor } from "./editor/editor.js";
import { startFiles } from "./editor/files.js";
import { startMistakes } from "./editor/mistakes.js";
import { startMap } from "./map/pane.js";
import { overviews, startOverviews } from "./overview.js";
import { startAsking } from "./panes/ask.js";
import { closeTutorial, startManual } from "./panes/manual.js";
import { startOptions } from "./panes/options.js";
import { startPlay } from "./panes/play.js";
import { startPlaytest } from "./panes/playtest.js";
import { startPrint } from "./panes/print.js";
import { PANES, panes } from "./panes/tabs.js";
import { bytesOf } from "./project/archive.js";
import { project } from "./project/project.js";
import { download, linkTo } from "./project/transfer.js";

const TEXT_SHARE = { least: 0.2, most: 0.8, step: 0.05 };

/** @param {() => Promise<unknown>} addFiles */
export function showBench(addFiles) {
  part("bench").hidden = false;
  startEditor();
  startFiles(addFiles);
  startMistakes();
  startOverviews();
  startOptions();
  startMap();
  startAsking();
  startPlaytest();
  startPlay();
  startPrint();
  startManual();
  listenToDivider();
  overviews.addEventListener("change", paintBar);
  panes.addEventListener("change", paintBar);
  panes.show("map");
}

function paintBar() {
  document.title = `${project.title} · scn studio`;
  const tabs = Object.entries(PANES).map(([name, title]) =>
    button(`tab.${name}`, title, () => panes.show(name), {
      role: "tab",
      "aria-selected": name === panes.current,
    }),
  );
  const toggleText = () => (part("bench").classList.toggle("wide"), paintBar());
  fill(
    part("bar"),
    h("a.home", { href: "#", title: "All scenarios" }, "scn"),
    h("h1", {}, project.title),
    h("nav", { role: "tablist" }, tabs),
    h(
      "div.row",
      {},
      !part("guide").hidden &&
        button("on-cloth", "Close the tutorial", () => (closeTutorial(), paintBar())),
      button(
        "on-cloth.roomy",
        part("bench").classList.contains("wide") ? "Show the text" : "Hide the text",
        toggleText,
      ),
      button("on-cloth", "Share", attempt(share)),
      button("on-cloth", "Download", attempt(downloadAll)),
    ),
  );
}

async function downloadAll() {
  const [[name, file]] = project.files;
  if (project.files.size === 1) download(name, bytesOf(name, file));
  else download(`${project.stem()}.zip`, await errands.call("zip", project.files));
}

async function share() {
  const link = await linkTo(project.files);
  const words =
    "The link holds the whole scenario as it is now, with any secrets. Whoever opens it gets a copy of their own.";
  const body = [
    h("p", {}, words),
    h("input", { readonly: true, value: link, "aria-label": "The link" }),
  ];
  if (!(await askPerson("Share a copy", body, ...(navigator.clipboard ? ["Copy the link"] : []))))
    return;
  await navigator.clipboard.writeText(link).then(
    () => toast("The link is copied."),
    () => toast("The browser would not copy it. Select the link, and copy it yourself."),
  );
}

function listenToDivider() {
  const [divider, bench] = [part("divider"), part("bench")];
  const setShare = (/** @type {number} */ pixels) => {
    const share = Math.min(Math.max(pixels / bench.clientWidth, TEXT_SHARE.least), TEXT_SHARE.most);
    bench.style.setProperty("--text", `${100 * share}%`);
  };
  divider.onpointerdown = ({ pointerId }) => divider.setPointerCapture(pointerId);
  divider.onpointermove = ({ pointerId, clientX }) =>
    divider.hasPointerCapture(pointerId) && setShare(clientX);
  divider.onkeydown = ({ key }) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (way) setShare(divider.offsetLeft + way * TEXT_SHARE.step * bench.clientWidth);
  };
}
