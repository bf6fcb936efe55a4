import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { FAULTY, NETWORK, inside, linkTo, test } from "./portal";
import { expect } from "./unknot";

const HUB = "azurerm_virtual_network.hub";
const RECORD = `<script>window.heard = [];
  for (const type of ["unknot-findings", "unknot-edit", "keydown", "message"])
    addEventListener(type, (event) => heard.push({ type, detail: event.detail || event.data }));</script>`;

const loader = (baseURL: string) => `${RECORD}<script src="${baseURL}embed.js"></script>`;
const heard = (page: Page, type: string) =>
  page.evaluate((type) => window["heard"].filter((event) => event.type === type).map((event) => event.detail), type);

test("embed.js is small, has types, and does nothing without a DOM", () => {
  expect(statSync("dist/embed.js").size).toBeLessThan(5000);
  expect(statSync("dist/embed.d.ts").size).toBeGreaterThan(0);
  const script = `const before = Object.keys(globalThis).length; await import("./dist/embed.js");
    console.log(String(Object.keys(globalThis).length - before))`;
  expect(execFileSync("node", ["--input-type=module", "--eval", script], { encoding: "utf8" })).toBe("0\n");
});

test("a plain iframe works on another site with storage denied", async ({ portal, baseURL, launchOptions }) => {
  portal.write({ "profile/Default/Preferences": '{"profile":{"default_content_setting_values":{"cookies":2}}}' });
  const context = await chromium.launchPersistentContext(join(portal.folder, "profile"), {
    ...launchOptions,
    channel: launchOptions.executablePath ? undefined : "chromium",
  });
  try {
    const page = await context.newPage();
    await page.goto(
      portal.show(`${RECORD}<iframe width="1100" height="620" src="${baseURL}?embed${linkTo(FAULTY)}"></iframe>`),
    );
    const unknot = inside(page.locator("body"));
    await expect(unknot.node(HUB)).toBeVisible();
    await expect(unknot.editor.evaluate(() => sessionStorage.length)).rejects.toThrow("SecurityError");
    await unknot.previewFix("missing-reference");
    await unknot.apply();
    await expect(unknot.findings()).toHaveCount(0);
    expect(await heard(page, "message")).toEqual([{ unknot: "ready" }]);
  } finally {
    await context.close();
  }
});

test("the element takes content, a src or files, and reports findings and edits", async ({ page, portal, baseURL }) => {
  portal.write({ "examples/network.tf": NETWORK });
  const indented = FAULTY.replace(/^(?=.)/gm, "    ");
  await page.goto(portal.show(`${loader(baseURL)}<unknot-viewer>\n${indented}  </unknot-viewer>`));
  const viewer = page.locator("unknot-viewer");
  const unknot = inside(viewer);
  await expect
    .poll(() => heard(page, "unknot-findings"))
    .toMatchObject([
      {
        refusal: null,
        findings: [{ rule: "missing-reference", file: "main.tf", line: 9, fixes: [{ safety: "safe" }] }],
      },
    ]);
  expect(await unknot.text()).toBe(FAULTY);
  expect(await heard(page, "unknot-edit")).toEqual([]);

  await unknot.previewFix("missing-reference");
  await unknot.apply();
  const files = [{ path: "main.tf", text: FAULTY.replace(/"vnet-hub"(?=\n}\n$)/, `${HUB}.name`) }];
  await expect.poll(() => heard(page, "unknot-edit")).toEqual([{ files }]);
  await expect.poll(async () => (await heard(page, "unknot-findings")).at(-1).findings).toEqual([]);
  expect(await viewer.evaluate((viewer) => viewer["files"])).toEqual(files);

  await viewer.evaluate((viewer) => viewer.setAttribute("src", "examples/network.tf"));
  await expect.poll(() => unknot.text()).toBe(NETWORK);
  await viewer.evaluate((viewer) => viewer.setAttribute("src", "absent.tf"));
  await expect(viewer.getByRole("alert")).toContainText("absent.tf: the server answered 404");
  await viewer.evaluate((viewer, text) => (viewer["files"] = [{ path: "a.tf", text }]), FAULTY);
  await expect(unknot.findings("missing-reference")).toContainText("a.tf");
  await viewer.evaluate((viewer, link) => viewer.setAttribute("link", link), linkTo(NETWORK));
  await expect.poll(() => unknot.text().catch(String)).toBe(NETWORK);
});

test("it works as a module, with files that were set before it loaded", async ({ page, baseURL }) => {
  // A module must come from the portal's own origin, unless its server sends CORS headers.
  await page.route("/portal.html", (route) => route.fulfill({ contentType: "text/html", body: "<body>" }));
  await page.goto("/portal.html");
  await page.evaluate(
    async ([script, text]) => {
      document.body.replaceChildren(
        Object.assign(document.createElement("unknot-viewer"), { files: [{ path: "a.tf", text }] }),
      );
      await import(script);
    },
    [`${baseURL}embed.js`, FAULTY],
  );
  await expect(inside(page.locator("unknot-viewer")).findings("missing-reference")).toHaveCount(1);
});

