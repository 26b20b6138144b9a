// Serves the studio to this computer alone.

import { context } from "esbuild";
import { SITE } from "./places.js";

// A browser keeps work by address, so the port is always the same unless PORT says otherwise.
const address = { host: "127.0.0.1", port: Number(process.env.PORT ?? 8017) };
const { port } = await (await context({})).serve({ servedir: SITE, ...address });
console.log(`Open http://${address.host}:${port}/ in your browser. Ctrl-C stops this.`);
