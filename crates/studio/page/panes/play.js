// A game against bots or at one screen. After an edit it goes on under the new rules, as far as its moves still fit.

import { problemsOf, Trouble } from "../core/client.js";
import { Crew } from "../core/crew.js";
import { attempt } from "../dialogs.js";
import { button, coalesced, field, fill, h, part, select } from "../dom.js";
import { Table } from "../game/table.js";
import { overviews } from "../overview.js";
import { project } from "../project/project.js";
import { download } from "../project/transfer.js";
import { eachFrame, problemList, progressBar } from "./problems.js";
import { panes } from "./tabs.js";

/** A game is not played again for each key. */
const PAUSE_MS = 500;
const BOT_WORDS = {
  learned: "A bot that teaches itself",
  doctrine: "Any of its doctrines",
  search: "A bot that looks ahead",
  random: "Random moves",
};

const [table, crew] = [new Table(), new Crew()];
const state = {
  /** By seat: a kind of bot, or nothing for a person. @type {Record<string, string>} */
  players: {},
  /** A playtest's game is shown, and the author's own waits. */
  isWatching: false,
  /** @type {string | null} */
  reader: null,
  /** The screen is being passed to the reader. */
  isCovered: false,
  /** @type {import("../core/crew.js").Progress | null} */
  progress: null,
  /** @type {Problem[]} */
  problems: [],
  remark: "",
  /** The revision of the files that the bots learned under. */
  taught: -1,
  /** Only moves that follow a person's replace the saved ones, so a slip that is soon mended costs none. */
  hasMoved: false,
};

const resume = coalesced(takeUp);

export function startPlay() {
  const soon = coalesced(() => (state.isWatching ? Promise.resolve() : resume()), PAUSE_MS);
  const outdate = panes.whileShown("play", () =>
    table.seated ? soon() : state.isWatching || resume(),
  );
  project.watch(outdate);
  overviews.addEventListener("change", paint);
  table.addEventListener("move", () => Object.assign(state, { hasMoved: true, remark: "" }));
  table.addEventListener("news", () => (followTurn(), paint(), keepMoves()));
  paint();
}

/** @param {string} bots those of a playtest @param {string} seed */
export async function watchGame(bots, seed) {
  crew.stop();
  await resume.settled();
  leave({ isWatching: true });
  panes.show("play");
  await table.worker
    .ask("watch", { bots, seed, number: table.nextNumber() })
    .then((it) => table.sit(it), fail);
}

/** @param {unknown} error */
function fail(error) {
  state.problems = problemsOf(error).slice(0, 1);
  paint();
}

/** @param {Partial<typeof state>} changes */
function leave(changes) {
  table.clear();
  Object.assign(state, {
    isWatching: false,
    reader: null,
    isCovered: false,
    problems: [],
    remark: "",
    ...changes,
  });
  paint();
}

/** @param {SeatEntry} seat @param {number} index */
const playerOf = ({ name, bots }, index) => {
  const chosen = state.players[name];
  return chosen === "" || bots.some((bot) => bot.name === chosen)
    ? chosen
    : index
      ? bots[0].name
      : "";
};

function begin() {
  const kinds = (overviews.latest?.seats ?? []).map((seat, index) => [
    seat.name,
    playerOf(seat, index),
  ]);
  const bots = kinds.filter(([, kind]) => kind).map((pair) => pair.join("="));
  project.note({
    game: { bots, seed: crypto.getRandomValues(new Uint32Array(1))[0], lesson: null, steps: null },
  });
  resume();
}

function abandon() {
  project.note({ game: null });
  leave({});
}

function teachAgain() {
  if (project.notes.game) project.note({ game: { ...project.notes.game, lesson: null } });
  resume();
}

/** Plays the saved game under the rules as they stand. A lesson from before an edit serves while it still compiles. */
async function takeUp() {
  const [subject, files, { revision }] = [project.subject(), new Map(project.files), project];
  const seat = () => {
    const { game } = project.notes;
    return game
      ? table.worker.ask("play", { game: { ...game, subject }, number: table.nextNumber() }, files)
      : null;
  };
  if (!project.notes.game) return;
  try {
    let seated = await seat();
    if (!seated) {
      await teach(subject, files);
      [seated, state.taught] = [await seat(), revision];
    }
    if (!project.notes.game || state.isWatching) return;
    if (!seated) throw new Trouble("No bot could learn these rules.");
    const { moves, kept_moves } = seated;
    const remark =
      kept_moves < moves
        ? `Under these rules, the first ${kept_moves} of the ${moves} moves still fit. The game goes on from there.`
        : moves > 0 && table.seated && "Every move so far still fits the new rules.";
    Object.assign(state, { problems: [], hasMoved: !moves, remark: remark || "" });
    await table.sit(seated);
  } catch (error) {
    if (!table.seated && !project.notes.game?.steps) project.note({ game: null });
    fail(error);
  }
}

