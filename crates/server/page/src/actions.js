// The actions that the waiting decision offers, those that it does not, and who would go along.

import { spotOf, unitOf, unitsOf } from "./board.js";
import { unitStats } from "./cards.js";
import { digitFor } from "./choices.js";
import { act, once } from "./connection.js";
import { button, h } from "./dom.js";
import { forecastInBrief, isBrief } from "./odds.js";
import { begin, choose, gather, gatherable, hasPass, members, order } from "./order.js";
import { choiceOf } from "./plan.js";
import { standing, standingPasses } from "./standing.js";
import { game, redraw } from "./state.js";
import { firstSentence, tally } from "./words.js";

/** @param {Decision} decision */
export function actions(decision) {
  const forms = game.forms.map((form) => {
    const lead = order.leads.find((plan) => plan.form.action === form.action && !plan.steps.length);
    return { ...form, refusal: form.refusal ?? lead?.refusal ?? null };
  });
  const barred = forms.filter((form) => form.refusal);
  const reasons = barred.map((form) => h("li", {}, h("b", {}, form.action), `: ${form.refusal}`));
  const [{ interrupt }, unit] = [decision, unitOf(decision.unit)];
  return h(
    "div.offer",
    { "data-key": "actions" },
    h("div.acting-stats", {}, unit && unitStats(unit)),
    h("div.gathering", {}, groupBar()),
    h(
      "div.actions",
      {},
      forms.filter((form) => !form.refusal).map(actionButton),
      !game.forms.length && listedOptions(decision),
    ),
    hasPass() &&
      decision.options.length === 1 &&
      barred.length === forms.length &&
      h("p.faint", {}, "There is nothing to do but pass."),
    interrupt && hasPass() && standingPasses(interrupt),
    barred.length > 0 &&
      h(
        "details.barred",
        { open: barred.length <= 2 },
        h("summary", {}, `Not allowed now (${barred.length})`),
        h("ul", {}, reasons),
      ),
  );
}

/** For when the server could not work out the forms. @param {Decision} decision */
function listedOptions({ options }) {
  return options
    .filter(({ choice }) => choice !== "pass")
    .map(({ label, choice }, index) =>
      button(
        "action",
        [label, digitFor(index)],
        once(() => choose(choice)),
      ),
    );
}

/** @param {Form} form @param {number} index */
function actionButton(form, index) {
  const lead = order.leads.find((plan) => plan.form.action === form.action);
  const isTrusted = !form.picks.length && standing.trusted.includes(form.action);
  const isWhole =
    lead?.preview &&
    (isTrusted || isBrief(lead.preview)) &&
    lead.steps.every((step) => step.isGroup);
  const onclick = once(() =>
    isWhole ? choose(choiceOf(lead)) : begin(form, {}, { isNamed: true }),
  );
  const outlook = isWhole && forecastInBrief(lead.preview);
  const label = [
    h("b", {}, form.action, form.picks.length > 0 && !isWhole && "…"),
    digitFor(index),
    form.doc && h("small", {}, firstSentence(form.doc)),
    outlook && h("small.outlook", {}, outlook),
  ];
  return button("action", label, onclick, { title: form.doc || null, "data-action": form.action });
}

function groupBar() {
  const [able, leader] = [gatherable(), game.decision?.unit ?? null];
  if (able.filter((handle) => spotOf(handle)).length < 2) return null;
  const going = members();
  const toggle = () => {
    order.isGathering = !order.isGathering;
    redraw();
  };
  return h(
    "div.group",
    {},
    h("p", {}, h("span.pick", {}, "Group: "), tally(unitsOf(going)) || "as each action suggests"),
    h("div.choices", {}, [
      able.includes(leader) &&
        button("choice", "Alone", () => act(() => gather([leader])), {
          "aria-pressed": going.length === 1 && going[0] === leader,
        }),
      button("choice", `All ${able.length}`, () => act(() => gather(able)), {
        "aria-pressed": going.length === able.length,
      }),
      button("choice", order.isGathering ? "Done picking" : "Pick on the map", toggle, {
        "aria-pressed": order.isGathering,
      }),
    ]),
  );
}
