// A worker with a core in it. One that runs away or fails is ended, and the next request starts another.

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** Why the core would not, or could not, do something. */
export class Trouble extends Error {
  /** @param {Problem[] | string} problems */
  constructor(problems) {
    const all =
      typeof problems === "string" ? [{ message: problems, hints: [], passage: null }] : problems;
    super(all[0]?.message);
    this.problems = all;
  }
}

/** Any other error is a bug, and goes on up. @param {unknown} error */
export function problemsOf(error) {
  if (error instanceof Trouble) return error.problems;
  throw error;
}

export function coreModule() {
  compiled ??= fetch("core.wasm")
    .then((response) => response.arrayBuffer())
    .then(WebAssembly.compile)
    .catch(() => {
      compiled = undefined;
      throw new Trouble("The studio could not be loaded. Check your connection, and reload.");
    });
  return compiled;
}

export class CoreWorker {
  /** @type {Worker | null} */
  #worker = null;
  /** As the worker has them. @type {Files} */
  #sent = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {(trouble: Trouble) => void} */
  #fail = () => {};
  /** It changes when all that the worker knew is lost. */
  life = 0;
  /** Is told what the worker says before it answers. @type {(news: any) => void} */
  onNews = () => {};

  /** @param {number} seconds how long a request may take */
  constructor(seconds) {
    this.seconds = seconds;
  }

  /**
   * @template {Asked} A
   * @param {A} ask
   * @param {Particulars<A>} particulars
   * @param {Files} [files] those that the core should have by then
   * @returns {Promise<Answers[A]>}
   */
  ask(ask, particulars, files) {
    return this.call("ask", { ask, ...particulars }, files);
  }

  /** @param {keyof import("./worker.js").Services} service @param {unknown} body @param {Files} [files] @returns {Promise<any>} */
  call(service, body, files) {
    const [life, snapshot] = [this.life, files && new Map(files)];
    const answer = this.#queue.then(async () => {
      const module = await coreModule();
      // Whoever waited behind a runaway is not kept waiting for another.
      if (life !== this.life) throw new Trouble([]);
      return this.#send({
        module,
        service,
        body,
        changes: snapshot ? this.#changes(snapshot) : [],
      });
    });
    this.#queue = answer.catch(() => {});
    return answer;
  }

  /** @param {unknown} shares what the other workers of a study have sent */
  reply(shares) {
    this.#worker?.postMessage({ shares });
  }

  /** @param {Trouble} why */
  stop(why = new Trouble([])) {
    this.#worker?.terminate();
    [this.#worker, this.#sent] = [null, new Map()];
    this.life += 1;
    this.#fail(why);
  }

  /** @param {Files} files */
  #changes(files) {
    const names = new Set([...files.keys(), ...this.#sent.keys()]);
    const changed = [...names].filter((name) => files.get(name) !== this.#sent.get(name));
    this.#sent = files;
    return changed.map((name) => [name, files.get(name)]);
  }

  /** @param {object} message */
  #send(message) {
    const worker = (this.#worker ??= new Worker("worker.js", { type: "module" }));
    const giveUp = () =>
      this.stop(
        new Trouble(
          `This was stopped after ${this.seconds} seconds. The scenario may be too large, or a rule may never end.`,
        ),
      );
    const timer = Number.isFinite(this.seconds)
      ? setTimeout(giveUp, 1000 * this.seconds)
      : undefined;
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      worker.onerror = () => this.stop(new Trouble("The studio could not be started. Reload it."));
      worker.onmessage = ({ data }) => {
        if ("news" in data) this.onNews(data.news);
        else if ("crash" in data) this.stop(new Trouble(data.crash));
        else if ("problems" in data) reject(new Trouble(data.problems));
        else resolve(data.answer);
      };
      worker.postMessage(message);
    }).finally(() => clearTimeout(timer));
  }
}

/** For whatever is asked now and then, and soon answered. */
export const errands = new CoreWorker(60);
