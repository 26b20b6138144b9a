// What is marked on the map: what can be clicked, who acts, what would happen and what just did.

import { apart, isOwn, isTable, scale, siteOf, spotOf, tokenOf, unitOf } from "./board.js";
import { drawn, fill, part, s, watcher } from "./dom.js";
import { showsPoints } from "./intent.js";
import { rulerMarks, sightMarks, sightShown } from "./measure.js";
import { aimedStep, answers, gatherable, members, order } from "./order.js";
import { candidatesOf, isList, isOnMap, itemsOf, pendingStep } from "./plan.js";
import { placeStates } from "./places.js";
import { pointer } from "./pointer.js";
import { routeMarks } from "./routes.js";
import { around, beside, label, line, ring } from "./shapes.js";
import { decision, game, shown, ui } from "./state.js";
import { paintStateKey, stateBadges } from "./states.js";
import { FACE_RADIUS } from "./tokens.js";
import { inchesOf } from "./words.js";
import { paintZone } from "./zone.js";

/** @import { Plan, Step } from "./plan.js" */

/** With more units on the move than this, a line for each would hide them. */
const MOST_TRACED = 8;
const [areNewMarks, isNewSight] = [watcher(), watcher()];

export function paintMarks() {
  const { tokens, ground, map, units, routes } = shown();
  const { leads, draft, group, isGathering, spurned } = order;
  if (
    areNewMarks(
      tokens,
      ground,
      map,
      units,
      routes,
      decision(),
      leads,
      draft,
      group,
      isGathering,
      spurned,
      ui.inspected,
      ui.seen,
      ui.tool,
    )
  ) {
    const targets = ui.tool ? [] : clickable();
    const rings = reaches();
    part("under").replaceChildren(
      s(
        "g",
        {},
        placeStates(),
        targets.map(placeMark),
        trails(),
        routeMarks(),
        rings.map(([circle]) => circle),
        halos(targets),
      ),
    );
    part("over").replaceChildren(
      s(
        "g",
        {},
        targets.map(targetMark),
        actors(),
        stateBadges(),
        rings.map(([, words]) => words),
      ),
    );
  }
  if (isNewSight(sightShown())) part("shade").replaceChildren(s("g", {}, sightMarks()));
  paintZone();
  paintStateKey();
  fill(
    part("pointing"),
    outcome(pointer.plan ?? (decision() ? draft?.plan : undefined)),
    pointing(),
    rulerMarks(),
  );
}

/** The units, places and points that a click would choose. @returns {Value[]} */
export function clickable() {
  const asked = decision();
  if (!asked) return [];
  if (asked.answer) return ["unit", "place", "point"].includes(asked.answer) ? answers() : [];
  if (order.isGathering) return gatherable();
  const isAiming =
    order.draft &&
    (order.draft.isNamed || order.draft.editing !== null || pendingStep(order.draft.plan));
  const steps = isAiming ? [aimedStep()] : order.leads.map(pendingStep);
  const valuesOf = (/** @type {Step} */ step) => {
    if (step.type === "point") return showsPoints(step) ? candidatesOf(step) : [];
    if (!step.open || !isTable() || (isAiming && isList(step))) return candidatesOf(step);
    // An open pick may take nearly anything, and to mark it all would say nothing.
    const suggested = candidatesOf({ ...step, others: [] });
    return isAiming && step.type === "unit"
      ? candidatesOf(step)
      : isAiming || step.type.endsWith("unit")
        ? suggested
        : [];
  };
  return [...new Set(steps.flatMap((step) => (step && isOnMap(step) ? valuesOf(step) : [])))];
}

/** @param {Value} value */
function placeMark(value) {
  const site = typeof value === "string" && siteOf(value);
  if (!site) return null;
  const [cx, cy] = site.middle;
  return s(
    site.is_line ? "g.legal.along" : "g.legal",
    { "data-place": value },
    drawn(site.outline),
    !site.is_line && s("circle.dot", { cx, cy }),
  );
}

/** @param {Value} value */
function targetMark(value) {
  const [cx, cy] = spotOf(value) ?? [];
  if (Array.isArray(value)) return s("circle.dot.point", { cx, cy });
  return !isOwn(value) && ringOf("target", value);
}

/** The player's own units are lit from beneath, which leaves a crowd of them legible. @param {Value[]} targets */
function halos(targets) {
  const isBusy = order.draft?.isNamed || order.isGathering;
  const lit = {
    waiting: isBusy ? [] : order.spurned,
    ready: targets.filter(isOwn),
    member: members(),
  };
  return Object.entries(decision() ? lit : {}).map(([name, handles]) =>
    handles.map((handle) => {
      const token = tokenOf(handle);
      const halo = token && around(`halo.${name}`, token, 0.42);
      halo?.setAttribute("data-unit", String(handle));
      return halo;
    }),
  );
}

