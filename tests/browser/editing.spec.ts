import { expect, test } from "./unknot";

test("the graph follows the text", async ({ unknot }) => {
  await unknot.open();
  await expect(unknot.editor).toContainText("azurerm_key_vault");
  await unknot.paste("locals {}\n");
  expect(await unknot.text()).toBe("locals {}\n");
});
