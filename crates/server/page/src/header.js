// The bar at the top: the game, the turn, how things stand, and who this page is for.

import { sideEmblem } from "./cards.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { gauges, openStanding, standings } from "./progress.js";
import { decision, game, isMine, seatTitle, shown, ui } from "./state.js";
import { capital, mixed } from "./words.js";

const TROUBLES = {
  connecting: null,
  live: null,
  lost: "The connection is lost. Trying again…",
  gone: "This link no longer opens a game. Ask the host for a new one.",
};
const isNew = watcher();

export function paintHeader() {
  const { turn, phase, sides, progress } = shown();
  const isAsked = Boolean(decision());
  fill(part("trouble"), TROUBLES[ui.link]);
  document.body.setAttribute("aria-busy", String(ui.busy > 0));
  document.body.classList.toggle("asked", isAsked);
  if (
    !isNew(
      turn,
      phase,
      sides,
      progress,
      isAsked,
      game.rulebook,
      game.result,
      game.seat,
      game.knows_side,
      ui.replay,
    )
  )
    return;
  const who = game.seat ? seatTitle(game.seat) : capital(game.role);
  document.title = `${isAsked ? "Your move · " : ""}${game.rulebook.title} · ${who}`;
  const isOver = game.result && !ui.replay;
  const [meters, limit] = [gauges(), turn > 0 && progress.turn_limit];
  const scores = standings().map(({ side, title, total, sources }) => {
    const isDue = sources.some(({ is_due }) => is_due);
    const meaning = isDue ? "if the game ended now" : "that you know of";
    return h(
      isMine(side) ? "span.score.mine" : "span.score",
      { title: `${title}: ${mixed(total)} points ${meaning}` },
      sideEmblem(side),
      h("span", {}, title),
      " ",
      h("b", {}, mixed(total)),
    );
  });
  const more = { "aria-haspopup": "dialog", title: "How the game stands" };
  fill(part("header"), [
    h(
      "div.name",
      {},
      h("h1", {}, game.rulebook.title),
      h("p", {}, game.seat ? `You are ${who}` : who),
    ),
    h(
      "p.when",
      {},
      h("strong", {}, h("b", {}, turn ? `Turn ${turn}` : "Set-up"), limit && ` of ${limit}`),
      h("span", {}, isOver ? "Game over" : phase),
    ),
    meters.length > 0 && button("gauges", meters, openStanding, more),
    scores.length > 0 && button("scores", scores, openStanding, more),
  ]);
}
