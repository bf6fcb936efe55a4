// What the editor asks of the page. Every offset counts UTF-16 units, with one for each line break.

export interface Hover {
  from: number;
  to: number;
  values: string[];
  assumptions: string[];
}

export interface Completions {
  from: number;
  options: { label: string; detail: string }[];
}

export type Command = "definition" | "references" | "rename" | "undo";

export interface Host {
  /** One change. A transaction's changes come last first, so that each one's offsets still hold. */
  edited(from: number, to: number, insert: string): void;
  /** The changes so far belong together, and are complete. */
  analyse(): void;
  /** The user put the cursor here. */
  moved(offset: number): void;
  /** Returns whether the page took the command. */
  command(name: Command, offset: number): boolean;
  hover(offset: number, answer: (hover?: Hover) => void): void;
  complete(offset: number, answer: (completions?: Completions) => void): void;
  /** A finding by its index. In its prose, backticks mark code. */
  describe(finding: number): { source: string; message: string; fixes: string[] };
  /** Previews one fix of one finding, both by index. */
  fix(finding: number, fix: number): void;
}

/** An element that holds text, never markup. */
export function element(tag: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** Prose in which backticks mark code. */
export function prose(className: string, text: string): HTMLElement {
  return element("div", className, ...text.split("`").map((part, i) => (i % 2 ? element("code", "", part) : part)));
}
