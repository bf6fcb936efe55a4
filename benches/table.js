// Figures as Markdown.

/**
 * What is measured: a root module's folder. `size` and `shape` are a generated estate's.
 * @typedef {{ name: string, folder: string, size?: number, shape?: string, estate?: import("./estate.js").Estate }} Input
 * @typedef {{ inputs: Input[], runs: number, unknot: string, scratch: string }} Plan
 */

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** @type {(value: number, unit: string) => string} */
const figure = (value, unit) =>
  Number.isFinite(value) ? value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 }) + unit : "–";

/** @type {(milliseconds: number) => string} */
export const ms = (milliseconds) => figure(milliseconds, " ms");
/** @type {(bytes: number) => string} */
export const kb = (bytes) => figure(bytes / 1e3, " KB");
/** @type {(bytes: number) => string} */
export const mb = (bytes) => figure(bytes / 1e6, " MB");
/** @type {(ratio: number) => string} */
export const times = (ratio) => figure(ratio, "×");

/** A figure, marked where it misses its target. @type {(text: string, isMiss: boolean) => string} */
export const judged = (text, isMiss) => (isMiss ? `**${text}** (missed)` : text);

/**
 * Prints a table's head, and returns what prints a row, so that each shows as soon as it is measured.
 *
 * @param {string} title
 * @param {string} method
 * @param {string[]} columns
 * @returns {(...cells: string[]) => void}
 */
export function table(title, method, columns) {
  /** @type {(...cells: string[]) => void} */
  const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n## ${title}\n\n${method}\n`);
  row(...columns);
  row(...columns.map((_, column) => (column ? "--:" : "---")));
  return row;
}
