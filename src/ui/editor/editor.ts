// The CodeMirror binding. It shows text and reports what the user does; the page decides all else.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate, highlightActiveLineGutter, highlightSpecialChars } from "@codemirror/view";
import { keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { hcl } from "./hcl";
import type { Host } from "./host";
import { Highlights, marks, verdict } from "./marks";
import { navigation } from "./navigation";

const lock = new Compartment();

/** The page hears of edits before they are drawn, so that the engine works while the editor does. */
function carryOut(host: Host, transactions: readonly Transaction[], view: EditorView): void {
  const edits = transactions.filter((transaction) => transaction.docChanged);
  for (const edit of edits) {
    const changes: [number, number, string][] = [];
    edit.changes.iterChanges((from, to, _start, _end, insert) => changes.push([from, to, insert.toString()]));
    for (const change of changes.reverse()) host.edited(...change);
  }
  if (edits.length) host.analyse();
  view.update(transactions);
}

function tellOfCursor(host: Host, update: ViewUpdate): void {
  if (update.transactions.some((transaction) => transaction.isUserEvent("select"))) {
    const { empty, head } = update.state.selection.main;
    if (empty) host.moved(head);
  }
}

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  /** Each document that is not on show keeps its undo history, cursor and scroll position here. */
  private readonly hidden = new Map<number, { state: EditorState; scroll: StateEffect<unknown> }>();
  private shown?: number;
  private readonly = false;

  constructor(private readonly host: Host) {
    this.extensions = [
      navigation(host),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      history(),
      hcl,
      indentOnInput(),
      bracketMatching(),
      marks,
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      search({ top: true }),
      tooltips({ position: "fixed" }),
      placeholder("Paste Terraform here. Prose and error logs around it are fine."),
      lock.of([]),
      EditorView.contentAttributes.of({ "aria-label": "Terraform configuration", tabindex: "0" }),
      EditorView.updateListener.of((update) => tellOfCursor(host, update)),
      // The page opens dropped files; CodeMirror would paste their text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.view = new EditorView({ dispatchTransactions: (transactions, view) => carryOut(host, transactions, view) });
  }

  attach(parent: Element): void {
    parent.append(this.view.dom);
  }

  has(id: number): boolean {
    return id === this.shown || this.hidden.has(id);
  }

  /** Shows a document. Its text is needed only the first time. */
  show(id: number, text?: string): void {
    if (id === this.shown) return;
    const { view, hidden } = this;
    if (this.shown !== undefined) hidden.set(this.shown, { state: view.state, scroll: view.scrollSnapshot() });
    const kept = hidden.get(id);
    hidden.delete(id);
    this.shown = id;
    view.setState(kept?.state ?? EditorState.create({ doc: text, extensions: this.extensions }));
    view.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0, { y: "start", yMargin: 100 }) });
    this.lock(this.readonly);
  }

  /** Forgets every other document. */
  keep(ids: Uint32Array): void {
    const kept = new Set(ids);
    for (const id of this.hidden.keys()) if (!kept.has(id)) this.hidden.delete(id);
  }

  lock(readonly: boolean): void {
    this.readonly = readonly;
    this.view.dispatch({ effects: lock.reconfigure(EditorState.readOnly.of(readonly)) });
  }

  cursor(): number {
    return this.view.state.selection.main.head;
  }

  focus(): void {
    this.view.focus();
  }

  /** Puts the cursor at an offset, and shows it with some lines around it. */
  reveal(offset: number): void {
    const effects = EditorView.scrollIntoView(offset, { yMargin: this.view.scrollDOM.clientHeight / 3, xMargin: 60 });
    this.view.dispatch({ selection: { anchor: offset }, effects });
  }

  showVerdict(findings: Uint32Array, skipped: Uint32Array): void {
    this.view.dispatch(...verdict(this.host, this.view.state, findings, skipped));
  }

  highlights(): Highlights {
    return new Highlights(this.view.state);
  }

  showHighlights(highlights: Highlights): void {
    this.view.dispatch(highlights.transaction());
  }
}
