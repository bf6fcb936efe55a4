// The page in Chromium, as a user meets it.

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { PAGE, timed, timedPaste, withBrowser } from "./browser.js";
import { ask } from "./command.js";
import { filesOf, pasteOf } from "./inputs.js";
import { judged, kb, median, ms, table, times } from "./table.js";

/**
 * @typedef {import("./table.js").Plan} Plan
 * @typedef {import("./table.js").Input} Input
 * @typedef {import("@playwright/test").Page} Page
 */

/** How many times faster than the pair a paste must be, by size. @type {Record<number, number>} */
const PASTE_TARGETS = { 500: 4, 5000: 20 };
const TINY = 'resource "terraform_data" "tiny" {}\n';
/** Milliseconds that the pair may take for all its runs. */
const PAIR_PATIENCE = 600_000;

/** @type {(plan: Plan, input: Input) => { parse: number, draw: number }} */
function pair(plan, input) {
  const job = {
    texts: filesOf(input).map(({ text }) => text),
    graph: ask(plan, "graph", input.folder),
    runs: plan.runs,
  };
  const done = spawnSync("node", ["benches/pair.js"], { input: JSON.stringify(job), timeout: PAIR_PATIENCE });
  return done.status === 0 ? JSON.parse(done.stdout.toString()) : { parse: NaN, draw: NaN };
}

/** Puts the cursor at the end of the last string, where typing changes a value and breaks nothing. @type {(page: Page) => Promise<void>} */
export async function enterLastString(page) {
  await page.locator(".cm-content").evaluate((editor) => {
    const { view } = Reflect.get(editor, "cmTile").root;
    const values = [...view.state.doc.toString().matchAll(/^ +name += "[^"\n]*(?=")/gm)];
    const last = values.at(-1);
    view.dispatch({ selection: { anchor: last ? last.index + last[0].length : 0 }, scrollIntoView: true });
    view.focus();
  });
  await page.waitForTimeout(500);
}

/** Adds a letter, or on odd turns takes it away. @type {(page: Page, turn: number) => Promise<number>} */
export const keystroke = (page, turn) =>
  timed(page, "keydown", () => page.keyboard.press(turn % 2 ? "Backspace" : "x"));

/** @type {(plan: Plan) => Promise<void>} */
export const paste = (plan) =>
  withBrowser(async (open) => {
    const row = table(
      "Paste and keystroke",
      "From the event to the painted graph and findings, on a warm page, median. The pair is @cdktf/hcl2json then @viz-js/viz, " +
        "warm under Node, with no painting. Targets: 4× faster at 500 and 20× at 5,000; a keystroke in a third of a paste's time.",
      ["Input", "Paste", "Parser + Graphviz", "Faster by", "Keystroke", "Of a paste"],
    );
    for (const input of plan.inputs) {
      const { parse, draw } = pair(plan, input);
      const [page, text] = [await open(), pasteOf(input)];
      /** @type {number[][]} */
      const [pastes, keys] = [[], []];
      for (let run = 0; run <= plan.runs; run++) {
        // Else the engine would remember the blocks, and the layout too.
        await timedPaste(page, TINY);
        pastes.push(await timedPaste(page, text));
      }
      await enterLastString(page);
      for (let turn = 0; turn < plan.runs * 4; turn++) keys.push(await keystroke(page, turn));
      const [pasted, typed, target] = [median(pastes.slice(1)), median(keys), PASTE_TARGETS[input.size ?? 0]];
      const [lead, share] = [(parse + draw) / pasted, typed / pasted];
      row(
        input.name,
        ms(pasted),
        `${ms(parse)} + ${ms(draw)}`,
        judged(times(lead), lead < target),
        ms(typed),
        judged(`${Math.round(share * 100)}%`, Boolean(target) && share > 1 / 3),
      );
    }
  });

/** The longest task that an action gives the main thread. @type {(page: Page, action: () => Promise<void>) => Promise<string>} */
async function longestTask(page, action) {
  const tasks = await page.evaluateHandle(() => {
    const durations = [0];
    const observer = new PerformanceObserver((list) =>
      durations.push(...list.getEntries().map((task) => task.duration)),
    );
    observer.observe({ type: "longtask" });
    return durations;
  });
  await action();
  // Some work waits for a pause, as saving the draft does.
  await page.waitForTimeout(1_200);
  const longest = await tasks.evaluate((durations) => Math.max(...durations));
  return judged(longest ? ms(longest) : "none", longest > 50);
}

/** @type {(plan: Plan) => Promise<void>} */
export const smoothness = (plan) =>
  withBrowser(async (open) => {
    const row = table("Long tasks", "The longest main-thread task over 50 ms. Target: none.", [
      "Input",
      "Typing a value",
      "Typing a new block",
      "Panning",
      "Zooming",
    ]);
    for (const input of plan.inputs) {
      const page = await open();
      await timedPaste(page, pasteOf(input));
      await enterLastString(page);
      await page.waitForTimeout(1_500);
      const value = await longestTask(page, () => page.keyboard.type("-another-name", { delay: 120 }));
      await page.keyboard.press("ControlOrMeta+End");
      const block = await longestTask(page, () => page.keyboard.type(`\n${TINY}`, { delay: 120 }));
      await page.locator(".graph-stage").hover();
      const zooming = await longestTask(page, async () => {
        await page.keyboard.down("Control");
        for (let turn = 0; turn < 45; turn++) await page.mouse.wheel(0, turn < 15 || turn >= 35 ? -100 : 100);
        await page.keyboard.up("Control");
      });
      const panning = await longestTask(page, async () => {
        await page.mouse.down();
        for (const [x, y] of [
          [700, 150],
          [1400, 450],
          [750, 450],
          [1400, 150],
        ])
          await page.mouse.move(x, y, { steps: 25 });
        await page.mouse.up();
      });
      row(input.name, value, block, panning, zooming);
    }
  });

/** @type {(page: Page, menu: string, item: string) => Promise<import("@playwright/test").Locator>} */
async function menuItem(page, menu, item) {
  await page.getByRole("button", { name: menu, exact: true }).click();
  return page.locator(".menu .item", { hasText: item });
}

/** @type {(page: Page, item: string, files: Parameters<import("@playwright/test").FileChooser["setFiles"]>[0]) => Promise<number>} */
async function timedImport(page, item, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), (await menuItem(page, "Open", item)).click()]);
  return timed(page, "change", () => chooser.setFiles(files));
}

