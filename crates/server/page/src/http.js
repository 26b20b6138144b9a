// Requests to the server, under the link that opened the page.

export const LINK = location.pathname.replace(/\/+$/, "");
export const UNREACHABLE = "the server cannot be reached";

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
