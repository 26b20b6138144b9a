// The tabs beside the map. On a phone they are a sheet under or beside it, and the orders are one of them.

import { button, fill, h, part, watcher } from "./dom.js";
import { forces } from "./forces.js";
import { messages } from "./messages.js";
import { order } from "./order.js";
import { brief } from "./brief.js";
import { lookup, rules } from "./rulebook.js";
import { change, decision, game, redraw, shown, ui } from "./state.js";

const phone = matchMedia("(max-width: 760px), (max-height: 480px)");
const TABS = {
  orders: "Orders",
  log: "Log",
  brief: "Brief",
  forces: "Forces",
  rules: "Rules",
  talk: "Messages",
};
const [isNewPage, isNewAsk] = [watcher(), watcher()];
let messagesRead = 0;

export function paintTabs() {
  const names = Object.keys(TABS).filter((name) => phone.matches || name !== "orders");
  const isCalled = isNewAsk(
    Boolean(decision()),
    order.draft?.plan.form,
    game.result,
    phone.matches,
  );
  if (isCalled && phone.matches && (ui.tab === "log" || order.draft || game.result) && !ui.replay)
    ui.tab = "orders";
  if (!names.includes(ui.tab)) ui.tab = "log";
  if (ui.tab === "talk") messagesRead = game.messages.length;
  const badges = {
    talk: Math.max(game.messages.length - messagesRead, 0),
    orders: ui.tab !== "orders" && decision() && "!",
  };
  fill(
    part("tabs"),
    names.map((name) => {
      const badge = Reflect.get(badges, name);
      const label = [Reflect.get(TABS, name), Boolean(badge) && h("span.badge", {}, badge)];
      return button("tab", label, () => change({ tab: name }), {
        "aria-pressed": name === ui.tab,
        "data-key": name,
      });
    }),
  );
  part("side").dataset.tab = ui.tab;
  paintPage();
}

function paintPage() {
  const { sides, units, card, progress, routes, key } = shown();
  /** @type {Record<string, [() => import("./dom.js").Child, ...unknown[]]>} */
  const pages = {
    brief: [brief],
    forces: [forces, sides, units, card, progress, routes, key],
    rules: [rules, lookup.words],
    talk: [messages, game.messages],
  };
  const [draw, ...sources] = pages[ui.tab] ?? [];
  if (isNewPage(ui.tab, game.rulebook, ...sources) && draw)
    fill(part("page"), h(`div.${ui.tab}`, { "data-key": ui.tab }, draw()));
}

/** The sheet's grip is tapped, or dragged to any height. */
export function listenToSheet() {
  const [grip, sheet] = [part("grip"), part("side")];
  const resize = (/** @type {number} */ share) =>
    sheet.style.setProperty("--share", String(Math.min(Math.max(share, 0.1), 0.85)));
  /** @type {number | null} */
  let start = null;
  let isDragged = false;
  grip.addEventListener("pointerdown", (event) => {
    grip.setPointerCapture(event.pointerId);
    [start, isDragged] = [event.clientY, false];
  });
  grip.addEventListener("pointermove", ({ clientY }) => {
    isDragged ||= start !== null && Math.abs(clientY - start) > 8;
    if (start !== null && isDragged) resize(1 - clientY / innerHeight);
  });
  grip.addEventListener("lostpointercapture", () => (start = null));
  grip.addEventListener(
    "click",
    () => isDragged || resize(sheet.offsetHeight / innerHeight > 0.6 ? 0.46 : 0.8),
  );
  phone.addEventListener("change", redraw);
}
