// Many files: in by chooser, drop or zip, arranged in the tree, and out again.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { PROJECT, RACE, VAULT, zip } from "./inputs";
import { expect, test } from "./unknot";

const HUB = "module.net.azurerm_virtual_network.hub";

async function folder(path: string) {
  for (const [name, text] of Object.entries({ ...PROJECT, "README.md": "#", "._main.tf": "\0" })) {
    await mkdir(dirname(join(path, name)), { recursive: true });
    await writeFile(join(path, name), text);
  }
  return path;
}

test.beforeEach(({ unknot }) => unknot.open());

test("a folder opens with its modules, and without what Terraform would not read", async ({ unknot, page }, info) => {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), unknot.menu("Open", "A folder")]);
  await chooser.setFiles(await folder(info.outputPath("infra")));
  await expect(unknot.node(HUB)).toBeVisible();
  await expect(page.locator(".tree .row")).toHaveText(["main.tf", "prod.tfvars", "modules", "net", "main.tf"]);

  await page.locator(".tree").getByTitle("modules/net/main.tf").click();
  expect(await unknot.text()).toBe(PROJECT["modules/net/main.tf"]);
  await unknot.button("modules").click();
  await expect(page.locator(".tree .row")).toHaveCount(3);
});

test("a folder can be dropped", async ({ unknot, page, context }, info) => {
  const browser = await context.newCDPSession(page);
  const data = { items: [], files: [await folder(info.outputPath("infra"))], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    if (type === "dragOver") await expect(page.locator(".drop-target")).toBeVisible();
  }
  await expect(unknot.node(HUB)).toBeVisible();
  expect(await unknot.text()).toBe(PROJECT["main.tf"]);
});

test("reading shows its progress", async ({ unknot, page }) => {
  await page.evaluate(() => (Blob.prototype.arrayBuffer = () => new Promise(() => {})));
  await unknot.choose({ "a.tf": "", "b.tf": "" });
  await expect(page.getByRole("progressbar", { name: "Reading files" })).toHaveAttribute("max", "2");
});

test("a tree of thousands draws only what is in view", async ({ unknot, page }) => {
  const names = Array.from({ length: 3000 }, (_, index) => `f${String(index).padStart(4, "0")}.tf`);
  await unknot.choose({ "many.zip": zip(Object.fromEntries(names.map((name) => [name, `# ${name}`]))) });
  await expect(page.locator(".tree-title")).toHaveText("3000 files");
  expect(await page.locator(".tree .row").count()).toBeLessThan(200);
  await page.locator(".tree .rows").evaluate((rows) => rows.scrollTo(0, 1e6));
  await unknot.button("f2999.tf").click();
  expect(await unknot.text()).toBe("# f2999.tf");
});

test("files are added, renamed and deleted, and download as a zip", async ({ unknot, page }) => {
  const name = async (item: string, path: string) => {
    await unknot.menu("Edit", item);
    await unknot.dialog.getByRole("textbox").fill(path);
    await page.keyboard.press("Enter");
  };
  await unknot.paste(VAULT);
  await name("New file", "../up.tf");
  await expect(unknot.dialog).toContainText("leads outside");
  await unknot.button("Cancel").click();
  await name("New file", "extra.tf");
  await expect(unknot.dialog).toBeHidden();
  await unknot.paste('resource "a_b" "extra" {}');
  await name("Rename this file", "more.tf");
  await expect(page.locator(".tree .row")).toHaveText(["main.tf", "more.tf"]);

  const { bytes } = await unknot.download(() => unknot.menu("Export", "Download all files"));
  const files = Object.entries(unzipSync(bytes)).map(([path, content]) => [path, strFromU8(content)]);
  expect(Object.fromEntries(files)).toEqual({ "main.tf": VAULT, "more.tf": 'resource "a_b" "extra" {}' });

  await unknot.menu("Edit", "Delete this file");
  await unknot.button("Delete").click();
  await expect(unknot.node("a_b.extra")).toHaveCount(0);
  await unknot.button("Undo").click();
  await expect(unknot.node("a_b.extra")).toBeVisible();
});

test("line endings and a byte-order mark come back after typing and a reload", async ({ unknot, page }) => {
  const saved = `\ufeff${VAULT.replaceAll("\n", "\r\n")}# odd one\n`;
  await unknot.choose({ "windows.tf": saved });
  await expect(unknot.node("azurerm_key_vault.shop")).toBeVisible();
  await unknot.editor.focus();
  await page.keyboard.insertText("# é\n");
  await page.reload();
  const { name, bytes } = await unknot.download(() => unknot.menu("Export", "Download the file"));
  expect([name, bytes.toString()]).toEqual(["windows.tf", `\ufeff# é\r\n${saved.slice(1)}`]);
});

test("a paste of several files can become those files", async ({ unknot, page }) => {
  await unknot.paste(`# main.tf\n${PROJECT["main.tf"]}\n# modules/net/main.tf\n${PROJECT["modules/net/main.tf"]}`);
  await unknot.button("Split into files").click();
  await page.locator(".tree").getByTitle("modules/net/main.tf").click();
  expect(await unknot.text()).toContain(PROJECT["modules/net/main.tf"]);
  await expect(unknot.node(HUB)).toBeVisible();
  await expect(unknot.button("Split into files")).toBeHidden();
});

test("opened files can join the user's own", async ({ unknot, page }) => {
  await unknot.paste(VAULT);
  await unknot.choose({ "extra.tf": 'resource "a_b" "extra" {}' });
  await unknot.button("Add to my files").click();
  await expect(page.locator(".tree .row")).toHaveText(["extra.tf", "main.tf"]);
  await unknot.choose({ "main.tf": "", "third.tf": "" });
  await expect(unknot.button("Add, overwriting 1 file")).toBeVisible();
});

test("bad input is refused with its cause, and the text stays", async ({ unknot }) => {
  await unknot.paste(RACE);
  for (const [files, cause] of [
    [{ "huge.zip": zip({ "main.tf": " ".repeat(21e6) }) }, "larger than 20 MB"],
    [{ "climbs.zip": zip({ "../main.tf": "" }) }, "leads outside"],
    [{ "text.zip": "not a zip" }, "not a zip file"],
    [{ "docs.zip": zip({ "README.md": "" }) }, "no Terraform files"],
    [{ "huge.tf": " ".repeat(21e6) }, "larger than 20 MB"],
    [{ "wide.tf": Buffer.from("\ufefflocals {}", "utf16le") }, "wide.tf is not UTF-8"],
  ] as const) {
    await unknot.choose(files);
    await expect(unknot.notice).toContainText(cause);
    await unknot.button("Dismiss").click();
  }
  expect(await unknot.text()).toBe(RACE);
});
