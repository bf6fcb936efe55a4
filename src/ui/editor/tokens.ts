// HCL's tokens in one stretch of a text, read a line at a time from a little above it.
//
// So a stray quote in pasted prose spoils one line at most, and neither a paste nor a jump costs more in a huge file.

import { StringStream } from "@codemirror/language";
import type { Text } from "@codemirror/state";

export type Kind = "keyword" | "string" | "literal" | "label" | "argument" | "comment";

/** Characters above a stretch in which a comment or a heredoc that runs into it is looked for. */
const LOOKBACK = 30_000;
/** Characters of a line that are read. */
const LONGEST_LINE = 10_000;

interface State {
  /** What is open, innermost last: a bracket, `"`, `${`, a block comment's opening, or `<<` and a heredoc's word. */
  open: string[];
  /** Whether this line began a block, so that its strings are labels. */
  header: boolean;
}

const NAME = /^[\p{L}_][\p{L}\p{N}_-]*/u;
const TOP_BLOCK = /^(resource|data|module|variable|output|provider) +"|^(locals|terraform) *\{/;

export const isText = (open: string | undefined): boolean => open === '"' || open?.startsWith("<<") === true;

function text(stream: StringStream, { open }: State): Kind {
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

function comment(stream: StringStream, { open }: State): Kind {
  if (stream.match(/^.*?\*\//)) open.pop();
  else stream.skipToEnd();
  return "comment";
}

function name(stream: StringStream, state: State): Kind | null {
  const word = stream.current();
  const before = stream.string.slice(Math.max(0, stream.start - 80), stream.start);
  if (stream.match(/^\s*=(?![=>])/, false)) return "argument";
  if (before.endsWith(".")) return null;
  if (/^(true|false|null)$/.test(word)) return "literal";
  if (before.trim() === "" && stream.match(/^( +"[^"]*"){0,2} *\{/, false)) {
    state.header = true;
    return "keyword";
  }
  return stream.peek() === "(" || (state.open.length > 0 && /^(for|in|if)$/.test(word)) ? "keyword" : null;
}

function token(stream: StringStream, state: State): Kind | null {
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
  if (state.header && stream.match(/^"[^"]*"/)) return "label";
  if (stream.match(/^\d+(\.\d+)?([eE][+-]?\d+)?/)) return "literal";
  if (stream.match(NAME)) return name(stream, state);

  const symbol = stream.next() ?? "";
  if (symbol === "{") state.header = false;
  if ('"{[('.includes(symbol)) open.push(symbol);
  else if ("}])".includes(symbol) && open.pop() === "${") return "keyword";
  return symbol === '"' ? "string" : null;
}

/** The number of the line to start from: the last top-level block's that no comment or heredoc can hold. */
function start(doc: Text, from: number): number {
  const [first, last] = [doc.lineAt(Math.max(0, from - LOOKBACK)).number, doc.lineAt(from).number];
  let [number, found] = [first, first];
  for (const line of doc.iterLines(first, last + 1)) {
    if (TOP_BLOCK.test(line)) found = number;
    if (/\/\*|<</.test(line.slice(0, LONGEST_LINE))) break;
    number++;
  }
  return found;
}

/** Visits the tokens of the lines from `from`'s up to `to`, and gives what is open at `to`. */
export function read(
  doc: Text,
  from: number,
  to: number,
  visit?: (kind: Kind, from: number, to: number) => void,
): string[] {
  const state: State = { open: [], header: false };
  const [first, shown] = [start(doc, from), doc.lineAt(from).from];
  let offset = doc.line(first).from;
  for (const line of doc.iterLines(first, doc.lineAt(to).number + 1)) {
    const stream = new StringStream(line.slice(0, Math.min(to - offset, LONGEST_LINE)), 2, 2);
    for (; !stream.eol(); stream.start = stream.pos) {
      const kind = token(stream, state);
      if (kind && offset >= shown) visit?.(kind, offset + stream.start, offset + stream.pos);
    }
    offset += line.length + 1;
  }
  return state.open;
}
