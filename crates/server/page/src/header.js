// The bar at the top: the game, the turn, the score, and who this page is for.

import { sideEmblem } from "./cards.js";
import { fill, h, part, watcher } from "./dom.js";
import { contenders, decision, game, isMine, seatTitle, shown, ui } from "./state.js";
import { capital } from "./words.js";

const TROUBLES = {
  connecting: null,
  live: null,
  lost: "The connection is lost. Trying again…",
  gone: "This link no longer opens a game. Ask the host for a new one.",
};
const isNew = watcher();

export function paintHeader() {
  const { turn, phase, sides } = shown();
  const isAsked = Boolean(decision());
  fill(part("trouble"), TROUBLES[ui.link]);
  document.body.setAttribute("aria-busy", String(ui.busy > 0));
  document.body.classList.toggle("asked", isAsked);
  if (
    !isNew(
      turn,
      phase,
      sides,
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
  const scores = contenders().map(({ name, title, score }) =>
    h(
      isMine(name) ? "li.mine" : "li",
      { title: `${title}: ${score} points that you know of` },
      sideEmblem(name),
      h("span", {}, title),
      h("b", {}, score),
    ),
  );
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
      h("b", {}, turn ? `Turn ${turn}` : "Set-up"),
      h("span", {}, isOver ? "Game over" : phase),
    ),
    h("ul.scores", { "aria-label": "Score" }, scores),
  ]);
}
