// embed.js: <unknot-viewer>, a wrapper around an iframe of the page. mod.rs is the other end of its messages.
//
// It exports nothing and avoids `import.meta`, so that one file serves as a module and as a classic
// script. Only a classic script can come from another origin without a CORS header.

import type { UnknotFile, UnknotViewer } from "../../../public/embed";

const TAG = "unknot-viewer";

const STYLE = `:host{display:block;margin:1em 0;height:var(--unknot-height)}:host([hidden]){display:none}
iframe,p{box-sizing:border-box;width:100%;height:100%;margin:0;border:1px solid #8885;border-radius:8px}
iframe{display:block}p{padding:1em}`;

function defineViewer(script: URL): void {
  class Viewer extends HTMLElement implements UnknotViewer {
    static observedAttributes = ["src", "link", "readonly", "theme", "view"];

    #root = this.attachShadow({ mode: "open" });
    #size = new CSSStyleSheet();
    #frame = document.createElement("iframe");
    #files: UnknotFile[] | null = null;
    /** The page's origin, once it has said that it is ready. */
    #origin = "";
    /** Counts loads, so that a slow `src` cannot replace a later one. */
    #loads = 0;
    #inView = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), {
      rootMargin: "200px",
    });
    #content = new MutationObserver(() => this.hasAttribute("src") || (this.files = null));
    #portalTheme = new MutationObserver(() => this.#configure());

    constructor() {
      super();
      // Unlike a <style>, a constructed sheet passes a portal's content security policy.
      this.#root.adoptedStyleSheets = [this.#size];
      this.#resize(480);
      // A value set before this script ran hides the accessor.
      const early = this.files;
      Reflect.deleteProperty(this, "files");
      this.#files = early;
    }

    get files(): UnknotFile[] | null {
      return this.#files;
    }

    set files(files: UnknotFile[] | null) {
      // A framework hands the reader's own edit back, which must not move their cursor.
      const same = files && JSON.stringify(files) === JSON.stringify(this.#files);
      this.#files = files && files.map(({ path, text }) => ({ path, text }));
      if (!same) void this.#load();
    }

    connectedCallback(): void {
      addEventListener("message", this.#receive);
      this.#inView.observe(this);
      for (const top of [document.documentElement, document.body]) this.#portalTheme.observe(top, { attributes: true });
    }

    disconnectedCallback(): void {
      removeEventListener("message", this.#receive);
      for (const observer of [this.#inView, this.#content, this.#portalTheme]) observer.disconnect();
      this.#frame.remove();
      this.#origin = "";
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (name === "link" && this.#origin) this.#restart();
      else if (name !== "src") this.#configure();
      else if (before !== now && (before !== null || this.#origin)) this.files = null;
    }

    #start(): void {
      this.#inView.disconnect();
      if (!this.isConnected) return;
      this.#content.observe(this, { childList: true, characterData: true, subtree: true });
      const page = new URL(this.getAttribute("page") ?? new URL(".", script), document.baseURI);
      page.search = `embed&theme=${this.#theme()}`;
      page.hash = this.#link();
      this.#frame.title = this.title || "Terraform graph";
      this.#frame.allow = "clipboard-write";
      if (!page.protocol.startsWith("http")) return this.#fail("Unknot's page must be served over HTTP.");
      this.#frame.src = page.href;
      this.#root.replaceChildren(this.#frame);
    }

    #restart(): void {
      this.#files = null;
      this.disconnectedCallback();
      this.connectedCallback();
    }

    #receive = ({ source, origin, data }: MessageEvent): void => {
      if (!source || source !== this.#frame.contentWindow || origin !== new URL(this.#frame.src).origin) return;
      const { unknot: kind, ...detail } = data ?? {};
      if (kind === "ready") {
        this.#origin = origin;
        this.#configure();
        void this.#load();
      }
      if (kind === "height") this.#resize(Number(detail.height));
      if (kind === "edit") this.#files = structuredClone(detail.files);
      if (kind === "edit" || kind === "findings") {
        this.dispatchEvent(new CustomEvent(`unknot-${kind}`, { detail, bubbles: true, composed: true }));
      }
    };

    #send(message: object): void {
      if (this.#origin) this.#frame.contentWindow?.postMessage(message, this.#origin);
    }

    #configure(): void {
      if (!this.#origin) return;
      this.#send({
        unknot: "configure",
        readonly: this.hasAttribute("readonly"),
        view: this.getAttribute("view"),
        theme: this.#theme(),
      });
    }

    async #load(): Promise<void> {
      const load = ++this.#loads;
      if (!this.#origin) return void (this.#root.querySelector("p") && this.#start());
      if (this.#link()) return;
      const src = this.getAttribute("src");
      let files = this.#files ?? [{ path: "main.tf", text: unindented(this.textContent ?? "") }];
      try {
        if (src && !this.#files) files = [await download(src)];
        if (load === this.#loads) this.#send({ unknot: "load", files });
      } catch (error) {
        if (load === this.#loads) this.#fail(`Unknot could not load ${src}: ${(error as Error).message}`);
      }
    }

    /** The fragment of a share link, which the page opens by itself. */
    #link(): string {
      return (!this.#files && this.getAttribute("link")?.split("#").pop()) || "";
    }

    #fail(reason: string): void {
      this.#origin = "";
      this.#resize(80);
      this.#root.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent: reason }));
    }

    #resize(height: number): void {
      this.#size.replaceSync(`${STYLE}:host{--unknot-height:${height}px}`);
    }

    /** Portals mark their themes in many ways, but a dark one always has light text. */
    #theme(): string {
      const chosen = this.getAttribute("theme");
      const green = Number(getComputedStyle(this).color.match(/^rgba?\(\d+, (\d+)/)?.[1]);
      return chosen === "dark" || (chosen !== "light" && green > 140) ? "dark" : "light";
    }
  }

  customElements.define(TAG, Viewer);
}

async function download(src: string): Promise<UnknotFile> {
  const response = await fetch(src);
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return { path: new URL(response.url).pathname.split("/").pop() || "main.tf", text: await response.text() };
}

/** Text without the indentation of the HTML around it. */
function unindented(text: string): string {
  const lines = text.replace(/^\s*\n/, "").trimEnd();
  const margin = lines.match(/^[ \t]*/)?.[0];
  return `${lines.replace(new RegExp(`^${margin}`, "gm"), "")}\n`;
}

/** Gives each Terraform code block, now or after any navigation, a button that shows its graph. */
function upgradeCodeBlocks(): void {
  const LANGUAGE = ".language-hcl,.language-terraform,.language-tf";
  const toggles = new Map<Element, Element>();
  const upgrade = (): void => {
    // A framework may replace a block and leave its button standing.
    for (const [code, holder] of toggles) if (!code.isConnected && toggles.delete(code)) holder.remove();
    for (const code of document.querySelectorAll<HTMLElement>("pre>code")) {
      const marked = code.closest(LANGUAGE);
      if (!marked || toggles.has(code) || code.closest(TAG)) continue;
      const holder = toggle(code);
      toggles.set(code, holder);
      (marked.parentElement?.closest(LANGUAGE) ?? (marked === code ? code.parentElement : marked))?.after(holder);
    }
  };
  // React objects to elements that it did not make until it has taken over the page, soon after loading.
  const start = (): void =>
    void setTimeout(() => {
      new MutationObserver(upgrade).observe(document, { childList: true, subtree: true });
      upgrade();
    }, 300);
  if (document.readyState === "complete") start();
  else addEventListener("load", start);
}

function toggle(code: HTMLElement): HTMLElement {
  const holder = document.createElement("div");
  const button = holder.appendChild(document.createElement("button"));
  const viewer = document.createElement(TAG);
  const label = (): void => {
    button.textContent = viewer.isConnected ? "Hide graph" : "Show graph";
    button.ariaExpanded = `${viewer.isConnected}`;
  };
  button.type = "button";
  button.style.cssText =
    "font:inherit;color:inherit;background:none;border:1px solid #8888;border-radius:6px;padding:.2em .8em;cursor:pointer";
  button.onclick = (): void => {
    // Some highlighters end lines with <br>.
    const copy = code.cloneNode(true) as Element;
    for (const end of copy.querySelectorAll("br")) end.replaceWith("\n");
    viewer.textContent = copy.textContent;
    if (viewer.isConnected) viewer.remove();
    else holder.append(viewer);
    label();
  };
  label();
  return holder;
}

if (typeof customElements !== "undefined" && !customElements.get(TAG)) {
  // A module has no `currentScript`, but its address heads a stack trace.
  const tag = document.currentScript as HTMLScriptElement | null;
  const script = new URL(tag?.src || new Error().stack?.match(/https?:\S+?(?=:\d+:\d+)/)?.[0] || location.href);
  defineViewer(script);
  if (script.searchParams.has("code-blocks")) upgradeCodeBlocks();
}
