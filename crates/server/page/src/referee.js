// The ways in which the referee can step in.

import { act, send } from "./connection.js";
import { button, h } from "./dom.js";
import { change, game, ui } from "./state.js";

/** @param {object} ruling */
const rule = (ruling) => send({ do: "rule", ruling });

/** Moves the unit whose card is open. @param {Value} to */
export async function carryTo(to) {
  if (to === null) return;
  change({ tool: null });
  await rule({ move: { unit: ui.inspected, to } });
}

/** For the referee at any time, and for a player once a fault has stopped the game. */
export function windBackButton() {
  const label = `Take back the last move${game.role === "referee" ? " or ruling" : ""}`;
  return game.can_undo && button("plain", label, () => act(() => send({ do: "undo" })));
}

/** @param {UnitView} unit */
export function rulingsOn({ handle, visibility }) {
  if (game.role !== "referee" || game.result || ui.replay) return null;
  const unit = handle;
  return h("div.choices", {}, [
    game.map &&
      button("choice", "Move", () => change({ tool: ui.tool === "carry" ? null : "carry" }), {
        "aria-pressed": ui.tool === "carry",
      }),
    game.map &&
      button("choice", "Take off the map", () => act(() => rule({ move: { unit, to: null } }))),
    visibility !== "public" &&
      button("choice", "Reveal", () => act(() => rule({ reveal: { unit } }))),
    button("choice", "Remove", () => act(() => rule({ remove: { unit } }))),
  ]);
}

export function refereeDesk() {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const award = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
    act(() => rule({ award }));
  };
  const sides = game.sides.map(({ name, title }) => h("option", { value: name }, title));
  return [
    h(
      "div.idle",
      {},
      h("p.eyebrow", {}, "Referee · you see everything"),
      h("h2", {}, game.decision ? `Waiting for ${game.decision.prompt}` : "The game is running"),
    ),
    h(
      "p.faint",
      {},
      "Click a unit, on the map or under Forces, to move, reveal or remove it. The record shows each ruling.",
    ),
    h("form.row", { onsubmit }, [
      h("select", { name: "side", "aria-label": "Side" }, sides),
      h("input", {
        name: "points",
        required: true,
        size: 6,
        placeholder: "Points",
        "aria-label": "Points",
        autocomplete: "off",
      }),
      h("button.plain", { type: "submit" }, "Award"),
    ]),
    windBackButton(),
  ];
}
