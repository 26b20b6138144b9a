// What a click or a box on the map means for the waiting decision.

import { apart, handlesIn, isOwn, isTable, spotOf, unitOf, unitsOf } from "./board.js";
import { byLikelihood, likeliest, rank, RANK } from "./likeliest.js";
import {
  aimedStep,
  answer,
  answers,
  begin,
  gather,
  gatherable,
  hasActed,
  hasPass,
  members,
  moveOnTo,
  order,
  switchTo,
  toggled,
  wish,
} from "./order.js";
import { candidatesOf, isList, itemsOf, pendingStep, workOut } from "./plan.js";
import { confirmByHand, giveIfSettled, reply } from "./standing.js";
import { decision, game, isMine } from "./state.js";
import { capital, same } from "./words.js";

/** @import { Hit } from "./board.js" */
/** @import { Plan, Step } from "./plan.js" */

/**
 * @typedef {object} Intent
 * @property {string} words
 * @property {() => Promise<unknown>} run
 * @property {() => Promise<Plan>} [foresee]
 * @property {boolean} [isOrder] its words are an action's name, and foreseeing may settle on another
 * @property {boolean} [takesUnit] it takes up the unit, which can then be dragged
 * @typedef {{ isAdding?: boolean, isRough?: boolean, isDrop?: boolean, isAside?: boolean }} Manner a finger is rough, and has no hover; a button in the panel points from aside
 */

/** @param {Hit} hit @param {Manner} manner @returns {Intent | undefined} */
export function intentAt(hit, manner = {}) {
  const asked = decision();
  if (!asked) return undefined;
  if (asked.answer) return answering(hit, asked.answer);
  const { draft } = order;
  if (hit.unit && (order.isGathering || manner.isAdding) && draft?.editing == null)
    return gathering(hit.unit);
  if (draft?.isNamed || draft?.editing != null) return filling(hit, manner);
  if (hit.unit && !manner.isDrop) {
    const { handle, name } = hit.unit;
    if (handle === asked.unit) return undefined;
    if (canSwitch() && order.spurned.includes(handle))
      return { words: `Switch to ${name}`, run: () => switchTo(handle), takesUnit: true };
    const isTarget = fitsAt(hit, manner).some(({ step }) => rank(step) === RANK.target);
    if (canMoveOn() && order.spurned.includes(handle) && !isTarget) {
      const words = `Finish with ${unitOf(asked.unit)?.name}, and take ${name}`;
      return { words, run: () => moveOnTo(handle), takesUnit: true };
    }
  }
  const filled = draft && filling(hit, manner);
  const isUnderWay =
    draft &&
    (pendingStep(draft.plan) ||
      draft.plan.steps.some((step) => step !== aimedStep() && !step.isAssumed));
  return filled && (isUnderWay || filled.run === confirmByHand) ? filled : starting(hit, manner);
}

const canSwitch = () => game.can_undo && !hasActed();
/** Whether a click on a unit that has yet to act would finish with the acting one. */
export const canMoveOn = () => hasActed() && hasPass() && order.spurned.length > 0 && !order.draft;

/** The one of some values that is at a spot. @param {Hit} hit @param {string} type @param {Value[]} values */
function valueAt(hit, type, values) {
  if (type.endsWith("place")) return hit.places.find(({ name }) => values.includes(name))?.name;
  if (type.endsWith("unit")) {
    if (hit.unit && values.includes(hit.unit.handle)) return hit.unit.handle;
    const inCell =
      isTable() || !hit.position
        ? []
        : unitsOf(values).filter((unit) => unit.place === hit.position);
    return inCell.length === 1 ? inCell[0].handle : undefined;
  }
  if (type !== "point") return undefined;
  const gap = (/** @type {Value} */ point) => apart(spotOf(point) ?? [Infinity, 0], hit.at);
  return values.filter((point) => gap(point) <= 3 * hit.slack).sort((a, b) => gap(a) - gap(b))[0];
}

/** Whether the points that the rules suggest are shown, and so draw a click to them. @param {Step} step */
export function showsPoints(step) {
  return !step.open || Boolean(order.draft?.isNamed) || !spotOf(game.decision?.unit);
}

/** @param {Hit} hit @param {Step} step @param {Manner} manner */
function stepValueAt(hit, step, manner) {
  if (step.type !== "point") return valueAt(hit, step.type, candidatesOf(step));
  const isOpen = step.open && (!hit.unit || manner.isDrop || order.draft?.isNamed);
  const near = showsPoints(step)
    ? valueAt(step.open ? { ...hit, slack: hit.slack / 2 } : hit, "point", candidatesOf(step))
    : undefined;
  return near ?? (isOpen ? (hit.position ?? undefined) : undefined);
}

