//! Adds elements to a list and takes them out, keeping its layout.

use super::Writer;
use crate::source::Span;
use crate::source::lexer::{Lexer, Token};
use crate::syntax::{Expr, ExprKind};

/// A list that would be longer than this on one line gets a line for each element.
const LONGEST_LIST: usize = 80;

pub fn list(items: &[String]) -> String {
    let line = items.join(", ");
    if line.len() <= LONGEST_LIST || items.len() == 1 {
        format!("[{line}]")
    } else {
        format!("[\n{},\n]", items.join(",\n"))
    }
}

impl Writer<'_, '_> {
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

    pub(super) fn remove_item(&mut self, item: Span) {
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

    pub(super) fn add_items(&mut self, last: Span, items: &[String]) {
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

    pub(super) fn extend(&mut self, name: &str, list: &Expr, items: &[String]) {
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
}
