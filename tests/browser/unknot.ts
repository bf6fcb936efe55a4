// The page object, and a `test` that fails on any uncaught error or policy violation in the page.

import { readFile } from "node:fs/promises";
import { type FrameLocator, type Locator, type Page, test as base, expect } from "@playwright/test";

export class Unknot {
  readonly editor: Locator;
  readonly preview: Locator;
  readonly dialog: Locator;
  readonly notice: Locator;

  /** `root` is the frame that holds Unknot, where that is not the page itself. */
  constructor(
    readonly page: Page,
    readonly root: Page | FrameLocator = page,
  ) {
    this.editor = root.locator(".cm-content");
    this.preview = root.locator(".preview");
    this.dialog = root.getByRole("dialog");
    this.notice = root.locator(".notice");
  }

  /** Opens the page, with a query or fragment if one is given. */
  async open(suffix = "") {
    await this.page.goto(`./${suffix}`);
    await this.settled();
  }

  /** Waits until what is drawn belongs to the present text. */
  async settled() {
    await expect(this.root.locator(".findings-pane")).toHaveAttribute("aria-busy", "false");
  }

  /** Pastes over all of the open file. */
  async paste(text: string) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.settled();
  }

  /** Chooses files, as "Open" does. */
  async choose(files: Record<string, string | Uint8Array>) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.menu("Open", "Files or a zip")]);
    const payload = ([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
    await chooser.setFiles(Object.entries(files).map(payload));
  }

  /** The whole of the open file as the editor holds it. Only the lines in view are in the document. */
  text(): Promise<string> {
    return this.editor.evaluate((editor) => editor["cmTile"].root.view.state.doc.toString());
  }

  /** Clicks in the first occurrence of some text that is in view, or with `hover` points at it. */
  async point(text: string, action: "click" | "hover" = "click") {
    const line = this.root.locator(".cm-line", { hasText: text }).first();
    await line.scrollIntoViewIfNeeded();
    const position = await line.evaluate((line, text) => {
      const { view } = line.closest(".cm-content")["cmTile"].root;
      const at = view.coordsAtPos(view.posAtDOM(line) + line.textContent.indexOf(text) + 2);
      const box = line.getBoundingClientRect();
      return { x: at.left - box.left + 1, y: box.height / 2 };
    }, text);
    await line[action]({ position });
  }

  findings(rule?: string): Locator {
    return this.root.locator(rule ? `[data-rule="${rule}"]` : "[data-rule]");
  }

  node(address: string): Locator {
    return this.root.locator(`[data-address="${address}"]`);
  }

  button(name: string | RegExp): Locator {
    return this.root.getByRole("button", { name, exact: true });
  }

  async menu(menu: string, item: string) {
    await this.button(menu).click();
    await this.root.locator(".menu .item", { hasText: item }).first().click();
  }

  /** Previews the first fix of a rule's first finding. */
  async previewFix(rule: string) {
    await this.findings(rule).getByRole("button", { name: "Preview fix" }).first().click();
    await expect(this.preview).toBeVisible();
  }

  async apply() {
    await this.button("Apply").click();
    await expect(this.preview).toBeHidden();
    await this.settled();
  }

  /** The file that an action downloads. */
  async download(action: () => Promise<unknown>) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}

export const test = base.extend<{ unknot: Unknot }>({
  unknot: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/panicked|Content Security Policy/.test(message.text())) faults.push(message.text());
    });
    await use(new Unknot(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
