// What floats over the map: the next step, the tools, a unit's card and what is under the pointer.

import { apart, isOwn, places, placeTitle, spotOf, tokenOf, unitOf, unitsOf } from "./board.js";
import { bringIntoView, centre, closeIn, fit, toScreen, zoom } from "./camera.js";
import { stackOf, stats, unitCard } from "./cards.js";
import { openHelp } from "./dialogs.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { icon } from "./icons.js";
import { canMoveOn } from "./intent.js";
import { byLikelihood, rank } from "./likeliest.js";
import { clickable } from "./marks.js";
import { ruler, toggleTool } from "./measure.js";
import { forecast } from "./odds.js";
import { aimedStep, hasPass, isNextUnit, order } from "./order.js";
import { promptParts } from "./orders.js";
import { plate } from "./pictures.js";
import { candidatesOf, isClickable, isList, isOnMap, pendingStep } from "./plan.js";
import { pointer } from "./pointer.js";
import { rulingsOn } from "./referee.js";
import { toggleReplay } from "./replay.js";
import { change, decision, game, isMine, shown, ui } from "./state.js";
import { capital, grouped } from "./words.js";

const isTouch = matchMedia("(pointer: coarse)").matches;
const CLICK = isTouch ? "Tap" : "Click";
/** The radius on the screen of a token that a finger can hit. */
const FINGER = 9;
/** Half the width on the screen of a counter that can be read. */
const LEGIBLE = 18;
const [isNewActor, isNewCard, isNewResult] = [watcher(), watcher(), watcher()];

export function paintStage() {
  const words = nextStep();
  fill(part("hint"), words && h("span", {}, words));
  fill(
    part("notice"),
    ui.notice && [
      h("span", {}, `${capital(ui.notice)}.`),
      button("link", "Dismiss", () => change({ notice: null })),
    ],
  );
  fill(part("tools"), tools());
  part("map").dataset.cursor =
    ui.tool || order.isGathering ? "aim" : pointer.intent ? "pick" : "pan";
  paintCard();
  paintTip();
  if (!ui.busy) followDecision();
  const [, down] = toScreen(spotOf(decision()?.unit) ?? centre());
  part("news").classList.toggle("low", down < part("map").clientHeight / 2 - 1);
  if (isNewResult(game.result) && game.result) fit();
}

/** Brings the acting unit and what it can reach into view, or else something that can be chosen. */
function followDecision() {
  const [asked, acting] = [decision(), tokenOf(decision()?.unit)];
  if (!isNewActor(acting?.handle, asked?.answer && asked) || !asked) return;
  const from = acting?.at ?? centre();
  const marked = clickable()
    .filter((value) => asked.answer || !isOwn(value))
    .map(spotOf)
    .filter((at) => at !== undefined)
    .sort((a, b) => apart(a, from) - apart(b, from));
  if (!acting) bringIntoView(...marked);
  else if (isTouch) closeIn(acting, acting.showing ? LEGIBLE : FINGER, marked);
  else bringIntoView(acting.at);
}

function nextStep() {
  if (ui.tool === "ruler")
    return ruler.from && !ruler.isFixed
      ? `${CLICK} where the ruler ends`
      : `Ruler: ${CLICK.toLowerCase()} a unit or a spot, or drag`;
  if (ui.tool === "sight") return `${CLICK} a unit or a spot: what it cannot see is shaded`;
  if (ui.tool === "carry") return `${CLICK} where to put ${unitOf(ui.inspected)?.name}`;
  const asked = decision();
  if (!asked || !game.map) return null;
  if (isNextUnit() && clickable().some(spotOf)) return `${CLICK} one of your gold-lit units`;
  if (asked.answer) {
    const { question } = promptParts(asked);
    const how = clickable().some(spotOf)
      ? `${CLICK} a marked ${asked.answer}`
      : "Choose in the panel";
    return question.endsWith("?") ? `${question} ${how}` : `${question}: ${how.toLowerCase()}`;
  }
  if (order.isGathering) return `${CLICK} units, or drag a box, to make the group`;
  return order.draft ? draftStep(order.draft) : firstStep();
}

/** @param {import("./order.js").Draft} draft */
function draftStep({ plan, editing }) {
  const step = aimedStep();
  if (step && isOnMap(step) && (step.value === undefined || editing !== null)) {
    if (!isClickable(step)) return `${plan.form.action}: choose the ${step.name} in the panel`;
    return `${plan.form.action}: ${CLICK.toLowerCase()} ${isList(step) ? "to add to or take from the" : "the"} ${step.name}`;
  }
  if (plan.refusal) return `Not allowed: ${plan.refusal}`;
  return step && isOnMap(step) && !isList(step)
    ? `${CLICK} it again to confirm: ${plan.form.action}`
    : "Fill in the order, and confirm it";
}

