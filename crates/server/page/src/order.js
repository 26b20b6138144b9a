// The order that the player is putting together, and the commands that give it.

import { unitOf } from "./board.js";
import { afterUpdate, send, until } from "./connection.js";
import { watcher } from "./dom.js";
import { isPlain } from "./odds.js";
import {
  candidatesOf,
  choiceOf,
  forgetAnswers,
  isClickable,
  isList,
  isOnMap,
  itemsOf,
  pendingStep,
  workOut,
} from "./plan.js";
import { change, game, redraw, ui } from "./state.js";
import { same } from "./words.js";

/** @import { Plan, Step, Wishes } from "./plan.js" */

/**
 * @typedef {object} Draft
 * @property {Plan} plan
 * @property {boolean} isNamed the player chose the action by name, and not by a click on the map
 * @property {number | null} editing the step that was opened again
 * @property {{ form: Form, wishes: Wishes }[]} rivals all that the click could have meant
 */

export const order = {
  /** How each allowed action would begin. @type {Plan[]} */
  leads: [],
  /** @type {Draft | null} */
  draft: null,
  /** The units gathered by hand, in place of the group that the rules suggest. @type {Value[] | null} */
  group: null,
  /** Clicks and drags gather units, as they do with Shift held. */
  isGathering: false,
  /** The units that could have been taken in place of the acting one. @type {Value[]} */
  spurned: [],
};

/** The unit that was last taken up, with the others on offer then and how many choices have been made since. @type {{ unit: Value, others: Value[], choices: number, time: unknown, question: unknown } | null} */
let takenUp = null;
const timeNow = () => [game.game, game.turn, game.phase];
const questionNow = () => [...timeNow(), game.decision?.prompt];
/** The questions whose answer has turned out to be the unit that acts next. */
const activating = new Set();

let settled = Promise.resolve();
const [isNewDecision, isNewTicket] = [watcher(), watcher()];

afterUpdate(() => {
  if (isNewDecision(game.game, game.decision)) {
    const { decision } = game;
    const goesOn = decision?.unit === takenUp?.unit && same(takenUp?.time, timeNow());
    if (decision && !decision.interrupt && !goesOn) takenUp = null;
    const spurned = (goesOn && !decision?.interrupt && takenUp?.others) || [];
    Object.assign(order, { leads: [], draft: null, group: null, isGathering: false, spurned });
    ui.isAloft = Boolean(unitOf(game.decision?.unit)?.base?.level);
  }
  if (
    isNewTicket(game.game, game.ticket, game.decision, game.forms, ui.link) &&
    ui.link === "live"
  ) {
    forgetAnswers();
    change({ busy: ui.busy + 1 });
    settled = rework().finally(() => change({ busy: ui.busy - 1 }));
  }
});

/** Waits until it is known what a click would mean. */
export async function settle() {
  for (let awaited; awaited !== settled;) await (awaited = settled);
}

async function rework() {
  const { ticket, forms } = game;
  const { draft, group } = order;
  const allowed = forms.filter((form) => !form.refusal);
  const leads = await Promise.all(allowed.map((form) => workOut(form, {}, group, false)));
  const plan = draft && (await workOut(draft.plan.form, draft.plan.wishes, group, true));
  if (ticket !== game.ticket) return;
  order.leads = leads;
  if (plan && draft === order.draft) order.draft = { ...draft, plan };
  const [only] = leads;
  // With one thing to do, there is no need to ask which.
  if (!order.draft && leads.length === 1 && needsForm(only) && !hasPass())
    await begin(only.form, {}, { isNamed: true });
  redraw();
}

/** @param {Plan} lead */
function needsForm(lead) {
  return lead.steps.some((step) => !step.isGroup && !isClickable(step));
}

export function hasPass() {
  return Boolean(game.decision?.options.some(({ choice }) => choice === "pass"));
}

/** @param {Choice} choice */
export async function choose(choice) {
  change({ seen: { lines: game.lines.length, tokens: game.tokens }, inspected: null });
  await send({ do: "choose", choice });
  if (takenUp) takenUp.choices += 1;
  Object.assign(order, { draft: null, group: null, isGathering: false });
  await settle();
}

/** The values that answer the waiting question. */
export function answers() {
  return (
    game.decision?.options.flatMap(({ choice }) =>
      choice !== "pass" && "answer" in choice ? [choice.answer] : [],
    ) ?? []
  );
}

/** @param {Value} value */
export async function answer(value) {
  const [others, { seen }] = [game.decision?.answer === "unit" ? answers() : [], ui];
  const [question, prompt] = [questionNow(), game.decision?.prompt];
  await choose({ answer: value });
  if (game.decision?.unit !== value || !game.forms.length) return;
  // Taking up a unit is not yet a move, so what the others did stays marked.
  order.spurned = others.filter((other) => other !== value);
  takenUp = { unit: value, others: order.spurned, choices: 0, time: timeNow(), question };
  activating.add(prompt);
  change({ seen });
}

/** Whether the unit that was taken up has done something, and is being asked for more. */
export function hasActed() {
  return Boolean(takenUp?.choices);
}

/** Passes with the acting unit, and takes up another if that is the next thing asked. @param {Value} handle */
export async function moveOnTo(handle) {
  await passAndWait();
  if (game.decision?.answer === "unit" && answers().includes(handle)) await answer(handle);
}

export async function delegate() {
  change({ seen: { lines: game.lines.length, tokens: game.tokens } });
  await send({ do: "delegate" });
}

