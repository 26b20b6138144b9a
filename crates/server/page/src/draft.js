// The form for the order that is being put together: a row for each pick, and what would come of it.

import { placeOf, placeTitle, unitOf, unitsOf } from "./board.js";
import { choices, digitFor, isDescribed, keyCap } from "./choices.js";
import { act, once } from "./connection.js";
import { button, h } from "./dom.js";
import { greyFor } from "./grey.js";
import { forecast } from "./odds.js";
import { aimedStep, begin, cancel, confirmIfPlain, edit, toggled, wish } from "./order.js";
import { candidatesOf, isClickable, isList, isOnMap, itemsOf, pendingStep } from "./plan.js";
import { confirmByHand, trustOffer } from "./standing.js";
import { capital, grouped, paragraphs, plain, same, tally } from "./words.js";

/** @import { Draft } from "./order.js" */
/** @import { Step } from "./plan.js" */

const TYPED = ["int", "length", "fraction", "target", "text"];

/** The picks and the forecast each scroll by themselves, so that neither pushes the other or Confirm out of sight. @param {Draft} draft */
export function draftForm(draft) {
  const { form, steps, refusal, preview } = draft.plan;
  const rivals = draft.rivals.map((rival, index) =>
    button(
      "choice",
      [rival.form.action, digitFor(index)],
      () => act(() => begin(rival.form, rival.wishes, { rivals: draft.rivals })),
      { "aria-pressed": rival.form.action === form.action },
    ),
  );
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    once(confirmByHand)();
  };
  const lack = !preview && (refusal ?? `choose the ${pendingStep(draft.plan)?.name} first`);
  return h(
    "form.draft",
    { onsubmit, "data-key": "draft" },
    rivals.length ? h("div.choices.rivals", {}, rivals) : h("h3", {}, form.action),
    h(
      "div.steps",
      { "data-key": form.action },
      h("div.doc", {}, paragraphs(form.doc)),
      h(
        "div",
        {},
        steps.map((step, index) => row(draft, step, index)),
      ),
      trustOffer(draft),
    ),
    h(
      "div.verdict",
      {},
      h(
        "div.prospect",
        { "aria-live": "polite" },
        refusal && h("p.refusal", { role: "alert" }, `Not allowed: ${refusal}.`),
        forecast(preview),
      ),
      h(
        "div.row",
        {},
        h(
          "button.primary",
          { type: "submit", ...greyFor(lack) },
          `Confirm: ${form.action}`,
          keyCap("C"),
        ),
        button("quiet", ["Cancel", keyCap("Esc")], cancel),
      ),
    ),
  );
}

/** The step whose choices the digits on the keyboard make. @param {Draft} draft */
function keyedStep({ plan, rivals, editing }) {
  const open = plan.steps[editing ?? -1] ?? pendingStep(plan);
  if (rivals.length) return undefined;
  if (open && !isClickable(open)) return open;
  return (
    plan.steps.find((step) => !isOnMap(step) && !step.open && step.suggested.length > 1) ?? open
  );
}

/** @param {Draft} draft @param {Step} step @param {number} index */
function row(draft, step, index) {
  const name = h("span.pick", {}, capital(step.name));
  const key = {
    "data-key": `${draft.plan.form.action} ${index}`,
    role: "group",
    "aria-label": step.name,
  };
  const hasKeys = step === keyedStep(draft);
  if (!isOnMap(step) && !isList(step))
    return h(
      isDescribed(step.type, step.suggested) ? "div.step.tall" : "div.step",
      key,
      name,
      plainControl(step, index, hasKeys),
    );
  const isOpen = step === aimedStep() && (step.value === undefined || draft.editing === index);
  if (isOpen)
    return h(
      "div.step.tall.open",
      key,
      name,
      isList(step) ? listControl(step, index) : mapControl(step, index, hasKeys),
    );
  return h(
    "div.step",
    key,
    name,
    h("span.value", {}, valueWords(step)),
    button("link", "Change", () => edit(index)),
  );
}

