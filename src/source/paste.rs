//! Cuts a text into top-level blocks, file headings and everything else.
//!
//! Between blocks the text is read a line at a time, so prose cannot open a string or a bracket.
//! A block that is never closed ends where the next one starts.

use std::ops::Range;

use super::lexer::{Lexer, Token, is_blank, is_word};
use super::path::{self, Role};
use super::{Workspace, line_around};

/// Top-level block types, with their number of labels.
const BLOCKS: [(&str, usize); 14] = [
    ("resource", 2),
    ("data", 2),
    ("variable", 1),
    ("output", 1),
    ("locals", 0),
    ("module", 1),
    ("provider", 1),
    ("terraform", 0),
    ("ephemeral", 2),
    ("action", 2),
    ("check", 1),
    ("moved", 0),
    ("import", 0),
    ("removed", 0),
];

/// An object with more items than this is parsed an item at a time, since hcl-edit's time is quadratic in them.
const WIDE: usize = 200;

/// Bytes, beyond the text's own length, that may be read in vain for the ends of unclosed blocks.
const PATIENCE: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PieceKind {
    /// `wide`: it holds a very long object, list or body.
    Block { wide: bool },
    /// What follows belongs to the file of this name.
    Heading(String),
    /// The whole of a file that is not made of blocks: variables, or JSON.
    Whole,
    /// Prose, a log, or code outside any block.
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    pub kind: PieceKind,
    pub range: Range<usize>,
}

/// A text's pieces in order. Comments and blank lines between blocks are in none.
pub type Split = Vec<Piece>;

/// The words that open a block.
pub struct Header<'a> {
    pub keyword: &'a str,
    /// Without their quotes, as offsets into the text given.
    pub labels: Vec<Range<usize>>,
}

/// Reads `keyword "label" {` from the start of a text.
pub fn header(text: &str) -> Option<Header<'_>> {
    let keyword = &text[..text.bytes().take(10).take_while(u8::is_ascii_lowercase).count()];
    let &(_, count) = BLOCKS.iter().find(|(name, _)| *name == keyword)?;
    let space = |c| c != '\n' && is_blank(c);
    let quote = ['"', '“', '”'];
    let mut rest = &text[keyword.len()..];
    if rest.starts_with(is_word) {
        return None;
    }
    let mut labels = Vec::new();
    for _ in 0..count {
        rest = rest.trim_start_matches(space);
        let inner = rest.strip_prefix(quote);
        let label = inner.unwrap_or(rest);
        let mut is_escaped = false;
        let length = label.find(|c| {
            let ends = if inner.is_some() { c == '\n' || !is_escaped && quote.contains(&c) } else { !is_word(c) };
            is_escaped = !is_escaped && c == '\\';
            ends
        })?;
        rest = if inner.is_some() { label[length..].strip_prefix(quote)? } else { &label[length..] };
        if length == 0 && inner.is_none() {
            return None;
        }
        labels.push(text.len() - label.len()..text.len() - label.len() + length);
    }
    // A brace on the next line is not HCL, but the block is plainly meant, and gets its syntax error.
    let quoted = text[..text.len() - rest.len()].ends_with(quote);
    let rest = if quoted { rest.trim_start_matches(is_blank) } else { rest.trim_start_matches(space) };
    rest.starts_with(['{']).then_some(Header { keyword, labels }).or_else(|| {
        let after = rest.strip_prefix("/*")?.split_once('\n').map_or(rest, |(line, _)| line).split_once("*/")?.1;
        after.trim_start().starts_with('{').then(|| Header { keyword, labels: Vec::new() })
    })
}

/// Splits a text. Headings count only in a paste.
///
/// A block is not read again if `recall`, given its start, knows its length and whether it is wide.
pub fn split(text: &str, paste: bool, recall: &mut dyn FnMut(usize) -> Option<(usize, bool)>) -> Split {
    let mut pieces = Split::new();
    let mut lexer = Lexer::new(text);
    let mut at = 0;
    let mut patience = text.len() + PATIENCE;
    while let Some(skip) = text[at..].find(|c| !is_blank(c)) {
        at += skip;
        let code = if paste { text.len() - past_markup(&text[at..]).len() } else { at };
        let recalled = recall(code).map(|(length, wide)| (code + length, wide));
        let read = || Some(block_end(text, &mut lexer, code, header(&text[code..])?.keyword, &mut patience));
        if let Some((end, wide)) = recalled.or_else(read) {
            pieces.push(Piece { kind: PieceKind::Block { wide }, range: code..end });
            at = end;
            continue;
        }
        if let Some(end) = text[at..].starts_with("/*").then(|| lexer.block_comment(at)).flatten() {
            at = end;
            continue;
        }
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        let line = text[at..end].trim_end();
        let range = at..at + line.len();
        at = end;
        if let Some(name) = heading(line).filter(|_| paste) {
            let whole = path::role(&name) == Some(Role::Variables) || name.ends_with(".json");
            pieces.push(Piece { kind: PieceKind::Heading(name), range });
            if whole {
                let range = whole_file(text, &mut lexer, end);
                at = range.end;
                pieces.push(Piece { kind: PieceKind::Whole, range });
            }
        } else if !line.starts_with('#') && !line.starts_with("//") || line.starts_with("##[") {
            match pieces.last_mut() {
                Some(Piece { kind: PieceKind::Other, range: last }) => last.end = range.end,
                _ => pieces.push(Piece { kind: PieceKind::Other, range }),
            }
        }
    }
    pieces
}

