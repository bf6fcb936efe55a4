// The editor: colours, findings inline, and finding one's way about.

import { PROJECT, RACE, VAULT, zip } from "./inputs";
import { expect, test } from "./unknot";

test.beforeEach(({ unknot }) => unknot.open());

test("the graph follows typing, and each result is marked as drawn", async ({ unknot, page }) => {
  const drawn = () => page.evaluate(() => performance.getEntriesByName("unknot:drawn").length);
  await unknot.paste(VAULT);
  const before = await drawn();
  await page.keyboard.type('resource "a_b" "typed" {}');
  await expect(unknot.node("a_b.typed")).toBeVisible();
  await expect.poll(drawn).toBeGreaterThan(before);
});

test("HCL is coloured, and a stray quote spoils only its line", async ({ unknot, page }) => {
  await unknot.paste(
    'It is "odd\nresource "a_b" "c" {\n  x = "${var.y}z" # why\n  h = <<-E\n  t = 1\n  E\n  n = 2\n}\n',
  );
  await expect(page.locator(".hcl-label")).toHaveText(['"a_b"', '"c"']);
  await expect(page.locator(".hcl-argument")).toHaveText(["x", "h", "n"]);
  await expect(page.locator(".hcl-comment")).toHaveText("# why");
  await expect(page.locator(".hcl-literal")).toHaveText("2");
});

test("colours are right at the end of a long paste, inside a long comment too", async ({ unknot, page }) => {
  const blocks = (count: number) => 'resource "a_b" "c" {\n  n = 1\n}\n'.repeat(count);
  await unknot.paste(`${blocks(5_000)}/*\n${blocks(200)}*/\nlocals {\n  last = true\n}`);
  await expect(page.locator(".hcl-argument")).toHaveText(["last"]);
  await expect(page.locator(".hcl-comment").nth(-2)).toHaveText("}");
});

test("a new line is indented, a closing brace steps back, and a line can be commented out", async ({
  unknot,
  page,
}) => {
  await unknot.paste("#\n");
  await page.keyboard.type("locals {\na = [\n1,\n]\nh = <<E\n{\nE\n}");
  await page.keyboard.press("ControlOrMeta+/");
  expect(await unknot.text()).toBe("#\nlocals {\n  a = [\n    1,\n  ]\n  h = <<E\n  {\n  E\n# }");
});

test("a finding is underlined in the right place after wide characters, with its quick fix", async ({
  unknot,
  page,
}) => {
  await unknot.choose({ "main.tf": `\ufeff# 😀 é 日本\n${RACE}`.replaceAll("\n", "\r\n") });
  const underlined = page.locator(".cm-lintRange:not(.cm-lintRange-info)");
  await expect(underlined).toHaveText('"kv-shop"');
  await underlined.hover();
  await page.locator(".cm-diagnosticAction").first().click();
  await unknot.apply();
  await expect(page.locator(".cm-rewritten")).toContainText("azurerm_key_vault.shop.name");
});

test.describe("in a project", () => {
  test.beforeEach(async ({ unknot }) => {
    await unknot.choose({ "project.zip": zip(PROJECT) });
    await expect(unknot.node("azurerm_resource_group.app")).toBeVisible();
  });

  test("go to definition crosses into a module", async ({ unknot, page }) => {
    await unknot.point("network_id");
    await page.keyboard.press("F12");
    await expect(page.locator(".code .path")).toHaveText("modules/net/main.tf");
    await expect(page.locator(".cm-declaration").first()).toContainText('output "network_id"');
  });

  test("find references lists each use", async ({ unknot, page }) => {
    await unknot.point('"app"');
    await page.keyboard.press("Shift+F12");
    await page.locator(".drawer .excerpt", { hasText: "azurerm_resource_group.app.name" }).click();
    await expect(page.locator(".cm-lineNumbers .cm-activeLineGutter")).toHaveText("12");
  });

  test("hover shows the value and what it rests on, by pointer or by key", async ({ unknot, page }) => {
    await unknot.point("azurerm_resource_group.app.name", "hover");
    await expect(page.locator(".cm-value pre")).toHaveText('"rg-dev"');
    await expect(page.locator(".cm-value")).toContainText("var.stage");
    await unknot.point("var.stage");
    await page.mouse.move(0, 0);
    await page.keyboard.press("ControlOrMeta+i");
    await expect(page.locator(".cm-value pre")).toHaveText('"dev"');
  });

  test("addresses are completed", async ({ unknot, page }) => {
    await unknot.editor.focus();
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.insertText("locals {\n  a = \n}");
    for (let step = 0; step < 2; step++) await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("azurerm_res");
    await page.getByRole("option", { name: "azurerm_resource_group.app" }).click();
    expect(await unknot.text()).toContain("a = azurerm_resource_group.app\n");
  });

  test("a renamed resource gets its moved block", async ({ unknot, page }) => {
    await unknot.point('"app"');
    await page.keyboard.press("F2");
    await expect(page.getByLabel("New name")).toBeFocused();
    await page.keyboard.type("core\n");
    await unknot.apply();
    expect(await unknot.text()).toContain("group  = azurerm_resource_group.core.name");
    expect(await unknot.text()).toMatch(
      /moved \{\s+from = azurerm_resource_group\.app\s+to += azurerm_resource_group\.core/,
    );
  });
});
