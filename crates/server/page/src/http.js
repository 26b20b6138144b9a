// All that passes to and from the server, under the link that opened the page. The studio has a
// module of its own in place of this one.

export const LINK = location.pathname.replace(/\/+$/, "");
export const UNREACHABLE = "the server cannot be reached";
const RETRY_MS = 1500;

/** Why the server would not do something, or could not be asked. */
export class Refusal extends Error {}

/** @param {string} route @param {unknown} [body] @returns {Promise<any>} */
export async function request(route, body) {
  const posting = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`${LINK}/${route}`, body === undefined ? {} : posting).catch(() => {
    throw new Refusal(UNREACHABLE);
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok)
    throw new Refusal(answer?.reason ?? `the server answered with status ${response.status}`);
  return answer;
}

/** The reason for a refusal. Any other error is a bug, and goes on up. @param {unknown} error */
export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  throw error;
}

/**
 * A browser allows only six requests to a host at a time, and an event stream would use one up for
 * each open link. So a stream serves only where a proxy does not let a WebSocket through.
 * @param {(update: Update, isFirst: boolean) => void} onUpdate
 * @param {(link: "gone" | "lost") => void} onBreak
 * @param {boolean} usesSocket
 */
export function follow(onUpdate, onBreak, usesSocket = true) {
  const source = usesSocket
    ? new WebSocket(`${location.origin.replace(/^http/, "ws")}${LINK}/socket`)
    : new EventSource(`${LINK}/events`);
  let isFirst = true;
  source.onmessage = (/** @type {MessageEvent} */ event) => {
    onUpdate(JSON.parse(event.data), isFirst);
    isFirst = false;
  };
  // A browser gives up for good on some errors, so the page does its own retrying.
  source.addEventListener(usesSocket ? "close" : "error", async () => {
    source.close();
    const status = await fetch(LINK).then(
      (response) => response.status,
      () => 0,
    );
    if (usesSocket && isFirst && status === 200) return follow(onUpdate, onBreak, false);
    onBreak(status === 404 || status === 403 ? "gone" : "lost");
    setTimeout(() => follow(onUpdate, onBreak), RETRY_MS);
  });
}
