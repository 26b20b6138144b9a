// A study on all cores. Workers share no memory, so each runs the whole study, plays its share of the games, and passes on what came of them.

import { keepLesson, lessons } from "../project/store.js";
import { CoreWorker } from "./client.js";

/** A round of a lesson has no more parts than this. */
const MOST_WORKERS = 16;

/** @typedef {{ label: string, done: number, steps: number }} Progress */

export class Crew {
  /** @type {CoreWorker[]} */
  #workers = [];

  /**
   * @param {Study} study
   * @param {Files} files
   * @param {(progress: Progress) => void} show
   * @returns {Promise<Findings>}
   */
  async run(study, files, show) {
    this.stop();
    const count = Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS);
    const workers = (this.#workers = Array.from({ length: count }, () => new CoreWorker(Infinity)));
    const meter = new Meter(show);
    /** @type {Uint8Array[]} */
    let shares = [];
    workers.forEach((worker, rank) => {
      worker.onNews = ({ stage, steps, lesson, share }) => {
        meter.hear(rank, stage, steps);
        if (lesson && rank === 0) keepLesson(lesson[0], lesson[1]);
        if (share) shares[rank] = share;
        if (Object.keys(shares).length < count) return;
        for (const other of workers) other.reply(shares);
        shares = [];
      };
    });
    const snapshot = new Map(files);
    const known = await lessons();
    try {
      // It may have been stopped meanwhile.
      const answers = workers.map((worker, rank) =>
        worker.call("study", { study, rank, count, known }, snapshot),
      );
      if (this.#workers !== workers) workers.forEach((worker) => worker.stop());
      return (await Promise.all(answers))[0];
    } finally {
      for (const worker of workers) worker.stop();
    }
  }

  stop() {
    for (const worker of this.#workers) worker.stop();
    this.#workers = [];
  }
}

/** Adds up the workers' progress. They come to each task at different moments. */
class Meter {
  #games = { label: "Playing", done: 0, steps: 0 };
  /** @type {Progress[]} */
  #tasks = [];
  /** By worker: how many tasks it has started, and the one that it is at. @type {{ started: number, at: Progress }[]} */
  #workers = [];

  /** @param {(progress: Progress) => void} show */
  constructor(show) {
    this.show = show;
  }

  /** @param {number} rank @param {{ label?: string, steps?: number } | undefined} stage @param {number | undefined} steps */
  hear(rank, stage, steps) {
    const worker = (this.#workers[rank] ??= { started: 0, at: this.#games });
    if (stage?.label) {
      worker.at = this.#tasks[worker.started++] ??= {
        label: stage.label,
        done: 0,
        steps: stage.steps ?? 0,
      };
    } else if (stage) {
      worker.at = this.#games;
      this.#games.steps = stage.steps ?? this.#games.steps;
    }
    worker.at.done += steps ?? 0;
    if (steps || stage?.label) this.show(this.#workers[0]?.at ?? worker.at);
  }
}
