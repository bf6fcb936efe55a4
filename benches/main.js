// The benchmark. benches/run installs what it needs, then starts it.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { check, scale } from "./command.js";
import { engine } from "./engine.js";
import { generate } from "./inputs.js";
import { memory } from "./memory.js";
import { download, features, paste, smoothness } from "./page.js";

const HELP = `Usage: benches/run [SECTION...] [FOLDER...] [OPTIONS]

Prints Markdown tables. Each FOLDER is a root module to measure beside the generated estates.

Sections, all by default:
  check       The command beside TFLint and terraform graph
  scale       Growth of time and memory, and fix all
  engine      Completion, rename, layout, exports, links and the rest, natively
  paste       Paste and keystroke in Chromium, beside hcl2json with Graphviz
  smoothness  The longest main-thread task while typing, panning and zooming
  features    Import, search, collapse, sharing, fixes and an embed's start, in Chromium
  memory      The page's memory over many edits
  download    What the page downloads, gzipped

Options:
  --sizes 50,500,5000    Resources in the generated estates; "" for none
  --shapes flat,modular
  --runs 5               Runs of each measure, at least
  --edits 1000           Edits in the memory section
  --profile release      Cargo's profile for native code; "quick" builds sooner
  --no-build             Measure the command and dist/ as they are
  --keep FOLDER          Write the estates there, and leave them`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: "string", default: "50,500,5000" },
    shapes: { type: "string", default: "flat,modular" },
    runs: { type: "string", default: "5" },
    edits: { type: "string", default: "1000" },
    profile: { type: "string", default: "release" },
    "no-build": { type: "boolean" },
    keep: { type: "string" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(HELP);
  process.exit();
}

/** @type {Record<string, (plan: import("./table.js").Plan) => void | Promise<void>>} */
const SECTIONS = {
  check,
  scale,
  engine: (plan) => engine(plan, options.profile),
  paste,
  smoothness,
  features,
  memory: (plan) => memory(plan, Number(options.edits)),
  download,
};

/** @type {(path: string) => string} */
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? ".", path);
/** @type {(program: string, ...words: string[]) => void} */
const build = (program, ...words) => void execFileSync(program, words, { stdio: ["ignore", 2, 2] });

const named = positionals.filter((word) => word in SECTIONS);
const sections = named.length ? named : Object.keys(SECTIONS);
/** @type {(...names: string[]) => boolean} */
const mustBuildFor = (...names) => !options["no-build"] && names.some((name) => sections.includes(name));
if (mustBuildFor("check", "scale", "paste")) build("cargo", "build", "--locked", `--profile=${options.profile}`);
if (mustBuildFor("paste", "smoothness", "features", "memory", "download")) build("scripts/build");

const scratch = mkdtempSync(join(tmpdir(), "unknot-bench-"));
try {
  const estates = options.keep ? fromCaller(options.keep) : scratch;
  mkdirSync(estates, { recursive: true });
  const sizes = options.sizes.split(",").filter(Boolean).map(Number);
  const shapes = /** @type {const} */ (["flat", "modular"]).filter((shape) => options.shapes.includes(shape));
  const folders = positionals.filter((word) => !(word in SECTIONS)).map(fromCaller);
  const inputs = [
    ...shapes.flatMap((shape) => sizes.map((size) => generate(estates, size, shape))),
    ...folders.map((folder) => ({ name: basename(folder), folder })),
  ];
  const unknot = resolve("target", options.profile === "dev" ? "debug" : options.profile, "unknot");
  console.log(`# Benchmark\n\n${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB.`);
  for (const section of sections) await SECTIONS[section]({ inputs, runs: Number(options.runs), unknot, scratch });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
