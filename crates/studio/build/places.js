// Where things are.

import { join, resolve } from "node:path";

export const ROOT = join(import.meta.dirname, "../../..");
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const PAGE = join(ROOT, "crates/studio/page");
export const GAME_PAGE = join(ROOT, "crates/server/page/src");
export const SITE = join(TARGET, "studio");
/** What wasm-bindgen writes. */
export const BINDINGS = join(TARGET, "studio-bindings");
