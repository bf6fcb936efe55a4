//! An editor's questions about one position: what is this, where else is it, what is it worth.
//!
//! They are answered for any file. One that the root module never calls is read as a root of its own.

mod complete;
mod hover;
mod mentions;
mod moves;
mod rename;

use mentions::{Mention, Role};
use rustc_hash::FxHashSet;

use super::Session;
use crate::config::{Config, DeclKind, ScopeId};
use crate::report::Place;
use crate::sorting::Arrange;
use crate::source::{Span, path};
use crate::syntax::Unit;

/// A position, and the module that it is in.
struct Cursor<'c> {
    config: &'c Config<'c>,
    unit: &'c Unit,
    /// The first of the places where the module is called.
    scope: ScopeId,
    file: u32,
    offset: u32,
}

impl Session {
    /// Where the thing at a position is declared. A module's `source` leads to its main file.
    pub fn definition(&self, file: u32, offset: u32) -> Option<Place> {
        let span = self.at(file, offset, |cursor| {
            cursor.source().or_else(|| {
                let decl = Some(cursor.config.decl(cursor.mention()?.target)).filter(|decl| decl.is_declared())?;
                Some(if decl.expr.is_some() { mentions::start(decl.span, decl.name) } else { decl.header() })
            })
        });
        span.map(|span| self.place(span))
    }

    /// The declaration of the thing at a position, then its mentions in the order of the text.
    pub fn references(&self, file: u32, offset: u32) -> Vec<Place> {
        let found = self.at(file, offset, |cursor| {
            let config = cursor.config;
            let wanted = config.decl(cursor.mention()?.target);
            let mut modules = FxHashSet::default();
            let scopes = config.scope_ids().filter(|&scope| modules.insert(config.scope(scope).module));
            let mut found: Vec<Mention> = scopes.flat_map(|scope| mentions::in_scope(config, scope)).collect();
            found.retain(|mention| std::ptr::eq(config.decl(mention.target), wanted));
            found.arrange_by_key(|mention| (mention.role != Role::Declares, mention.span));
            found.dedup_by_key(|mention| mention.span);
            Some(found)
        });
        found.into_iter().flatten().map(|mention| self.place(mention.span)).collect()
    }

    fn at<T>(&self, file: u32, offset: u32, ask: impl FnOnce(&Cursor<'_>) -> Option<T>) -> Option<T> {
        let config = &self.analysis.results().config;
        config.workspace.files.get(file as usize).filter(|file| file.text.is_char_boundary(offset as usize))?;
        let unit = config.parsed.units.iter().rfind(|unit| unit.span.touches(file, offset))?;
        let folder = path::folder(&unit.path);
        let scope_in = |config: &Config<'_>| match unit.role {
            path::Role::Variables => Some(ScopeId::ROOT),
            _ => config.scope_ids().find(|&scope| config.module(scope).folder == folder),
        };
        if let Some(scope) = scope_in(config) {
            return ask(&Cursor { config, unit, scope, file, offset });
        }
        let config = &Config::rooted(config.workspace, config.parsed, Some(folder)).ok()?;
        ask(&Cursor { config, unit, scope: scope_in(config)?, file, offset })
    }
}

impl Cursor<'_> {
    fn touches(&self, span: Span) -> bool {
        span.touches(self.file, self.offset)
    }

    fn text(&self) -> &str {
        &self.config.workspace.files[self.file as usize].text
    }

    /// The narrowest mention here.
    fn mention(&self) -> Option<Mention> {
        let here = mentions::in_scope(self.config, self.scope).into_iter().filter(|it| self.touches(it.reach));
        here.min_by_key(|mention| mention.reach.end - mention.reach.start)
    }

    /// The start of the module whose `source` is here.
    fn source(&self) -> Option<Span> {
        let call = self.config.nodes_in(self.scope).find(|&node| {
            let decl = self.config.decl(node);
            decl.kind == DeclKind::Call && decl.body().attribute("source").is_some_and(|it| self.touches(it.span))
        })?;
        let units = &self.config.module(self.config.callee(call)?).units;
        let main = units.iter().find(|unit| path::file_name(&unit.path).starts_with("main.")).or(units.first())?;
        Some(main.span.until(main.span.start))
    }
}
