// Works an order out pick by pick with the server, filling in what the player has not said.

import { isOwn, spotOf } from "./board.js";
import { reasonOf, request } from "./http.js";
import { game } from "./state.js";

/**
 * @typedef {OfferedPick & { value?: Value, isGroup: boolean, isAssumed: boolean }} Step
 * @typedef {Record<number, Value>} Wishes the values that the player has given, by pick
 * @typedef {object} Plan
 * @property {Form} form
 * @property {Wishes} wishes
 * @property {Step[]} steps as far as it got; only the last can lack a value
 * @property {string} [refusal]
 * @property {Preview} [preview] there is one just when the order is whole and legal
 */

const MOST_REMEMBERED = 500;
/** @type {Map<string, Promise<any>>} */
const answers = new Map();

export function forgetAnswers() {
  answers.clear();
}

/** @param {object} query */
function ask(query) {
  const key = JSON.stringify(query);
  if (answers.size > MOST_REMEMBERED) answers.clear();
  if (!answers.has(key)) answers.set(key, request("query", query));
  return answers.get(key);
}

/** @param {Form} form @param {Value[]} picks @returns {Promise<NextPick>} */
async function nextPick(form, picks) {
  return ask({ ask: "next_pick", action: form.action, picks })?.catch((error) => ({
    refused: reasonOf(error),
  }));
}

/** @param {{ steps: Step[] }} plan */
const valuesOf = ({ steps }) => steps.map((step) => step.value ?? null);
/** @param {Plan} plan @returns {Choice} */
export const choiceOf = (plan) => ({ action: [plan.form.action, valuesOf(plan)] });
/** @param {PickForm} pick */
export const isOnMap = ({ type }) =>
  ["unit", "place", "point", "list of unit", "list of place"].includes(type);
/** @param {PickForm} pick */
export const isList = ({ type }) => type.startsWith("list of ");
/** @param {Plan} plan */
export const pendingStep = (plan) => plan.steps.find((step) => step.value === undefined);
/** @param {Value | undefined} list */
export const itemsOf = (list) => (Array.isArray(list) ? list : []);

/** What a pick can be or, for a list, hold. @param {OfferedPick} pick @returns {Value[]} */
export function candidatesOf(pick) {
  const suggested = pick.suggested.flatMap(({ value }) =>
    isList(pick) ? itemsOf(value) : [value],
  );
  return [...new Set([...suggested, ...pick.others.map(({ value }) => value)])];
}

/** The server lists every value that a pick of these types can take. @param {OfferedPick} pick */
function isHopeless(pick) {
  return (
    /unit|place|name|kind|side|bool/.test(pick.type) &&
    !pick.suggested.length &&
    !pick.others.length
  );
}

/** Whether there is anything on the map to click for a pick. @param {Step} step */
export function isClickable(step) {
  return step.type === "point" || (isOnMap(step) && candidatesOf(step).some(spotOf));
}

/** A list of the player's own units is who carries the order out. @param {OfferedPick} pick */
function isGroup(pick) {
  return pick.type === "list of unit" && candidatesOf(pick).every(isOwn);
}

/**
 * @param {Form} form
 * @param {Wishes} wishes
 * @param {Value[] | null} group the units that the player has gathered, if any
 * @param {boolean} isBegun whether the player has settled on this action
 * @returns {Promise<Plan>}
 */
export async function workOut(form, wishes, group, isBegun) {
  /** @type {Plan} */
  const plan = { form, wishes, steps: [] };
  for (;;) {
    const next = await nextPick(form, valuesOf(plan));
    if (next === "ready") break;
    if ("refused" in next) return { ...plan, refusal: next.refused };
    const wish = wishes[plan.steps.length];
    if (wish === undefined && isHopeless(next.pick))
      return { ...plan, refusal: `there is no ${next.pick.name} to choose now` };
    /** @type {Step} */
    const step = {
      ...next.pick,
      value: wish,
      isGroup: isGroup(next.pick),
      isAssumed: wish === undefined,
    };
    if (step.isAssumed)
      step.value = step.isGroup
        ? await groupFor(plan, step, group)
        : assumption(plan, step, isBegun);
    plan.steps.push(step);
    if (step.value === undefined) return plan;
  }
  try {
    return { ...plan, preview: await ask({ ask: "preview", choice: choiceOf(plan) }) };
  } catch (error) {
    return { ...plan, refusal: reasonOf(error) };
  }
}

/** @param {Plan} plan @param {Step} step @param {boolean} isBegun */
function assumption(plan, step, isBegun) {
  const isOnly = !step.open && step.suggested.length === 1;
  const isLast = plan.steps.length + 1 === plan.form.picks.length;
  const isAssumed = isOnMap(step) ? isOnly && isBegun : isOnly || step.open || !isLast;
  return isAssumed ? step.suggested[0]?.value : undefined;
}

/** Those of the gathered units who can take part, with their leader if they need one. @param {Plan} plan @param {Step} step @param {Value[] | null} group */
async function groupFor(plan, step, group) {
  const able = candidatesOf(step);
  const members = group?.filter((handle) => able.includes(handle)) ?? [];
  const leader = game.decision?.unit ?? null;
  const trials = members.length
    ? [members, [leader, ...members.filter((handle) => handle !== leader)]]
    : [];
  for (const trial of trials) {
    const next = await nextPick(plan.form, [...valuesOf(plan), trial]);
    if (next === "ready" || !("refused" in next)) return trial;
  }
  return step.suggested[0]?.value;
}
