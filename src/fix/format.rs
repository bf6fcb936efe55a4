//! The two things that `terraform fmt` does to whole lines: indenting, and lining up `=` and comments.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::source::lexer::{Lexer, Token};

struct Line {
    /// From its first token to its last.
    code: Range<usize>,
    /// Where the line starts and ends, without its line break.
    whole: Range<usize>,
    /// Brackets opened, less brackets closed.
    net: isize,
    /// The gap before `=`, if the value ends on this line.
    assign: Option<Range<usize>>,
    /// The gap before a comment that follows code.
    comment: Option<Range<usize>>,
}

/// A heredoc or a long comment is part of the line that it starts on.
fn lines(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut lexer = Lexer::new(text);
    let (mut start, mut opened) = (0, 0);
    loop {
        let mut line = Line { code: start..start, whole: start..text.len(), net: 0, assign: None, comment: None };
        let mut assigned_at = None;
        let mut more = false;
        while let Some((token, range)) = lexer.next() {
            let gap = line.code.end..range.start;
            match token {
                Token::Newline => {
                    line.whole.end = start + text[start..range.start].trim_end_matches('\r').len();
                    (start, more) = (range.end, true);
                    break;
                }
                Token::OddSpace => continue,
                _ if line.code.is_empty() => line.code.start = range.start,
                Token::Assign if assigned_at.is_none() => (line.assign, assigned_at) = (Some(gap), Some(lexer.depth())),
                Token::Comment if !text[range.clone()].starts_with("/*") => line.comment = Some(gap),
                _ => {}
            }
            line.code.end = range.end;
        }
        line.assign = line.assign.filter(|_| assigned_at == Some(lexer.depth()));
        line.net = lexer.depth() as isize - opened;
        opened = lexer.depth() as isize;
        lines.push(line);
        if !more {
            return lines;
        }
    }
}

/// Indents every line but the first, and gives each the same line break.
pub(super) fn indent(text: &str, base: &str, unit: &str, newline: &str) -> String {
    let mut out = String::with_capacity(text.len());
    // A line that opens several brackets still indents by one.
    let mut open: Vec<isize> = Vec::new();
    for (number, line) in lines(text).into_iter().enumerate() {
        let mut closed = -line.net;
        while let Some(last) = open.last_mut().filter(|_| closed > 0) {
            let taken = closed.min(*last);
            (*last, closed) = (*last - taken, closed - taken);
            open.pop_if(|left| *left == 0);
        }
        if number > 0 {
            out.push_str(newline);
            if !line.code.is_empty() {
                out.push_str(base);
                out.push_str(&unit.repeat(open.len()));
            }
        }
        out.push_str(&text[line.code]);
        open.extend((line.net > 0).then_some(line.net));
    }
    out
}

/// Lines up the `=` of neighbouring lines, and then their trailing comments.
pub(super) fn align(text: &str) -> String {
    realign("", text)
}

/// The same for an edited block, except where its author had not lined things up.
pub(super) fn realign(old: &str, new: &str) -> String {
    let aligned = align_except(old, &FxHashSet::default());
    let loose = old.lines().zip(aligned.lines()).filter(|(written, aligned)| written != aligned);
    align_except(new, &loose.map(|(written, _)| written).collect())
}

fn align_except(text: &str, loose: &FxHashSet<&str>) -> String {
    align_by(&align_by(text, loose, |line| line.assign.clone()), loose, |line| line.comment.clone())
}

fn align_by(text: &str, loose: &FxHashSet<&str>, gap: fn(&Line) -> Option<Range<usize>>) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    for group in lines(text).chunk_by(|a, b| gap(a).is_some() && gap(b).is_some()) {
        if group.iter().filter_map(|line| text[line.whole.clone()].lines().next()).any(|line| loose.contains(line)) {
            continue;
        }
        let cells: Vec<_> = group
            .iter()
            .filter_map(|line| gap(line).map(|gap| (text[line.whole.start..gap.start].chars().count(), gap)))
            .collect();
        let widest = cells.iter().map(|(width, _)| *width).max().unwrap_or(0);
        for (width, gap) in cells {
            out.push_str(&text[copied..gap.start]);
            out.push_str(&" ".repeat(widest - width + 1));
            copied = gap.end;
        }
    }
    out + &text[copied..]
}
