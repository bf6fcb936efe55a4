//! One folder's declarations.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::references::{Finder, Reference, denoted};
use crate::source::Span;
use crate::source::path::{self, Role};
use crate::syntax::{Block, Body, Expr, ExprKind, Step, Unit};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum DeclKind {
    Resource,
    Data,
    Ephemeral,
    Variable,
    Local,
    Output,
    Provider,
    /// A `module` block, as the start of the module: everything inside waits for it.
    Call,
    /// The end of the module, which waits for everything inside. It always follows its `Call`.
    CallEnd,
    Import,
    /// A `check` or an `action`: it mentions others, and nothing waits for it.
    Check,
}

impl DeclKind {
    /// Whether a provider implements it.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Resource | Self::Data | Self::Ephemeral)
    }
}

/// A declaration's kind, type and name. A provider's are its name and its alias.
pub type Key<'a> = (DeclKind, &'a str, &'a str);

#[derive(Debug, Clone)]
pub struct Decl<'a> {
    pub kind: DeclKind,
    pub type_name: &'a str,
    pub name: &'a str,
    /// The whole declaration or, for a placeholder, its first mention.
    pub span: Span,
    /// Absent for a local and for a placeholder.
    pub block: Option<&'a Block>,
    /// A local's value.
    pub expr: Option<&'a Expr>,
    pub references: Vec<Reference<'a>>,
}

impl<'a> Decl<'a> {
    /// False for a name that is mentioned and never declared.
    pub fn is_declared(&self) -> bool {
        self.block.is_some() || self.expr.is_some()
    }

    pub fn body(&self) -> &'a Body {
        static EMPTY: Body = Body { attributes: Vec::new(), blocks: Vec::new() };
        self.block.map_or(&EMPTY, |block| &block.body)
    }

    /// The provider that its type implies.
    pub fn provider(&self) -> &'a str {
        &self.type_name[..self.type_name.bytes().take_while(|&byte| byte != b'_').count()]
    }

    /// The first line's words: enough to point at it.
    pub fn header(&self) -> Span {
        self.block.map_or(self.span, Block::header)
    }

    /// `count` or `for_each`, where it has one.
    pub fn repetition(&self) -> Option<&'a crate::syntax::Attribute> {
        self.body().attributes.iter().find(|attribute| attribute.name == "count" || attribute.name == "for_each")
    }

    /// Whether it is marked `sensitive` or `ephemeral`, so that Terraform would not show its value.
    pub fn is_sensitive(&self) -> bool {
        let mut marks = ["sensitive", "ephemeral"].into_iter().filter_map(|mark| self.body().get(mark));
        matches!(self.kind, DeclKind::Variable | DeclKind::Output)
            && marks.any(|mark| mark.kind != ExprKind::Bool(false))
    }

    /// Whether `lifecycle.ignore_changes` covers an argument.
    pub fn ignores(&self, argument: &str) -> bool {
        let lists = self.body().nested("lifecycle").filter_map(|lifecycle| lifecycle.body.get("ignore_changes"));
        lists.into_iter().any(|list| {
            list.as_name() == Some("all")
                || list
                    .items()
                    .iter()
                    .any(|item| item.names().first().is_some_and(|name| [argument, "*"].contains(name)))
        })
    }
}

#[derive(Debug)]
pub struct Module<'a> {
    pub folder: &'a str,
    /// Every file of the folder that Terraform reads as configuration.
    pub units: Vec<&'a Unit>,
    pub decls: Vec<Decl<'a>>,
    /// `terraform` blocks.
    pub settings: Vec<&'a Block>,
    /// Later declarations of an address, each with the index of the first, which is the one that counts.
    pub repeats: Vec<(u32, Span)>,
    index: FxHashMap<Key<'a>, u32>,
}

