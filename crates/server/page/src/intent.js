// What a click or a box on the map means for the waiting decision.

import { apart, handlesIn, isOwn, isTable, spotOf, unitsOf } from "./board.js";
import {
  actingKind,
  aimedStep,
  answer,
  answers,
  begin,
  confirm,
  confirmIfPlain,
  gather,
  gatherable,
  habits,
  members,
  order,
  switchTo,
  toggled,
  wish,
} from "./order.js";
import { candidatesOf, isList, itemsOf, pendingStep, workOut } from "./plan.js";
import { decision, game, isMine } from "./state.js";
import { capital, same } from "./words.js";

/** @import { Hit } from "./board.js" */
/** @import { Plan, Step } from "./plan.js" */

/**
 * @typedef {object} Intent
 * @property {string} words
 * @property {() => Promise<unknown>} run
 * @property {() => Promise<Plan>} [foresee]
 * @property {boolean} [takesUnit] it takes up the unit, which can then be dragged
 * @typedef {{ isAdding?: boolean, isRough?: boolean, isDrop?: boolean }} Manner a finger is rough, and has no hover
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
    if (game.can_undo && order.spurned.includes(handle))
      return { words: `Switch to ${name}`, run: () => switchTo(handle), takesUnit: true };
  }
  const filled = draft && filling(hit, manner);
  const isUnderWay =
    draft &&
    (pendingStep(draft.plan) ||
      draft.plan.steps.some((step) => step !== aimedStep() && !step.isAssumed));
  return filled && (isUnderWay || filled.run === confirm) ? filled : starting(hit, manner);
}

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
    run: () => answer(value),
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
    return { words: `Confirm: ${plan.form.action}`, run: confirm, foresee: async () => plan };
  }
  return {
    words: isEditing ? "Add or leave out" : plan.form.action,
    foresee: () => workOut(plan.form, { ...plan.wishes, [index]: value }, order.group, true),
    run: async () => {
      await wish(index, value);
      if (!(manner.isRough && step.type === "point")) await confirmIfPlain();
    },
  };
}

/** The lower, the more likely it is that a click which fits a step was meant for it. @param {Step} step */
export function rank(step) {
  if (step.type.endsWith("unit")) {
    const isAnyone = new Set(unitsOf(candidatesOf(step)).map((unit) => isMine(unit.side))).size > 1;
    return step.open ? (isAnyone ? 2 : 1) : 0;
  }
  return step.type === "point" ? 4 : step.open && isTable() ? 5 : 3;
}

/** @param {Hit} hit @param {Manner} manner @returns {Intent | undefined} */
function starting(hit, manner) {
  const usesGroup = (/** @type {Plan} */ lead) =>
    Number(Boolean(order.group) && lead.steps.some((step) => step.isGroup));
  const fits = order.leads.flatMap((lead) => {
    const step = pendingStep(lead);
    const value = step && stepValueAt(hit, step, manner);
    if (!step || value === undefined || (hit.unit && isTable() && rank(step) === 5)) return [];
    const wishes = { [lead.steps.length - 1]: isList(step) ? [value] : value };
    const isHabit = habits.get(actingKind()) === lead.form.action && ![2, 5].includes(rank(step));
    return [{ form: lead.form, wishes, step, rank: rank(step) - usesGroup(lead) / 2, isHabit }];
  });
  fits.sort((a, b) => a.rank - b.rank || Number(b.isHabit) - Number(a.isHabit));
  const best = fits.find((fit) => fit.isHabit && fit.rank <= 1) ?? fits[0];
  if (!best) return undefined;
  const isAtUnit = best.step.type.endsWith("unit");
  const isClear =
    !isAtUnit && fits[1]?.rank !== best.rank && !(manner.isRough && best.step.type === "point");
  return {
    words: capital(best.form.action),
    takesUnit: isAtUnit && !game.decision?.unit && isMine(hit.unit?.side ?? null),
    foresee: () => workOut(best.form, best.wishes, order.group, true),
    run: async () => {
      await begin(best.form, best.wishes, { rivals: fits.length > 1 ? fits : [] });
      if (isClear) await confirmIfPlain();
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
  else if (game.can_undo && nearest(order.spurned) && !isServed)
    await switchTo(nearest(order.spurned));
  if (decision() && gatherable().length) await gather(boxed);
}
