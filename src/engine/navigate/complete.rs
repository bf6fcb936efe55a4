//! The addresses that could follow what has been typed.
//!
//! The place is judged from the text and not the tree, since a block that is being typed seldom parses.

use super::Cursor;
use crate::config::{Decl, DeclKind, NodeId};
use crate::engine::Session;
use crate::report::{Completion, Completions};
use crate::sorting::Arrange;
use crate::source::lexer::{Lexer, Token, is_word};
use crate::source::{Span, line_around};

const MOST_OPTIONS: usize = 500;

/// What can be typed at a position.
#[derive(PartialEq)]
enum Slot {
    Value,
    /// The name of an argument of the top-level block.
    Argument,
}

impl Session {
    pub fn completions(&self, file: u32, offset: u32) -> Completions {
        self.at(file, offset, |cursor| cursor.completions()).unwrap_or(Completions { from: offset, options: vec![] })
    }
}

impl Cursor<'_> {
    fn completions(&self) -> Option<Completions> {
        let chunk = self.unit.chunks.iter().rfind(|chunk| chunk.span.start < self.offset)?;
        let before = &self.text()[chunk.span.start as usize..self.offset as usize];
        let typed = &before[address_start(before)..];
        let from = self.offset - typed.len() as u32;
        let own = self.config.nodes_in(self.scope).find(|&node| {
            let decl = self.config.decl(node);
            let touched = if decl.expr.is_some() { self.touches(decl.span) } else { chunk.span.contains(decl.span) };
            decl.is_declared() && touched
        });
        let mut options = match self.slot(chunk.span, from)? {
            Slot::Argument => self.inputs(own?)?,
            Slot::Value => self.members(typed).unwrap_or_else(|| self.addresses(own)),
        };
        let (stem, last) = typed.split_at(typed.rfind('.').map_or(0, |dot| dot + 1));
        options.retain(|option| option.label.strip_prefix(stem).is_some_and(|rest| holds_in_order(rest, last)));
        options.arrange_by_key(|option| (!option.label.starts_with(typed), option.label.clone()));
        options.dedup();
        options.truncate(MOST_OPTIONS);
        Some(Completions { from, options })
    }

    /// `None` in a comment, a string, a block's header or outside the block.
    fn slot(&self, block: Span, at: u32) -> Option<Slot> {
        let text = &self.text()[block.start as usize..];
        let at = (at - block.start) as usize;
        let line_start = line_around(text, at).start;
        let mut lexer = Lexer::new(text);
        let (mut open, mut previous) = (Vec::new(), Token::Newline);
        while let Some((token, range)) = lexer.next().filter(|(_, range)| range.start < at) {
            let line = &text[line_start.max(range.start)..at];
            match token {
                Token::Heredoc if at < range.end => return (line.rfind("${") > line.rfind('}')).then_some(Slot::Value),
                Token::Comment | Token::Text if at < range.end => return None,
                Token::Comment if at == range.end => return None,
                Token::Comment | Token::OddSpace => continue,
                Token::Text if at == range.end && !line.ends_with('{') => return None,
                _ => {}
            }
            open.resize(lexer.depth(), token);
            previous = token;
        }
        let starts_item = matches!(previous, Token::Newline | Token::Open(b'{') | Token::Symbol(b','));
        match open[..] {
            [] => None,
            [_] if starts_item => Some(Slot::Argument),
            [.., Token::Open(b'{')] if starts_item => None,
            _ => Some(Slot::Value),
        }
    }

    /// The variables of a called module that its call does not set.
    fn inputs(&self, call: NodeId) -> Option<Vec<Completion>> {
        let given = self.config.decl(call).body();
        let variables = self.declared_in(call, DeclKind::Variable)?.filter(|it| given.get(it.name).is_none());
        let detail = |decl: &Decl<'_>| if decl.body().get("default").is_some() { "input" } else { "required input" };
        Some(variables.map(|decl| option(decl.name, detail(decl))).collect())
    }

    fn declared_in(&self, call: NodeId, kind: DeclKind) -> Option<impl Iterator<Item = &Decl<'_>>> {
        let decls = &self.config.module(self.config.callee(call)?).decls;
        Some(decls.iter().filter(move |decl| decl.kind == kind && decl.is_declared()))
    }

    /// What can follow a whole address and a dot: a module's outputs, or the arguments that a resource sets.
    fn members(&self, typed: &str) -> Option<Vec<Completion>> {
        let (stem, _) = typed.rsplit_once('.')?;
        let names: Vec<&str> = stem.split('[').next()?.split('.').collect();
        let (node, 0) = self.config.node_named(self.scope, &names)? else { return None };
        let member = |name: &str, detail| option(&format!("{stem}.{name}"), detail);
        let decl = self.config.decl(node);
        if !decl.kind.is_resource() {
            return Some(self.declared_in(node, DeclKind::Output)?.map(|it| member(it.name, "output")).collect());
        }
        let written = decl.body().attributes.iter().map(|attribute| attribute.name.as_str());
        let own = written.filter(|name| !["count", "for_each", "depends_on", "provider"].contains(name));
        decl.is_declared().then(|| own.chain(["id"]).map(|name| member(name, "attribute")).collect())
    }

    fn addresses(&self, own: Option<NodeId>) -> Vec<Completion> {
        let mut options = vec![option("path.module", "path"), option("path.root", "path")];
        options.push(option("terraform.workspace", "workspace"));
        match own.and_then(|own| self.config.decl(own).repetition()).map(|it| it.name.as_str()) {
            Some("count") => options.push(option("count.index", "instance")),
            Some(_) => options.extend(["each.key", "each.value"].map(|label| option(label, "instance"))),
            None => {}
        }
        for node in self.config.nodes_in(self.scope) {
            let decl = self.config.decl(node);
            let detail = match decl.kind {
                // A variable's validation is the one place where a block mentions itself.
                DeclKind::Variable if decl.is_declared() => "variable",
                _ if !decl.is_declared() || Some(node) == own => continue,
                DeclKind::Resource => "resource",
                DeclKind::Data => "data source",
                DeclKind::Ephemeral => "ephemeral resource",
                DeclKind::Local => "local",
                DeclKind::Call => "module",
                _ => continue,
            };
            let address = decl.address();
            let outputs = self.declared_in(node, DeclKind::Output).filter(|_| decl.repetition().is_none());
            options.extend(outputs.into_iter().flatten().map(|it| option(&format!("{address}.{}", it.name), "output")));
            options.push(option(&address, detail));
        }
        options
    }
}

fn option(label: &str, detail: &str) -> Completion {
    Completion { label: label.to_owned(), detail: detail.to_owned() }
}

/// Where the address that ends a text starts, any instance key included.
fn address_start(text: &str) -> usize {
    let mut rest = text;
    loop {
        let shorter = rest.trim_end_matches(|c| is_word(c) || c == '.');
        let keyed = shorter.strip_suffix(']').filter(|_| rest[shorter.len()..].starts_with('.'));
        match keyed.and_then(|keyed| keyed.rsplit_once(['[', '\n'])) {
            Some((before, _)) if before.ends_with(is_word) && rest[before.len()..].starts_with('[') => rest = before,
            _ => return shorter.len(),
        }
    }
}

/// Whether a label has the typed characters in order, so that `akv` finds `azurerm_key_vault`.
fn holds_in_order(label: &str, typed: &str) -> bool {
    let mut letters = label.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}
