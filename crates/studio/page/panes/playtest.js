// A verdict, a sweep or a tuning, on all cores.

import { problemsOf } from "../core/client.js";
import { Crew } from "../core/crew.js";
import { button, field, fill, frame, h, part, prose, select, tick } from "../dom.js";
import { overviews } from "../overview.js";
import { project } from "../project/project.js";
import { download } from "../project/transfer.js";
import { tryOptions } from "./options.js";
import { watchGame } from "./play.js";
import { eachFrame, problemList, progressBar } from "./problems.js";

/** @type {[string, string][]} */
const QUESTIONS = [
  ["sim", "Is it fair?"],
  ["sweep", "What does an option change?"],
  ["tune", "Which setting meets a target?"],
];
const BUTTONS = { sim: "Playtest", sweep: "Sweep", tune: "Tune" };
/** @type {[string, string][]} */
const BOTS = [
  ["", "Doctrines, or else learned"],
  ["learned", "All learned"],
  ["random", "All at random"],
];
/** @type {[string, string][]} */
const LEARNING = [
  ["0.1", "A glance"],
  ["0.3", "Short"],
  ["1", "Usual"],
  ["3", "Long"],
  ["10", "Very long"],
];
const MOST_VARIED = 3;

const crew = new Crew();
const form = {
  question: /** @type {keyof BUTTONS} */ ("sim"),
  games: { sim: 1000, sweep: 1000, tune: 20_000 },
  seed: 1,
  bots: "",
  learning: "1",
  challenge: false,
  /** Values that have not been typed are the usual ones. @type {{ name: string, values?: string }[]} */
  varied: [{ name: "" }],
  target: { name: "", value: /** @type {string | undefined} */ (undefined) },
};
const run = {
  /** @type {import("../core/crew.js").Progress | null} */
  progress: null,
  /** @type {Findings | null} */
  findings: null,
  /** @type {Problem[]} */
  problems: [],
  /** What the findings are of. */
  basis: "",
};

const basis = () => JSON.stringify([project.revision, project.notes.options]);

export function startPlaytest() {
  overviews.addEventListener("change", paint);
  const report = frame("report");
  // A report runs no script, so its buttons are worked from here.
  report.onload = () =>
    report.contentDocument?.addEventListener("click", ({ target }) => {
      const seed = /** @type {Element} */ (target)
        .closest("[data-seed]")
        ?.getAttribute("data-seed");
      if (seed && run.findings?.bots) watchGame(run.findings.bots, seed);
    });
  paint();
}

/** A few values round the option's own, or all if they can be listed. @param {OptionEntry} option */
function usualValues({ type, value, values, range }) {
  if (values || type !== "int") return values?.join(",") ?? value;
  const [own, [least, most]] = [Number(value), range?.map(Number) ?? [0, Infinity]];
  const step = Math.max(1, Math.round(Math.abs(own) / 8));
  const ends = [Math.max(own - 2 * step, Math.min(least, own)), Math.min(own + 2 * step, most)];
  return ends.join("..") + (step > 1 ? `:${step}` : "");
}

/** The form's choices, with those filled in that have not been made or no longer fit. */
function choices() {
  const { options = [], seats = [], measures = [] } = overviews.latest ?? {};
  const varied = form.varied.flatMap(({ name, values }, index) => {
    const option = options.find((it) => it.name === name) ?? options[index];
    return option
      ? [{ name: option.name, values: (option.name === name && values) || usualValues(option) }]
      : [];
  });
  const aims = [...seats.map(({ name }) => name), "turns", ...measures];
  const name = aims.includes(form.target.name) ? form.target.name : aims[0];
  const usual =
    aims.indexOf(name) < seats.length ? `${Math.round(100 / Math.max(seats.length, 2))}%` : "10";
  return { options, seats, varied, aims, target: { name, value: form.target.value ?? usual } };
}

async function start() {
  const { question: name, seed, bots, learning, challenge } = form;
  const { varied, target } = choices();
  const vary = varied.map((it) => `${it.name}=${it.values}`);
  const task = {
    name,
    games: form.games[name],
    challenge,
    vary,
    targets: [`${target.name}=${target.value}`],
  };
  const study = {
    subject: project.subject(),
    bots: bots ? [bots] : [],
    seed,
    learning: Number(learning),
    task,
  };
  Object.assign(run, { progress: { label: "Starting", done: 0, steps: 0 }, problems: [] });
  paint();
  const [repaint, started] = [eachFrame(paint), basis()];
  try {
    const findings = await crew.run(
      study,
      project.files,
      (progress) => ((run.progress = progress), repaint()),
    );
    Object.assign(run, { findings, problems: findings.problems, basis: started });
    frame("report").srcdoc = findings.html ?? "";
  } catch (error) {
    run.problems = problemsOf(error).slice(0, 3);
  }
  run.progress = null;
  paint();
}

/** @param {Partial<typeof form>} changes */
function change(changes) {
  Object.assign(form, changes);
  paint();
}

/** @param {number} value @param {number} min @param {number} max @param {(value: number) => unknown} take */
function whole(value, min, max, take) {
  return h("input", {
    type: "number",
    required: true,
    min,
    max,
    value,
    oninput: (event) => take(Number(event.target.value)),
  });
}

