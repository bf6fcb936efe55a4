import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const port = Number(process.env.UNKNOT_PORT ?? 4173);
const baseURL = `http://127.0.0.1:${port}/tools/unknot/`;

/** $CHROMIUM, else a Chromium on PATH, else the one that `npx playwright install chromium` fetches. */
const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));

export default defineConfig({
  testDir: "tests/browser",
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { baseURL, viewport: { width: 1440, height: 900 }, launchOptions: { executablePath } },
  webServer: { command: `node tests/browser/serve.js ${baseURL}`, url: baseURL },
});