/** @param {Step} step */
function valueWords({ type, value = null }) {
  if (type.endsWith("unit")) return tally(unitsOf(value)) || "none";
  const place = type === "place" && placeOf(value);
  return place ? placeTitle(place) : type === "point" ? `(${plain(value)})` : plain(value);
}

/** @param {Step} step @param {number} index @param {boolean} hasKeys */
function plainControl(step, index, hasKeys) {
  const onclick = (/** @type {Value} */ value) => () => act(() => wish(index, value));
  const offered = choices(step.type, [...step.suggested, ...step.others], onclick, {
    chosen: step.value ?? null,
    hasKeys,
  });
  if (!step.open || !TYPED.includes(step.type)) return offered;
  const oninput = (/** @type {any} */ { target: { value } }) =>
    act(() => wish(index, parsed(step.type, value)));
  const isText = step.type === "text";
  const input = h("input", {
    type: "text",
    inputmode: isText ? null : "decimal",
    value: String(step.value ?? ""),
    oninput,
    "aria-label": step.name,
  });
  return h(isText ? "div.typed.long" : "div.typed", {}, input, !isText && offered);
}

/** @param {string} type @param {string} text @returns {Value} */
function parsed(type, text) {
  const isNumber = /^\s*-?[\d.]+\s*$/.test(text);
  if (type === "int" && isNumber) return Number(text);
  return type === "text" ? text : type === "length" && isNumber ? `${text.trim()}in` : text.trim();
}

/** @param {Step} step @param {number} index @param {boolean} hasKeys */
function mapControl(step, index, hasKeys) {
  const onclick = (/** @type {Value} */ value) =>
    once(() => wish(index, value).then(confirmIfPlain));

  const hint =
    step.type === "point" && step.open
      ? "Click a spot on the table. Dots are only suggestions."
      : `Click a marked ${step.type} on the map.`;
  return [
    isClickable(step) && h("p.faint", {}, hint),
    choices(step.type, [...step.suggested, ...step.others], onclick, { hasKeys }),
  ];
}

/** @param {Step} step @param {number} index */
function listControl(step, index) {
  const chosen = itemsOf(step.value);
  const set = (/** @type {Value} */ list) => () => act(() => wish(index, list));
  const suggestions = step.suggested.map(({ label, value }) => {
    const words = step.type === "list of unit" ? tally(unitsOf(value)) : label;
    return button("choice", capital(words || "none"), set(value), {
      "aria-pressed": same(value, step.value),
    });
  });
  const kinds = grouped(
    step.open ? candidatesOf(step) : [],
    (item) => (step.type === "list of unit" ? unitOf(item)?.title : null) ?? plain(item),
  );
  const counters = kinds.map(([title, alike]) => {
    const [within, without] = [true, false].map((isIn) =>
      alike.filter((item) => chosen.includes(item) === isIn),
    );
    const stepper = (
      /** @type {string} */ sign,
      /** @type {string} */ words,
      /** @type {Value | undefined} */ item,
    ) =>
      button("choice", sign, set(toggled(chosen, item ?? null)), {
        ...greyFor(
          item === undefined &&
            (sign === "+" ? "there are no more to add" : "none of these is chosen"),
        ),
        "aria-label": `${words} ${title}`,
      });
    const count = h("b", {}, `${within.length} of ${alike.length}`);
    return h(
      "div.counter",
      {},
      h("span", {}, capital(title)),
      stepper("−", "One less", within.at(-1)),
      count,
      stepper("+", "One more", without[0]),
    );
  });
  return [
    isClickable(step) && h("p.faint", {}, "Click them on the map, or drag a box round them."),
    h("div.choices", {}, suggestions),
    h("div", {}, counters),
    button(
      "choice",
      "Done",
      () => edit(null),
      greyFor(step.value === undefined && `choose the ${step.name} first`),
    ),
  ];
}
