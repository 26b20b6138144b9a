// The part of an open table where the rules allow the spot that an order asks for.

import { isTable } from "./board.js";
import { part, s, watcher } from "./dom.js";
import { aimedStep, order } from "./order.js";
import { pendingStep } from "./plan.js";
import { askOf, samples } from "./samples.js";
import { decision, game, ui } from "./state.js";

/** A first look at a few spots spares the full one where an order can aim anywhere. */
const [GLANCE, SAMPLES] = [150, 3600];
const isNewQuestion = watcher();
let asked = "";

export function paintZone() {
  const question = decision() && isTable() && !ui.tool ? wanted() : null;
  asked = question ? JSON.stringify([game.ticket, question]) : "";
  if (!isNewQuestion(asked)) return;
  part("zone").replaceChildren();
  // The zone is only a help: the order itself is checked when it is given.
  if (question) shade(question, asked).catch(() => {});
}

/** The action and the values before its spot, if just one action waits for a spot. */
function wanted() {
  const aims = order.draft
    ? [{ plan: order.draft.plan, step: aimedStep() }]
    : order.leads.map((plan) => ({ plan, step: pendingStep(plan) }));
  const [aim, other] = aims.filter(({ step }) => step?.type === "point" && step.open);
  if (!aim?.step || other) return null;
  const before = aim.plan.steps.slice(0, aim.plan.steps.indexOf(aim.step));
  return { action: aim.plan.form.action, picks: before.map(({ value }) => value) };
}

/** @param {object} question @param {string} key */
async function shade(question, key) {
  const query = (/** @type {Value[]} */ values) => ({ ask: "allowed", ...question, values });
  if ((await askOf(samples(GLANCE), query)).every(Boolean) || key !== asked) return;
  const spots = samples(SAMPLES);
  const allowed = await askOf(spots, query);
  if (key !== asked || !allowed.some(Boolean)) return;
  const area = (/** @type {boolean} */ isAllowed) =>
    spots.map(({ shape }, index) => (allowed[index] === isAllowed ? shape : "")).join("");
  part("zone").replaceChildren(
    s("path.barred", { d: area(false) }),
    s("path.allowed", { d: area(true) }),
  );
}
