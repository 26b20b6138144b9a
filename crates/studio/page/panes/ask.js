// Exact odds as a chart, and the scenario's tests. Both follow the text.

import { CoreWorker, problemsOf } from "../core/client.js";
import { coalesced, fill, h, part, prose } from "../dom.js";
import { project } from "../project/project.js";
import { passageLink, problemList } from "./problems.js";
import { panes } from "./tabs.js";

const PAUSE_MS = 250;
const MOST_BARS = 300;
const LONGEST_FRACTION = 32;

const [oddsWorker, testWorker] = [new CoreWorker(30), new CoreWorker(60)];
let expression = "2d6";

/** @param {unknown} error */
const firstProblem = (error) => problemList(problemsOf(error).slice(0, 1));

const reckon = coalesced(async () => {
  const asked =
    expression.trim() &&
    oddsWorker.ask("odds", { subject: project.subject(), expression }, project.files);
  fill(part("odds"), asked && (await asked.then(chart, firstProblem)));
}, PAUSE_MS);

const runTests = coalesced(async () => {
  const asked = testWorker.ask("tests", { subject: project.subject() }, project.files);
  fill(part("tests"), await asked.then(results, firstProblem));
}, PAUSE_MS);

export function startAsking() {
  const [odds, tests] = [
    h("div", { id: "odds" }),
    h("div", { id: "tests" }, h("p.faint", {}, "Running…")),
  ];
  const oninput = (/** @type {any} */ event) => ((expression = event.target.value), reckon());
  part("pane-ask").append(
    h("h2", {}, "Exact odds"),
    h(
      "p.faint",
      {},
      prose(
        "Write some dice, such as `4d6kh3` or `2d6 >= 8`, or one of the scenario's own rolls with its values.",
      ),
    ),
    h("input.expression", {
      value: expression,
      "aria-label": "Dice or a roll",
      spellcheck: "false",
      oninput,
    }),
    odds,
    h("h2", {}, "Tests"),
    tests,
  );
  const outdate = panes.whileShown("ask", () => (reckon(), runTests()));
  project.watch(outdate);
  project.addEventListener("active", outdate);
}

/** @param {OddsChart} odds */
function chart({ outcomes, has_order, mean, notes }) {
  const likeliest = outcomes.reduce((most, { chance }) => Math.max(most, chance), 0);
  const least =
    outcomes.map(({ chance }) => chance).sort((one, other) => other - one)[MOST_BARS - 1] ?? 0;
  const bars = outcomes.filter(({ chance }) => chance >= least).slice(0, MOST_BARS);
  const fits = bars.every(({ exactly }) => exactly.length <= LONGEST_FRACTION);
  const row = (/** @type {OddsBar} */ { value, exactly, chance, percent, or_more }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, value),
      h("td.track", {}, h("span", { style: `width: ${(100 * chance) / likeliest}%` })),
      h("td", { title: exactly }, percent),
      has_order && h("td", {}, or_more),
      fits && h("td", {}, exactly),
    );
  const headings = ["", "", "chance", has_order && "or more", fits && "exactly"].filter(
    (it) => it !== false,
  );
  return [
    h(
      "table.chart",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((it) => h("th", {}, it)),
        ),
      ),
      h("tbody", {}, bars.map(row)),
    ),
    bars.length < outcomes.length &&
      h("p.faint", {}, `These are the likeliest ${bars.length} of ${outcomes.length} results.`),
    has_order && mean !== null && h("p", {}, `The mean is ${Number(mean.toFixed(2))}.`),
    notes.map((note) => h("p.faint", {}, note)),
  ];
}

/** @param {TestResult[]} tests */
function results(tests) {
  if (!tests.length)
    return h(
      "p.faint",
      {},
      prose(
        "There are none yet. A `test` sets out a position, fixes the dice, and says what must happen.",
      ),
    );
  const failed = tests.filter(({ problems }) => problems.length);
  const item = (/** @type {TestResult} */ { name, passage, problems }) =>
    h(
      `li.${problems.length ? "failed" : "passed"}`,
      {},
      passage ? passageLink(passage, name) : name,
      problemList(problems),
    );
  return [
    h("p", {}, `${tests.length - failed.length} passed, ${failed.length} failed.`),
    h("ul.tests", {}, [...failed, ...tests.filter((test) => !failed.includes(test))].map(item)),
  ];
}
