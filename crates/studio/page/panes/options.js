// The scenario's options as controls. A value that is tried here holds in every pane, and Keep writes it into the text.

import { attempt } from "../dialogs.js";
import { button, field, fill, h, part, select } from "../dom.js";
import { applyChanges } from "../editor/editor.js";
import { easel, overviews } from "../overview.js";
import { project } from "../project/project.js";

export function startOptions() {
  overviews.addEventListener("change", paint);
  project.addEventListener("options", paint);
  paint();
}

/** Those that still differ from the text. @returns {[string, string][]} */
function tried() {
  const differs = (/** @type {[string, string]} */ [name, value]) =>
    overviews.latest?.options.some((option) => option.name === name && option.value !== value);
  return Object.entries(project.notes.options ?? {}).filter(differs);
}

/** @param {[string, string][]} values */
export function tryOptions(values) {
  project.note({ options: Object.fromEntries([...tried(), ...values]) });
}

async function keep() {
  project.note({ options: Object.fromEntries(tried()) });
  await overviews.refresh.settled();
  const { revision } = project;
  const changes = await easel.ask("keep_options", {}, project.files);
  if (revision !== project.revision) return;
  applyChanges(changes);
  project.note({ options: {} });
}

function paint() {
  const [options, changed] = [overviews.latest?.options ?? [], new Map(tried())];
  // A value that the text has caught up with must not come back when the text changes again.
  if (
    overviews.revision === project.revision &&
    overviews.latest &&
    changed.size < Object.keys(project.notes.options ?? {}).length
  )
    return project.note({ options: Object.fromEntries(changed) });
  part("options").hidden = !options.length;
  const trying = [...changed].map(([name, value]) => `${name} = ${value}`).join(", ");
  fill(
    part("options"),
    h(
      "summary",
      {},
      "Options",
      trying && [
        h("strong", {}, ` Trying ${trying} `),
        button("tool.fix", "Keep", attempt(keep), { title: "Write these into the text" }),
        button("tool.fix", "Reset", () => project.note({ options: {} })),
      ],
    ),
    h(
      "div.fields",
      {},
      options.map((option) =>
        field(option.name, control(option, changed.get(option.name) ?? option.value), option.doc),
      ),
    ),
  );
}

/** @param {OptionEntry} option @param {string} value */
function control({ name, type, values, range }, value) {
  const change = (/** @type {string} */ fresh) => tryOptions([[name, fresh.trim()]]);
  if (values)
    return select(
      { "data-key": name },
      values.map((it) => [it, it]),
      value,
      change,
    );
  const [min, max] = type === "int" && range ? range.map(Number) : [];
  return h("input", {
    "data-key": name,
    type: type === "int" ? "number" : "text",
    min,
    max,
    value,
    onchange: (event) => change(event.target.value),
  });
}