/// Past a quotation mark or a code fence on the same line as the code.
fn past_markup(text: &str) -> &str {
    let text = text.trim_start_matches(['>', ' ']);
    let fenced = ["```hcl ", "```terraform ", "```tf "].iter().find_map(|fence| text.strip_prefix(fence));
    fenced.unwrap_or(text).trim_start_matches(['`', ' '])
}

/// The path in a line such as `# modules/vault/main.tf`, `--- main.tf` or `**File: main.tf**`.
fn heading(line: &str) -> Option<String> {
    let decoration = |c: char| "#/*-=<>:`_|[]()".contains(c) || is_blank(c);
    let name = line.trim_matches(decoration);
    let name = ["File:", "file:", "FILE:"].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(name);
    let name = name.trim_matches(decoration);
    let plain = name.len() < 256 && name.chars().all(|c| is_word(c) || "./\\".contains(c));
    (plain && Workspace::wants(name)).then(|| path::join("", name)).filter(|name| path::role(name).is_some())
}

/// Whether a line cannot be code, and so ends a block that was never closed.
fn interrupts(line: &str) -> bool {
    let stamp =
        line.as_bytes().get(..5).is_some_and(|start| start[..4].iter().all(u8::is_ascii_digit) && start[4] == b'-');
    stamp || ["```", "~~~", "│", "╷", "Error:", "\u{1b}"].iter().any(|start| line.starts_with(start))
}

fn block_end(text: &str, lexer: &mut Lexer<'_>, start: usize, keyword: &str, patience: &mut usize) -> (usize, bool) {
    lexer.restart(start);
    let mut items = vec![0_usize];
    let mut wide = false;
    let mut first_doubt = None;
    let mut end = text.len();
    let mut read = start;
    while let Some((token, range)) = lexer.next() {
        match token {
            Token::Close(b'}') | Token::Symbol(b'}') if lexer.depth() == 0 => return (range.end, wide),
            Token::Open(_) | Token::Close(_) | Token::Text => items.resize(lexer.depth() + 1, 0),
            Token::Assign | Token::Symbol(b':') => {
                if let Some(count) = items.last_mut() {
                    *count += 1;
                    wide |= *count > WIDE;
                }
            }
            Token::Heredoc => wide |= text[range].bytes().filter(|byte| matches!(byte, b'=' | b':')).count() > WIDE,
            Token::Newline => {
                let line = text[range.end..].trim_start_matches(|c| c != '\n' && is_blank(c));
                match header(line) {
                    // Only `check` nests a block that looks like this, so the block at hand lacks its brace.
                    Some(next) if !next.labels.is_empty() && (keyword, next.keyword) != ("check", "data") => {
                        end = range.start;
                        break;
                    }
                    Some(next) if next.labels.is_empty() => first_doubt = first_doubt.or(Some(range.start)),
                    None if interrupts(line) => first_doubt = first_doubt.or(Some(range.start)),
                    _ => {}
                }
                // Without a bound, many unclosed `locals {` would each be read to the end of the text.
                read = range.end;
                if first_doubt.is_some() && (*patience == 0 || lexer.depth() > super::limits::NESTING) {
                    break;
                }
            }
            _ => {}
        }
    }
    *patience = patience.saturating_sub(first_doubt.map_or(0, |doubt| read - doubt));
    (start + text[start..first_doubt.unwrap_or(end)].trim_end().len(), wide)
}

/// The assignments, or the one JSON object, that follow a heading.
fn whole_file(text: &str, lexer: &mut Lexer<'_>, from: usize) -> Range<usize> {
    let mut start = text.len() - text[from..].trim_start_matches(is_blank).len();
    if text[start..].starts_with("```") {
        start = line_around(text, start).end;
    }
    lexer.restart(start);
    let mut line = start;
    loop {
        let rest = text[line..].trim_start_matches(|c| c != '\n' && is_blank(c));
        let assigns = rest.starts_with(is_word)
            && rest.trim_start_matches(is_word).trim_start_matches([' ', '\t']).starts_with('=');
        let comment = rest.starts_with(['#', '/']) && heading(rest.lines().next().unwrap_or_default()).is_none();
        if !(assigns || comment || rest.starts_with(['\n', '{'])) {
            return start..line;
        }
        line = loop {
            match lexer.next() {
                Some((Token::Newline, range)) if lexer.depth() == 0 => break range.end,
                Some(_) => {}
                None => return start..text.len(),
            }
        };
    }
}