/** @param {Hit} hit @param {string} type @returns {Intent | undefined} */
function answering(hit, type) {
  const value = type.startsWith("list") ? undefined : valueAt(hit, type, answers());
  const offer = game.decision?.options.find(({ choice }) => same(choice, { answer: value }));
  if (value === undefined || !offer) return undefined;
  return {
    words: `Choose ${offer.label}`,
    run: () => reply(value),
    takesUnit: type === "unit" && isOwn(value),
  };
}

/** @param {UnitView} unit @returns {Intent | undefined} */
function gathering({ handle, name }) {
  if (!gatherable().includes(handle)) return undefined;
  const words = members().includes(handle) ? `Leave out ${name}` : `Add ${name}`;
  return { words, run: () => gather(toggled(members(), handle)) };
}

/** @param {Hit} hit @param {Manner} manner @returns {Intent | undefined} */
function filling(hit, manner) {
  const [step, plan] = [aimedStep(), order.draft?.plan];
  const found = step && stepValueAt(hit, step, manner);
  if (!plan || !step || found === undefined) return undefined;
  const index = plan.steps.indexOf(step);
  const isEditing = isList(step) && (order.draft?.isNamed || order.draft?.editing === index);
  const value = isList(step) ? toggled(isEditing ? itemsOf(step.value) : [], found) : found;
  const spot = step.type === "point" && spotOf(step.value);
  if (plan.preview && (same(value, step.value) || (spot && apart(spot, hit.at) <= 2 * hit.slack))) {
    return { words: `Confirm: ${plan.form.action}`, run: confirmByHand, foresee: async () => plan };
  }
  return {
    words: isEditing ? "Add or leave out" : plan.form.action,
    foresee: () => workOut(plan.form, { ...plan.wishes, [index]: value }, order.group, true),
    run: async () => {
      await wish(index, value);
      await giveIfSettled(!(manner.isRough && step.type === "point"));
    },
  };
}

/** The orders that a click could begin, the likeliest first. @param {Hit} hit @param {Manner} manner */
function fitsAt(hit, manner) {
  const fits = order.leads.flatMap(({ form, steps }) => {
    const step = steps.find(({ value }) => value === undefined);
    const value = step && stepValueAt(hit, step, manner);
    if (!step || value === undefined || (hit.unit && rank(step) === RANK.anyPlace)) return [];
    const wishes = { [steps.length - 1]: isList(step) ? [value] : value };
    const usesGroup = Boolean(order.group) && steps.some(({ isGroup }) => isGroup);
    return [{ form, wishes, step, usesGroup }];
  });
  return fits.sort(
    (a, b) =>
      rank(a.step) - rank(b.step) ||
      Number(b.usesGroup) - Number(a.usesGroup) ||
      byLikelihood(a, b),
  );
}

/** @param {Hit} hit @param {Manner} manner @returns {Intent | undefined} */
function starting(hit, manner) {
  const fits = fitsAt(hit, manner);
  if (!fits.length) return undefined;
  const [{ form, step }] = fits;
  const isAtUnit = step.type.endsWith("unit");
  return {
    words: capital(form.action),
    isOrder: true,
    takesUnit: isAtUnit && !game.decision?.unit && isMine(hit.unit?.side ?? null),
    foresee: async () => (await likeliest(fits, hit.at)).plan,
    run: async () => {
      const { fit, isSure } = await likeliest(fits, hit.at);
      const rivals = fits.length > 1 ? [fit, ...fits.filter((other) => other !== fit)] : [];
      await begin(fit.form, fit.wishes, { rivals });
      await giveIfSettled(isSure && !isAtUnit && !(manner.isRough && step.type === "point"));
    },
  };
}

/** Takes the units in a box as a group, or as the list that is being edited. @param {Xy} one @param {Xy} other */
export async function box(one, other) {
  const [boxed, step, plan] = [handlesIn(one, other), aimedStep(), order.draft?.plan];
  if (plan && step?.type === "list of unit") {
    return wish(
      plan.steps.indexOf(step),
      candidatesOf(step).filter((handle) => boxed.includes(Number(handle))),
    );
  }
  /** @type {Xy} */
  const middle = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
  const gap = (/** @type {number} */ handle) => apart(spotOf(handle) ?? middle, middle);
  const nearest = (/** @type {Value[]} */ able) =>
    boxed.filter((handle) => able.includes(handle)).sort((a, b) => gap(a) - gap(b))[0];
  const isServed =
    boxed.includes(game.decision?.unit ?? -1) ||
    boxed.every((handle) => gatherable().includes(handle));
  if (decision()?.answer === "unit" && nearest(answers())) await answer(nearest(answers()));
  else if (canSwitch() && nearest(order.spurned) && !isServed)
    await switchTo(nearest(order.spurned));
  if (decision() && gatherable().length) await gather(boxed);
}
