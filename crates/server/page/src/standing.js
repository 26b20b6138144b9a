// What a player has said once and for all: answers, passes, and orders that need no confirming.

import { act, afterUpdate, once } from "./connection.js";
import { button, h, watcher } from "./dom.js";
import { LINK, request } from "./http.js";
import { answer, choose, confirm, confirmIfPlain, hasPass, order } from "./order.js";
import { game, redraw } from "./state.js";
import { same } from "./words.js";

/** @type {Record<Until, string>} */
const SPANS = { turn_end: "the rest of the turn", game_end: "the rest of the game" };
const UNTILS = /** @type {Until[]} */ (Object.keys(SPANS));
const TRUSTED_KEY = `${LINK} trusted`;
/** How long a held answer waits: as long as one of this person's last few easy decisions took. */
const PAUSE = { leastMs: 1000, mostMs: 8000, remembered: 8 };

export const standing = {
  /** How long the answer that is about to be given will stand. @type {Until | null} */
  until: null,
  /** The actions that are given without waiting for Confirm. @type {string[]} */
  trusted: JSON.parse(sessionStorage.getItem(TRUSTED_KEY) ?? "[]"),
};

/** How often each question has been put, and each action confirmed. @type {Map<string, number>} */
const counts = new Map();
const count = (/** @type {string} */ name) => counts.set(name, (counts.get(name) ?? 0) + 1);
const [isNewAsk, pauses] = [watcher(), [1500, 2500, 4000]];
/** When the waiting decision was put, if it is an easy one that the person makes. */
let askedAt = 0;
let holding = 0;

afterUpdate(() => {
  const { decision, question } = game;
  if (!isNewAsk(decision, game.ticket, question?.held)) return;
  if (askedAt) pauses.push(Math.min(Math.max(Date.now() - askedAt, PAUSE.leastMs), PAUSE.mostMs));
  pauses.splice(0, pauses.length - PAUSE.remembered);
  const isEasy = question ? !question.held : decision?.options.length === 1 && hasPass();
  [askedAt, standing.until] = [isEasy ? Date.now() : 0, null];
  if (question) count(question.text);
  clearTimeout(holding);
  const held = question?.held;
  if (!held) return;
  const pause = pauses[Math.floor(Math.random() * pauses.length)] * (0.8 + 0.4 * Math.random());
  holding = setTimeout(
    once(() => same(game.question?.held, held) && choose(held)),
    pause,
  );
});

/** @param {object} command */
const instruct = (command) => request("command", command);

/** Answers the waiting question, for as long as the player has said. @param {Value} value */
export function reply(value) {
  const { until } = standing;
  const question = game.question?.text;
  return until
    ? instruct({ do: "always", question, choice: { answer: value }, until })
    : answer(value);
}

/** Under a question, the ways not to be asked it again. @param {Decision} decision */
export function standingOffer({ answer: type, options }) {
  const { text = "", held } = game.question ?? {};
  if (held)
    return h(
      "p.faint",
      { role: "status" },
      `Your standing answer, ${options.find(({ choice }) => same(choice, held))?.label}, `,
      "will be given in a moment. To give it at once could tell the others a secret.",
    );
  // Most questions of the set-up come only once.
  if (game.turn === 0 && (counts.get(text) ?? 0) < 2) return null;
  const isOnMap = ["unit", "place", "point"].includes(type ?? "");
  const chip = (/** @type {Until} */ until) => {
    const words = game.turn === 0 && until === "turn_end" ? "the set-up" : SPANS[until];
    const toggle = () => {
      standing.until = standing.until === until ? null : until;
      redraw();
    };
    const takeFirst = once(() => instruct({ do: "always", question: text, until }));
    return button("choice", `For ${words}`, isOnMap ? takeFirst : toggle, {
      "aria-pressed": isOnMap ? null : standing.until === until,
    });
  };
  const lead = isOnMap
    ? "Take the first on the list without asking"
    : standing.until
      ? "Now choose the answer that will stand"
      : "Give the same answer without being asked";
  return h(
    "div.standing",
    { role: "group", "aria-label": "Standing answer" },
    h("p.pick", {}, lead),
    h("div.choices", {}, UNTILS.map(chip)),
  );
}

/** @param {string} action */
export function standingPasses(action) {
  const pass = (/** @type {Until} */ until) =>
    button("choice", `Pass for ${SPANS[until]}`, () =>
      act(() => instruct({ do: "stand", action, until })),
    );
  return h("div.choices", {}, UNTILS.map(pass));
}

/** @param {string} action @param {boolean} isTrusted */
function trust(action, isTrusted) {
  const others = standing.trusted.filter((other) => other !== action);
  standing.trusted = isTrusted ? [...others, action] : others;
  sessionStorage.setItem(TRUSTED_KEY, JSON.stringify(standing.trusted));
  redraw();
}

/** Offered with an order from the map or one with nothing to pick, once the player has seen what it does. @param {import("./order.js").Draft} draft */
export function trustOffer({ plan: { form, preview }, isNamed }) {
  const onchange = (/** @type {any} */ event) => trust(form.action, event.target.checked);
  const box = h("input", {
    type: "checkbox",
    checked: standing.trusted.includes(form.action),
    onchange,
  });
  const isOffered =
    preview && (!isNamed || !form.picks.length) && counts.has(`confirm ${form.action}`);
  return isOffered && h("label.trust", {}, box, `Give ${form.action} at one click from now on`);
}

export function confirmByHand() {
  const plan = order.draft?.plan;
  if (plan?.preview) count(`confirm ${plan.form.action}`);
  return confirm();
}

/** Gives a draft that a click has made whole, if it needs no confirming. @param {boolean} isClear the click could not well have meant anything else */
export async function giveIfSettled(isClear) {
  const { draft } = order;
  const isTrusted = draft?.editing === null && standing.trusted.includes(draft.plan.form.action);
  if (isTrusted && !draft.plan.preview?.achieves_nothing) await confirm();
  else if (isClear) await confirmIfPlain();
}

/** Each with the way to withdraw it. */
export function standingList() {
  const row = (/** @type {string} */ words, /** @type {() => unknown} */ withdraw) =>
    h(
      "li",
      { "data-key": words },
      `${words}. `,
      button("link", "Ask me again", () => act(withdraw)),
    );
  const rows = [
    ...game.standing_answers.map(({ question, label, until }) =>
      row(`“${question}”: ${label}, for ${SPANS[until]}`, () =>
        instruct({ do: "always", question }),
      ),
    ),
    ...game.standing.map(({ action, until }) =>
      row(`“${action}”: pass, for ${SPANS[until]}`, () => instruct({ do: "stand", action })),
    ),
    ...standing.trusted.map((action) =>
      row(`“${action}”: given at one click`, () => trust(action, false)),
    ),
  ];
  return (
    rows.length > 0 &&
    h(
      "div.standing",
      { "data-key": "standing" },
      h("p.pick", {}, "Standing answers"),
      h("ul", {}, rows),
    )
  );
}
