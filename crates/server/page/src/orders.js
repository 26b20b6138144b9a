// The panel that says what is wanted of this person now, and offers the ways to do it.

import { actions } from "./actions.js";
import { unitOf } from "./board.js";
import { isAmount, sideEmblem, stats, unitEmblem } from "./cards.js";
import { choices } from "./choices.js";
import { once } from "./connection.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { draftForm } from "./draft.js";
import { request } from "./http.js";
import {
  answer,
  choose,
  delegate,
  hasPass,
  isNextUnit,
  order,
  passWithAll,
  stand,
  undo,
} from "./order.js";
import { refereeDesk, windBackButton } from "./referee.js";
import { closeReplay } from "./replay.js";
import { resultCard } from "./result.js";
import { game, isMine, titleOf, ui } from "./state.js";
import { capital, tally } from "./words.js";

const [isNewPanel, isNewDecision] = [watcher(), watcher()];

export function paintOrders() {
  const { result, stopped, problems } = game;
  const [{ draft }, isReplay] = [order, Boolean(ui.replay)];
  if (!isNewPanel(...Object.values(order), ...Object.values(game), isReplay)) return;
  const panel = part("orders");
  const hadFocus = panel.contains(document.activeElement);
  fill(part("wanted"), problems && h("pre.problems", { role: "alert" }, problems), wanted());
  fill(part("always"), game.role === "player" && !result && !stopped && !isReplay && alwaysThere());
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
  const amounts = own
    .flatMap(({ fields }) => Object.entries(fields))
    .filter((field) => isAmount(field) && field[1] !== 0);
  const force = own.length ? tally(game.units.filter(({ side }) => side === own[0].name)) : "";
  return h(
    "div.purse",
    {},
    stats(Object.fromEntries(amounts)),
    force && h("p.faint", {}, `You have ${force}.`),
  );
}

/** @param {Decision} decision */
function question({ answer: type, options }) {
  const candidates = options.flatMap(({ label, choice }) =>
    choice !== "pass" && "answer" in choice ? [{ label, value: choice.answer }] : [],
  );
  return h(
    "div.question",
    { "data-key": "question" },
    choices(type ?? "", candidates, (value) => once(() => answer(value))),
  );
}

/** @param {NonNullable<Game["die"]>} die */
function realDie({ name, faces, symbols, roll }) {
  const thrown = faces.map((face, index) =>
    button(
      "choice",
      symbols?.[index] ?? face,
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

  const passes = game.standing.map(({ action, until }) =>
    h(
      "p.faint",
      {},
      `Passing on ${action} for the ${until === "turn_end" ? "turn" : "game"}. `,
      button("link", "Ask me again", () => stand(action, null)),
    ),
  );
  const undoing = game.can_undo
    ? "Take back your last move (U)"
    : "A move stands after a roll, after another player's choice, or if it could have met something hidden";
  return [
    h("div.row", {}, [
      hasPass() &&
        button(
          "plain",
          "Pass",
          once(() => choose("pass")),
          { id: "pass", "data-key": "pass", title: "Do nothing, and go on (P)" },
        ),
      canPassAll &&
        button("plain", "Pass with all", once(passWithAll), {
          "data-key": "all",
          title: "Every unit that has yet to act does nothing",
        }),
      button("quiet", "Undo", once(undo), {
        id: "undo",
        "data-key": "undo",
        disabled: !game.can_undo,
        title: undoing,
      }),
      button("link.last", "Let a bot finish this turn", once(delegate), {
        "data-key": "delegate",
        disabled: !game.decision,
      }),
    ]),
    passes,
  ];
}
