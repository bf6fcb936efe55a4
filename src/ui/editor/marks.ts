// What an analysis shows in the text: findings, the selected one's evidence, and what was skipped.

import { type Action, type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { type EditorState, type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import type { TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { type Host, element, prose } from "./host";

/** Decorations that the page replaces whole, and that follow the text in between. */
function layer() {
  const set = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, transaction) {
      const effect = transaction.effects.find((effect) => effect.is(set));
      return effect ? Decoration.set(effect.value, true) : marks.map(transaction.changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { set, field };
}

const greyed = Decoration.mark({ class: "cm-skipped" });
const declared = Decoration.line({ class: "cm-declaration" });
const rewritten = Decoration.line({ class: "cm-rewritten" });

const skipped = layer();
const highlights = layer();

export const marks: Extension = [skipped.field, highlights.field, lintGutter()];

/** Says, at the end of a line, what the evidence on it shows. */
class Label extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Label): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    // Drawn by CSS, so that it is never mistaken for part of the text.
    const label = element("span", "cm-evidence-label");
    label.dataset.label = this.text.replaceAll("`", "");
    return label;
  }
}

/** A finding in the text. Its words are fetched when they are shown, since a file can have a thousand. */
class Finding implements Diagnostic {
  readonly severity: Diagnostic["severity"];

  constructor(
    private readonly host: Host,
    readonly from: number,
    readonly to: number,
    private readonly index: number,
    rank: number,
  ) {
    this.severity = (["error", "warning", "info"] as const)[rank];
  }

  get source(): string {
    return this.host.describe(this.index).source;
  }

  get message(): string {
    return this.host.describe(this.index).message;
  }

  get actions(): Action[] {
    const { host, index } = this;
    const { fixes } = host.describe(index);
    return fixes.map((title, fix) => ({ name: title.replaceAll("`", ""), apply: () => host.fix(index, fix) }));
  }

  renderMessage(): HTMLElement {
    return prose("", this.message);
  }
}

/** `findings` holds four numbers for each (from, to, index, rank of severity), and `grey` two (from, to). */
export function verdict(host: Host, state: EditorState, findings: Uint32Array, grey: Uint32Array): TransactionSpec[] {
  const diagnostics: Diagnostic[] = [];
  for (let at = 0; at < findings.length; at += 4) {
    diagnostics.push(new Finding(host, findings[at], findings[at + 1], findings[at + 2], findings[at + 3]));
  }
  const ranges: Range<Decoration>[] = [];
  for (let at = 0; at < grey.length; at += 2) {
    if (grey[at] < grey[at + 1]) ranges.push(greyed.range(grey[at], grey[at + 1]));
  }
  return [setDiagnostics(state, diagnostics), { effects: skipped.set.of(ranges) }];
}

/** The stretches of one file that the selection is about. */
export class Highlights {
  private readonly ranges: Range<Decoration>[] = [];

  constructor(private readonly state: EditorState) {}

  evidence(from: number, to: number, label: string): void {
    const line = this.state.doc.lineAt(from);
    if (from < to) this.ranges.push(Decoration.mark({ class: "cm-evidence" }).range(from, to));
    if (label) this.ranges.push(Decoration.widget({ widget: new Label(label), side: 1 }).range(line.to));
  }

  declaration(from: number, to: number): void {
    const { doc } = this.state;
    const first = doc.lineAt(from).number;
    const last = Math.min(doc.lineAt(to).number, first + 1000);
    for (let line = first; line <= last; line++) this.ranges.push(declared.range(doc.line(line).from));
  }

  rewritten(line: number): void {
    const { doc } = this.state;
    if (line <= doc.lines) this.ranges.push(rewritten.range(doc.line(line).from));
  }

  transaction(): TransactionSpec {
    return { effects: highlights.set.of(this.ranges) };
  }
}
