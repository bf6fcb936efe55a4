// Chromium on the built page, and a stopwatch that runs inside it.

import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { executablePath } from "../tests/browser/chromium.js";

/** @typedef {import("@playwright/test").Page} Page */

const PORT = Number(process.env.UNKNOT_PORT ?? 4173);
export const PAGE = `http://127.0.0.1:${PORT}/`;

/** Milliseconds. */
const FRAME = 1000 / 60;

/** Isolation gives finer timers, and lets the page measure its worker's memory with its own. */
const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * Serves dist/ and starts Chromium for as long as some work takes. `open` gives a fresh page that has drawn its example.
 *
 * @param {(open: () => Promise<Page>) => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function withBrowser(work) {
  const files = sirv("dist", { dev: true });
  const server = createServer((request, response) => {
    response.setHeaders(new Map(Object.entries(ISOLATED)));
    if (request.url !== "/portal") return files(request, response);
    response
      .writeHead(200, { "Content-Type": "text/html" })
      .end('<!doctype html><script src="embed.js"></script><body>');
  });
  await once(server.listen(PORT, "127.0.0.1"), "listening");
  const browser = await chromium.launch({
    executablePath,
    channel: executablePath ? undefined : "chromium",
    args: ["--enable-blink-features=ForceEagerMeasureMemory"],
  });
  try {
    await work(async () => {
      await Promise.all(browser.contexts().map((context) => context.close()));
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(120_000);
      await page.goto(PAGE);
      await page.waitForFunction(() => performance.getEntriesByName("unknot:drawn").length);
      return page;
    });
  } finally {
    await browser.close();
    server.close();
  }
}

/**
 * Milliseconds from the event that an action causes until its result is painted: the page's own mark
 * or, given a selector, the frame in which that first matches.
 *
 * @param {Page} page
 * @param {string} event
 * @param {() => Promise<unknown>} action
 * @param {string} [selector]
 * @returns {Promise<number>}
 */
export async function timed(page, event, action, selector) {
  const stopwatch = await page.evaluateHandle(
    ({ event, selector }) => {
      let start = Infinity;
      addEventListener(event, ({ timeStamp }) => (start = timeStamp), { capture: true, once: true });
      performance.clearMarks("unknot:drawn");
      const taken = new Promise((resolve, reject) => {
        const watchdog = setTimeout(() => reject(new Error(`Nothing was drawn after ${event}.`)), 120_000);
        /** @type {(end: number) => void} */
        const stop = (end) => {
          clearTimeout(watchdog);
          marks.disconnect();
          resolve(end - start);
        };
        // Asking for frames in order to poll would keep the browser drawing, on the cores that the engine needs.
        const marks = new PerformanceObserver((list) => {
          const drawn = list.getEntriesByName("unknot:drawn").at(-1)?.startTime ?? -Infinity;
          if (drawn > start && document.querySelector('.findings-pane[aria-busy="false"]')) stop(drawn);
        });
        /** @type {(selector: string) => unknown} */
        const poll = (selector) =>
          start < Infinity && document.querySelector(selector)
            ? stop(performance.now())
            : requestAnimationFrame(() => poll(selector));
        if (selector) poll(selector);
        else marks.observe({ type: "mark" });
      });
      return { taken };
    },
    { event, selector },
  );
  // The last result ended on a frame. A person's next action falls anywhere between two.
  await sleep(50 + Math.random() * FRAME);
  await action();
  const taken = await stopwatch.evaluate(({ taken }) => taken);
  await stopwatch.dispose();
  return taken;
}

/** Pastes over the open file. @type {(page: Page, text: string) => Promise<number>} */
export async function timedPaste(page, text) {
  const editor = page.locator(".cm-content");
  await editor.press("ControlOrMeta+a");
  return timed(page, "paste", () =>
    editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text),
  );
}
