// What a security team would check, how a start fails, and what the address can ask for.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { RACE, VAULT } from "./inputs";
import { expect, test } from "./unknot";

const isTerraform = (url: URL) => url.pathname.endsWith(".tf");
const built = (pattern: RegExp) => readdirSync("dist").filter((name) => pattern.test(name));
const read = (pattern: RegExp) => readFileSync(`dist/${built(pattern)[0]}`);

test("the page asks for nothing but its own files, and for nothing at all once it has started", async ({
  unknot,
  context,
  baseURL,
}) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await unknot.open();
  const own = ["", ...built(/./)].map((name) => `GET ${baseURL}${name}`);
  expect(own).toEqual(expect.arrayContaining(requests));
  expect(requests.filter((request) => request.endsWith(".wasm"))).toHaveLength(2);

  requests.length = 0;
  await unknot.paste(RACE);
  await unknot.button("About missing-reference").click();
  await unknot.button("Close").click();
  await unknot.previewFix("missing-reference");
  await unknot.apply();
  expect(requests).toEqual([]);
});

test("the policy admits no inline script, no eval and no other origin", async ({ unknot, page }) => {
  await unknot.open();
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  const directives = Object.fromEntries(policy.split("; ").map((directive) => directive.split(/ (.*)/, 2)));
  expect(directives).toMatchObject({
    "default-src": "'none'",
    "script-src": "'self' 'wasm-unsafe-eval'",
    "worker-src": "'self'",
    "connect-src": "'self'",
    "form-action": "'none'",
  });
  expect(policy).not.toMatch(/\*|https?:/);
  await expect(page.locator("script:not([src])")).toHaveCount(0);
});

test("the worker's wasm and glue hold no network call, nor a way to make one up", () => {
  const forbidden =
    /fetch|XMLHttpRequest|WebSocket|WebTransport|EventSource|sendBeacon|importScripts|\bimport\b|\beval\b|(?<!`)\bFunction\(|new (Shared)?Worker|caches|Reflect\./;
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(read(/^engine-.*\.wasm$/)));
  expect(imports.some(({ name }) => name.includes("postMessage"))).toBe(true);
  expect(imports.filter(({ name }) => forbidden.test(name))).toEqual([]);
  expect(read(/^worker-.*\.js$/).toString()).not.toMatch(forbidden);
});

test("the engine is in the worker's wasm and not in the page's", () => {
  expect(read(/^engine-.*\.wasm$/).includes("blob.core.windows.net")).toBe(true);
  expect(read(/^page-.*\.wasm$/).includes("blob.core.windows.net")).toBe(false);
});

test("the download does not grow unnoticed", () => {
  const sizes = built(/^(?!embed)/).map((name) => gzipSync(readFileSync(`dist/${name}`), { level: 9 }).length);
  expect(sizes.reduce((all, size) => all + size)).toBeLessThan(1_300_000);
});

test("every script, style and wasm file is named for its content, so deployments cannot mix", () => {
  const names = built(/\.(js|css|wasm)$/).filter((name) => name !== "embed.js");
  expect(names.length).toBeGreaterThanOrEqual(5);
  for (const name of names) {
    expect(name).toContain(
      createHash("sha256")
        .update(readFileSync(`dist/${name}`))
        .digest("hex")
        .slice(0, 12),
    );
  }
  for (const name of built(/^(worker|engine)-/)) expect(read(/^page-.*\.js$/).includes(name)).toBe(true);
});

test("a loading state shows at once, and a failed start says why", async ({ page }) => {
  let resolve;
  const promise = new Promise((done) => (resolve = done));
  await page.route("**/page-*.wasm", (route) => promise.then(() => route.fulfill({ status: 404 })));
  await page.goto("./", { waitUntil: "commit" });
  await expect(page.getByText("Loading Unknot")).toBeVisible();
  resolve();
  await expect(page.getByRole("alert")).toContainText(/could not start: the server answered 404 for page-/);
});

for (const file of ["engine-*.wasm", "worker-*.js"]) {
  test(`without ${file} the page says so, and still holds the text`, async ({ unknot, context, page }) => {
    await context.route(`**/${file}`, (route) => route.fulfill({ status: 404 }));
    await unknot.open();
    await expect(page.locator(".outcome.refusal")).toContainText(`The engine could not start`);
    await expect(page.locator(".outcome.refusal")).toContainText(file.split("*")[0]);
    await expect(unknot.editor).toContainText("azurerm_key_vault");
  });
}

test("?src= loads a file of the page's own origin, and no other", async ({ unknot, page, baseURL }) => {
  const asked: string[] = [];
  await page.route(isTerraform, (route) => {
    asked.push(route.request().url());
    return route.fulfill(route.request().url().endsWith("vault.tf") ? { body: VAULT } : { status: 404 });
  });
  await unknot.open(`?src=${baseURL.replace("127.0.0.1", "localhost")}vault.tf`);
  await expect(unknot.notice).toContainText("own origin");
  expect(asked).toEqual([]);

  await unknot.open("?src=absent.tf");
  await expect(unknot.notice).toContainText("answered 404");
  await unknot.open("?src=../docs/vault.tf");
  await expect(unknot.node("azurerm_key_vault.shop")).toBeVisible();
});

test("?embed is compact, ?readonly locks the text, and ?theme= sets the theme", async ({ unknot, page }) => {
  await page.route(isTerraform, (route) => route.fulfill({ body: RACE }));
  await unknot.open("?embed&readonly&theme=dark&src=race.tf");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(page.locator(".header")).toHaveCount(0);
  await unknot.previewFix("missing-reference");
  await expect(unknot.button("Apply")).toHaveCount(0);
  await unknot.button("Cancel").click();

  await unknot.editor.click();
  await page.keyboard.type("x");
  await page.keyboard.press("ControlOrMeta+z");
  expect(await unknot.text()).toBe(RACE);
});
