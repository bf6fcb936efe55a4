// The whole path: paste, see the knot, preview the rewrite, apply it, undo it.

import { execFileSync } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { LOOP, RACE, VAULT, policy } from "./inputs";
import { expect, test } from "./unknot";

const LOOP_EDGE = "[data-link=loop]";
const TWO_FILES = { "a.tf": policy("reader"), "b.tf": policy("writer"), "main.tf": VAULT };

test.beforeEach(({ unknot }) => unknot.open());

test("a vault and its endpoint on 3.62 show the loop, and the rewrite ends it", async ({ unknot, page }) => {
  await unknot.paste(LOOP);
  const finding = unknot.findings("endpoint-cycle");
  await expect(finding).toHaveAttribute("data-severity", "warning");
  await expect(unknot.node("azurerm_private_endpoint.hr")).toBeVisible();
  await expect(page.locator(LOOP_EDGE)).toHaveCount(1);

  const [first, second] = await finding.locator(".alternative").all();
  await expect(first).toContainText("Needs review");
  expect((await first.boundingBox()).y).toBe((await second.boundingBox()).y);

  await unknot.previewFix("endpoint-cycle");
  await expect(unknot.preview.locator(".removed")).toContainText("3.62.0");
  await expect(page.locator(LOOP_EDGE)).toHaveCount(0);
  expect(await unknot.text()).toBe(LOOP);

  await unknot.apply();
  await expect(page.locator("[data-severity=warning][data-rule]")).toHaveCount(0);
  expect(await unknot.text()).not.toContain("3.62.0");
});

test("a policy that spells out its vault's name is made to refer to it, and one click undoes that", async ({
  unknot,
}) => {
  await unknot.paste(RACE);
  await unknot.previewFix("missing-reference");
  await expect(unknot.preview.locator(".added mark")).toHaveText("azurerm_key_vault.shop.name");
  await unknot.apply();
  await expect(unknot.findings("missing-reference")).toHaveCount(0);
  expect(await unknot.text()).toContain("vault_name          = azurerm_key_vault.shop.name\n");

  await unknot.button("Undo").click();
  await expect(unknot.findings("missing-reference")).toHaveCount(1);
  expect(await unknot.text()).toBe(RACE);
});

test("a whole thread is drawn, its prose greyed, and both policies mended", async ({ unknot, page }) => {
  const prose = "Our policies fail now and then.\n\n";
  await unknot.paste(`${prose}${RACE}\n${policy("writer")}\nIt's "odd. Any ideas?\n`);
  await expect(page.locator(".cm-skipped").first()).toContainText("Our");
  await expect(unknot.node("azurerm_key_vault_access_policy.writer")).toBeVisible();
  await expect(unknot.findings("missing-reference")).toHaveCount(2);

  await unknot.button("Preview all safe fixes (2)").click();
  await unknot.apply();
  const text = await unknot.text();
  expect(text.match(/= azurerm_key_vault\.shop\.name/g)).toHaveLength(2);
  expect(text.startsWith(prose)).toBe(true);
});

test("Escape leaves a preview, and the graph goes back", async ({ unknot, page }) => {
  await unknot.paste(LOOP);
  await unknot.previewFix("endpoint-cycle");
  await expect(unknot.preview).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(unknot.preview).toBeHidden();
  await expect(page.locator(LOOP_EDGE)).toHaveCount(1);
  await expect(unknot.editor).toBeFocused();
});

test("undo takes back typing first, and then a rewrite of several files", async ({ unknot, page }) => {
  await unknot.choose(TWO_FILES);
  await unknot.button("Preview all safe fixes (2)").click();
  await expect(unknot.preview.locator(".diff")).toHaveCount(2);
  await unknot.apply();
  await expect(unknot.findings("missing-reference")).toHaveCount(0);

  await unknot.editor.focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("#");
  await expect(unknot.button("Undo")).toBeHidden();
  await page.keyboard.press("ControlOrMeta+z");
  expect(await unknot.text()).toContain("azurerm_key_vault.shop.name");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(unknot.findings("missing-reference")).toHaveCount(2);
});

test("git apply takes the patch, from the preview or after it", async ({ unknot }, info) => {
  const files = { ...TWO_FILES, "a.tf": `\ufeff${policy("reader").replaceAll("\n", "\r\n")}` };
  await unknot.choose(files);
  await unknot.button("Preview all safe fixes (2)").click();
  const patch = await unknot.download(() => unknot.button("Download patch").click());
  await unknot.apply();
  expect(await unknot.download(() => unknot.menu("Export", "Download a patch"))).toEqual(patch);

  const cwd = info.outputPath("project");
  await mkdir(cwd);
  for (const [name, text] of Object.entries(files)) await writeFile(`${cwd}/${name}`, text);
  const env = { ...process.env, GIT_CEILING_DIRECTORIES: dirname(cwd) };
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, env, input: patch.bytes });
  expect(await readFile(`${cwd}/a.tf`, "utf8")).toBe(files["a.tf"].replace('"kv-shop"', "azurerm_key_vault.shop.name"));
});

test("the result and the findings can be copied", async ({ unknot, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await unknot.paste(RACE);
  await unknot.menu("Export", "Copy findings as Markdown");
  await expect.poll(clipboard).toContain("missing-reference");
  const file = await unknot.download(() => unknot.menu("Export", "Download findings"));
  expect(file.bytes.toString()).toBe(await clipboard());

  await unknot.previewFix("missing-reference");
  await unknot.button("Copy the result").click();
  await expect.poll(clipboard).toBe(RACE.replace(/(vault_name +=) "kv-shop"/, "$1 azurerm_key_vault.shop.name"));
});

test("a denied clipboard is reported", async ({ unknot, page }) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await unknot.menu("Export", "Copy this file");
  await expect(unknot.notice).toContainText("denied the clipboard");
});