impl<'a> Module<'a> {
    pub(super) fn new(folder: &'a str, units: &[&'a Unit]) -> Self {
        let units: Vec<_> =
            units.iter().copied().filter(|unit| matches!(unit.role, Role::Config | Role::Override)).collect();
        let mut module = Self {
            folder,
            units,
            decls: Vec::new(),
            settings: Vec::new(),
            repeats: Vec::new(),
            index: FxHashMap::default(),
        };
        let blocks: Vec<_> = module.blocks().collect();
        module.decls.reserve(blocks.len());
        module.index.reserve(blocks.len());
        blocks.into_iter().for_each(|block| module.declare_block(block));
        for index in 0..module.decls.len() {
            let Decl { kind, block, expr, .. } = module.decls[index];
            module.decls[index].references = Finder::find(kind, block, expr, |key, span| {
                module.find(key).unwrap_or_else(|| module.declare(key, span, None, None))
            });
        }
        module
    }

    /// The top-level blocks, in the order of files and text.
    pub fn blocks(&self) -> impl Iterator<Item = &'a Block> {
        self.units.iter().flat_map(|unit| &unit.chunks).flat_map(|chunk| &chunk.body.blocks)
    }

    pub fn is_downloaded(&self) -> bool {
        path::is_downloaded(self.folder)
    }

    pub fn find(&self, key: Key<'_>) -> Option<u32> {
        self.index.get(&key).copied()
    }

    /// The declaration that a traversal starts with, and the steps that are left.
    pub fn resolve<'s>(&self, root: &'s str, steps: &'s [Step]) -> Option<(u32, &'s [Step])> {
        let (key, used) = denoted(root, |index| steps.get(index)?.name())?;
        Some((self.find(key)?, &steps[used..]))
    }

    /// What any of its blocks mentions, even one that declares nothing or repeats a declaration.
    pub fn references_in(&self, block: &'a Block) -> Vec<Reference<'a>> {
        const NOWHERE: u32 = u32::MAX;
        let kind = match key_of(block) {
            Some((kind, ..)) => kind,
            None if block.kind == "locals" => DeclKind::Local,
            None => return Vec::new(),
        };
        let mut found = Finder::find(kind, Some(block), None, |key, _| self.find(key).unwrap_or(NOWHERE));
        found.retain(|reference| reference.target != NOWHERE);
        found
    }

    /// The declaration that a block makes, or repeats.
    pub fn declared_by(&self, block: &Block) -> Option<u32> {
        self.find(key_of(block)?)
    }

    fn declare_block(&mut self, block: &'a Block) {
        match block.kind.as_str() {
            "check" => block.body.nested("data").for_each(|data| self.declare_block(data)),
            "locals" => {
                for local in &block.body.attributes {
                    self.declare((DeclKind::Local, "local", &local.name), local.span, None, Some(&local.value));
                }
            }
            "terraform" => self.settings.push(block),
            _ => {}
        }
        if let Some(key) = key_of(block) {
            self.declare(key, block.span, Some(block), None);
        }
    }

    pub(super) fn declare(
        &mut self,
        key: Key<'a>,
        span: Span,
        block: Option<&'a Block>,
        expr: Option<&'a Expr>,
    ) -> u32 {
        let index = self.decls.len() as u32;
        let (kind, type_name, name) = key;
        match self.index.entry(key) {
            Entry::Occupied(first) if kind != DeclKind::Import => {
                self.repeats.push((*first.get(), span));
                return *first.get();
            }
            entry => entry.or_insert(index),
        };
        let decl = Decl { kind, type_name, name, span, block, expr, references: Vec::new() };
        let end = (kind == DeclKind::Call).then(|| Decl { kind: DeclKind::CallEnd, ..decl.clone() });
        self.decls.extend([decl].into_iter().chain(end));
        index
    }
}

fn key_of(block: &Block) -> Option<Key<'_>> {
    let (first, second) = (block.label(0), block.label(1));
    Some(match block.kind.as_str() {
        "resource" => (DeclKind::Resource, first, second),
        "data" => (DeclKind::Data, first, second),
        "ephemeral" => (DeclKind::Ephemeral, first, second),
        "variable" => (DeclKind::Variable, "var", first),
        "output" => (DeclKind::Output, "output", first),
        "module" => (DeclKind::Call, "module", first),
        "import" => (DeclKind::Import, "import", ""),
        "action" => (DeclKind::Check, first, second),
        "check" => (DeclKind::Check, "check", first),
        // A lock file's blocks name their provider by its source.
        "provider" if !first.contains('/') => {
            (DeclKind::Provider, first, block.body.get("alias").and_then(Expr::as_str).unwrap_or(""))
        }
        _ => return None,
    })
}
