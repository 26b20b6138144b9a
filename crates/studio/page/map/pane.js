// The map beside the text. It follows each edit, and each change that is made on it is an edit.

import { fill, h, part } from "../dom.js";
import { overviews } from "../overview.js";
import { problemList } from "../panes/problems.js";
import { panes } from "../panes/tabs.js";
import { svg, toPicture, zoom, zooming } from "./camera.js";
import { paintPicture } from "./picture.js";
import { chosenMark, deleteChosen, panning, point } from "./pointing.js";
import { sheet, trace } from "./sheet.js";
import { handles } from "./table.js";
import { paintToolbars, takeUp, tool } from "./toolbar.js";

/** A press that moves by fewer of the screen's pixels is a click. */
const SLACK = 4;

export function startMap() {
  overviews.addEventListener("change", panes.whileShown("map", paint));
  sheet.addEventListener("change", paintChoice);
  zooming.addEventListener("change", paintChoice);
  listenToPointer();
  svg.addEventListener("keydown", ({ key }) => {
    if (key === "Delete" || key === "Backspace") deleteChosen();
    if (key === "Enter") tool().finish?.();
    if (key === "Escape") takeUp(point);
  });
}

function paint() {
  const { latest, problems } = overviews;
  const isBlank = latest ? paintPicture(latest) : !problems.length && "Laying out the map…";
  sheet.marks = latest?.marks ?? null;
  part("map-frame").classList.toggle("stale", problems.length > 0);
  const isStale = latest?.board.ground && problems.some(({ passage }) => passage);
  fill(
    part("map-notice"),
    isStale
      ? h("p.stale", {}, "The text has a mistake, so this is the map from before.")
      : problemList(problems.slice(0, 1)),
    problemList(problems.length ? [] : (latest?.problems ?? [])),
    isBlank && h("p.blank", {}, isBlank),
  );
  paintChoice();
}

function paintChoice() {
  paintToolbars();
  fill(part("map-marks"), overviews.latest?.board.ground && [handles(), chosenMark()]);
}

function listenToPointer() {
  /** @type {{ drag: import("./sheet.js").Drag, start: PointerEvent, hasMoved: boolean } | null} */
  let held = null;
  svg.onpointerdown = (event) => {
    if (!event.isPrimary) return;
    const at = toPicture(event);
    held = {
      drag: event.button ? panning(at) : tool().press(at, event),
      start: event,
      hasMoved: false,
    };
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    if (!held) return tool().hover?.(toPicture(event), event);
    held.hasMoved ||=
      Math.hypot(event.clientX - held.start.clientX, event.clientY - held.start.clientY) > SLACK;
    if (held.hasMoved && event.isPrimary) held.drag.move?.(toPicture(event), event);
  };
  svg.onpointerup = (event) => {
    if (held?.hasMoved) held.drag.release?.(toPicture(event), event);
    else held?.drag.click?.();
    held = null;
  };
  svg.onpointercancel = () => ((held = null), trace());
  svg.onpointerleave = () => tool().finish || trace();
  svg.ondblclick = () => tool().finish?.();
  svg.oncontextmenu = (event) => event.preventDefault();
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    zoom(
      Math.exp((-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100)) / 400),
      toPicture(event),
    );
  };
  svg.addEventListener("wheel", onWheel, { passive: false });
}
