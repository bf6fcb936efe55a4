// Trunk's last step: bundles the scripts and styles, and names every file after its content.
//
// The page's script holds the names of both wasm files and of the worker, so a browser can never
// pair a cached file of one deployment with a file of another.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { buildSync } from "esbuild";

const stage = process.env.TRUNK_STAGING_DIR;
if (!stage) throw new Error("Trunk runs this script. Use `npm run build`.");

/** @type {(name: string) => string} */
const staged = (name) => join(stage, name);

/** @type {Record<string, string>} */
const names = {};

/** @type {(name: string, content: Uint8Array) => void} */
function publish(name, content) {
  const hash = createHash("sha256").update(content).digest("hex").slice(0, 12);
  names[name] = `${parse(name).name}-${hash}${parse(name).ext}`;
  writeFileSync(staged(names[name]), content);
}

/** @type {(entry: string, options?: import("esbuild").BuildOptions) => Uint8Array} */
function bundle(entry, options) {
  const common = { bundle: true, minify: true, target: "es2022", legalComments: /** @type {const} */ ("none") };
  return buildSync({ ...common, ...options, entryPoints: [entry], write: false }).outputFiles[0].contents;
}

publish("page.wasm", readFileSync(staged("unknot-page_bg.wasm")));
publish("engine.wasm", readFileSync(staged("unknot-worker_bg.wasm")));
publish("styles.css", bundle("styles/index.css"));
publish(
  "worker.js",
  bundle("src/worker/start.ts", {
    alias: { "unknot:wasm": staged("unknot-worker.js") },
    logOverride: { "empty-import-meta": "silent" },
  }),
);
publish(
  "page.js",
  bundle("src/ui/start.ts", {
    format: "esm",
    alias: {
      "unknot:wasm": staged("unknot-page.js"),
      "unknot:assets": "./src/ui/assets.ts",
      "unknot:editor": "./src/ui/editor/editor.ts",
    },
    define: { FILES: JSON.stringify(names) },
  }),
);

// Portals name this one in their own configuration, so it has no hash.
writeFileSync(staged("embed.js"), bundle("src/ui/embed/loader.ts"));

const html = readFileSync(staged("index.html"), "utf8")
  .replace(/<!--.*?-->|<link\s[^>]*data-trunk[^>]*>/gs, "")
  .replace(/\{\{(.+?)\}\}/g, (_, name) => names[name]);
writeFileSync(staged("index.html"), html);

for (const name of readdirSync(stage).filter((name) => /^(unknot-|snippets$)/.test(name))) {
  rmSync(staged(name), { recursive: true });
}
