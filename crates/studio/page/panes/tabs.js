// Which pane is in front.

import { part } from "../dom.js";

/** The text has a tab only on a screen too narrow to show it beside the others. */
export const PANES = {
  text: "Text",
  map: "Map",
  ask: "Odds and tests",
  playtest: "Playtest",
  play: "Play",
  print: "Print",
  manual: "Manual",
};

class Panes extends EventTarget {
  current = "";

  /** @param {string} name */
  show(name) {
    this.current = part("bench").dataset.pane = name;
    if (name !== "text") {
      for (const pane of document.querySelectorAll(".pane"))
        pane.toggleAttribute("hidden", pane.id !== `pane-${name}`);
    }
    this.dispatchEvent(new Event("change"));
  }

  showText() {
    part("bench").classList.remove("wide");
    this.show(part("writing").offsetWidth ? this.current : "text");
  }

  /**
   * Keeps a pane up to date, but only while it is in front.
   * @param {string} name
   * @param {() => unknown} refresh
   * @returns {() => void} to call when it is out of date
   */
  whileShown(name, refresh) {
    let isStale = true;
    const catchUp = () => {
      if (!isStale || this.current !== name) return;
      isStale = false;
      refresh();
    };
    this.addEventListener("change", catchUp);
    return () => ((isStale = true), catchUp());
  }
}

export const panes = new Panes();
