// Looking back over the game, through one's own eyes or, when that is allowed, through any.

import { act } from "./connection.js";
import { button, fill, h, part, select } from "./dom.js";
import { reasonOf, request } from "./http.js";
import { icon } from "./icons.js";
import { keepPictures } from "./pictures.js";
import { change, game, redraw, seatTitle, ui } from "./state.js";

const PACE_MS = 650;
const ownView = () => game.seat ?? game.role;
let [isSeeking, timer] = [false, 0];

/** @param {string | null} through @param {number} share how far through the game to start, from 0 to 1 */
export function openReplay(through, share) {
  return open(through, (length) => ({
    counted_by: through ?? ownView(),
    lines: Math.round(length * share),
  }));
}

/** The same moment through other eyes. @param {string} through */
function look(through) {
  const time = ui.replay?.time;
  act(() => time && open(through, () => time));
}

/** @param {string | null} through @param {(length: number) => import("./state.js").Time} when given the length of that view's log */
async function open(through, when) {
  const lines = await request("query", { ask: "log", through });
  const time = when(lines.length);
  const moment = await fetchMoment({ through, ...time });
  change({
    replay: { through, lines, moment, time, at: moment.lines, isPlaying: false },
    inspected: null,
    tool: null,
    tab: "log",
  });
}

export function closeReplay() {
  change({ replay: null, inspected: null });
}

export function toggleReplay() {
  if (ui.replay) closeReplay();
  else act(() => openReplay(null, 1));
}

/** The slider moves at once, and the map follows as fast as the server can. @param {number} at */
async function seek(at) {
  const { replay } = ui;
  if (!replay) return;
  replay.at = Math.min(Math.max(at, 0), replay.lines.length);
  redraw();
  if (isSeeking) return;
  isSeeking = true;
  try {
    for (let asked = -1; asked !== replay.at; redraw()) {
      asked = replay.at;
      replay.time = { counted_by: replay.through ?? ownView(), lines: asked };
      replay.moment = await fetchMoment({
        through: replay.through,
        lines: asked,
      });
    }
  } catch (error) {
    replay.isPlaying = false;
    change({ notice: reasonOf(error) });
  } finally {
    isSeeking = false;
  }
}

/** Many lines can belong to one position, and a step forward passes them all. */
const forward = () => seek(Math.max(ui.replay?.at ?? 0, ui.replay?.moment.lines ?? 0) + 1);

async function back() {
  const { replay } = ui;
  if (!replay || isSeeking) return;
  const from = replay.moment.lines;
  for (
    let stride = 1;
    replay.at > 0 && replay.moment.lines === from && ui.replay === replay;
    stride += 1
  )
    await seek(replay.at - stride);
}

async function play() {
  const { replay } = ui;
  if (!replay?.isPlaying) return;
  await forward();
  replay.isPlaying &&= replay.moment.lines < replay.lines.length;
  clearTimeout(timer);
  timer = setTimeout(play, PACE_MS);
  redraw();
}

export function paintReplay() {
  const { replay } = ui;
  part("replay").hidden = !replay;
  if (!replay) return;
  const togglePlay = () => {
    replay.isPlaying = !replay.isPlaying;
    if (replay.isPlaying && replay.moment.lines >= replay.lines.length) seek(0).then(play);
    else play();
    redraw();
  };
  const isOpen = game.role === "referee" || game.result;
  /** @type {[string, string][]} */
  const views = [
    ["referee", "Everything"],
    ...game.seats.map(({ name }) => /** @type {[string, string]} */ ([name, seatTitle(name)])),
    ["spectator", "Spectator"],
  ];
  const oninput = (/** @type {any} */ event) => seek(Number(event.target.value));
  fill(part("replay"), [
    button("tool", icon("back"), back, { "aria-label": "Step back" }),
    button("tool", icon(replay.isPlaying ? "pause" : "play"), togglePlay, {
      "aria-label": replay.isPlaying ? "Pause" : "Play",
    }),
    button("tool", icon("forward"), forward, { "aria-label": "Step forward" }),
    h("input", {
      type: "range",
      min: 0,
      max: replay.lines.length,
      value: replay.at,
      oninput,
      "aria-label": "Time",
      "aria-valuetext": `turn ${replay.moment.turn}`,
    }),
    isOpen && select({ "aria-label": "Whose view" }, views, replay.through ?? ownView(), look),
    button("tool", icon("close"), closeReplay, { "aria-label": "Close the replay" }),
  ]);
}

/** @param {object} which */
async function fetchMoment(which) {
  const moment = await request("query", { ask: "moment", ...which });
  keepPictures(moment.pictures);
  return moment;
}