export async function undo() {
  await send({ do: "undo" });
  if (takenUp) takenUp.choices -= 1;
  change({ seen: { lines: Infinity, tokens: null } });
  await settle();
}

/** Puts the acting unit back, and takes up another. @param {Value} handle */
export async function switchTo(handle) {
  const { seen } = ui;
  await undo();
  change({ seen });
  if (answers().includes(handle)) await answer(handle);
}

/** Bots soon reply, but people may not. */
async function passAndWait() {
  await choose("pass");
  if (game.seats.every(({ name, bot }) => bot || name === game.seat))
    await until(() => Boolean(game.decision ?? game.result));
}

/** Whether the question is which unit acts next: in the language's own words, or a scenario's. */
export function isNextUnit() {
  const { answer, prompt = "" } = game.decision ?? {};
  return answer === "unit" && (prompt.endsWith(": Next unit") || activating.has(prompt));
}

/** Passes with each unit that has yet to act in this phase. */
export async function passWithAll() {
  const question = isNextUnit() ? questionNow() : takenUp?.question;
  const [turn, left] = [game.turn, new Set([...answers(), ...order.spurned, game.decision?.unit])];
  const phases = new Set([game.phase]);
  while (game.turn === turn) {
    const next = answers().find((handle) => left.has(handle));
    if (next !== undefined && same(questionNow(), question)) {
      await send({ do: "choose", choice: { answer: next } });
      phases.add(game.phase);
    }
    const isDue = hasPass() && !game.decision?.interrupt && phases.has(game.phase);
    if (!isDue || !left.delete(game.decision?.unit)) return;
    await passAndWait();
  }
}

/** @param {Form} form @param {Wishes} wishes @param {Partial<Draft>} manner */
export async function begin(form, wishes, manner) {
  const { decision } = game;
  const plan = await workOut(form, wishes, order.group, true);
  if (decision === game.decision)
    order.draft = { plan, isNamed: false, editing: null, rivals: [], ...manner };
  order.isGathering = false;
  redraw();
}

/** @param {number} index @param {Value} value */
export async function wish(index, value) {
  if (!order.draft) return;
  const { plan, isNamed } = order.draft;
  const step = plan.steps[index];
  // What was picked on the map for the old value would seldom suit the new.
  const kept = Object.entries(plan.wishes).filter(
    ([at]) => Number(at) < index || !isOnMap(step) || isList(step),
  );
  // What the form shows stays, even if it is no longer suggested, so that the server can say why not.
  const typed = plan.steps.flatMap((other, at) =>
    other.open && !isOnMap(other) && other.value !== undefined ? [[at, other.value]] : [],
  );
  await begin(
    plan.form,
    { ...Object.fromEntries([...typed, ...kept]), [index]: value },
    { isNamed, editing: isList(step) ? index : null },
  );
}

/** Gives a draft that is whole, unless there is something to weigh first. */
export async function confirmIfPlain() {
  const { preview, steps } = order.draft?.plan ?? {};
  const isGuessed =
    steps?.some((step) => step.isAssumed && !step.isGroup) || order.draft?.editing !== null;
  if (preview && isPlain(preview) && !isGuessed) await confirm();
}

export async function confirm() {
  const plan = order.draft?.plan;
  if (!plan?.preview) return;
  await choose(choiceOf(plan));
}

export function cancel() {
  Object.assign(order, { draft: null, isGathering: false });
  redraw();
}

/** @param {number | null} index */
export function edit(index) {
  if (order.draft) order.draft = { ...order.draft, editing: index };
  redraw();
}

/** The step of the draft that a click on the map fills. @returns {Step | undefined} */
export function aimedStep() {
  if (!order.draft) return undefined;
  const { plan, editing } = order.draft;
  const step = plan.steps[editing ?? -1] ?? pendingStep(plan);
  return step ?? plan.steps.findLast((filled) => isOnMap(filled) && !filled.isGroup);
}

/** The step that says who goes along if the player now clicks on the ground. */
export function groupStep() {
  const isMarch = (/** @type {Plan} */ lead) =>
    ["point", "place"].includes(pendingStep(lead)?.type ?? "");
  const plans = order.draft ? [order.draft.plan] : [...order.leads.filter(isMarch), ...order.leads];
  return plans.flatMap((plan) => plan.steps).find((step) => step.isGroup);
}

/** The units that can be gathered before an action is chosen. */
export function gatherable() {
  return [
    ...new Set(
      order.leads.flatMap((lead) =>
        lead.steps.filter((step) => step.isGroup).flatMap(candidatesOf),
      ),
    ),
  ];
}

/** The units that the next order is for. */
export function members() {
  if (order.draft) return itemsOf(groupStep()?.value);
  const march = order.leads.find((lead) => pendingStep(lead)?.type === "point");
  return (
    order.group ??
    (march && !march.steps.some((step) => step.isGroup) ? [] : itemsOf(groupStep()?.value))
  );
}

/** @param {Value[] | null} handles null for the group that the rules suggest */
export async function gather(handles) {
  const able = gatherable();
  const chosen = handles?.filter((handle) => able.includes(handle));
  order.group = chosen?.length ? chosen : null;
  order.draft = null;
  await rework();
}

/** @param {Value[]} list @param {Value} item */
export function toggled(list, item) {
  return list.some((other) => same(other, item))
    ? list.filter((other) => !same(other, item))
    : [...list, item];
}
