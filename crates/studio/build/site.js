// Builds the studio into target/studio. With `--page-only`, the core is left as it was last built.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { buildCore } from "./core.js";
import { gallery } from "./gallery.js";
import { manual } from "./manual.js";
import { BINDINGS, GAME_PAGE, PAGE, SITE } from "./places.js";

/** Only the site's own scripts run, and nothing is fetched from elsewhere or sent there. */
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; connect-src 'self'; worker-src 'self'; frame-src 'self'; " +
  "base-uri 'none'; form-action 'none'";

/** @param {string} html */
const guarded = (html) =>
  html.replace(
    "<title>",
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n    <title>`,
  );

/** The game's page is the server's own, but that it talks to the studio in place of a server. @type {import("esbuild").Plugin} */
const wiring = {
  name: "wiring",
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/http\.js$/ }, () => ({ path: join(PAGE, "game/link.js") }));
    onResolve({ filter: /^scn-core$/ }, () => ({ path: join(BINDINGS, "core.js") }));
  },
};

/** @param {Record<string, string>} entryPoints @param {Record<string, string>} define @returns {Promise<[string, Uint8Array][]>} */
async function bundle(entryPoints, define = {}) {
  const { outputFiles } = await build({
    entryPoints,
    define,
    outdir: SITE,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
    plugins: [wiring],
  });
  return outputFiles.map(({ path, contents }) => [relative(SITE, path), contents]);
}

/** @returns {[string, string | Uint8Array][]} */
function gamePage() {
  const html = readFileSync(join(GAME_PAGE, "game.html"), "utf8");
  const linked = [...html.matchAll(/href="\/page\/(.+?)"/g)].map(([, name]) => name);
  /** @type {[string, Uint8Array][]} */
  const files = linked.map((name) => [`game/${name}`, readFileSync(join(GAME_PAGE, name))]);
  return [...files, ["game/game.html", guarded(html.replaceAll('"/page/', '"'))]];
}

if (!process.argv.includes("--page-only")) buildCore();

/** @type {[string, string | Uint8Array][]} */
const files = [
  ["index.html", guarded(readFileSync(join(PAGE, "index.html"), "utf8"))],
  ["core.wasm", readFileSync(join(BINDINGS, "core_bg.wasm"))],
  ...(await bundle({
    studio: join(PAGE, "main.js"),
    worker: join(PAGE, "core/worker.js"),
    "game/game": join(GAME_PAGE, "game.js"),
    style: join(PAGE, "style/studio.css"),
    manual: join(PAGE, "style/manual.css"),
  })),
  ...gamePage(),
  ...(await gallery()),
  ...manual(),
];
const digest = files.reduce((hash, [, bytes]) => hash.update(bytes), createHash("sha256"));
const edition = { version: digest.digest("hex").slice(0, 16), files: files.map(([name]) => name) };
const worker = { "service-worker": join(PAGE, "service-worker.js") };
files.push(...(await bundle(worker, { "self.EDITION": JSON.stringify(edition) })));

rmSync(SITE, { recursive: true, force: true });
for (const [name, bytes] of files) {
  mkdirSync(dirname(join(SITE, name)), { recursive: true });
  writeFileSync(join(SITE, name), bytes);
}
console.log(`The studio is in ${SITE}.`);
