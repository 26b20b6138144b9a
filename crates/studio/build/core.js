// Builds the core to WebAssembly.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BINDINGS, ROOT, TARGET } from "./places.js";

const TRIPLE = "wasm32-unknown-unknown";
const MEGABYTE = 1 << 20;
/** The stack is for the deepest nesting that the compiler allows. With a bound on its memory, a runaway ends one worker and not the tab. */
const LINKING = [`-zstack-size=${8 * MEGABYTE}`, `--max-memory=${1024 * MEGABYTE}`];

/** A toolchain for WebAssembly alone, where the usual one has no such target. */
const toolchain = process.env.SCN_WASM_TOOLCHAIN;
/** @param {string} name */
const tool = (name) => (toolchain ? join(toolchain, "bin", name) : name);

/** @param {string} program @param {string[]} words @param {NodeJS.ProcessEnv} more */
function run(program, words, more = {}) {
  execFileSync(program, words, { cwd: ROOT, stdio: "inherit", env: { ...process.env, ...more } });
}

export function buildCore() {
  const question = ["--print", "target-libdir", "--target", TRIPLE];
  if (!existsSync(execFileSync(tool("rustc"), question, { encoding: "utf8" }).trim()))
    run("rustup", ["target", "add", TRIPLE]);
  const what = ["-p", "scn-studio", "--crate-type", "cdylib", "--profile", "web"];
  const linking = LINKING.flatMap((word) => ["-C", `link-arg=${word}`]);
  run(tool("cargo"), ["rustc", "--locked", ...what, "--target", TRIPLE, "--", ...linking], {
    RUSTC: tool("rustc"),
  });
  const built = join(TARGET, TRIPLE, "web/scn_studio.wasm");
  run("cargo", ["run", "--locked", "-p", "scn-studio-bindings", built, BINDINGS]);
}
