import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { FAULTY, inside, linkTo, pack, test, unpack } from "./portal";
import { Unknot, expect } from "./unknot";

const WITH_SECRET = `${FAULTY}\nresource "azurerm_key_vault_secret" "db" {\n  value = "correct-horse"\n}\n# Was correct-horse.\n`;

async function share(unknot: Unknot, form = "Link") {
  if (!(await unknot.dialog.isVisible())) await unknot.button("Share").click();
  await unknot.button(form).click();
  return unknot.dialog.getByRole("textbox", { name: form }).inputValue();
}

test("a link is made on request, without its secrets, and opens elsewhere", async ({ unknot, page, context }) => {
  await unknot.open();
  await unknot.paste(WITH_SECRET);
  const link = await share(unknot);
  expect(page.url()).not.toContain("#");
  await expect(unknot.dialog.getByRole("row")).toHaveText([/Where/, /:13valueREDACTED-1/, /:15valueREDACTED-1/]);
  await expect(unknot.dialog).not.toContainText("correct-horse");
  expect(await unknot.text()).toBe(WITH_SECRET);
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);

  const colleague = new Unknot(await context.newPage());
  await colleague.page.goto(link);
  await expect(colleague.findings("missing-reference")).toHaveCount(1);
  expect(await colleague.text()).toBe(WITH_SECRET.replaceAll("correct-horse", "REDACTED-1"));
});

test("secrets are kept only by choice, and the choice is not remembered", async ({ unknot, page }) => {
  await unknot.open(linkTo(WITH_SECRET));
  await share(unknot);
  await unknot.dialog.getByLabel("Replace secrets").uncheck();
  await expect(unknot.dialog).toContainText("Any secret in your files is in this link");
  expect(unpack(await share(unknot)).files[0].text).toBe(WITH_SECRET);
  await page.keyboard.press("Escape");
  await expect(unknot.dialog).toBeHidden();
  expect(unpack(await share(unknot)).files[0].text).not.toContain("correct-horse");
});

test("the link is copied, or selected where the clipboard is denied", async ({ unknot, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await unknot.open();
  const link = await share(unknot);
  await unknot.button("Copy").click();
  await expect(unknot.dialog).toContainText("Copied.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("Denied"))));
  await unknot.button("Copy").click();
  await expect(unknot.dialog).toContainText("denied the clipboard");
  await expect.poll(() => page.evaluate(() => getSelection().toString())).toBe(link);
});

test("both snippets work in a portal", async ({ unknot, page, portal }) => {
  await unknot.open(linkTo(FAULTY));
  const snippets = [await share(unknot, "Element"), `<section>${await share(unknot, "Iframe")}</section>`];
  await page.goto(portal.show(snippets.join("")));
  for (const holder of ["unknot-viewer", "section"]) {
    await page.locator(holder).scrollIntoViewIfNeeded();
    await expect(inside(page.locator(holder)).findings("missing-reference")).toHaveCount(1);
  }
});

test("a link of the first release opens with its files, settings and view", async ({ unknot }) => {
  const stored = readFileSync("tests/export/stored-v1.txt", "utf8").trim();
  await unknot.open(stored);
  await expect(unknot.node("module.kv.azurerm_key_vault.main")).toBeVisible();
  expect(unpack(await share(unknot))).toEqual(unpack(stored));
});

for (const [what, fragment, cause] of [
  ["a truncated", linkTo(FAULTY).slice(0, 60), "cut short"],
  ["a newer", "#v7=abc", "format v7"],
  ["an inflating", linkTo(" ".repeat(41e6)), "20 MB"],
  ["an escaping", pack({ files: [{ path: "../main.tf", text: FAULTY }] }), "outside the workspace"],
]) {
  test(`${what} link says so, and costs no work`, async ({ unknot, page }) => {
    await unknot.open();
    await unknot.paste(FAULTY);
    await page.evaluate((fragment) => (location.hash = fragment), fragment);
    await expect(unknot.notice).toContainText(cause);
    expect(await unknot.text()).toBe(FAULTY);
  });
}
