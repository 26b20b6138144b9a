// The log, with its dice, and with what is new since the player's last order marked.

import { fill, h, part, watcher } from "./dom.js";
import { game, ui } from "./state.js";

/** A long game has tens of thousands of lines. The replay reaches those before these. */
const MOST_SHOWN = 1500;
const [MOST_IN_NEWS, NEWS_MS] = [3, 6000];
// Faces follow "d6 rolls" or "the dice show". The first group is what comes before them.
const FACES =
  /(\b\d*d(?:\d+|\[[^\]]*\])\S* rolls )(-?\d+(?:, -?\d+)*)|(\bthe dic?e shows? )((?:(?!, (?:each )?needing|, with no)[^:;()])+)/g;
const ANSWER = /: (yes|no)$/;
const [isNew, isNewTab, isFreshNews] = [watcher(), watcher(), watcher()];
/** @type {WeakMap<LogLine, HTMLElement>} */
const rows = new WeakMap();

/** @param {LogLine} line */
export function logRow({ tone, text }) {
  if (tone !== "dice") return h(`li.${tone}`, {}, text);
  const [ending = "", answer] = ANSWER.exec(text) ?? [];
  const working = text.slice(0, text.length - ending.length);
  const parts = [];
  let end = 0;
  for (const { 0: whole, 1: dice, 2: numbers, 3: shows, 4: symbols, index } of working.matchAll(
    FACES,
  )) {
    const faces = (numbers ?? symbols).trimEnd();
    parts.push(
      working.slice(end, index) + (dice ?? shows),
      faces.split(", ").map((face) => h("b.die", {}, face)),
    );
    end = index + whole.trimEnd().length;
  }
  return h(
    "li.dice",
    {},
    parts,
    working.slice(end),
    answer && [": ", h(`b.${answer}`, {}, answer)],
  );
}

export function paintLog() {
  const { replay, seen } = ui;
  const [lines, end] = replay
    ? [replay.lines, replay.moment.lines]
    : [game.lines, game.lines.length];
  const [list, frame] = [part("lines"), part("log")];
  if (isNewTab(ui.tab)) frame.scrollTop = frame.scrollHeight;
  if (!isNew(lines, end, seen)) return;
  const isAtEnd = frame.scrollHeight - frame.scrollTop - frame.clientHeight < 60;
  const start = Math.max(end - MOST_SHOWN, 0);
  const wanted = lines.slice(start, end).map((line, index) => {
    const row = rows.get(line) ?? logRow(line);
    rows.set(line, row);
    row.classList.toggle("new", !replay && start + index >= seen.lines);
    return row;
  });
  const kept = new Set(/** @type {Element[]} */ (wanted));
  for (const row of [...list.children]) if (!kept.has(row)) row.remove();
  let next = list.firstElementChild;
  for (const row of wanted) {
    if (row === next) next = row.nextElementSibling;
    else list.insertBefore(row, next);
  }
  if (isAtEnd || replay) frame.scrollTop = frame.scrollHeight;
}

let fading = 0;

/** While the log is out of sight, its latest lines pass over the map. */
export function paintNews() {
  const news = part("news");
  news.hidden = ui.tab === "log" || Boolean(ui.replay) || !game.map;
  if (!isFreshNews(game.lines)) return;
  const lines = game.lines
    .slice(ui.seen.lines)
    .filter(({ tone }) => tone !== "phase" && tone !== "order");
  fill(news, lines.slice(-MOST_IN_NEWS).map(logRow));
  clearTimeout(fading);
  fading = setTimeout(() => fill(news), NEWS_MS);
}

// The orders above it change height, and the latest line must stay in sight.
new ResizeObserver(([{ target }]) => (target.scrollTop = target.scrollHeight)).observe(part("log"));
