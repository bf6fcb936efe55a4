// Both themes, the keyboard, and a phone.

import AxeBuilder from "@axe-core/playwright";
import { PROJECT, RACE, zip } from "./inputs";
import { expect, test } from "./unknot";

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ unknot, page }) => {
    test.slow();
    const check = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
    };
    await page.emulateMedia({ colorScheme });
    await unknot.open();
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await unknot.findings("endpoint-cycle").locator(".heading").click();
    await unknot.button(/^Assumptions/).click();
    await check();
    await unknot.previewFix("endpoint-cycle");
    await check();
    await unknot.button("About endpoint-cycle").click();
    await expect(unknot.dialog).toBeVisible();
    await check();
    await unknot.button("Close").click();
    await unknot.choose({ "project.zip": zip({ ...PROJECT, "race.tf": RACE }) });
    await expect(unknot.findings("missing-reference")).toBeVisible();
    await unknot.button("Export").click();
    await check();
  });
}

test("the theme follows the system until one is chosen, which is remembered", async ({ unknot, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await unknot.open();
  await page.emulateMedia({ colorScheme: "light" });
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  await unknot.button("Switch between light and dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("an example can be opened and mended with the keyboard alone", async ({ unknot, page }) => {
  const tabTo = async (name: RegExp) => {
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press("Tab");
      if (name.test(await page.evaluate(() => document.activeElement.closest("button")?.textContent ?? ""))) return;
    }
    throw new Error(`Tab never reaches ${name}`);
  };
  await unknot.open();
  await tabTo(/^Examples/);
  for (const key of ["Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(unknot.findings("missing-reference")).toHaveCount(2);
  await expect(unknot.button("Examples")).toBeFocused();

  await tabTo(/^Preview all safe fixes/);
  await page.keyboard.press("Enter");
  await expect(unknot.preview).toBeFocused();
  await tabTo(/^Apply$/);
  await page.keyboard.press("Enter");
  await expect(unknot.findings("missing-reference")).toHaveCount(0);
  await expect(unknot.button("Undo")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(unknot.findings("missing-reference")).toHaveCount(2);
});

test("panes are resized by dragging and by key", async ({ unknot, page }) => {
  await unknot.open();
  const width = async () => Math.round((await page.locator(".code-pane").boundingBox()).width);
  await page.mouse.move((await width()) + 1, 400);
  await page.mouse.down();
  await page.mouse.move(360, 400);
  await page.mouse.up();
  await expect.poll(width).toBe(360);
  await page.getByRole("separator", { name: "Width of the editor" }).press("ArrowRight");
  await expect.poll(width).toBe(418);
});

test("at phone width nothing overflows, and a rewrite can be applied", async ({ unknot, page }) => {
  await page.setViewportSize({ width: 320, height: 740 });
  await unknot.open();
  await expect(unknot.button("Help")).toBeInViewport({ ratio: 1 });
  await expect(unknot.editor).toBeVisible();
  await page.locator(".pane-switch").getByText("Graph").click();
  await expect(unknot.node("azurerm_key_vault.payments")).toBeInViewport();
  await unknot.previewFix("endpoint-cycle");
  await unknot.apply();
  await expect(unknot.findings("endpoint-cycle")).toHaveCount(0);
  await expect(page.locator(".cm-rewritten")).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});
