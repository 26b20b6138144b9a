// Messages between the people at the table.

import { act } from "./connection.js";
import { h, select } from "./dom.js";
import { request } from "./http.js";
import { game, seatTitle } from "./state.js";
import { listed } from "./words.js";

/** The seat that messages go to, or "" for everyone. Only the person ever changes it. */
let recipient = "";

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
    const [to, { text }] = [recipient ? [recipient] : [], event.target.elements];
    act(async () => {
      await request("command", { do: "message", to, text: text.value });
      text.value = "";
    });
  };
  const others = game.seats.map(({ name }) => name).filter((name) => name !== game.seat);
  /** @type {[string, string][]} */
  const entries = [...new Set(["", ...others, recipient])].map((name) => [
    name,
    name ? seatTitle(name) : "Everyone",
  ]);
  return h("form.row", { onsubmit }, [
    select({ name: "to", "aria-label": "To" }, entries, recipient, (name) => (recipient = name)),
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
