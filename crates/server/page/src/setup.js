// The sheet on which a host sets a scenario's options and fills its seats.

import { button, h, select } from "./dom.js";
import { capital, paragraphs, plain, spaced } from "./words.js";

/** @import { Setup } from "./lobby.js" */

/**
 * @typedef {object} Controls
 * @property {string | null} refusal
 * @property {boolean} isReplacing
 * @property {boolean} isStarting
 * @property {(name: string, value: Value) => void} setOption
 * @property {(bots: () => Record<string, string>) => void} start
 * @property {() => void} repaint
 */

/** Until the host says otherwise, a person has the first seat and bots have the rest. @param {Setup} setup */
function players({ description, bots }) {
  return description.seats.map((seat, index) => ({
    seat,
    bot: bots[seat.name] ?? (index ? (seat.bots[0]?.name ?? "") : ""),
  }));
}

/** @param {Setup} setup @param {Controls} controls */
export function setupSheet(setup, controls) {
  const { title, story, options, picture } = setup.description;
  const bots = () =>
    Object.fromEntries(
      players(setup)
        .filter(({ bot }) => bot)
        .map(({ seat, bot }) => [seat.name, bot]),
    );
  // Where people pick sides in the game, they are handed seats, and only a bot fixes the sides.
  const picksSides = (/** @type {{ seat: string | null }} */ { seat }) =>
    seat && players(setup).every((other) => !other.seat.seat || !other.bot);
  const seats = players(setup).map(({ seat, bot }) => {
    const entries = seat.bots.map(
      ({ name }) => /** @type {[string, string]} */ ([name, `Bot: ${spaced(name)}`]),
    );
    const choose = (/** @type {string} */ kind) => {
      setup.bots[seat.name] = kind;
      controls.repaint();
    };
    return field(
      (picksSides(seat) && seat.seat) || seat.title,
      select({}, [["", "A person"], ...entries], bot, choose),
      seat.bots.find(({ name }) => name === bot)?.doc ??
        (picksSides(seat) ? "The players pick their sides in the game." : ""),
    );
  });
  return h("div.setup.paper", {}, [
    h(
      "div",
      {},
      h("h1", {}, title),
      h("div.story", {}, paragraphs(story)),
      picture && drawing(picture),
    ),
    h("div", {}, [
      h("h2.chapter", {}, "Seats"),
      h("div", {}, seats),
      h("div.start", {}, [
        button("primary", "Start the game", () => controls.start(bots), {
          disabled: controls.isStarting,
        }),
        controls.isStarting &&
          h("p.faint", { role: "status" }, "Starting. A bot that is learning needs a few seconds."),
        controls.isReplacing && h("p.faint", {}, "This ends the game that is running."),
        controls.refusal && h("p.refusal", { role: "alert" }, `${capital(controls.refusal)}.`),
      ]),
      options.length > 0 && h("h2.chapter", {}, "Options"),
      options.map((option) =>
        field(capital(spaced(option.name)), optionControl(option, setup, controls), option.doc),
      ),
    ]),
  ]);
}

/** @param {string} picture SVG drawn by the server, which has escaped all text in it */
function drawing(picture) {
  const frame = h("div.picture");
  frame.innerHTML = picture;
  return frame;
}

/** @param {string} name @param {HTMLElement} control @param {string} doc */
function field(name, control, doc) {
  return h(
    "div.field",
    { "data-key": name },
    h("label", {}, h("b", {}, name), control),
    h("div.doc", {}, paragraphs(doc)),
  );
}

/** @param {OptionEntry} option @param {Setup} setup @param {Controls} controls */
function optionControl({ name, type, value, values, range }, setup, { setOption }) {
  const now = String(setup.options[name] ?? value);
  if (type === "bool")
    return h("input", {
      type: "checkbox",
      checked: now === "true",
      onchange: (event) => setOption(name, String(event.target.checked)),
    });
  if (values?.length)
    return select(
      {},
      values.map((one) => [String(one), spaced(plain(one))]),
      now,
      (chosen) => setOption(name, chosen),
    );
  const limits =
    type === "int"
      ? { type: "number", min: range && String(range[0]), max: range && String(range[1]) }
      : {};
  const title = range && `From ${range[0]} to ${range[1]}`;
  return h("input", {
    ...limits,
    title,
    value: now,
    onchange: (event) => setOption(name, event.target.value),
  });
}
