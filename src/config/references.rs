//! Finds what a declaration mentions, minding the names that `for` and `dynamic` hide.

use super::module::{DeclKind, Key};
use crate::source::Span;
use crate::syntax::{Block, Body, Expr, ExprKind, Step, StepKind};

/// One mention of a declaration of the same module.
#[derive(Debug, Clone)]
pub struct Reference<'a> {
    /// An index into the module's declarations.
    pub target: u32,
    /// The attribute or output read, where the syntax alone shows it.
    pub member: Option<&'a str>,
    /// A literal instance key.
    pub key: Option<&'a Expr>,
    /// What follows the address.
    pub steps: &'a [Step],
    /// The whole traversal.
    pub span: Span,
    /// The part of it that is the target's address.
    pub address: Span,
    /// The top-level argument or nested block that it stands in.
    pub argument: &'a str,
    /// It stands where a block may mention itself.
    pub may_be_own: bool,
}

impl Reference<'_> {
    pub fn is_depends_on(&self) -> bool {
        self.argument == "depends_on"
    }
}

/// The declaration that a root name and the names after it denote, and how many of those names that took.
pub(crate) fn denoted<'a>(root: &'a str, name: impl Fn(usize) -> Option<&'a str>) -> Option<(Key<'a>, usize)> {
    let typed = |kind| Some(((kind, name(0)?, name(1)?), 2));
    let named = |kind, type_name| Some(((kind, type_name, name(0)?), 1));
    match root {
        "var" => named(DeclKind::Variable, "var"),
        "local" => named(DeclKind::Local, "local"),
        "module" => named(DeclKind::Call, "module"),
        "data" => typed(DeclKind::Data),
        "ephemeral" => typed(DeclKind::Ephemeral),
        "resource" => typed(DeclKind::Resource),
        "count" | "each" | "path" | "terraform" | "tofu" | "self" | "action" => None,
        _ => named(DeclKind::Resource, root),
    }
}

pub(super) struct Finder<'a, F> {
    /// Gives the index of a declaration, making a placeholder where there is none.
    resolve: F,
    hidden: Vec<&'a str>,
    argument: &'a str,
    may_be_own: bool,
    found: Vec<Reference<'a>>,
}

impl<'a, F: FnMut(Key<'a>, Span) -> u32> Finder<'a, F> {
    pub fn find(kind: DeclKind, block: Option<&'a Block>, expr: Option<&'a Expr>, resolve: F) -> Vec<Reference<'a>> {
        let may_be_own = matches!(kind, DeclKind::Variable | DeclKind::Check);
        let mut finder = Self { resolve, hidden: Vec::new(), argument: "", may_be_own, found: Vec::new() };
        if let Some(expr) = expr {
            finder.expr(expr);
        }
        let Some(block) = block.filter(|_| kind != DeclKind::CallEnd) else { return finder.found };
        for attribute in &block.body.attributes {
            finder.argument = &attribute.name;
            match (kind, attribute.name.as_str()) {
                (DeclKind::Local, _) => finder.expr(&attribute.value),
                (DeclKind::Variable, _) | (DeclKind::Call, "providers") => {}
                // The address is no reference, but its keys may hold some.
                (DeclKind::Import, "to") => attribute.value.children(&mut |key| finder.expr(key)),
                (kind, "provider") if kind != DeclKind::Call => {}
                (_, "depends_on") => attribute.value.items().iter().for_each(|item| finder.dependency(item)),
                _ => finder.expr(&attribute.value),
            }
        }
        for nested in &block.body.blocks {
            finder.argument = nested.generates();
            if !matches!((kind, finder.argument), (DeclKind::Check, "data") | (DeclKind::Call, "providers")) {
                finder.block(nested);
            }
        }
        finder.found
    }

    /// Terraform 0.11 and JSON put the address in quotes.
    fn dependency(&mut self, item: &'a Expr) {
        if item.as_str().is_none() {
            return self.expr(item);
        }
        let names = item.names();
        if let Some((key, used)) = denoted(names[0], |index| names.get(index + 1).copied()) {
            let reference = self.reference(key, item.span, item.span);
            self.found.push(Reference { member: names.get(used + 1).copied(), ..reference });
        }
    }

    fn reference(&mut self, key: Key<'a>, span: Span, address: Span) -> Reference<'a> {
        let Self { argument, may_be_own, .. } = *self;
        let target = (self.resolve)(key, address);
        Reference { target, member: None, key: None, steps: &[], span, address, argument, may_be_own }
    }

    fn block(&mut self, block: &'a Block) {
        let outer = self.may_be_own;
        self.may_be_own |= matches!(block.kind.as_str(), "provisioner" | "connection");
        if block.is_dynamic() {
            block.body.get("for_each").into_iter().for_each(|collection| self.expr(collection));
            self.hidden.push(block.iterator());
            block.body.get("labels").into_iter().for_each(|labels| self.expr(labels));
            block.body.blocks.iter().for_each(|content| self.body(&content.body, false));
            self.hidden.pop();
        } else {
            self.body(&block.body, block.kind == "lifecycle");
        }
        self.may_be_own = outer;
    }

    fn body(&mut self, body: &'a Body, lifecycle: bool) {
        for attribute in &body.attributes {
            match attribute.name.as_str() {
                "ignore_changes" if lifecycle => {}
                "replace_triggered_by" if lifecycle => {
                    attribute.value.items().iter().for_each(|item| self.dependency(item))
                }
                _ => self.expr(&attribute.value),
            }
        }
        body.blocks.iter().for_each(|block| self.block(block));
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::For(each) => {
                self.expr(&each.collection);
                let outer = self.hidden.len();
                self.hidden.extend(each.key_name.as_deref().into_iter().chain([each.value_name.as_str()]));
                each.key.iter().chain([&each.value]).chain(&each.condition).for_each(|part| self.expr(part));
                self.hidden.truncate(outer);
                return;
            }
            ExprKind::Traversal(base, steps) => {
                if let Some(root) = base.as_name().filter(|root| !self.hidden.contains(root)) {
                    self.traversal(root, steps, expr.span);
                }
            }
            _ => {}
        }
        expr.children(&mut |child| self.expr(child));
    }

    fn traversal(&mut self, root: &'a str, steps: &'a [Step], span: Span) {
        let Some((key, used)) = denoted(root, |index| steps.get(index)?.name()) else { return };
        let (index, rest) = match &steps[used..] {
            [Step { kind: StepKind::Index(index), .. }, rest @ ..]
                if matches!(index.kind, ExprKind::Number(_) | ExprKind::String(_)) =>
            {
                (Some(&**index), rest)
            }
            rest => (None, rest),
        };
        let reference = self.reference(key, span, span.until(steps[used - 1].end));
        let member = rest.first().and_then(Step::name);
        self.found.push(Reference { member, key: index, steps: &steps[used..], ..reference });
    }
}
