// What runs in each worker: a core, and whatever else could keep the page from answering.

import { Core, initSync } from "scn-core";
import { bytesOf, pack, Refusal, TEXTS, unpack } from "../project/archive.js";

/** @typedef {typeof services} Services */

/** @type {Core} */
let core;
/** @type {Map<string, string>} */
let lessons = new Map();
/** @type {(shares: Uint8Array[]) => void} */
let takeShares = () => {};
/** @type {string | null} */
let panic = null;

/** @param {object} news */
const tell = (news) => postMessage({ news });

Reflect.set(globalThis, "host", {
  stage: (/** @type {string=} */ label, /** @type {number=} */ steps) =>
    tell({ stage: { label, steps } }),
  progress: (/** @type {number} */ steps) => steps && tell({ steps }),
  recall: (/** @type {string} */ key) => lessons.get(key),
  keep(/** @type {string} */ key, /** @type {string} */ text) {
    lessons.set(key, text);
    tell({ lesson: [key, text] });
  },
  exchange(/** @type {Uint8Array} */ share) {
    tell({ share });
    return new Promise((resolve) => (takeShares = resolve));
  },
  panicked: (/** @type {string} */ message) => (panic = message),
});

const services = {
  ask: (/** @type {CoreRequest} */ request) => JSON.parse(core.ask(JSON.stringify(request))),

  /** @param {{ study: Study, rank: number, count: number, known: Map<string, string> }} share */
  async study({ study, rank, count, known }) {
    lessons = known;
    return JSON.parse(await core.study(JSON.stringify(study), rank, count));
  },

  /** Files as people have saved them, with each zip unpacked. @param {NamedBytes[]} given @returns {Files} */
  open: (given) => new Map(unpack(given).map(({ name, bytes }) => [name, withText(name, bytes)])),

  zip: pack,
};

/** One that is not text after all stays as bytes, and the scenario that uses it says why. @param {string} name @param {Uint8Array<ArrayBuffer>} bytes */
function withText(name, bytes) {
  if (!TEXTS.test(name)) return { bytes };
  const file = ".opened";
  try {
    core.put(file, bytes);
    return { bytes, text: services.ask({ ask: "read", file }) };
  } catch {
    return { bytes };
  } finally {
    core.put(file);
  }
}

/** @param {unknown} error */
function crash(error) {
  const fault = `The studio has met a fault of its own. Your work is safe. Please report this: ${panic}`;
  const spent = `This scenario needs more memory, or deeper nesting, than a browser has room for (${error}).`;
  postMessage({ crash: panic ? fault : spent });
}

// A study that traps does so outside any call of ours.
addEventListener("error", (event) => (event.preventDefault(), crash(event.error)));
addEventListener("unhandledrejection", (event) => (event.preventDefault(), crash(event.reason)));

addEventListener("message", async ({ data: { module, service, body, changes, shares } }) => {
  if (shares) return takeShares(shares);
  try {
    core ??= (initSync({ module }), new Core());
    for (const [name, file] of changes) core.put(name, file && bytesOf(name, file));
    postMessage({ answer: await services[/** @type {keyof Services} */ (service)](body) });
  } catch (error) {
    if (typeof error === "string") postMessage({ problems: JSON.parse(error) });
    else if (error instanceof Refusal) postMessage({ problems: error.message });
    else crash(error);
  }
});