function variedControls() {
  const { options, seats, varied, aims, target } = choices();
  if (!options.length)
    return h(
      "p",
      {},
      prose(
        "This scenario has no options yet. Make a number into one, as in `option attackers: int in 1..8 = 5`.",
      ),
    );
  const set = (/** @type {number} */ index, /** @type {typeof form.varied[0]} */ one) =>
    change({ varied: Object.assign([...varied], { [index]: one }) });
  const rows = varied.map(({ name, values }, index) =>
    h(
      "div.fields",
      {},
      field(
        "Vary",
        select(
          {},
          options.map((it) => [it.name, it.name]),
          name,
          (name) => set(index, { name }),
        ),
      ),
      field(
        "Values",
        h("input.long", {
          value: values,
          oninput: (event) => set(index, { name, values: event.target.value }),
        }),
        "As in 4..8, or 10..50:10 for steps of 10, or 1,3,9",
      ),
      index > 0
        ? button("link", "Remove", () =>
            change({ varied: varied.filter((_, other) => other !== index) }),
          )
        : varied.length < Math.min(options.length, MOST_VARIED) &&
            button("link", "Vary another too", () => change({ varied: [...varied, { name: "" }] })),
    ),
  );
  const words = (/** @type {string} */ aim) =>
    seats.some(({ name }) => name === aim) ? `Wins for ${aim}` : aim;
  const aim = h(
    "div.fields",
    {},
    field(
      "Aim at",
      select(
        {},
        aims.map((it) => [it, words(it)]),
        target.name,
        (name) => change({ target: { name, value: undefined } }),
      ),
    ),
    field(
      "Target",
      h("input", {
        value: target.value,
        oninput: (event) => change({ target: { ...target, value: event.target.value } }),
      }),
    ),
  );
  return [rows, form.question === "tune" && aim];
}

function controls() {
  const { question, games } = form;
  const onsubmit = (/** @type {Event} */ event) => (
    event.preventDefault(),
    run.progress || start()
  );
  const ask = (/** @type {string} */ it) => change({ question: /** @type {keyof BUTTONS} */ (it) });
  const settings = [
    field(
      "Learning",
      select({}, LEARNING, form.learning, (learning) => change({ learning })),
      "How long the bots may teach themselves",
    ),
    field(
      "Bots",
      select({}, BOTS, form.bots, (bots) => change({ bots })),
    ),
    field(
      "Games",
      whole(games[question], question === "tune" ? 200 : 1, 1e9, (it) => (games[question] = it)),
      question === "sweep" ? "For each setting" : "In all",
    ),
    field(
      "Seed",
      whole(form.seed, 0, 2 ** 32 - 1, (it) => (form.seed = it)),
      "The same seed gives the same dice",
    ),
    question === "sim" &&
      tick(
        "Challenge",
        form.challenge,
        (challenge) => change({ challenge }),
        "Let the learner try to overturn the result",
      ),
  ];
  const go = [
    h("button.primary", {}, BUTTONS[question]),
    select({ "aria-label": "Question" }, QUESTIONS, question, ask),
  ];
  return h(
    "form",
    { onsubmit },
    run.progress ? progressBar(run.progress, () => crew.stop()) : h("div.row", {}, go, downloads()),
    h("div", {}, question !== "sim" && variedControls()),
    h("div.fields", {}, settings),
  );
}

function downloads() {
  const { html, csv, json } = run.findings ?? {};
  const save = (
    /** @type {string} */ words,
    /** @type {string} */ ending,
    /** @type {string} */ text,
  ) => button("link", words, () => download(`${project.stem()}-playtest.${ending}`, text));
  return [
    html && save("Save the report", "html", html),
    csv && save("Save as CSV", "csv", csv),
    json !== undefined && save("Save as JSON", "json", JSON.stringify(json, null, 2)),
  ];
}

/** @param {TuningTable} tuning */
function tuningResult({ is_reached, best, rows: [headings, ...rows], notes }) {
  const setting = best.map(([name, value]) => `${name} = ${value}`).join(", ");
  return h(
    "section.tuning",
    {},
    h(
      "h2",
      {},
      is_reached ? `Use ${setting}` : `No setting reaches the target. The nearest is ${setting}.`,
    ),
    notes.map((note) => h("p", {}, prose(note))),
    h(
      "p",
      {},
      button("plain", "Try this setting", () => tryOptions(best)),
    ),
    h(
      "table.chart",
      {},
      h(
        "tr",
        {},
        headings.map((it) => h("th", {}, it)),
      ),
      rows.map((row) =>
        h(
          "tr",
          {},
          row.map((it) => h("td", {}, it)),
        ),
      ),
    ),
  );
}

function paint() {
  const { findings, problems, progress } = run;
  frame("report").hidden = !findings?.html;
  fill(
    part("playtest-controls"),
    controls(),
    problemList(problems),
    findings &&
      run.basis !== basis() &&
      h("p.stale", {}, "The scenario has changed since these games were played."),
    findings?.tuning && tuningResult(findings.tuning),
    !findings &&
      !progress &&
      h(
        "p.faint",
        {},
        "Bots teach themselves your rules, play them many times, and say whether the game is fair and how far to trust that.",
      ),
  );
}
