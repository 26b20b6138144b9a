// How the game ended.

import { sideEmblem } from "./cards.js";
import { act } from "./connection.js";
import { button, h } from "./dom.js";
import { openReplay } from "./replay.js";
import { sourceRows } from "./progress.js";
import { game, isMine, titleOf, ui } from "./state.js";
import { listed, mixed } from "./words.js";

/** @param {GameResult} result */
export function resultCard({ ending, winners, scores, grades, reasons, sources }) {
  const isWon = winners.some((side) => isMine(side) || side === game.seat);
  const verdict = isWon
    ? "Victory"
    : winners.length
      ? `Won by ${listed(winners.map(titleOf))}`
      : "Nobody wins";
  const rows = Object.entries(scores).map(([side, score]) => {
    const own = sources.find(({ player }) => player === side)?.sources;
    return [
      h(
        "tr",
        {},
        h("th", {}, sideEmblem(side), titleOf(side)),
        h("td", {}, grades[side] ?? (winners.includes(side) && "wins")),
        h("td", {}, own && mixed(score)),
      ),
      sourceRows(own ?? []),
    ];
  });
  return h(
    "div.result",
    { "data-key": "result" },
    h("p.eyebrow", {}, `The game is over · ${ending}`),
    h("h2", {}, verdict),
    h("p.reasons", {}, reasons.join(" ")),
    h("table.tally", {}, h("tbody", {}, rows)),
    !ui.replay &&
      button("primary", "Replay it with nothing hidden", () => act(() => openReplay("referee", 0))),
  );
}
