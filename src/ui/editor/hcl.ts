// HCL for CodeMirror: colours, indentation and comments.
//
// It is not a CodeMirror language, which would read a paste for 20 ms before showing it, and more in the background.

import { indentService } from "@codemirror/language";
import { EditorState, type Extension, Prec } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type Kind, isText, read } from "./tokens";

function colour({ state, viewport }: EditorView): DecorationSet {
  const runs: { kind: Kind; from: number; to: number }[] = [];
  read(state.doc, viewport.from, viewport.to, (kind, from, to) => {
    const last = runs.at(-1);
    if (last?.kind === kind && last.to === from) last.to = to;
    else runs.push({ kind, from, to });
  });
  return Decoration.set(runs.map(({ kind, from, to }) => Decoration.mark({ class: `hcl-${kind}` }).range(from, to)));
}

const colours = ViewPlugin.define(
  (view) => ({
    marks: colour(view),
    update(update: ViewUpdate): void {
      if (update.docChanged || update.viewportChanged) this.marks = colour(update.view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

const indentation = indentService.of((context, offset) => {
  const open = read(context.state.doc, offset, offset);
  const closes = /^\s*[}\])]/.test(context.textAfterPos(offset));
  return isText(open.at(-1)) ? null : context.unit * Math.max(0, open.length - (closes ? 1 : 0));
});

export const hcl: Extension = [
  // Innermost, so that a finding's underline is not cut at each token.
  Prec.high(colours),
  indentation,
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, indentOnInput: /^\s*[}\])]$/ }]),
];