/** @param {ScenarioAsked} subject @param {Files} files */
async function teach(subject, files) {
  const repaint = eachFrame(paint);
  const show = (/** @type {typeof state.progress} */ progress) => (
    (state.progress = progress),
    repaint()
  );
  show({ label: "Learning to play", done: 0, steps: 0 });
  const study = {
    subject,
    bots: [],
    seed: 0,
    learning: 1,
    task: /** @type {const} */ ({ name: "lesson" }),
  };
  const { bots: lesson } = await crew.run(study, files, show).finally(() => show(null));
  if (project.notes.game) project.note({ game: { ...project.notes.game, lesson } });
}

const keepMoves = coalesced(async () => {
  const { game } = project.notes;
  if (!game || state.isWatching || !state.hasMoved || !table.seated?.people.length) return;
  const steps = await table.worker.ask("steps", {}).catch(() => null);
  if (steps && game === project.notes.game && !state.isWatching)
    project.note({ game: { ...game, steps } });
});

/** At one screen, the page in front is that of whoever must decide. */
function followTurn() {
  const { people = [], has_secrets } = table.seated ?? {};
  const { asked = [] } = table.news ?? {};
  const isKnown = state.reader === "referee" || people.some(([name]) => name === state.reader);
  const stays =
    isKnown && (state.reader === "referee" || !asked.length || asked.includes(state.reader ?? ""));
  if (!stays)
    lookAs(asked[0] ?? people[0]?.[0] ?? "referee", Boolean(has_secrets) && people.length > 1);
}

/** @param {string} reader @param {boolean} isCovered */
function lookAs(reader, isCovered = false) {
  Object.assign(state, { reader, isCovered });
  table.show(isCovered ? null : reader);
  paint();
}

function seatingForm() {
  const seats = overviews.latest?.seats ?? [];
  const control = (/** @type {SeatEntry} */ seat, /** @type {number} */ index) => {
    /** @type {[string, string][]} */
    const bots = seat.bots.map(({ name }) => [
      name,
      Reflect.get(BOT_WORDS, name) ?? `The doctrine ${name}`,
    ]);
    const choose = (/** @type {string} */ kind) => ((state.players[seat.name] = kind), paint());
    return field(
      seat.title,
      select({ "data-key": seat.name }, [["", "A person"], ...bots], playerOf(seat, index), choose),
    );
  };
  return h(
    "div.padded",
    { "data-key": "seating" },
    h("h2", {}, "Who plays?"),
    h("div.fields", {}, seats.map(control)),
    h("p", {}, button("primary", "Start the game", begin, { disabled: !overviews.latest })),
    h(
      "p.faint",
      {},
      "People take turns at this screen. You can change the rules as you play, and the game goes on under them.",
    ),
  );
}

function gameBar() {
  const { people = [] } = table.seated ?? {};
  const setPace = (/** @type {Pace} */ pace) => () => ((table.pace = pace), table.playOn());
  const saveRecord = async () =>
    download(`${project.stem()}-game.jsonl`, await table.worker.ask("record", {}));
  const isRunning = table.seated && !people.length && !table.news?.is_over;
  return h(
    "div.tools",
    { "data-key": "bar" },
    people.length > 0 &&
      field(
        "See as",
        select({}, [...people, ["referee", "The referee"]], state.reader ?? "", lookAs),
      ),
    isRunning && [
      table.pace === "hold"
        ? button("tool", "Go on", setPace("slow"))
        : button("tool", "Pause", setPace("hold")),
      button("tool", "Skip to the end", setPace("fast")),
    ],
    state.isWatching
      ? button("tool", "Stop watching", () => (leave({}), resume()))
      : [
          button("tool", "New game", abandon),
          project.notes.game?.lesson &&
            state.taught !== project.revision &&
            button("tool", "Teach the bot again", teachAgain, {
              title: "It may have learned under earlier rules",
            }),
        ],
    table.seated &&
      button("tool", "Save the record", attempt(saveRecord), {
        title: "For scn replay. It holds every secret.",
      }),
    h("span.faint", { role: "status" }, state.remark),
  );
}

function paint() {
  const { progress, isCovered, reader } = state;
  const title = table.seated?.people.find(([name]) => name === reader)?.[1];
  fill(
    part("play-controls"),
    project.notes.game || state.isWatching ? gameBar() : seatingForm(),
    progress &&
      h(
        "div.padded",
        {},
        progressBar(progress, () => crew.stop()),
      ),
    problemList([...state.problems, ...table.problems]),
    isCovered &&
      reader &&
      h(
        "div.cover",
        {},
        h("h2", {}, `Pass the screen to ${title}`),
        button("primary", `I am ${title}`, () => lookAs(reader)),
      ),
  );
}
