// The panel that says what is wanted of this person now, and offers the ways to do it.

import { actions } from "./actions.js";
import { unitOf } from "./board.js";
import { sideEmblem, stats, unitEmblem } from "./cards.js";
import { choices, digitFor, digitOf, keyCap } from "./choices.js";
import { once } from "./connection.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { draftForm } from "./draft.js";
import { greyFor } from "./grey.js";
import { request } from "./http.js";
import { choose, delegate, hasPass, isNextUnit, order, passWithAll, undo } from "./order.js";
import { refereeDesk, windBackButton } from "./referee.js";
import { closeReplay } from "./replay.js";
import { resultCard } from "./result.js";
import { reply, standing, standingList, standingOffer } from "./standing.js";
import { game, isMine, titleOf, ui } from "./state.js";
import { capital, paragraphs, tally } from "./words.js";

const OUTDATED =
  "The scenario's file has a mistake, so this game goes on under the rules from before. The referee's page shows where.";
const [isNewPanel, isNewDecision] = [watcher(), watcher()];

export function paintOrders() {
  const { result, stopped, problems } = game;
  const [{ draft }, isReplay] = [order, Boolean(ui.replay)];
  if (!isNewPanel(...[order, game, standing].flatMap(Object.values), isReplay)) return;
  const isPlaying = game.role === "player" && !result && !stopped && !isReplay;
  const panel = part("orders");
  const hadFocus = panel.contains(document.activeElement);
  fill(
    part("wanted"),
    problems
      ? h("pre.problems", { role: "alert" }, problems)
      : game.is_outdated && h("p.refusal", { role: "alert" }, OUTDATED),
    wanted(),
    isPlaying && !draft && standingList(),
  );
  fill(part("always"), isPlaying && alwaysThere());
  if (isNewDecision(game.decision, draft?.plan.form)) part("wanted").scrollTop = 0;
  if (hadFocus && !panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
}

function wanted() {
  if (game.result) return [resultCard(game.result), windBackButton()];
  if (game.stopped)
    return [
      notice(
        "The game has stopped",
        "There is a mistake in the scenario's rules. The referee's page shows where.",
      ),
      windBackButton(),
    ];
  if (ui.replay)
    return [
      notice("Looking back", "The game goes on meanwhile."),
      button("primary", "Back to the game", closeReplay),
    ];
  if (game.role === "referee") return refereeDesk();
  if (game.role === "spectator")
    return notice(
      "You are watching",
      "You see only what every player knows. The other views open when the game is over.",
    );
  if (game.die) return realDie(game.die);
  if (!game.decision)
    return notice("Waiting for the others", "The page will tell you when it is your move.");
  return [
    heading(game.decision),
    purse(),
    game.decision.answer
      ? question(game.decision)
      : order.draft
        ? draftForm(order.draft)
        : actions(game.decision),
  ];
}

/** @param {string} title @param {string} words */
function notice(title, words) {
  return h("div.idle", {}, h("h2", {}, title), h("p.faint", {}, words));
}

/** A prompt is who is asked and about what, a colon, and the question. @param {Decision} decision */
export function promptParts({ prompt, side }) {
  const colon = prompt.indexOf(": ", titleOf(side).length);
  return {
    about: prompt.slice(titleOf(side).length + 2, colon),
    question: prompt.slice(colon + 2),
  };
}

/** @param {Decision} decision */
function heading(decision) {
  const [{ about, question }, unit] = [promptParts(decision), unitOf(decision.unit)];
  const isOrder = !decision.answer && !decision.interrupt;
  const title = isOrder && about ? capital(about) : question;
  const above = [titleOf(decision.side), isOrder ? (about ? question : game.phase) : about];
  return h(
    "div.who",
    {},
    unit ? unitEmblem(unit) : sideEmblem(decision.side),
    h("div", {}, h("p.eyebrow", {}, above.filter(Boolean).join(" · ")), h("h2", {}, title)),
  );
}

/** While forces are raised, the running totals. */
function purse() {
  const own = game.sides.filter(
    ({ name }) => game.turn === 0 && name === game.decision?.side && isMine(name),
  );
  const amounts = own.flatMap(({ card = [] }) => card).filter(([, words]) => Number(words));
  const force = own.length ? tally(game.units.filter(({ side }) => side === own[0].name)) : "";
  return h("div.purse", {}, stats(amounts), force && h("p.faint", {}, `You have ${force}.`));
}

/** @param {Decision} decision */
function question(decision) {
  const { answer: type, options } = decision;
  const candidates = options.flatMap(({ label, choice, about }) =>
    choice !== "pass" && "answer" in choice ? [{ label, value: choice.answer, about }] : [],
  );
  return h(
    "div.question",
    { "data-key": "question" },
    choices(type ?? "", candidates, (value) => once(() => reply(value)), { hasKeys: true }),
    standingOffer(decision),
    game.question?.doc &&
      h(
        "details",
        {},
        h("summary", {}, "About this question"),
        h("div.doc", {}, paragraphs(game.question.doc)),
      ),
  );
}

/** @param {NonNullable<Game["die"]>} die */
function realDie({ name, faces, symbols, roll }) {
  const thrown = faces.map((face, index) =>
    button(
      "choice",
      symbols ? [symbols[index], digitFor(index)] : [face, digitOf(face)],
      once(() => request("command", { do: "throw", face })),
    ),
  );
  return [
    notice(
      `Throw a ${name}`,
      roll ? `It is for ${roll}. What does it show?` : "What does it show?",
    ),
    h("div.choices", {}, thrown),
  ];
}

function alwaysThere() {
  const canPassAll = isNextUnit() || (hasPass() && order.spurned.length > 0);
  return h("div.row", {}, [
    hasPass() &&
      button(
        "plain",
        ["Pass", keyCap("P")],
        once(() => choose("pass")),
        { id: "pass", "data-key": "pass", title: "Do nothing, and go on" },
      ),
    canPassAll &&
      button("plain", "Pass with all", once(passWithAll), {
        "data-key": "all",
        title: "Every unit that has yet to act does nothing",
      }),
    button("quiet", ["Undo", keyCap("U")], once(undo), {
      id: "undo",
      "data-key": "undo",
      title: "Take back your last move",
      ...greyFor(!game.can_undo && game.undo_refusal),
    }),
    button("link.last", "Let a bot finish this turn", once(delegate), {
      "data-key": "delegate",
      ...greyFor(!game.decision && "it is not your move"),
    }),
  ]);
}