/** Previewing the first fix, and applying it. @type {(page: Page) => Promise<number[]>} */
async function timedFix(page) {
  const [fix, apply] = ["Preview fix", "Apply"].map((name) => page.getByRole("button", { name, exact: true }).first());
  if (!(await fix.count())) return [NaN, NaN];
  const preview = await timed(page, "click", () => fix.click(), ".preview");
  await page.waitForTimeout(1_000);
  return [preview, await timed(page, "click", () => apply.click())];
}

/** From a viewer's insertion to its first findings. @type {(page: Page, input: Input) => Promise<number>} */
async function embedStart(page, input) {
  await page.goto(`${PAGE}portal`);
  return page.evaluate((files) => {
    const start = performance.now();
    const viewer = document.body.appendChild(Object.assign(document.createElement("unknot-viewer"), { files }));
    return new Promise((resolve) =>
      viewer.addEventListener("unknot-findings", () => resolve(performance.now() - start)),
    );
  }, filesOf(input));
}

/** @type {(plan: Plan) => Promise<void>} */
export const features = (plan) =>
  withBrowser(async (open) => {
    const row = table(
      "The page's features",
      "From the event to its result, once each, on a page that has only drawn its example. A dash: there is no module or no fix, or it is too much for a link.",
      [
        "Input",
        "Open a folder",
        "Open a zip",
        "Search",
        "Expand",
        "Collapse",
        "Apply order",
        "Make a link",
        "Preview a fix",
        "Apply it",
        "Start an embed",
      ],
    );
    for (const input of plan.inputs) {
      const folder = await timedImport(await open(), "A folder", input.folder);
      const page = await open();
      const buffer = Buffer.from(
        zipSync(Object.fromEntries(filesOf(input).map(({ path, text }) => [path, Buffer.from(text)]))),
      );
      const zip = await timedImport(page, "Files or a zip", {
        name: "estate.zip",
        mimeType: "application/zip",
        buffer,
      });

      const box = page.getByLabel("Search the graph");
      const search = await timed(page, "input", () => box.fill("e"), ".graph-finder [role=option]");
      await box.fill("");
      const folds = [];
      for (const name of ["Open all modules", "Close all modules"]) {
        const item = await menuItem(page, "Show", name);
        folds.push((await item.count()) ? await timed(page, "click", () => item.click()) : NaN);
        await page.keyboard.press("Escape");
      }
      /** @type {(name: string, selector?: string) => Promise<number>} */
      const press = (name, selector) =>
        timed(page, "click", () => page.getByRole("button", { name, exact: true }).click(), selector);
      const order = await press("Apply order");
      const link = await press("Share", ".share :is(.snippet, .refusal)");
      const hasLink = await page.locator(".share .snippet").isVisible();
      await page.keyboard.press("Escape");
      const fixing = await timedFix(page);
      row(
        input.name,
        ...[folder, zip, search, ...folds, order, hasLink ? link : NaN, ...fixing].map(ms),
        ms(await embedStart(page, input)),
      );
    }
  });

/** @type {() => void} */
export function download() {
  const row = table("Download", "Every file of the page, by `gzip -9`. Target: 730 KB in all.", [
    "File",
    "Size",
    "Gzipped",
  ]);
  const total = { size: 0, gzipped: 0 };
  for (const name of readdirSync("dist").filter((name) => !name.startsWith("embed."))) {
    const bytes = readFileSync(`dist/${name}`);
    const gzipped = gzipSync(bytes, { level: 9 }).length;
    total.size += bytes.length;
    total.gzipped += gzipped;
    row(`\`${name.replace(/-[0-9a-f]+\./, ".")}\``, kb(bytes.length), kb(gzipped));
  }
  row("All", kb(total.size), judged(kb(total.gzipped), total.gzipped > 730e3));
  // The parser ships its wasm gzipped already.
  const peers = ["@cdktf/hcl2json/main.wasm.gz", "@viz-js/viz/dist/viz.js"].map((path) =>
    readFileSync(`benches/node_modules/${path}`),
  );
  row("@cdktf/hcl2json and @viz-js/viz", "–", kb(peers[0].length + gzipSync(peers[1], { level: 9 }).length));
}
