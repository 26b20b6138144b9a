// What floats over the map: the next step, the tools, a unit's card and what is under the pointer.

import { isOwn, places, placeTitle, spotOf, tokenOf, unitOf } from "./board.js";
import { bringIntoView, closeIn, fit, toScreen, zoom } from "./camera.js";
import { stackOf, stats, unitCard } from "./cards.js";
import { openHelp } from "./dialogs.js";
import { button, fill, h, part, watcher } from "./dom.js";
import { icon } from "./icons.js";
import { rank } from "./intent.js";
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
import { change, decision, game, shown, ui } from "./state.js";
import { capital, grouped } from "./words.js";

const isTouch = matchMedia("(pointer: coarse)").matches;
const CLICK = isTouch ? "Tap" : "Click";
/** The radius on the screen of a token that a finger can hit. */
const FINGER = 9;
/** Half the width on the screen of a counter that can be read. */
const LEGIBLE = 18;
const [isNewActor, isNewCard] = [watcher(), watcher()];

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
  const acting = tokenOf(decision()?.unit);
  if (isNewActor(acting?.handle) && acting) {
    if (isTouch) closeIn(acting, acting.showing ? LEGIBLE : FINGER);
    else bringIntoView(acting.at);
  }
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
    return clickable().some(spotOf)
      ? `${question}: ${CLICK.toLowerCase()} a marked ${asked.answer}`
      : `${question}: choose in the panel`;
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
    if (step?.type === "point" && step.open)
      return [{ action: lead.form.action, noun: "a spot", rank: 0 }];
    return step && found.length ? [{ action: lead.form.action, noun, rank: rank(step) }] : [];
  });
  aims.sort((a, b) => a.rank - b.rank);
  const ways = grouped(aims, ({ noun }) => noun)
    .slice(0, 2)
    .map(([noun, alike]) => `${noun} (${alike[0].action}${alike.length > 1 ? ", …" : ""})`);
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
  const isSaid = hit && ui.tool !== "ruler" && (hit.unit || intent || place);
  const tip = part("tip");
  fill(
    tip,
    isSaid && [
      intent &&
        h(
          "p.intent",
          {},
          plan?.refusal ? `${intent.words} is not allowed: ${plan.refusal}` : intent.words,
        ),
      hit.unit
        ? [unitCard(hit.unit), stackOf(hit.unit)]
        : place && [h("p", {}, capital(placeTitle(place))), stats(place.fields)],
      forecast(plan?.preview),
    ],
  );
  if (!isSaid) return;
  const [[x, y], frame] = [toScreen(hit.at), part("map")];
  const left =
    x + 24 + tip.offsetWidth < frame.clientWidth ? x + 24 : Math.max(x - 24 - tip.offsetWidth, 0);
  tip.style.translate = `${left}px ${frame.offsetTop + Math.min(y + 18, frame.clientHeight - tip.offsetHeight - 4)}px`;
}
