// What an analysis shows in the text: findings, the selected one's evidence, and what was skipped.

import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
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

/** The findings and skipped text of one file, gathered one by one. */
export class Verdict {
  private readonly diagnostics: Diagnostic[] = [];
  private readonly greyed: Range<Decoration>[] = [];

  constructor(private readonly host: Host) {}

  finding(range: Uint32Array, index: number, severity: string, rule: string, message: string, fixes: string[]): void {
    this.diagnostics.push({
      from: range[0],
      to: range[1],
      severity: severity === "error" || severity === "warning" ? severity : "info",
      source: `${severity}: ${rule}`,
      message,
      renderMessage: () => prose("", message),
      actions: fixes.map((title, fix) => ({ name: title.replaceAll("`", ""), apply: () => this.host.fix(index, fix) })),
    });
  }

  skip(from: number, to: number): void {
    if (from < to) this.greyed.push(Decoration.mark({ class: "cm-skipped" }).range(from, to));
  }

  transactions(state: EditorState): TransactionSpec[] {
    return [setDiagnostics(state, this.diagnostics), { effects: skipped.set.of(this.greyed) }];
  }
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
