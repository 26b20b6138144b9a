// Which order a click was most likely meant for, when several fit it.

import { apart, isTable, scale, spotOf, unitsOf } from "./board.js";
import { order } from "./order.js";
import { candidatesOf, workOut } from "./plan.js";
import { game, isMine } from "./state.js";

/** @import { Plan, Step, Wishes } from "./plan.js" */
/** @typedef {{ form: Form, step: Step }} Aim an action, and the pick that a click would fill */
/** @typedef {Aim & { wishes: Wishes }} Fit */

export const RANK = { target: 0, anyone: 1, markedPlace: 2, spot: 3, anyPlace: 4 };
/** In inches: a move that ends so near to a spot has reached it. */
const NEAR_ENOUGH = 0.3;

/** The lower, the more likely. @param {Step} step */
export function rank(step) {
  if (step.type.endsWith("unit")) {
    const isMixed = new Set(unitsOf(candidatesOf(step)).map((unit) => isMine(unit.side))).size > 1;
    return step.open && isMixed ? RANK.anyone : RANK.target;
  }
  return step.type === "point"
    ? RANK.spot
    : step.open && isTable()
      ? RANK.anyPlace
      : RANK.markedPlace;
}

/**
 * Of the orders that a unit could be the target of, the one with the fewest possible targets says
 * the most about it. Of two that are alike the later is the more special, since a scenario's own
 * rules follow those of its packs.
 * @param {Aim} one
 * @param {Aim} other
 */
export function byLikelihood(one, other) {
  const breadth = (/** @type {Aim} */ { step }) => candidatesOf(step).filter(spotOf).length;
  const place = (/** @type {Aim} */ { form }) =>
    game.forms.findIndex(({ action }) => action === form.action);
  const gap = rank(one.step) - rank(other.step);
  if (gap || !one.step.type.endsWith("unit")) return gap;
  return breadth(one) - breadth(other) || place(other) - place(one);
}

/**
 * Tries the fits in turn. At a spot it takes the first that gets there, or else the one that gets
 * nearest; and elsewhere the first that is allowed.
 * @param {Fit[]} fits the likeliest first
 * @param {Xy} at
 * @returns {Promise<{ fit: Fit, plan: Plan, isSure: boolean }>} it is sure if no other is as likely
 */
export async function likeliest(fits, at) {
  const equals = fits.filter(({ step }) => rank(step) === rank(fits[0].step));
  const tried = [];
  for (const fit of equals) {
    const plan = await workOut(fit.form, fit.wishes, order.group, true);
    const miss = plan.refusal ? Infinity : fit.step.type === "point" ? shortfall(plan, at) : 0;
    if (miss <= NEAR_ENOUGH * scale())
      return { fit, plan, isSure: equals.length === 1 || fit.step.type === "point" };
    tried.push({ fit, plan, miss });
  }
  const least = Math.min(...tried.map(({ miss }) => miss));
  const best = tried.find(({ miss }) => miss <= least + NEAR_ENOUGH * scale()) ?? tried[0];
  return { ...best, isSure: equals.length === 1 };
}

/** How far from a spot an order would leave the nearest of those that it moves. @param {Plan} plan @param {Xy} at */
function shortfall({ preview }, at) {
  const ends = preview?.walks.flatMap(({ to }) => [spotOf(to)].filter((end) => end !== undefined));
  return Math.min(Number.MAX_VALUE, ...(ends ?? []).map((end) => apart(end, at)));
}
