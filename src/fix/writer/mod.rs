//! Operations into edits, and edits into new text.

mod additions;
mod lists;

use std::collections::BTreeMap;

use additions::Additions;
pub(super) use lists::list;

use super::ops::Op;
use super::text::Texts;
use super::{Refused, format};
use crate::report::Change;
use crate::sorting::Arrange;
use crate::source::Span;
use crate::source::lexer::is_blank;

pub(super) struct Edit {
    pub at: Span,
    pub text: String,
}

struct Writer<'t, 'a> {
    texts: &'t Texts<'a>,
    edits: Vec<Edit>,
}

/// The edits that some operations come to, in the order of the text.
pub(super) fn edits(texts: &Texts<'_>, ops: &[Op]) -> Result<Vec<Edit>, Refused> {
    let mut writer = Writer { texts, edits: Vec::new() };
    let mut additions: BTreeMap<Span, Additions> = BTreeMap::new();
    for op in ops {
        let at = op.footprint();
        match op {
            Op::Replace { at, text } => writer.replace(*at, text),
            Op::Remove { at, keep } => writer.remove(*at, keep),
            Op::RemoveItem { item } => writer.remove_item(*item),
            Op::AddItem { after, item } => writer.add_items(*after, std::slice::from_ref(item)),
            Op::Set { path, value, .. } => additions.entry(at).or_default().set(path, value),
            Op::Append { path, item, .. } => additions.entry(at).or_default().append(path, item),
            Op::Nested { text, .. } => additions.entry(at).or_default().blocks.push(text.clone()),
            Op::After { text, .. } | Op::Before { text, .. } => {
                writer.add_block(at, text, matches!(op, Op::After { .. }))?
            }
        }
    }
    for (at, additions) in additions {
        writer.add(texts.block(at)?, additions)?;
    }
    let mut edits = writer.edits;
    edits.arrange_by_key(|edit| edit.at);
    // Neighbouring removals may both claim the blank line between them.
    edits.dedup_by(|next, first| {
        let joined = first.text.is_empty()
            && next.text.is_empty()
            && next.at.file == first.at.file
            && next.at.start < first.at.end;
        first.at.end = if joined { first.at.end.max(next.at.end) } else { first.at.end };
        joined
    });
    match edits.windows(2).any(|pair| pair[0].at.file == pair[1].at.file && pair[1].at.start < pair[0].at.end) {
        true => Err("Two of its edits overlap.".into()),
        false => Ok(edits),
    }
}

/// A stretch of a file with the edits, which all lie in it, made.
pub(super) fn splice(texts: &Texts<'_>, within: Span, edits: &[Edit]) -> String {
    let mut out = String::with_capacity(within.range().len());
    let mut copied = within.start;
    for edit in edits {
        out.push_str(texts.at(Span { start: copied, end: edit.at.start, ..within }));
        out.push_str(&edit.text);
        copied = edit.at.end;
    }
    out + texts.at(Span { start: copied, ..within })
}

/// The new text of each file. What was lined up in an edited block is lined up again.
pub(super) fn changes(texts: &Texts<'_>, ops: &[Op]) -> Result<Vec<Change>, Refused> {
    let mut merged = Vec::new();
    let home = |edit: &Edit| {
        texts
            .chunk(edit.at)
            .map(|chunk| chunk.span)
            .filter(|chunk| chunk.contains(edit.at) && edit.at.start < chunk.end && edit.at.end > chunk.start)
    };
    let edits = edits(texts, ops)?;
    for group in edits.chunk_by(|a, b| home(a).is_some() && home(a) == home(b)) {
        let at = home(&group[0]).unwrap_or(group[0].at);
        texts.check_editable(at)?;
        let (old, new) = (texts.at(at), splice(texts, at, group));
        merged.push(Edit { at, text: if home(&group[0]).is_some() { format::realign(old, &new) } else { new } });
    }
    let change = |edits: &[Edit]| {
        let file = edits[0].at.file;
        Some(Change { file, text: splice(texts, Span::new(file, 0..texts.file(file).len()), edits) })
            .filter(|change| change.text != texts.file(file))
    };
    Ok(merged.chunk_by(|a, b| a.at.file == b.at.file).filter_map(change).collect())
}

