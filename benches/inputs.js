// The folders that are measured, and their text for what takes no folder.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { estate } from "./estate.js";

/** @typedef {import("./table.js").Input} Input */

/** Writes an estate into a new folder. @type {(parent: string, size: number, shape: "flat" | "modular") => Input} */
export function generate(parent, size, shape) {
  const folder = join(parent, `${shape}-${size}`);
  const made = estate(size, shape);
  for (const [path, text] of made.files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return { name: `${size.toLocaleString("en")} ${shape}`, folder, size, shape, estate: made };
}

/** Every .tf file at or below the folder, the root's first. @type {(input: Input) => { path: string, text: string }[]} */
export function filesOf({ folder }) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(".tf"))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")) || a.localeCompare(b))
    .map((path) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
}

/** @type {(input: Input) => object} */
export function workspaceOf(input) {
  return { kind: "Project", files: filesOf(input), settings: { root: "", var_files: [], variables: {} } };
}

/** The files as one paste, each under a comment that names it. @type {(input: Input) => string} */
export function pasteOf(input) {
  const files = filesOf(input);
  return files.length === 1 ? files[0].text : files.map(({ path, text }) => `# ${path}\n${text}`).join("\n");
}