/** The actions that a click would begin, by what must be clicked. */
function firstStep() {
  const marked = new Set(clickable().filter(spotOf));
  const aims = order.leads.flatMap((lead) => {
    const step = pendingStep(lead);
    const found =
      step && isOnMap(step) ? candidatesOf(step).filter((value) => marked.has(value)) : [];
    const noun = step?.type.endsWith("unit")
      ? found.every(isOwn)
        ? "a lit unit"
        : "a target"
      : "a marked place";
    if (step?.type === "point" && step.open) return [{ form: lead.form, noun: "a spot", step }];
    return step && found.length ? [{ form: lead.form, noun, step }] : [];
  });
  const isSpot = (/** @type {{ noun: string }} */ { noun }) => Number(noun === "a spot");
  const isAtFoe = (/** @type {{ step: import("./plan.js").Step }} */ { step }) =>
    Number(unitsOf(candidatesOf(step)).some(({ side }) => side && !isMine(side)));
  aims.sort(
    (a, b) =>
      isSpot(b) - isSpot(a) ||
      rank(a.step) - rank(b.step) ||
      isAtFoe(b) - isAtFoe(a) ||
      byLikelihood(a, b),
  );
  const ways = grouped(aims, ({ noun }) => noun)
    .slice(0, canMoveOn() ? 1 : 2)
    .map(([noun, alike]) => `${noun} (${alike[0].form.action}${alike.length > 1 ? ", …" : ""})`);
  if (canMoveOn()) ways.push("your next unit");
  return ways.length
    ? `${CLICK} ${ways.join(" or ")}`
    : `Choose an action in the panel${hasPass() ? ", or Pass to go on" : ""}`;
}

export const hasFloors = () => places().some(({ piece }) => piece?.level);

function tools() {
  /** @param {Parameters<typeof icon>[0]} name @param {string} words @param {() => unknown} onclick @param {boolean | null} isOn */
  const tool = (name, words, onclick, isOn = null) =>
    button(`tool.${name}`, icon(name), onclick, {
      title: words,
      "aria-label": words,
      "aria-pressed": isOn,
      "data-key": name,
    });
  return [
    shown().map && [
      tool("closer", "Zoom in (+)", () => zoom(1.4)),
      tool("further", "Zoom out (−)", () => zoom(1 / 1.4)),
      tool("whole", "Whole map (0)", () => fit()),
      tool("ruler", "Ruler (R)", () => toggleTool("ruler"), ui.tool === "ruler"),
      !ui.replay &&
        !shown().map?.links &&
        tool("sight", "Line of sight (L)", () => toggleTool("sight"), ui.tool === "sight"),
      hasFloors() &&
        tool(
          "aloft",
          "Aim at roofs and platforms (F)",
          () => change({ isAloft: !ui.isAloft }),
          ui.isAloft,
        ),
    ],
    tool("replay", "Replay (H)", toggleReplay, Boolean(ui.replay)),
    tool("help", "How to play (?)", openHelp),
  ];
}

function paintCard() {
  const unit = unitOf(ui.inspected);
  if (!isNewCard(unit, shown().tokens, ui.tool, game.result, ui.replay)) return;
  const close = button(
    "tool.corner",
    icon("close"),
    () => change({ inspected: null, tool: null }),
    { "aria-label": "Close the card" },
  );
  fill(
    part("card"),
    unit && [close, unitCard(unit), plate(unit.picture), stackOf(unit), rulingsOn(unit)],
  );
}

function paintTip() {
  const { hit, intent, plan } = pointer;
  const place = hit?.places.find(({ is_named }) => is_named) ?? hit?.places[0];
  // The acting unit's card is in the panel, and here would hide where it can go.
  const isActing = hit?.unit && hit.unit.handle === decision()?.unit && !intent;
  const isSaid = hit && !isActing && ui.tool !== "ruler" && (hit.unit || intent || place);
  const tip = part("tip");
  const words = intent?.isOrder && plan ? capital(plan.form.action) : intent?.words;
  fill(
    tip,
    isSaid && [
      intent &&
        h("p.intent", {}, plan?.refusal ? `${words} is not allowed: ${plan.refusal}` : words),
      hit.unit
        ? [unitCard(hit.unit), stackOf(hit.unit)]
        : place && [h("p", {}, capital(placeTitle(place))), stats(place.card)],
      plan !== order.draft?.plan && forecast(plan?.preview),
    ],
  );
  if (!isSaid) return;
  const [[x, y], frame] = [toScreen(hit.at), part("map")];
  const left =
    x + 24 + tip.offsetWidth < frame.clientWidth ? x + 24 : Math.max(x - 24 - tip.offsetWidth, 0);
  const top = frame.offsetTop + Math.min(y + 18, frame.clientHeight - tip.offsetHeight - 4);
  tip.style.translate = `${frame.offsetLeft + left}px ${Math.max(top, 0)}px`;
}
