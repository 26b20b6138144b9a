// A game in a worker, and a frame with the game's page for each reader who looks at it.

import { CoreWorker, problemsOf } from "../core/client.js";
import { coalesced, h, part } from "../dom.js";

/** How long each move of a game between bots stays on the screen. */
const WATCHING_PAUSE_MS = 400;

export class Table extends EventTarget {
  worker = new CoreWorker(90);
  /** @type {Seated | null} */
  seated = null;
  /** @type {TableNews | null} */
  news = null;
  /** Why the game cannot go on. @type {Problem[]} */
  problems = [];
  /** Of a game between bots. @type {Pace} */
  pace = "slow";
  /** By reader. @type {Map<string, HTMLIFrameElement>} */
  #frames = new Map();
  /** The readers whose pages are listening. @type {Set<string>} */
  #joined = new Set();
  #number = 0;
  #timer = 0;

  constructor() {
    super();
    addEventListener("message", ({ source, origin, data, ports: [port] }) => {
      const [reader] = [...this.#frames].find(([, frame]) => frame.contentWindow === source) ?? [];
      if (!reader || origin !== location.origin) return;
      this.#serve(reader, data).then(
        (answer) => port.postMessage({ answer }),
        (error) =>
          port.postMessage({ reason: problemsOf(error)[0]?.message ?? "the game has stopped" }),
      );
    });
  }

  /** Each game that the pages are shown has another. */
  nextNumber() {
    return ++this.#number;
  }

  /** Takes up the game that the worker has just started. A page that is open stays, and is sent it whole. @param {Seated} seated */
  async sit(seated) {
    [this.seated, this.problems] = [seated, []];
    for (const [reader, frame] of this.#frames) {
      if (reader !== "referee" && !seated.people.some(([name]) => name === reader))
        this.#close(reader, frame);
      else if (this.#joined.has(reader)) await this.worker.ask("join", { reader });
    }
    await this.playOn();
  }

  clear() {
    clearTimeout(this.#timer);
    for (const [reader, frame] of this.#frames) this.#close(reader, frame);
    [this.seated, this.news, this.problems, this.pace] = [null, null, [], "slow"];
  }

  /** With none, every page is covered. @param {string | null} reader */
  show(reader) {
    if (reader && !this.#frames.has(reader)) {
      const src = `game/game.html?${new URLSearchParams({ reader })}`;
      const frame = /** @type {HTMLIFrameElement} */ (
        h("iframe", { src, title: `The game, for ${reader}` })
      );
      this.#frames.set(reader, frame);
      part("seats").append(frame);
    }
    for (const [name, frame] of this.#frames) frame.classList.toggle("behind", name !== reader);
  }

  /** Lets the bots move, and tells the pages what has changed. */
  playOn = coalesced(async () => {
    clearTimeout(this.#timer);
    const { seated } = this;
    if (!seated) return;
    const pace = seated.people.length ? "fast" : this.pace;
    try {
      const news = await this.worker.ask("play_on", { pace });
      if (seated !== this.seated) return;
      [this.news, this.problems] = [news, news.problems];
      for (const [reader, update] of Object.entries(news.updates))
        this.#frames.get(reader)?.contentWindow?.postMessage(update, location.origin);
      if (news.is_busy && pace !== "hold")
        this.#timer = window.setTimeout(this.playOn, pace === "slow" ? WATCHING_PAUSE_MS : 0);
    } catch (error) {
      this.problems = problemsOf(error);
    }
    this.dispatchEvent(new Event("news"));
  });

  /** @param {string} reader @param {{ route: string, body: unknown }} request */
  async #serve(reader, { route, body }) {
    if (route === "query") return this.worker.ask("query", { reader, body });
    if (route === "join") {
      await this.worker.ask("join", { reader });
      this.#joined.add(reader);
    } else {
      await this.worker.ask("command", { reader, body });
      this.dispatchEvent(new Event("move"));
    }
    await this.playOn();
    return {};
  }

  /** @param {string} reader @param {HTMLIFrameElement} frame */
  #close(reader, frame) {
    frame.remove();
    this.#frames.delete(reader);
    this.#joined.delete(reader);
  }
}