impl Writer<'_, '_> {
    fn put(&mut self, file: u32, start: u32, end: u32, text: &str, base: &str) {
        self.edits.push(Edit { at: Span { file, start, end }, text: self.texts.fit(file, text, base) });
    }

    fn verbatim(&mut self, at: Span, text: String) {
        self.edits.push(Edit { at, text });
    }

    /// Comments inside what is replaced are kept, on lines of their own above it.
    fn replace(&mut self, at: Span, text: &str) {
        let base = self.texts.indentation(at.file, at.start);
        let lost: String = self
            .texts
            .comments(at)
            .into_iter()
            .map(|it| self.texts.at(it))
            .filter(|comment| !text.contains(comment))
            .flat_map(|comment| [comment, "\n"])
            .collect();
        if !lost.is_empty() {
            let start = (self.texts.line(at.file, at.start).start + base.len()) as u32;
            self.verbatim(Span { start, end: start, ..at }, self.texts.fit(at.file, &lost, base) + base);
        }
        self.put(at.file, at.start, at.end, text, base);
    }

    fn remove(&mut self, at: Span, keep: &[String]) {
        let text = self.texts.file(at.file);
        let (first, last) = (self.texts.line(at.file, at.start), self.texts.line(at.file, at.end));
        let is_empty = |text: &str| text.chars().all(is_blank);
        if !keep.is_empty() || !is_empty(&text[first.start..at.start as usize]) {
            return self.put(at.file, at.start, at.end, &keep.join("\n"), self.texts.indentation(at.file, at.start));
        }
        let rest = &text[at.end as usize..last.end];
        if !is_empty(rest) {
            return self.verbatim(at.until((last.end - rest.trim_start().len()) as u32), String::new());
        }
        let line_before = |start: usize| self.texts.line(at.file, start.saturating_sub(1) as u32);
        let line_after = |end: usize| text[end..].find('\n').map(|to| self.texts.line(at.file, (end + to + 1) as u32));
        let (above, below) = (line_before(first.start), line_after(last.end));
        let opens = first.start == 0 || text[above.clone()].trim_end().ends_with('{');
        // Lines go with the line break before them, and take one of the blank lines around them along.
        let (start, end) = match below {
            _ if first.start > 0
                && above.start > 0
                && is_empty(&text[above.clone()])
                && below.clone().is_none_or(|below| matches!(text[below].trim(), "" | "}")) =>
            {
                (line_before(above.start).end, last.end)
            }
            Some(below) if first.start == 0 => (
                at.start as usize,
                if is_empty(&text[below.clone()]) {
                    line_after(below.end).map_or(below.end, |it| it.start)
                } else {
                    below.start
                },
            ),
            Some(below) if opens && is_empty(&text[below.clone()]) => (above.end, below.end),
            _ => (above.end.min(first.start), last.end),
        };
        self.verbatim(Span::new(at.file, start..end), String::new());
    }

    fn add_block(&mut self, anchor: Span, text: &str, after: bool) -> Result<(), Refused> {
        let chunk = self.texts.chunk(anchor).ok_or("There is no block to write it beside.")?.span;
        let base = self.texts.indentation(chunk.file, chunk.start);
        let (at, text) = match after {
            true => {
                (self.texts.line_end(chunk.file, chunk.end), self.texts.fit(chunk.file, &format!("\n\n{text}"), base))
            }
            false => (
                super::lift::with_comments_above(self.texts, chunk).start,
                self.texts.fit(chunk.file, &format!("{text}\n\n"), base) + base,
            ),
        };
        self.texts.check_editable(chunk)?;
        self.verbatim(Span { start: at, end: at, ..chunk }, format::align(&text));
        Ok(())
    }
}
