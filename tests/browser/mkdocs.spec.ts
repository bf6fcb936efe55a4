import { readFileSync } from "node:fs";
import { FAULTY, NETWORK, inside, linkTo, test } from "./portal";
import { expect } from "./unknot";

test("three viewers and a code block work in MkDocs Material with instant navigation", async ({
  page,
  portal,
  baseURL,
}) => {
  test.setTimeout(300_000);
  const recipe = readFileSync("docs/embedding.md", "utf8").match(/### MkDocs Material.*?```yaml\n(.*?)```/s)[1];
  const offline = recipe
    .replace("https://tools.example.com/unknot/", baseURL)
    .replace("theme:", "theme:\n  font: false");
  portal.write({
    "mkdocs.yml": `site_name: Platform\nsite_url: ${portal.url}site/\n${offline}`,
    "docs/index.md": "# Home\n\nSee [three viewers](viewers.md) or [a code block](block.md).\n",
    "docs/network.tf": NETWORK.replace('"hub"', '"from_src"'),
    "docs/block.md": `# Block\n\n\`\`\`hcl\n${FAULTY}\`\`\`\n\n\`\`\`python\nprint()\n\`\`\`\n`,
    "docs/viewers.md": [
      "# Viewers",
      `<div><unknot-viewer>\n${FAULTY}</unknot-viewer></div>`,
      '<unknot-viewer src="../network.tf" readonly></unknot-viewer>',
      `<unknot-viewer view="graph" link="${linkTo(NETWORK.replace('"hub"', '"from_link"'))}"></unknot-viewer>`,
    ].join("\n\n"),
  });
  portal.buildWithMkDocs();

  await page.goto(`${portal.url}site/`, { waitUntil: "networkidle" });
  await page.evaluate(() => (window["neverReloaded"] = true));
  const viewers = page.locator("unknot-viewer");
  for (let visit = 0; visit < 2; visit++) {
    await page.getByRole("link", { name: "three viewers" }).click();
    for (const [index, name] of ["hub", "from_src", "from_link"].entries()) {
      await viewers.nth(index).scrollIntoViewIfNeeded();
      await expect(inside(viewers.nth(index)).node(`azurerm_virtual_network.${name}`)).toBeVisible();
    }
    expect(await inside(viewers.first()).text()).toBe(FAULTY);
    // In the portal itself, these keys turn the page and open the search.
    await inside(viewers.first()).editor.press("n");
    await inside(viewers.first()).editor.press("s");
    await expect(page.locator("[data-md-toggle=search]")).not.toBeChecked();
    await page.goBack();
  }

  await page.getByRole("link", { name: "a code block" }).click();
  await page.getByRole("button", { name: "Show graph" }).click();
  await expect(inside(viewers).findings("missing-reference")).toHaveCount(1);
  expect((await inside(viewers).text()).trim()).toBe(FAULTY.trim());
  await page.getByRole("button", { name: "Hide graph" }).click();
  await expect(viewers).toHaveCount(0);
  expect(await page.evaluate(() => window["neverReloaded"])).toBe(true);
});
