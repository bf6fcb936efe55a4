// Every other feature of the engine, natively: features.rs times them, and this sets them side by side.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { workspaceOf } from "./inputs.js";
import { ms, table } from "./table.js";

/** @type {(plan: import("./table.js").Plan, profile: string) => void} */
export function engine(plan, profile) {
  const file = join(plan.scratch, "workspace.json");
  const columns = plan.inputs.map((input) => {
    writeFileSync(file, JSON.stringify(workspaceOf(input)));
    const printed = execFileSync(
      "cargo",
      ["run", "--quiet", "--locked", "--example=features", `--profile=${profile}`],
      {
        env: { ...process.env, UNKNOT_WORKSPACE: file },
        encoding: "utf8",
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    return new Map([...printed.matchAll(/^(.+)\t(.+)$/gm)].map(([, feature, time]) => [feature, Number(time)]));
  });
  const row = table("The engine's features", "Native, in one process, median of five.", [
    "Feature",
    ...plan.inputs.map(({ name }) => name),
  ]);
  for (const feature of new Set(columns.flatMap((column) => [...column.keys()]))) {
    row(feature, ...columns.map((column) => ms(column.get(feature) ?? NaN)));
  }
}
