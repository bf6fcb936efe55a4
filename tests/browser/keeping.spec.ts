// Nothing is lost: the draft, links and examples over the user's text, and a worker that dies.

import { deflateSync } from "node:zlib";
import { RACE, VAULT } from "./inputs";
import { Unknot, expect, test } from "./unknot";

const link = (text: string) =>
  `#v1=${deflateSync(JSON.stringify({ files: [{ path: "main.tf", text }] })).toString("base64url")}`;

test("a reload keeps the work, in this tab only", async ({ unknot, page, context }) => {
  await unknot.open();
  await unknot.paste(RACE);
  await page.reload();
  await unknot.settled();
  expect(await unknot.text()).toBe(RACE);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);

  const other = new Unknot(await context.newPage());
  await other.open();
  expect(await other.text()).toContain("kv-payments-prod");
});

test("a stored draft of version 1 opens whole", async ({ unknot, page, baseURL }) => {
  const draft = String.raw`{"version":1,"kind":"project","origin":"saved","open":1,
    "files":[["env/main.tf","variable \"a\" {}\nvariable \"b\" {}\nresource \"azurerm_subnet\" \"s\" {}"],["env/x.tfvars","a = 1\r\n"]],
    "root":"env","varFiles":["env/x.tfvars"],"variables":[["b","2"]],"providerVersion":"3.70.0"}`;
  await page.addInitScript(
    ([key, draft]) => sessionStorage.setItem(key, draft),
    [`unknot.draft:${new URL(baseURL).pathname}`, draft],
  );
  await unknot.open();
  expect(await unknot.text()).toBe("a = 1\n");
  await unknot.button(/^Assumptions.*azurerm 3\.70\.0/).click();
  await expect(page.locator(".variable .muted")).toHaveText([/x\.tfvars/, "your choice"]);
});

for (const [fault, script] of Object.entries({
  "is full": () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  },
  "is denied": () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperties(window, { sessionStorage: { get }, localStorage: { get } });
  },
})) {
  test(`the page works when storage ${fault}, and says that there is no draft`, async ({ unknot, page }) => {
    await page.addInitScript(script);
    await unknot.open();
    await unknot.button("Switch between light and dark").click();
    await unknot.paste(VAULT);
    await expect(unknot.node("azurerm_key_vault.shop")).toBeVisible();
    await expect(unknot.notice).toContainText("would not store the draft");
  });
}

test("a framed page neither reads nor writes the draft", async ({ unknot, page }) => {
  await unknot.open();
  await unknot.paste(RACE);
  await page.route("**/portal.html", (route) =>
    route.fulfill({ contentType: "text/html", body: '<iframe src="./" width="1200" height="700"></iframe>' }),
  );
  await page.goto("portal.html");
  const framed = new Unknot(page, page.frameLocator("iframe"));
  await framed.settled();
  expect(await framed.text()).toContain("kv-payments-prod");
  await framed.paste(VAULT);
  await unknot.open();
  expect(await unknot.text()).toBe(RACE);
});

test("closing asks only over edits that were not exported", async ({ unknot, page }) => {
  const asks = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await unknot.open();
  expect(await asks()).toBe(false);
  await unknot.paste(RACE);
  expect(await asks()).toBe(true);
  await unknot.download(() => unknot.menu("Export", "Download the file"));
  expect(await asks()).toBe(false);
});

test("an example replaces the user's text only when told to, and that can be undone", async ({ unknot }) => {
  await unknot.open();
  await unknot.paste(RACE);
  await unknot.menu("Examples", "An ACL");
  await unknot.button("Cancel").click();
  expect(await unknot.text()).toBe(RACE);
  await unknot.menu("Examples", "An ACL");
  await unknot.button("Replace").click();
  await expect(unknot.editor).toContainText("network_acls");
  await unknot.button("Undo").click();
  expect(await unknot.text()).toBe(RACE);
});

test("a link opens, edits to it survive a reload, and a second link asks first", async ({ unknot, page }) => {
  await unknot.open(link(VAULT));
  expect(await unknot.text()).toBe(VAULT);
  await unknot.paste(RACE);
  await page.reload();
  await unknot.settled();
  expect(await unknot.text()).toBe(RACE);
  await expect(unknot.dialog).toBeHidden();

  await unknot.open(link(VAULT));
  await expect(unknot.dialog).toContainText("Opening the link replaces");
  await page.keyboard.press("Escape");
  expect(await unknot.text()).toBe(RACE);
  await expect(page).not.toHaveURL(/#/);
});

test("a link that was cut short says so", async ({ unknot }) => {
  await unknot.open(link(RACE).slice(0, 60));
  await expect(unknot.notice).toContainText("cut short");
});

test("a worker that dies is replaced, and the text is intact", async ({ unknot, page }) => {
  await unknot.open();
  await page.workers()[0].evaluate(() => {
    onmessage = () => reportError(new Error("out of memory"));
  });
  page.removeAllListeners("pageerror");
  await unknot.paste(VAULT);
  await expect(unknot.notice).toContainText("stopped unexpectedly and was restarted");
  await expect(unknot.node("azurerm_key_vault.shop")).toBeVisible();
  expect(await unknot.text()).toBe(VAULT);
});

test("a worker that hangs is replaced", async ({ unknot, page }) => {
  await page.clock.install();
  await unknot.open();
  await page.workers()[0].evaluate(() => (onmessage = null));
  await unknot.editor.focus();
  await page.keyboard.insertText(VAULT);
  await page.clock.fastForward(21_000);
  await expect(unknot.notice).toContainText("stopped answering and was restarted");
  await expect(unknot.node("azurerm_key_vault.shop")).toBeVisible();
});
