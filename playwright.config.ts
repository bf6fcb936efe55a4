import { defineConfig } from "@playwright/test";
import { executablePath } from "./tests/browser/chromium.js";

const port = Number(process.env.UNKNOT_PORT ?? 4173);
const baseURL = `http://127.0.0.1:${port}/tools/unknot/`;

export default defineConfig({
  testDir: "tests/browser",
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "list",
  use: { baseURL, viewport: { width: 1440, height: 900 }, launchOptions: { executablePath } },
  webServer: { command: `node tests/browser/serve.js ${baseURL}`, url: baseURL },
});
