// Line drawings for buttons, each 24 wide and high.

import { s } from "./dom.js";

const STROKES = {
  closer: "M5 12h14M12 5v14",
  further: "M5 12h14",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  ruler: "M3 16L16 3l5 5L8 21zM7 12l2 2M10 9l3 3M13 6l2 2",
  sight: "M2 12q10-13 20 0q-10 13-20 0zM12 9a3 3 0 1 0 .01 0",
  aloft: "M3 20h5v-5h5v-5h5V5h3",
  replay: "M4 12a8 8 0 1 0 3-6.2L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
  help: "M8.5 9a3.5 3.5 0 1 1 5 3.2q-1.5 .8-1.5 2.8M12 19v.1",
  back: "M6 5v14M19 5L9 12l10 7z",
  forward: "M18 5v14M5 5l10 7-10 7z",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6L6 18",
};

/** @param {keyof typeof STROKES} name */
export function icon(name) {
  return s(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    s("path", { d: STROKES[name] }),
  );
}
