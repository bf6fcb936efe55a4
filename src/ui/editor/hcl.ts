// HCL for CodeMirror: colours, indentation and comments.
//
// It reads a line at a time, not a tree. So a stray quote in pasted prose spoils one line at most,
// and the end of a huge file is coloured without reading all that comes before it.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

interface State {
  /** What is open, innermost last: a bracket, `"`, `${`, a block comment's opening, or `<<` and a heredoc's word. */
  open: string[];
  /** Whether this line began a block, so that its strings are labels. */
  header: boolean;
}

const NAME = /^[\p{L}_][\p{L}\p{N}_-]*/u;
const TOP_BLOCK = /^(resource|data|module|variable|output|provider) +"|^(locals|terraform) *\{/;

const isText = (open: string | undefined): boolean => open === '"' || open?.startsWith("<<") === true;

function text(stream: StringStream, { open }: State): string {
  const opening = open[open.length - 1];
  const quoted = opening === '"';
  if (!quoted && stream.sol() && stream.string.trim() === opening.slice(2)) {
    stream.skipToEnd();
    open.pop();
    return "keyword";
  }
  if (stream.match(/^[$%]\{~?/)) {
    open.push("${");
    return "keyword";
  }
  if (quoted && stream.eat('"')) open.pop();
  else stream.match(quoted ? /^(\\.?|\$\$\{|%%\{|[^"\\$%]+|.)/s : /^(\$\$\{|%%\{|[^$%]+|.)/s);
  return "string";
}

function comment(stream: StringStream, { open }: State): string {
  if (stream.match(/^.*?\*\//)) open.pop();
  else stream.skipToEnd();
  return "comment";
}

function name(stream: StringStream, state: State): string | null {
  const word = stream.current();
  const before = stream.string.slice(Math.max(0, stream.start - 80), stream.start);
  if (stream.match(/^\s*=(?![=>])/, false)) return "propertyName";
  if (before.endsWith(".")) return null;
  if (/^(true|false|null)$/.test(word)) return "atom";
  if (before.trim() === "" && stream.match(/^( +"[^"]*"){0,2} *\{/, false)) {
    state.header = true;
    return "keyword";
  }
  return stream.peek() === "(" || (state.open.length > 0 && /^(for|in|if)$/.test(word)) ? "keyword" : null;
}

function token(stream: StringStream, state: State): string | null {
  const { open } = state;
  if (stream.sol()) {
    state.header = false;
    if (open.at(-1) === '"') open.pop();
    if (open.at(-1) !== "/*" && !isText(open.at(-1)) && TOP_BLOCK.test(stream.string)) open.length = 0;
  }
  if (open.at(-1) === "/*") return comment(stream, state);
  if (isText(open.at(-1))) return text(stream, state);
  if (stream.eatSpace()) return null;
  if (stream.match(/^(#|\/\/).*/)) return "comment";
  // In prose, `/*` is likelier to be part of a path than to open a comment.
  if (!/\w/.test(stream.string.charAt(stream.pos - 1)) && stream.match("/*")) {
    open.push("/*");
    return "comment";
  }
  if (stream.match(/^<<-?[\w-]+$/)) {
    open.push(stream.current().replace("<<-", "<<"));
    return "keyword";
  }
  if (state.header && stream.match(/^"[^"]*"/)) return "labelName";
  if (stream.match(/^\d+(\.\d+)?([eE][+-]?\d+)?/)) return "number";
  if (stream.match(NAME)) return name(stream, state);

  const symbol = stream.next() ?? "";
  if (symbol === "{") state.header = false;
  if ('"{[('.includes(symbol)) open.push(symbol);
  else if ("}])".includes(symbol) && open.pop() === "${") return "keyword";
  return symbol === '"' ? "string" : null;
}

const language = StreamLanguage.define<State>({
  name: "hcl",
  startState: () => ({ open: [], header: false }),
  copyState: (state) => ({ ...state, open: state.open.slice(-64) }),
  token,
  indent: ({ open }, after, { unit }) =>
    isText(open.at(-1)) ? null : unit * Math.max(0, open.length - (/^[}\])]/.test(after) ? 1 : 0)),
  languageData: { commentTokens: { line: "#" }, indentOnInput: /^\s*[}\])]$/ },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "hcl-keyword" },
  { tag: tags.string, class: "hcl-string" },
  { tag: [tags.number, tags.atom], class: "hcl-literal" },
  { tag: tags.labelName, class: "hcl-label" },
  { tag: tags.propertyName, class: "hcl-argument" },
  { tag: tags.comment, class: "hcl-comment" },
]);

export const hcl: Extension = [language, syntaxHighlighting(colours)];
