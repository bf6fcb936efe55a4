// The list of findings, the selection that it shares, and what the verdict rests on.

import { LOOP, PROJECT, RACE, VAULT, policy, zip } from "./inputs";
import { expect, test } from "./unknot";

const POLICY = "azurerm_key_vault_access_policy";

test.beforeEach(({ unknot }) => unknot.open());

test("a first visit shows the loop, with its story, evidence and manual entry", async ({ unknot }) => {
  const finding = unknot.findings("endpoint-cycle");
  await expect(finding.locator(".story")).toContainText("3.62");
  await expect(finding.locator(".excerpts")).toContainText("azurerm_key_vault.payments.id");
  await unknot.button("About endpoint-cycle").click();
  await expect(unknot.dialog.locator(".manual")).toContainText("private endpoint");
});

test("each example opens with its finding", async ({ unknot }) => {
  for (const [title, rule] of [
    ["Every plan times out", "error-log"],
    ["Policies before their vault", "missing-reference"],
    ["An ACL that never settles", "perpetual-diff"],
    ["A key before its grant", "access-race"],
    ["An endpoint inside its vault", "inline-endpoint"],
  ]) {
    await unknot.menu("Examples", title);
    await expect(unknot.findings(rule).first()).toBeVisible();
  }
});

test("a finding, a node and a line each select the other two", async ({ unknot, page }) => {
  await unknot.paste(`${RACE}\n${policy("writer")}`);
  const selected = page.locator("[data-rule][aria-current]");

  await unknot.findings("missing-reference").nth(1).locator(".heading").click();
  await expect(unknot.node(`${POLICY}.writer`)).toContainClass("selected");
  await expect(page.locator(".cm-evidence", { hasText: '"kv-shop"' })).toHaveCount(2);
  await expect(page.locator(".cm-lineNumbers .cm-activeLineGutter")).toHaveText("17");

  await unknot.node(`${POLICY}.reader`).click();
  await expect(selected.locator(".message")).toContainText("reader");
  await expect(page.locator(".cm-declaration").first()).toContainText('"reader"');

  await unknot.point('"writer" {');
  await expect(selected.locator(".message")).toContainText("writer");
  await expect(unknot.node(`${POLICY}.writer`)).toContainClass("selected");
});

test("the selection stays with its finding as others come before it", async ({ unknot, page }) => {
  await unknot.paste(RACE);
  await unknot.findings("missing-reference").locator(".heading").click();
  await unknot.editor.focus();
  await unknot.editor.evaluate((editor, insert) => {
    editor["cmTile"].root.view.dispatch({ changes: { from: 0, insert } });
  }, policy("early"));
  await expect(unknot.findings("missing-reference")).toHaveCount(2);
  await expect(page.locator("[data-rule][aria-current] .message")).toContainText("reader");
});

test("a long list comes in pages, and turns to the selection", async ({ unknot, page }) => {
  await unknot.paste(VAULT + Array.from({ length: 130 }, (_, index) => policy(`p${index}`)).join(""));
  await expect(unknot.findings("missing-reference")).toHaveCount(120);
  await unknot.button("Next").click();
  await expect(unknot.findings("missing-reference")).toHaveCount(10);
  await unknot.button("Previous").click();
  await expect(page.locator(".finding .heading").first()).toBeInViewport();
  await unknot.editor.focus();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowUp");
  await expect(page.locator("[data-rule][aria-current] .message", { hasText: "p129" })).toBeInViewport();
});

test("moving the provider version makes the loop go and come", async ({ unknot, page }) => {
  await unknot.paste(LOOP);
  await unknot.button(/^Assumptions azurerm 3\.62\.0/).click();
  const version = page.getByRole("textbox", { name: "azurerm version" });
  await version.fill("3.95.0");
  await version.press("Enter");
  await expect(unknot.findings("endpoint-cycle")).toHaveCount(0);

  await page.getByRole("slider").press("End");
  await expect(unknot.findings("endpoint-cycle")).toHaveAttribute("data-severity", "note");
  await unknot.button("Reset all choices").click();
  await expect(unknot.findings("endpoint-cycle")).toHaveAttribute("data-severity", "warning");
  await expect(version).toHaveValue("3.62.0");
});

test("variables, their files and the root module can be chosen", async ({ unknot, page }) => {
  await unknot.choose({ "project.zip": zip({ ...PROJECT, "other/main.tf": VAULT }) });
  await expect(unknot.node("azurerm_resource_group.app")).toBeVisible();
  await unknot.button(/^Assumptions/).click();
  const stage = page.locator(".variable", { hasText: "stage" });
  await expect(stage.locator("input")).toHaveAttribute("placeholder", '"dev"');
  await page.getByRole("checkbox", { name: "prod.tfvars" }).check();
  await expect(stage).toContainText("prod.tfvars");
  await stage.locator("input").fill("test");
  await stage.locator("input").press("Enter");
  await expect(stage).toContainText("your choice");

  await page.getByRole("combobox", { name: "Root module" }).selectOption("other");
  await expect(unknot.node("azurerm_key_vault.shop")).toBeVisible();
  await expect(unknot.node("azurerm_resource_group.app")).toHaveCount(0);
});

test("a refusal shows its message, and neither a graph nor a clean verdict", async ({ unknot, page }) => {
  const deep = `locals {\n  a = ${"[".repeat(100)}${"]".repeat(100)}\n}\n`;
  await unknot.paste(deep);
  await expect(page.locator(".cover.refusal")).toContainText("64");
  await expect(page.locator(".outcome.refusal")).toContainText("64");
  await expect(page.getByText("No findings")).toHaveCount(0);
  expect(await unknot.text()).toBe(deep);

  await unknot.paste(VAULT);
  await expect(page.locator(".outcome.clean")).toContainText("No findings in 1 resource");
  await expect(page.locator(".cover")).toHaveCount(0);
});

test("markup in names, strings and file names stays text", async ({ unknot, page }) => {
  const markup = "<img src=x class=planted>";
  const text = `${RACE.replaceAll("kv-shop", markup)}resource "a_b" "${markup}" {\n  x = "${markup}"\n}\n`;
  await unknot.choose({ [`${markup}.tf`]: text, "other.tf": `variable "v" {\n  default = "${markup}"\n}\n` });
  await expect(page.locator(".tree")).toContainText(`${markup}.tf`);
  await unknot.findings("missing-reference").locator(".heading").click();
  await expect(page.locator(".explanation .excerpts")).toContainText(`"${markup}"`);
  await unknot.button(/^Assumptions/).click();
  await page.locator(".cm-lintRange:not(.cm-lintRange-info)").first().hover();
  await expect(page.locator(".cm-diagnostic").first()).toBeVisible();
  await unknot.previewFix("missing-reference");
  await expect(unknot.preview.locator(".removed")).toContainText(markup);
  await expect(page.locator(".planted")).toHaveCount(0);
});
