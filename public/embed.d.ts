// Types for embed.js, which defines <unknot-viewer>. See docs/embedding.md.

export interface UnknotFile {
  /** Relative, with `/` between folders. */
  path: string;
  text: string;
}

/** A finding as `unknot check --format json` prints it. Its strings may hold the configuration's text. */
export interface UnknotFinding {
  rule: string;
  severity: "error" | "warning" | "note";
  message: string;
  file: string;
  line: number;
  /** The subject, then every other resource or data source involved. */
  addresses: string[];
  fixes: { title: string; safety: "safe" | "review"; cost: string }[];
}

export interface UnknotViewerEventMap {
  /** After each analysis. With a `refusal` there was no verdict, so an empty list does not mean clean. */
  "unknot-findings": CustomEvent<{ findings: UnknotFinding[]; refusal: string | null }>;
  /** After the reader has changed the text, by typing or by a fix. */
  "unknot-edit": CustomEvent<{ files: UnknotFile[] }>;
}

/**
 * Takes its configuration from `files`, else from its `link` or `src` attribute, else from its own text.
 * Its other attributes are `readonly`, `theme` (light, dark), `view` (graph, apply-order, code) and `page`.
 */
export interface UnknotViewer extends HTMLElement {
  /** What was last set here, or what the reader has since made of the text. */
  files: UnknotFile[] | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "unknot-viewer": UnknotViewer;
  }

  // The events bubble, so they can be heard on any element and on the document.
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface GlobalEventHandlersEventMap extends UnknotViewerEventMap {}
}