test("attributes and the portal's theme take effect without a reload", async ({ page, portal, baseURL }) => {
  await page.goto(portal.show(`${loader(baseURL)}<unknot-viewer readonly view="graph">${FAULTY}</unknot-viewer>`));
  const viewer = page.locator("unknot-viewer");
  const unknot = inside(viewer);
  await expect(unknot.node(HUB)).toBeVisible();
  await expect(unknot.editor).toBeHidden();

  await viewer.evaluate((viewer) => viewer.setAttribute("view", "code"));
  await unknot.paste("locked");
  expect(await unknot.text()).toBe(FAULTY);
  await viewer.evaluate((viewer) => viewer.removeAttribute("readonly"));
  await expect(unknot.button(/Preview fix/)).toBeEnabled();
  await unknot.paste(NETWORK);

  await page.evaluate(() => (document.body.style.color = "#eee"));
  await expect(unknot.root.locator("html")).toHaveAttribute("data-theme", "dark");
  await viewer.evaluate((viewer) => viewer.setAttribute("theme", "light"));
  await expect(unknot.root.locator("html")).toHaveAttribute("data-theme", "light");
  expect(await unknot.text()).toBe(NETWORK);
});

test("it loads when scrolled to, sizes itself, and takes neither wheel nor keys", async ({ page, portal, baseURL }) => {
  const gap = '<div style="height:3000px"></div>';
  const long = `<unknot-viewer id="long">${FAULTY}${"# A line.\n".repeat(60)}</unknot-viewer>`;
  await page.goto(
    portal.show(`${loader(baseURL)}<unknot-viewer id="short">${NETWORK}</unknot-viewer>${gap}${long}${gap}`),
  );
  const unknot = inside(page.locator("#short"));
  await expect(unknot.node(HUB)).toBeVisible();
  await expect(page.locator("#long iframe")).toHaveCount(0);

  await unknot.editor.click();
  await page.keyboard.type("/s");
  expect(await heard(page, "keydown")).toEqual([]);
  await unknot.node(HUB).hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(100);

  await page.locator("#long").scrollIntoViewIfNeeded();
  await expect(page.locator("#long")).toHaveCSS("height", "720px");
  expect((await page.locator("#short").boundingBox()).height).toBeLessThan(560);
});

test("a viewer that is taken out and put back keeps the reader's edits", async ({ page, portal, baseURL }) => {
  await page.goto(portal.show(`${loader(baseURL)}<unknot-viewer>${NETWORK}</unknot-viewer>`));
  const unknot = inside(page.locator("unknot-viewer"));
  await expect(unknot.node(HUB)).toBeVisible();
  await unknot.paste(FAULTY);
  await expect.poll(() => heard(page, "unknot-edit")).toHaveLength(1);
  await page.locator("unknot-viewer").evaluate((viewer) => document.body.prepend(viewer));
  await expect(unknot.findings("missing-reference")).toHaveCount(1);
  expect(await unknot.text()).toBe(FAULTY);
});

test("a neighbouring frame is heard by neither end", async ({ page, portal, baseURL }) => {
  await page.goto(
    portal.show(`${loader(baseURL)}<iframe srcdoc="<p>Neighbour"></iframe><unknot-viewer>${NETWORK}</unknot-viewer>`),
  );
  const viewer = page.locator("unknot-viewer");
  await expect(inside(viewer).node(HUB)).toBeVisible();
  await page
    .frameLocator("body > iframe")
    .locator("p")
    .evaluate((_, text) => {
      const frame = parent.document.querySelector("unknot-viewer").shadowRoot.querySelector("iframe");
      const message = { files: [{ path: "main.tf", text }] };
      frame.contentWindow.postMessage({ unknot: "load", ...message }, "*");
      parent.postMessage({ unknot: "edit", ...message }, "*");
    }, FAULTY);
  // Messages arrive in order, so once this one has, so have those.
  await viewer.evaluate((viewer) => viewer.setAttribute("theme", "dark"));
  await expect(inside(viewer).root.locator("html")).toHaveAttribute("data-theme", "dark");
  expect(await inside(viewer).text()).toBe(NETWORK);
  expect(await heard(page, "unknot-edit")).toEqual([]);
});

test("what ?src= reads is never told to the page around it", async ({ page, portal, baseURL, context }) => {
  await context.route(`${baseURL}private.tf`, (route) => route.fulfill({ body: FAULTY }));
  await page.goto(
    portal.show(`${RECORD}<iframe width="1100" height="620" src="${baseURL}?embed&src=private.tf"></iframe>`),
  );
  const unknot = inside(page.locator("body"));
  await expect(unknot.node(HUB)).toBeVisible();
  await page.evaluate(() => frames[0].postMessage({ unknot: "configure" }, "*"));
  await unknot.previewFix("missing-reference");
  await unknot.apply();
  expect(await heard(page, "message")).toEqual([]);
});
