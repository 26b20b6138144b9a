// The host's page: choose a scenario, set it up, and hand out the links.

import { button, fill, h, part } from "./dom.js";
import { reasonOf, request } from "./http.js";
import { linkSheet } from "./links.js";
import { setupSheet } from "./setup.js";
import { capital, firstSentence } from "./words.js";

/**
 * @typedef {object} Setup
 * @property {string} scenario
 * @property {Description} description
 * @property {Fields} options those that the host has changed
 * @property {Record<string, string>} bots a bot's name for each seat that has been set, or "" for a person
 */

const lobby = {
  /** @type {Listing[]} */
  scenarios: [],
  /** @type {Setup | null} */
  setup: null,
  /** @type {Links | null} */
  links: null,
  /** @type {string | null} */
  refusal: null,
  isStarting: false,
};
/** The address of each scenario's picture. @type {Map<string, string>} */
const thumbnails = new Map();
let queue = Promise.resolve();

/** @param {() => Promise<unknown>} task */
function attempt(task) {
  queue = queue.then(async () => {
    lobby.refusal = await task().then(() => null, reasonOf);
    paint();
  });
}

/** The scenario is in the address, so that Back and a reload work. */
async function followAddress() {
  const scenario = new URLSearchParams(location.hash.slice(1)).get("scenario");
  lobby.setup = null;
  if (scenario)
    lobby.setup = {
      scenario,
      description: await request("describe", { scenario, options: {} }),
      options: {},
      bots: {},
    };
  scrollTo(0, 0);
}

/** @param {Setup} setup */
function controls(setup) {
  const { scenario, options } = setup;
  return {
    refusal: lobby.refusal,
    isReplacing: Boolean(lobby.links),
    isStarting: lobby.isStarting,
    setOption: (/** @type {string} */ name, /** @type {Value} */ value) =>
      attempt(async () => {
        options[name] = value;
        setup.description = await request("describe", { scenario, options });
      }),
    start: (/** @type {() => Record<string, string>} */ bots) =>
      attempt(async () => {
        lobby.isStarting = true;
        paint();
        lobby.links = await request("start", { scenario, options, bots: bots() }).finally(
          () => (lobby.isStarting = false),
        );
        location.hash = "";
      }),
    repaint: paint,
  };
}

function paint() {
  const { scenarios, setup, links, refusal } = lobby;
  if (setup)
    return fill(
      part("lobby"),
      h(
        "div",
        { "data-key": setup.scenario },
        button("link.back", "← All scenarios", () => (location.hash = "")),
        setupSheet(setup, controls(setup)),
      ),
    );
  const cards = scenarios.map(({ name, title, story }) =>
    h(
      "a.scenario.paper",
      { href: `#${new URLSearchParams({ scenario: name })}` },
      h("div.thumb", {}, thumbnails.has(name) && h("img", { src: thumbnails.get(name), alt: "" })),
      h("h2", {}, title),
      h("p", {}, firstSentence(story)),
    ),
  );
  fill(
    part("lobby"),
    h("div", {}, [
      refusal && h("p.refusal", { role: "alert" }, `${capital(refusal)}.`),
      links && linkSheet(links),
      h("h1", {}, links ? "Or start another game" : "Choose a scenario"),
      h("div.scenarios", {}, cards),
    ]),
  );
}

/** One at a time, so that what the host asks for does not wait behind them all. */
async function fetchThumbnails() {
  for (const { name } of lobby.scenarios) {
    const description = await request("describe", { scenario: name, options: {} }).catch(reasonOf);
    if (!description.picture) continue;
    thumbnails.set(
      name,
      URL.createObjectURL(new Blob([description.picture], { type: "image/svg+xml" })),
    );
    if (!lobby.setup) paint();
  }
}

addEventListener("hashchange", () => attempt(followAddress));
attempt(async () => {
  [lobby.scenarios, lobby.links] = await Promise.all([request("scenarios"), request("game")]);
  await followAddress();
  fetchThumbnails();
});
