// Asks the built core directly, in a worker of the page, as the studio's own panes do.

/** Gives the page `ask(request)` and `study(study)`, on a worker with a bundled scenario's files. */
export function loadScenario(page, name) {
  return page.evaluate(async (from) => {
    window.worker?.terminate();
    window.compiled ??= await WebAssembly.compile(await (await fetch("core.wasm")).arrayBuffer());
    const worker = (window.worker = new Worker("worker.js", { type: "module" }));
    const call = (service, body, changes = []) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => {
          if (data.news?.share) worker.postMessage({ shares: [data.news.share] });
          else if ("answer" in data) resolve(data.answer);
          else if (!data.news) reject(new Error(JSON.stringify(data)));
        };
        worker.postMessage({ module: window.compiled, service, body, changes });
      });
    const made = await call("ask", { ask: "start", from, stem: "copy" });
    const bytes = (base64) => Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
    await call(
      "ask",
      { ask: "read", file: "" },
      made.map((it) => [it.name, { bytes: bytes(it.base64) }]),
    );
    const subject = { files: ["copy.scn"], options: {} };
    window.ask = (request) => call("ask", request);
    window.study = (study) =>
      call("study", { study: { subject, ...study }, rank: 0, count: 1, known: new Map() });
  }, name);
}

export async function bundled(page) {
  return page.evaluate(async () =>
    (await (await fetch("gallery.json")).json()).scenarios.map(({ name }) => name),
  );
}
