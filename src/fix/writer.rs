//! Operations into edits, and edits into new text.

use std::collections::BTreeMap;

use super::ops::Op;
use super::text::Texts;
use super::{Refused, format};
use crate::report::Change;
use crate::source::Span;
use crate::source::lexer::{Lexer, Token, is_blank};
use crate::syntax::{Block, Expr, ExprKind};

/// Arguments and blocks that by custom come last.
const LAST: [&str; 4] = ["tags", "depends_on", "lifecycle", "timeouts"];

/// A list that would be longer than this on one line gets a line for each element.
const LONGEST_LIST: usize = 80;

pub(super) struct Edit {
    pub at: Span,
    pub text: String,
}

/// What is to be added to one block.
#[derive(Default)]
struct Additions {
    values: Vec<(String, String)>,
    lists: Vec<(String, Vec<String>)>,
    nested: Vec<(String, Self)>,
    blocks: Vec<String>,
}

fn entry<'e, T: Default>(entries: &'e mut Vec<(String, T)>, name: &str) -> &'e mut T {
    let at = entries.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
        entries.push((name.to_owned(), T::default()));
        entries.len() - 1
    });
    &mut entries[at].1
}

impl Additions {
    /// The additions to the block that holds a path's last name, and that name.
    fn at<'p>(&mut self, path: &'p str) -> (&mut Self, &'p str) {
        match path.split_once('.') {
            Some((first, rest)) => entry(&mut self.nested, first).at(rest),
            None => (self, path),
        }
    }

    /// As lines: plain arguments, then blocks, then what comes last.
    fn sections(&self) -> [Vec<String>; 3] {
        let mut sections: [Vec<String>; 3] = Default::default();
        let lists = self.lists.iter().map(|(name, items)| (name, list(items)));
        for (name, value) in self.values.iter().map(|(name, value)| (name, value.clone())).chain(lists) {
            sections[if name == "depends_on" { 2 } else { 0 }].push(format!("{name} = {value}"));
        }
        sections[1].clone_from(&self.blocks);
        for (name, inner) in &self.nested {
            sections[if name == "lifecycle" { 2 } else { 1 }].push(format!("{name} {{\n{}\n}}", inner.body()));
        }
        sections
    }

    fn body(&self) -> String {
        let [arguments, blocks, last] = self.sections();
        let arguments = (!arguments.is_empty()).then(|| arguments.join("\n"));
        arguments.into_iter().chain(blocks).chain(last).collect::<Vec<_>>().join("\n\n")
    }
}

