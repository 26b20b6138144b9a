// The scenario as it last compiled, which the map and the controls of the other panes are made from.

import { CoreWorker, problemsOf } from "./core/client.js";
import { coalesced, part } from "./dom.js";
import { project } from "./project/project.js";

/** Long enough to take in a burst of keys, and short enough not to be felt. */
export const TYPING_PAUSE_MS = 25;

/** It has a worker to itself, so that a slow set-up never holds up the editor. */
export const easel = new CoreWorker(20);

class Overviews extends EventTarget {
  /** @type {Overview | null} */
  latest = null;
  /** Why the text as it stands gives none. @type {Problem[]} */
  problems = [];
  /** @type {Viewpoint} */
  viewpoint = { seat: null, map: null, seed: 1 };
  /** That of the files which these are of. */
  revision = -1;

  refresh = coalesced(async () => {
    const { revision } = project;
    try {
      this.latest = await easel.ask(
        "overview",
        { subject: project.subject(), viewpoint: this.viewpoint },
        project.files,
      );
      this.problems = [];
      const { entry, title } = this.latest;
      if (entry !== project.notes.entry || title !== project.title) {
        project.title = title;
        project.note({ entry });
      }
    } catch (error) {
      this.problems = problemsOf(error);
    }
    this.revision = revision;
    this.dispatchEvent(new Event("change"));
    part("results").ariaBusy = String(revision !== project.revision);
  }, TYPING_PAUSE_MS);

  /** @param {Partial<Viewpoint>} changes */
  look(changes) {
    this.viewpoint = { ...this.viewpoint, ...changes };
    this.refresh();
  }
}

export const overviews = new Overviews();

export function startOverviews() {
  const outdate = () => ((part("results").ariaBusy = "true"), overviews.refresh());
  project.watch(outdate);
  project.addEventListener("active", outdate);
  outdate();
}
