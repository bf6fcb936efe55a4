//! Adds arguments and nested blocks to a block, where its author would have put them.

use super::{Writer, list};
use crate::fix::Refused;
use crate::sorting::Arrange;
use crate::source::Span;
use crate::syntax::Block;

/// Arguments and blocks that by custom come last.
const LAST: [&str; 4] = ["tags", "depends_on", "lifecycle", "timeouts"];

/// What is to be added to one block.
#[derive(Default)]
pub(super) struct Additions {
    values: Vec<(String, String)>,
    lists: Vec<(String, Vec<String>)>,
    nested: Vec<(String, Self)>,
    pub blocks: Vec<String>,
}

fn entry<'e, T: Default>(entries: &'e mut Vec<(String, T)>, name: &str) -> &'e mut T {
    let at = entries.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
        entries.push((name.to_owned(), T::default()));
        entries.len() - 1
    });
    &mut entries[at].1
}

impl Additions {
    pub fn set(&mut self, path: &str, value: &str) {
        let (block, name) = self.at(path);
        value.clone_into(entry(&mut block.values, name));
    }

    pub fn append(&mut self, path: &str, item: &str) {
        let (block, name) = self.at(path);
        entry(&mut block.lists, name).push(item.to_owned());
    }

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

impl Writer<'_, '_> {
    /// Changes what a block has already, and adds the rest.
    pub(super) fn add(&mut self, block: &Block, mut additions: Additions) -> Result<(), Refused> {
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
        items.arrange();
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
