// A portal to embed Unknot in: a second server, on another site as far as the browser is concerned.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import type { Locator } from "@playwright/test";
import sirv from "sirv";
import { Unknot, test as base } from "./unknot";

const MKDOCS_MATERIAL = "9.8.3";

export const NETWORK = `resource "azurerm_virtual_network" "hub" {
  name                = "vnet-hub"
  resource_group_name = "rg"
}
`;

/** Has one finding, a missing reference, with a safe fix. */
export const FAULTY = `${NETWORK}
resource "azurerm_subnet" "endpoints" {
  name                 = "endpoints"
  resource_group_name  = "rg"
  virtual_network_name = "vnet-hub"
}
`;

/** The link format as docs/sharing.md gives it, without Unknot's own code. */
export const pack = (link: object) => `#v1=${deflateSync(JSON.stringify(link)).toString("base64url")}`;
export const unpack = (url: string) =>
  JSON.parse(inflateSync(Buffer.from(url.split("#v1=")[1], "base64url")).toString());
export const linkTo = (text: string) => pack({ files: [{ path: "main.tf", text }] });

/** The page inside a viewer. */
export const inside = (viewer: Locator) => new Unknot(viewer.page(), viewer.frameLocator("iframe"));

export class Portal {
  readonly folder = mkdtempSync(join(tmpdir(), "unknot-portal-"));

  constructor(readonly url: string) {}

  write(files: Record<string, string>) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), text);
    }
  }

  /** Serves a page with this body, and returns its address. */
  show(body: string) {
    this.write({
      "index.html": `<!doctype html><html lang="en"><meta charset="utf-8"><title>Portal</title><body>${body}`,
    });
    return this.url;
  }

  /** Builds the MkDocs project written here into site/. MkDocs is installed the first time. */
  buildWithMkDocs() {
    const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
    const venv = join(cache, "unknot", `mkdocs-material-${MKDOCS_MATERIAL}`);
    if (!existsSync(join(venv, "bin/mkdocs"))) {
      execFileSync("python3", ["-m", "venv", venv]);
      execFileSync(join(venv, "bin/pip"), ["install", "--quiet", `mkdocs-material==${MKDOCS_MATERIAL}`]);
    }
    execFileSync(join(venv, "bin/mkdocs"), ["build", "--quiet"], { cwd: this.folder, stdio: "pipe" });
  }
}

export const test = base.extend<{ portal: Portal }>({
  // It uses `unknot` so that an uncaught error in any frame fails the test.
  portal: async ({ baseURL, unknot }, use) => {
    const port = Number(new URL(baseURL).port) + 1;
    const portal = new Portal(`http://localhost:${port}/`);
    const server = createServer(sirv(portal.folder, { dev: true }));
    await new Promise<void>((listening) => server.listen(port, "127.0.0.1", listening));
    await use(portal);
    await unknot.page.close();
    server.closeAllConnections();
    await new Promise((closed) => server.close(closed));
    rmSync(portal.folder, { recursive: true });
  },
});
