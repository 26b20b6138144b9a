// Keeps the game up to date, and sends commands one at a time.

import { follow, reasonOf, request, UNREACHABLE } from "./http.js";
import { keepPictures } from "./pictures.js";
import { change, game, redraw, ui } from "./state.js";

const PATIENCE_MS = 5000;
const updates = new EventTarget();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {() => void} listener */
export function afterUpdate(listener) {
  updates.addEventListener("update", listener);
}

export function connect() {
  follow(apply, (link) => {
    change({ link });
    updates.dispatchEvent(new Event("update"));
  });
}

/** @param {Update} update @param {boolean} isFirst */
function apply({ log, messages, messages_kept, pictures, ...fields }, isFirst) {
  keepPictures(pictures);
  const isReplaced = fields.game !== undefined && fields.game !== game.game;
  if (isReplaced)
    change({ replay: null, inspected: null, tool: null, seen: { lines: Infinity, tokens: null } });
  if (isReplaced || isFirst) game.lines = [];
  Object.assign(game, fields);
  if (log) game.lines = [...game.lines.slice(0, log.keep), ...log.lines];
  if (messages) game.messages = [...(game.messages ?? []).slice(0, messages_kept), ...messages];
  ui.link = "live";
  if (ui.notice === UNREACHABLE) ui.notice = null;
  updates.dispatchEvent(new Event("update"));
  redraw();
}

/** Does something once all that was asked for before it is done, and shows any refusal. @param {() => unknown} task */
export function act(task) {
  change({ busy: ui.busy + 1, notice: null });
  queue = queue
    .then(task)
    .catch((error) => change({ notice: reasonOf(error) }))
    .catch(reportError)
    .finally(() => change({ busy: ui.busy - 1 }));
}

/** For a button, so that a double click is not taken for the next decision too. @param {() => unknown} task */
export function once(task) {
  return (/** @type {MouseEvent | void} */ event) => {
    const isEcho = event && event.detail > 1;
    const asked = game.decision;
    if (!isEcho) act(() => game.decision === asked && task());
  };
}

/** Sends a command that answers the game as it stands, and waits to see what came of it. @param {object} command */
export async function send(command) {
  const { ticket } = game;
  await request("command", { ...command, ticket });
  await until(() => game.ticket !== ticket);
}

/** Waits a few seconds at most for an update that makes something so. @param {() => boolean} isSo */
export function until(isSo) {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      updates.removeEventListener("update", check);
      resolve(undefined);
    };
    const check = () => (isSo() || ui.link !== "live") && finish();
    const timer = setTimeout(finish, PATIENCE_MS);
    updates.addEventListener("update", check);
    check();
  });
}
