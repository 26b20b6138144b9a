// Stands in for the game page's `http.js`. The page is in a frame, and its host is the studio round it.

export const LINK = location.search;
export const UNREACHABLE = "the game has stopped";

export class Refusal extends Error {}

/** @param {string} route @param {unknown} [body] @returns {Promise<any>} */
export function request(route, body) {
  const { port1, port2 } = new MessageChannel();
  parent.postMessage({ route, body }, location.origin, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if ("reason" in data) reject(new Refusal(data.reason));
      else resolve(data.answer);
    };
  });
}

/** @param {unknown} error */
export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/** @param {(update: Update, isFirst: boolean) => void} onUpdate */
export function follow(onUpdate) {
  addEventListener("message", ({ source, origin, data }) => {
    if (source === parent && origin === location.origin) onUpdate(JSON.parse(data), false);
  });
  request("join");
}
