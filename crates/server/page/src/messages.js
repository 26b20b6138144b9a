// Messages between the people at the table.

import { act } from "./connection.js";
import { h } from "./dom.js";
import { request } from "./http.js";
import { game, seatTitle } from "./state.js";
import { listed } from "./words.js";

export function messages() {
  const said = game.messages.map(({ from, to, text }) => {
    const address = `${from ? seatTitle(from) : "The referee"} to ${to.length ? listed(to.map(seatTitle)) : "everyone"}`;
    return h(
      from === game.seat && game.role !== "spectator" ? "li.own" : "li",
      {},
      h("small", {}, address),
      text,
    );
  });
  return [
    h(
      "ol.said",
      {},
      said.length
        ? said.reverse()
        : h("li.faint", {}, "Nothing has been said yet. The referee reads every message."),
    ),
    game.role !== "spectator" && composer(),
  ];
}

function composer() {
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    const { to, text } = event.target.elements;
    act(async () => {
      await request("command", { do: "message", to: to.value ? [to.value] : [], text: text.value });
      text.value = "";
    });
  };
  const others = game.seats
    .filter(({ name }) => name !== game.seat)
    .map(({ name }) => h("option", { value: name }, seatTitle(name)));
  return h("form.row", { onsubmit }, [
    h("select", { name: "to", "aria-label": "To" }, h("option", { value: "" }, "Everyone"), others),
    h("input", {
      name: "text",
      required: true,
      maxlength: 1000,
      autocomplete: "off",
      placeholder: "Message",
      "aria-label": "Message",
    }),
    h("button.plain", { type: "submit" }, "Send"),
  ]);
}
