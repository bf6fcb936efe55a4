//! Copies of a block, byte for byte as long, in which what HCL refuses is blanked or replaced.
//!
//! The parser reads the copy, so every span still fits the user's text.

use std::ops::Range;

use crate::source::lexer::{Lexer, Token, is_blank, is_word};

/// Stands in for a value that the author left out. It is as long as `...` and as `…`.
pub(super) const ELIDED: &str = "___";

/// Replaces all but the line feeds in a range with spaces.
pub(super) fn blank(text: &mut String, range: Range<usize>) {
    let spaces: String = text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
}

/// Undoes what copying from a page or a mail does to code. Also gives the elisions that it blanked.
pub(super) fn as_typed(text: &str) -> (String, Vec<Range<usize>>) {
    let mut copy = text.to_owned();
    let mut elisions: Vec<Range<usize>> = Vec::new();
    let quoted = text.lines().skip(1).all(|line| line.trim_start().starts_with('>') || line.trim().is_empty());
    let mut previous = Token::Newline;
    for (token, range) in Lexer::new(text) {
        if elisions.last().is_some_and(|elision| range.start < elision.end) {
            continue;
        }
        let piece = &text[range.clone()];
        match token {
            Token::OddSpace => blank(&mut copy, range.clone()),
            Token::Symbol(b'>') if quoted && previous == Token::Newline => {
                blank(&mut copy, range);
                continue;
            }
            Token::Text => {
                if piece.starts_with(['“', '”']) {
                    copy.replace_range(range.start..range.start + 3, "  \"");
                }
                if piece.len() > 3 && piece.ends_with(['“', '”']) {
                    copy.replace_range(range.end - 3..range.end, "\"  ");
                }
            }
            Token::Heredoc => heredoc(&mut copy, piece, range.start, quoted),
            Token::Dots if previous == Token::Assign => {
                blank(&mut copy, range.clone());
                copy.replace_range(range.start..range.start + 3, ELIDED);
                elisions.push(range.clone());
            }
            _ => {
                if let Some(length) = elision(&text[range.start..], token, previous) {
                    blank(&mut copy, range.start..range.start + length);
                    elisions.push(range.start..range.start + length);
                    continue;
                }
            }
        }
        if !matches!(token, Token::OddSpace | Token::Comment) {
            previous = token;
        }
    }
    join_for_objects(&mut copy);
    (copy, elisions)
}

/// Frees a heredoc of a mail's quoting, and of the blanks that a terminal leaves after its first line.
fn heredoc(copy: &mut String, piece: &str, mut at: usize, quoted: bool) {
    for (index, line) in piece.split_inclusive('\n').enumerate() {
        let last = !line.ends_with('\n');
        if index == 0 {
            let first = line.trim_end_matches(['\r', '\n']);
            let opener = first.trim_end_matches(is_blank);
            copy.replace_range(at..at + first.len(), &(" ".repeat(first.len() - opener.len()) + opener));
        } else if last || quoted {
            let rest = line.trim_start_matches(|c| c != '\r' && is_blank(c) || quoted && c == '>');
            blank(copy, at..at + line.len() - rest.len());
        }
        at += line.len();
    }
}

/// Line breaks mean nothing inside `{ for ... }`, but hcl-edit ends an expression at some of them.
fn join_for_objects(copy: &mut String) {
    let mut breaks = Vec::new();
    let mut lexer = Lexer::new(copy);
    // For each open bracket, whether it is the brace of a `for`.
    let mut open: Vec<bool> = Vec::new();
    let mut previous = Token::Newline;
    while let Some((token, range)) = lexer.next() {
        open.resize(lexer.depth(), false);
        match (token, open.last_mut()) {
            (Token::Newline | Token::Comment, Some(true)) if previous != Token::Heredoc => {
                breaks.push(range.start - usize::from(copy[..range.start].ends_with('\r'))..range.end);
            }
            (Token::Newline | Token::Comment, _) if previous != Token::Heredoc => {}
            (Token::Word, Some(is_for)) if previous == Token::Open(b'{') => {
                let names = copy[range.end..].trim_start_matches(' ').starts_with(is_word);
                (*is_for, previous) = (names && &copy[range] == "for", token);
            }
            _ => previous = token,
        }
    }
    breaks.into_iter().for_each(|range| copy.replace_range(range.clone(), &" ".repeat(range.len())));
}

/// The length of an elision such as `...`, `[...]`, `<snip>` or `... other settings` at the start of a text.
fn elision(text: &str, token: Token, previous: Token) -> Option<usize> {
    let starts_item = matches!(previous, Token::Newline | Token::Open(b'{' | b'[') | Token::Symbol(b','));
    if token == Token::Dots && starts_item {
        return Some(text[..text.find(['\n', '}', ']', ')']).unwrap_or(text.len())].trim_end().len());
    }
    if previous != Token::Newline || !matches!(token, Token::Open(b'[' | b'(') | Token::Symbol(b'<' | b'.' | b'-')) {
        return None;
    }
    let line = text.lines().next()?.trim_end();
    let inner = line.trim_matches(['[', ']', '(', ')', '<', '>', '-', ' ']).to_lowercase();
    let dots = !inner.is_empty() && inner.chars().all(|c| matches!(c, '.' | '…' | ' '));
    (dots || ["snip", "omitted", "truncated", "redacted"].contains(&inner.as_str())).then_some(line.len())
}

/// Each line's start, and the brackets open there. A heredoc or a long comment counts as part of one line.
fn line_depths(text: &str) -> Vec<(usize, usize)> {
    let mut lexer = Lexer::new(text);
    let mut lines = vec![(0, 0)];
    while let Some((token, range)) = lexer.next() {
        if token == Token::Newline {
            lines.push((range.end, lexer.depth()));
        }
    }
    lines.push((text.len(), lexer.depth()));
    lines
}

/// Blanks the argument or nested block around an error, or closes what was left open. False where nothing helps.
///
/// `floor` is the depth of the outermost items that may go: 1 inside a block, 0 in a file of variables.
pub(super) fn drop_item(text: &mut String, offset: usize, floor: usize) -> bool {
    let lines = line_depths(text);
    let (_, unclosed) = lines[lines.len() - 1];
    if unclosed > 0 && text[offset..].trim().is_empty() {
        let Some(&(end, _)) = lines.iter().rfind(|&&(_, depth)| depth == floor) else { return false };
        text.truncate(end);
        text.push_str(if floor == 0 { "\n" } else { "\n}" });
        return true;
    }
    let mut first = lines.partition_point(|&(start, _)| start <= offset).clamp(1, lines.len() - 1) - 1;
    // An error at a closing brace or on an empty line comes of the line before.
    while first > 0 && matches!(text[lines[first].0..lines[first + 1].0].trim(), "" | "}") {
        first -= 1;
    }
    let mut last = first + 1;
    while lines[first].1 != lines[last].1 {
        if lines[last].1 < floor
            && last + 1 == lines.len()
            && lines[last - 1].0 > lines[first].0
            && lines[first].1 == floor
        {
            // A list that the block's own brace cut short.
            last -= 1;
            break;
        } else if lines[last].1 > lines[first].1 && last + 1 < lines.len() {
            last += 1;
        } else if first > 0 && lines[first].1 > floor {
            first -= 1;
        } else if lines[last].1 > floor {
            text.truncate(lines[first].0);
            text.push_str(if floor == 0 { "\n" } else { "\n}" });
            return lines[first].1 == floor;
        } else {
            return false;
        }
    }
    blank(text, lines[first].0..lines[last].0);
    lines[first].1 >= floor
}
