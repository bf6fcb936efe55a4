// The page's memory over many edits.

import { setTimeout as sleep } from "node:timers/promises";
import { timedPaste, withBrowser } from "./browser.js";
import { pasteOf } from "./inputs.js";
import { enterLastString, keystroke } from "./page.js";
import { judged, mb, table } from "./table.js";

/** @typedef {import("@playwright/test").Page} Page */

/** Milliseconds without input, in which Chromium gives back the room that it keeps for garbage. */
const REST = 30_000;
/** It explains the process's peak, and has no target of its own. */
const SPARE = "The collectors' heaps, with their spare room";

/** The browser's own figure leaves wasm out. The glue reads a heap through `subarray`, which shows its size. */
const WATCH_WASM = `{
  const { subarray } = Uint8Array.prototype;
  globalThis.wasmBytes = 0;
  Uint8Array.prototype.subarray = function (...bounds) {
    if (this.buffer.byteLength % 65536 === 0) wasmBytes = Math.max(wasmBytes, this.buffer.byteLength);
    return subarray.apply(this, bounds);
  };
  undefined;
}`;

/**
 * Chromium's own account of the page's process, which is the largest renderer. The private footprint is what its task
 * manager shows: it leaves out the browser's code, which all tabs share.
 *
 * @param {Page} page
 * @returns {Promise<Record<string, number>>}
 */
async function renderer(page) {
  const session = await /** @type {import("@playwright/test").Browser} */ (
    page.context().browser()
  ).newBrowserCDPSession();
  /** @type {ReturnType<JSON["parse"]>[]} */
  const events = [];
  session.on("Tracing.dataCollected", ({ value }) => events.push(...value));
  const traceConfig = { includedCategories: ["disabled-by-default-memory-infra"], excludedCategories: ["*"] };
  await session.send("Tracing.start", { traceConfig });
  await session.send("Tracing.requestMemoryDump", { levelOfDetail: "light" });
  await Promise.all([
    new Promise((done) => session.once("Tracing.tracingComplete", done)),
    session.send("Tracing.end"),
  ]);
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const accounts = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => {
      const dump = Object.assign({}, ...events.filter(({ pid }) => pid === id).map(({ args }) => args.dumps));
      /** @type {(allocator: string) => number} */
      const size = (allocator) => parseInt(dump.allocators?.[allocator]?.attrs.size.value ?? "0", 16);
      return {
        all: parseInt(dump.process_totals.private_footprint_bytes, 16),
        collected: size("v8") + size("blink_gc"),
      };
    });
  return accounts.reduce((largest, account) => (account.all > largest.all ? account : largest));
}

/** @type {(plan: import("./table.js").Plan, edits: number) => Promise<void>} */
export const memory = (plan, edits) =>
  withBrowser(async (open) => {
    const row = table(
      "The page's memory",
      `Just after the edits, and after ${REST / 1000} s of rest. Targets: always under 300 MB, and no growth from rest to rest ` +
        "(5% is allowed for the undo history).",
      ["Input", "Of", `After ${edits / 10} edits`, "At rest", `After ${edits} more`, "At rest", "Growth"],
    );
    for (const input of plan.inputs) {
      const page = await open();
      /** @type {{ evaluate: (script: string) => Promise<number> }[]} */
      const realms = [page, ...page.workers()];
      await Promise.all(realms.map((realm) => realm.evaluate(WATCH_WASM)));
      /** @type {() => Promise<Record<string, number>>} */
      const measure = async () => {
        const live = await page.evaluate("performance.measureUserAgentSpecificMemory().then(({ bytes }) => bytes)");
        const heaps = await Promise.all(realms.map((realm) => realm.evaluate("wasmBytes")));
        const { all, collected } = await renderer(page);
        return {
          "The page's process": all,
          "Both wasm heaps": heaps.reduce((sum, heap) => sum + heap),
          "Live JavaScript and DOM": Number(live),
          [SPARE]: collected,
        };
      };
      await timedPaste(page, pasteOf(input));
      await enterLastString(page);
      /** @type {Record<string, number>[]} */
      const stages = [];
      for (const turns of [edits / 10, edits]) {
        for (let turn = 0; turn < turns; turn++) await keystroke(page, turn);
        stages.push(await measure(), await sleep(REST).then(measure));
      }
      for (const part of Object.keys(stages[0])) {
        const sizes = stages.map((stage) => stage[part]);
        const [before, after] = [sizes[1], sizes[3]];
        const growth = judged(mb(after - before), part !== SPARE && after > before * 1.05);
        row(input.name, part, ...sizes.map((size) => judged(mb(size), size > 300e6)), growth);
      }
    }
  });