pub(super) fn list(items: &[String]) -> String {
    let line = items.join(", ");
    if line.len() <= LONGEST_LIST || items.len() == 1 {
        format!("[{line}]")
    } else {
        format!("[\n{},\n]", items.join(",\n"))
    }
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
            Op::Set { path, value, .. } => {
                let (block, name) = additions.entry(at).or_default().at(path);
                entry(&mut block.values, name).clone_from(value);
            }
            Op::Append { path, item, .. } => {
                let (block, name) = additions.entry(at).or_default().at(path);
                entry(&mut block.lists, name).push(item.clone());
            }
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
    edits.sort_by_key(|edit| edit.at);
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

    /// The comma that follows a list's element, if there is one.
    fn comma_after(&self, item: Span) -> Option<u32> {
        let mut tokens = Lexer::new(&self.texts.file(item.file)[item.end as usize..]);
        let (token, range) =
            tokens.find(|(token, _)| !matches!(token, Token::Newline | Token::Comment | Token::OddSpace))?;
        (token == Token::Symbol(b',')).then_some(item.end + range.end as u32)
    }

    fn stands_alone(&self, item: Span) -> bool {
        self.texts.line(item.file, item.start).start + self.texts.indentation(item.file, item.start).len()
            == item.start as usize
    }

    fn remove_item(&mut self, item: Span) {
        let text = self.texts.file(item.file);
        let end = self.comma_after(item).filter(|&end| self.texts.comments(item.until(end)).is_empty());
        match (end, text[..item.start as usize].trim_end_matches(' ').strip_suffix(',')) {
            _ if self.stands_alone(item) => self.remove(item.until(end.unwrap_or(item.end)), &[]),
            (Some(end), _) => self.verbatim(
                item.until((text.len() - text[end as usize..].trim_start_matches(' ').len()) as u32),
                String::new(),
            ),
            (None, before) => self.verbatim(
                Span { start: before.map_or(item.start, |before| before.len() as u32), ..item },
                String::new(),
            ),
        }
    }

    fn add_items(&mut self, last: Span, items: &[String]) {
        let point = |at| Span { start: at, end: at, ..last };
        let comma = self.comma_after(last);
        let end = self.texts.line_end(last.file, comma.unwrap_or(last.end));
        if !self.stands_alone(last) || self.texts.line(last.file, end).end != end as usize {
            return self.verbatim(point(last.end), format!(", {}", items.join(", ")));
        }
        if comma.is_none() {
            self.verbatim(point(last.end), ",".into());
        }
        let lines = format!("\n{}{}", items.join(",\n"), if comma.is_some() { "," } else { "" });
        self.put(last.file, end, end, &lines, self.texts.indentation(last.file, last.start));
    }

    fn extend(&mut self, name: &str, list: &Expr, items: &[String]) {
        let new: Vec<String> = items
            .iter()
            .filter(|item| list.items().iter().all(|old| self.texts.at(old.span) != *item))
            .cloned()
            .collect();
        match (&list.kind, list.items().last()) {
            _ if new.is_empty() => {}
            (_, Some(last)) => self.add_items(last.span, &new),
            (ExprKind::Tuple(_) | ExprKind::Null, _) => self.replace(list.span, &self::list(&new)),
            // `ignore_changes = all` covers it already.
            _ if name == "ignore_changes" => {}
            _ => {
                let whole = format!(
                    "distinct(concat(tolist(coalesce({}, [])), {}))",
                    self.texts.at(list.bare().span),
                    self::list(&new)
                );
                self.replace(list.span, &whole);
            }
        }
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

    /// Changes what a block has already, and adds the rest.
    fn add(&mut self, block: &Block, mut additions: Additions) -> Result<(), Refused> {
        let body = &block.body;
        additions.values.retain(|(name, value)| body.get(name).map(|old| self.replace(old.span, value)).is_none());
        additions.lists.retain(|(name, items)| body.get(name).map(|old| self.extend(name, old, items)).is_none());
        for (name, inner) in std::mem::take(&mut additions.nested) {
            match body.blocks.iter().find(|nested| nested.generates() == name) {
                Some(nested) if !nested.is_dynamic() => self.add(nested, inner)?,
                None if body.get(&name).is_none() => additions.nested.push((name, inner)),
                _ => return Err(format!("Its `{name}` is generated, so there is no one place to edit.")),
            }
        }
        let [arguments, blocks, last] = additions.sections();
        if arguments.is_empty() && blocks.is_empty() && last.is_empty() {
            return Ok(());
        }
        let (file, (open, close)) = (block.span.file, self.texts.braces(block));
        let outer = self.texts.indentation(file, block.span.start);
        if self.texts.line(file, open) == self.texts.line(file, close) {
            let old = self.texts.at(Span { file, start: open + 1, end: close }).trim();
            let gap = if old.is_empty() {
                ""
            } else if arguments.is_empty() {
                "\n\n"
            } else {
                "\n"
            };
            self.put(file, open, close + 1, &format!("{{\n{old}{gap}{}\n}}", additions.body()), outer);
            return Ok(());
        }
        let named = body
            .attributes
            .iter()
            .map(|it| (it.span, it.name.as_str(), true))
            .chain(body.blocks.iter().map(|it| (it.span, it.generates(), false)));
        let mut items: Vec<_> = named.filter(|(span, ..)| block.span.contains(*span)).collect();
        items.sort_unstable();
        let inner = items.first().map_or_else(
            || format!("{outer}{}", self.texts.unit_of_indentation(file)),
            |(span, ..)| self.texts.indentation(file, span.start).to_owned(),
        );
        let ordinary = |(_, name, _): &&(Span, &str, bool)| !LAST.contains(name);
        let after_arguments = items.iter().take_while(|item| item.2).filter(ordinary).last();
        let mut empty = items.is_empty();
        for (lines, anchor, apart) in [
            (arguments, after_arguments, false),
            (blocks, items.iter().rfind(ordinary), true),
            (last, items.last(), true),
        ] {
            let at = self.texts.line_end(file, anchor.map_or(open + 1, |(span, ..)| span.end));
            for line in lines {
                let gap = if std::mem::take(&mut empty) || !apart { "\n" } else { "\n\n" };
                self.put(file, at, at, &format!("{gap}{line}"), &inner);
            }
        }
        Ok(())
    }
}
