// The command as a whole process, beside TFLint and `terraform graph`.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { judged, mb, ms, table, times } from "./table.js";

/** @typedef {import("./table.js").Plan} Plan */

const NOT_RUN = { time: NaN, memory: NaN };

/**
 * The median time and the peak memory of a command, if it ends with a status that means it did its job.
 *
 * @param {Plan} plan
 * @param {string[]} command
 * @param {number[]} statuses
 * @returns {{ time: number, memory: number }}
 */
function measure({ runs, scratch }, command, statuses) {
  const results = join(scratch, "hyperfine.json");
  const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const options = ["--shell=none", "--ignore-failure", "--warmup=1", `--min-runs=${runs}`, `--max-runs=${runs * 20}`];
  execFileSync("hyperfine", [...options, "--export-json", results, line], { stdio: "ignore" });
  const [result] = JSON.parse(readFileSync(results, "utf8")).results;
  const didItsJob = result.exit_codes.every((/** @type {number} */ status) => statuses.includes(status));
  return didItsJob ? { time: result.median * 1e3, memory: Math.max(...result.memory_usage_byte) } : NOT_RUN;
}

/** What `unknot check` or `unknot graph` prints as JSON. @type {(plan: Plan, verb: string, folder: string) => ReturnType<JSON["parse"]>} */
export function ask({ unknot }, verb, folder) {
  const done = spawnSync(unknot, [verb, folder, "--format", "json"], { encoding: "utf8", maxBuffer: Infinity });
  if (!done.stdout) throw new Error(`unknot ${verb} ${folder}: ${done.error?.message ?? done.stderr}`);
  return JSON.parse(done.stdout);
}

/** A quick wrong answer is worth nothing. @type {(plan: Plan, input: import("./table.js").Input) => string} */
function verdict(plan, { folder, estate }) {
  /** @type {{ rule: string, severity: string, addresses: string[] }[]} */
  const findings = ask(plan, "check", folder).findings;
  const loud = findings.filter(({ severity }) => severity !== "note");
  if (!estate) return `${loud.length}`;
  const found = new Set(loud.map(({ rule, addresses }) => `${rule} ${addresses[0]}`));
  const hits = estate.faults.filter(({ rule, subject }) => found.has(`${rule} ${subject}`)).length;
  const others = loud.length > hits ? `, and ${loud.length - hits} more` : "";
  return judged(`${hits} of ${estate.faults.length}${others}`, hits < estate.faults.length || others !== "");
}

/** Terraform needs `init`, which is not timed. @type {(plan: Plan, folder: string) => number} */
function terraformGraph(plan, folder) {
  /** @type {{ type: string }[]} */
  const outOfView = ask(plan, "graph", folder).placeholders;
  if (outOfView.some(({ type }) => type === "module")) return NaN;
  const copy = join(plan.scratch, "terraform");
  rmSync(copy, { recursive: true, force: true });
  cpSync(folder, copy, { recursive: true });
  if (spawnSync("terraform", [`-chdir=${copy}`, "init", "-backend=false"]).status !== 0) return NaN;
  // It can take half a minute, and is not the peer that the target names.
  return measure({ ...plan, runs: 1 }, ["terraform", `-chdir=${copy}`, "graph"], [0]).time;
}

/** @type {(plan: Plan) => void} */
export function check(plan) {
  const row = table(
    "`unknot check`",
    "Whole process, median. Target: 20× faster than TFLint. A dash: the peer refused the project, or it has modules to download.",
    ["Input", "Faults found", "Unknot", "TFLint", "Faster by", "`terraform graph`", "Faster by"],
  );
  for (const input of plan.inputs) {
    const ours = measure(plan, [plan.unknot, "check", input.folder], [0, 1]).time;
    const tflint = measure(plan, ["tflint", `--chdir=${input.folder}`], [0, 2]).time;
    const terraform = terraformGraph(plan, input.folder);
    const lead = judged(times(tflint / ours), tflint / ours < 20);
    row(input.name, verdict(plan, input), ms(ours), ms(tflint), lead, ms(terraform), times(terraform / ours));
  }
}

/** @type {(plan: Plan) => void} */
export function scale(plan) {
  const row = table(
    "Growth and fixing",
    "Whole process. Targets: ten times the input takes at most 12× the time and memory, under 300 MB; `unknot fix` within 10× one check.",
    ["Input", "Check", "Growth", "Peak memory", "Growth", "Fix all", "Checks' worth"],
  );
  /** @type {Map<string, typeof NOT_RUN>} */
  const earlier = new Map();
  for (const { name, folder, size = NaN, shape } of plan.inputs) {
    const checked = measure(plan, [plan.unknot, "check", folder], [0, 1]);
    const fixed = measure(plan, [plan.unknot, "fix", folder], [0, 1]).time;
    const tenth = (shape && earlier.get(`${shape} ${size / 10}`)) || NOT_RUN;
    earlier.set(`${shape} ${size}`, checked);
    /** @type {(ratio: number, most: number) => string} */
    const atMost = (ratio, most) => judged(times(ratio), ratio > most);
    row(
      name,
      ms(checked.time),
      atMost(checked.time / tenth.time, 12),
      judged(mb(checked.memory), checked.memory > 300e6),
      atMost(checked.memory / tenth.memory, 12),
      ms(fixed),
      atMost(fixed / checked.time, 10),
    );
  }
}