/** @param {string} classes @param {Value | undefined} handle */
function ringOf(classes, handle) {
  const token = tokenOf(handle);
  const place = unitOf(handle)?.place;
  const isStacked =
    token?.showing && place && shown().units.filter((unit) => unit.place === place).length > 1;
  const shape = isStacked ? beside : around;
  const mark =
    token && s(`g.ring.${classes}`, {}, shape("edge", token, 0.3), shape("", token, 0.3));
  mark?.setAttribute("data-unit", String(handle));
  return mark;
}

function actors() {
  const acting = ui.replay ? null : game.decision?.unit;
  if (!decision()) return [ringOf("acting", acting), ringOf("inspected", ui.inspected)];
  const chosen =
    order.draft?.plan.steps.filter((step) => step.type.endsWith("unit") && !step.isGroup) ?? [];
  return [
    chosen
      .flatMap((step) => (isList(step) ? itemsOf(step.value) : [step.value]))
      .map((handle) => ringOf("chosen", handle)),
    ringOf("acting", acting),
    ringOf("inspected", ui.inspected),
  ];
}

/** A ring for each of a unit's lengths, measured from the edge of its base. */
function reaches() {
  const unit = unitOf(ui.inspected ?? decision()?.unit);
  const [token, base] = [tokenOf(unit?.handle), unit?.base];
  if (!unit || !token || !base) return [];
  const lengths = (unit.card ?? []).filter(([, words]) => (inchesOf(words) ?? 0) > 1);
  const middle = (shown().ground?.size ?? [0, 0]).map((length) => length / 2);
  const inward = Math.atan2(middle[1] - token.at[1], middle[0] - token.at[0]);
  return lengths.map(([name, value], index) => {
    const [radius, bearing] = [
      ((inchesOf(value) ?? 0) + base.radius) * scale(),
      inward - 0.6 + index * 0.45,
    ];
    /** @type {Xy} */
    const at = [token.at[0] + radius * Math.cos(bearing), token.at[1] + radius * Math.sin(bearing)];
    return [
      ring(index ? "reach" : "reach.first", token.at, radius),
      label("length", at, `${name} ${value}`),
    ];
  });
}

/** Where units have come from since the player's last order, and where some were last seen. */
function trails() {
  const before = ui.replay ? [] : (ui.seen.tokens ?? []);
  return before.map(({ handle, at, radius }) => {
    const now = tokenOf(handle);
    if (now)
      return (
        apart(now.at, at) > (isTable() ? radius : scale() * 0.7) &&
        s("path.trail", { d: `M${at}L${now.at}` })
      );
    if (unitOf(handle)) return null;
    const r = radius * 0.6;
    return s("path.gone", {
      d: `M${at}m${-r} ${-r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
    });
  });
}

/** Ghosts of the units where an order would leave them. @param {Plan | undefined} plan */
function outcome(plan) {
  const walks = plan?.preview?.walks ?? [];
  const ghosts = walks.map(({ unit, to }) => {
    const [token, end] = [tokenOf(unit), spotOf(to)];
    if (!end) return null;
    if (!token) return ring("arriving", end, scale() * (isTable() ? 0.45 : 0.2));
    const transform = `translate(${end})scale(${token.radius / FACE_RADIUS})`;
    const isTraced = walks.length <= MOST_TRACED || unit === game.decision?.unit;
    return [
      isTraced && line("walk", token.at, end),
      s("g.ghost", { transform }, drawn(shown().faces[token.face])),
    ];
  });
  const goals = (plan?.steps ?? [])
    .filter(({ type }) => type === "point" || type === "place")
    .map(({ value }) => {
      const [cx, cy] = spotOf(value) ?? [];
      return cx !== undefined && s("circle.dot.goal", { cx, cy });
    });
  return [ghosts, goals];
}

function pointing() {
  const { hit, box, isKeyboard } = pointer;
  if (box) return s("path.box", { d: `M${box[0]}H${box[1][0]}V${box[1][1]}H${box[0][0]}z` });
  const site = pointer.intent && !hit?.unit && !isTable() && siteOf(hit?.position);
  return [
    site && s("g.hovered", {}, drawn(site.outline)),
    ringOf("inspected", hit?.unit?.handle),
    isKeyboard &&
      hit &&
      s(
        "g",
        { transform: `translate(${hit.at})` },
        s("path.cursor", { d: "M-16 0h10m12 0h10M0-16v10m0 12v10" }),
      ),
  ];
}
