// Which Chromium the tests and the benchmark drive.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** $CHROMIUM, else a Chromium on PATH, else the one that `npx playwright install chromium` fetches. */
export const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => existsSync(path));
