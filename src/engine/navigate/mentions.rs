//! Every place where a module's text names a declaration, of its own or of a module that it calls.

use crate::config::{Config, DeclKind, NodeId, Reference, ScopeId};
use crate::source::Span;
use crate::syntax::{Attribute, Block, Expr, ExprKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Declares,
    Refers,
    /// One end of a `moved` block, which tells of the past.
    Moves,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Mention {
    pub target: NodeId,
    /// The address, or as much of it as is written. The target's own name ends it.
    pub span: Span,
    /// Where a cursor counts as being on it.
    pub reach: Span,
    pub role: Role,
}

/// The name with which a span starts.
pub(super) fn start(span: Span, name: &str) -> Span {
    span.until(span.end.min(span.start + name.len() as u32))
}

pub(super) fn in_scope<'c>(config: &'c Config<'c>, scope: ScopeId) -> Vec<Mention> {
    let mut mentions = Mentions { config, scope, found: Vec::new() };
    config.module(scope).blocks().for_each(|block| mentions.block(block));
    let var_files = config.var_files.iter().filter(|_| scope == ScopeId::ROOT).flat_map(|unit| &unit.chunks);
    var_files.flat_map(|chunk| &chunk.body.attributes).for_each(|value| mentions.input(scope, value));
    mentions.found
}

struct Mentions<'c> {
    config: &'c Config<'c>,
    scope: ScopeId,
    found: Vec<Mention>,
}

impl<'c> Mentions<'c> {
    fn add(&mut self, target: Option<NodeId>, span: Span, role: Role) {
        self.found.extend(target.map(|target| Mention { target, span, reach: span, role }));
    }

    fn text(&self, span: Span) -> &'c str {
        self.config.workspace.files[span.file as usize].text.get(span.range()).unwrap_or_default()
    }

    fn block(&mut self, block: &'c Block) {
        let (config, scope, body) = (self.config, self.scope, &block.body);
        let module = config.module(scope);
        let node = module.declared_by(block).map(|decl| config.node(scope, decl));
        if let (Some(target), Some(label)) = (node, block.labels.last()) {
            let text = self.text(label.span);
            let quote = u32::from(text.len() == label.text.len() + 2);
            let span = Span { start: label.span.start + quote, end: label.span.end - quote, ..label.span };
            self.found.push(Mention { target, span, reach: block.header(), role: Role::Declares });
        }
        module.references_in(block).iter().for_each(|reference| self.reference(reference));
        match block.kind.as_str() {
            "locals" => body.attributes.iter().for_each(|local| {
                let node = config.find(scope, (DeclKind::Local, "local", &local.name));
                self.add(node, self.name_of(local), Role::Declares);
            }),
            "module" => {
                if let Some(callee) = node.and_then(|call| config.callee(call)) {
                    body.attributes.iter().for_each(|argument| self.input(callee, argument));
                }
                if let Some(ExprKind::Object(passed)) = body.get("providers").map(|expr| &expr.kind) {
                    passed.iter().for_each(|(_, outer)| self.provider(outer));
                }
            }
            "check" => body.nested("data").for_each(|data| self.block(data)),
            "moved" => body.attributes.iter().for_each(|end| self.address(&end.value, Role::Moves)),
            kind => {
                let address = body.get(if kind == "import" { "to" } else { "from" });
                if let Some(address) = address.filter(|_| matches!(kind, "import" | "removed")) {
                    self.address(address, Role::Refers);
                }
                body.get("provider").into_iter().for_each(|chosen| self.provider(chosen));
            }
        }
    }

    /// In JSON the name has quotes around it.
    fn name_of(&self, attribute: &Attribute) -> Span {
        let quote = u32::from(self.text(attribute.span).starts_with('"'));
        let span = start(Span { start: attribute.span.start + quote, ..attribute.span }, &attribute.name);
        if self.text(span) == attribute.name { span } else { attribute.span }
    }

    fn input(&mut self, callee: ScopeId, argument: &Attribute) {
        let variable = self.config.find(callee, (DeclKind::Variable, "var", &argument.name));
        self.add(variable, self.name_of(argument), Role::Refers);
    }

    fn provider(&mut self, chosen: &Expr) {
        let names = chosen.names();
        let key = (DeclKind::Provider, names.first().copied().unwrap_or(""), names.get(1).copied().unwrap_or(""));
        self.add(self.config.find(self.scope, key), chosen.span, Role::Refers);
    }

    fn reference(&mut self, reference: &Reference<'c>) {
        let target = self.config.node(self.scope, reference.target);
        let mut span = reference.address;
        let mut member = reference.steps.iter().take(2).find_map(|step| Some((step.name()?, step.end)));
        if self.text(span).starts_with('"') {
            let names = self.quoted_names(span);
            let Some(last) = self.last_of_address(self.scope, &names) else { return };
            span = Span { start: span.start + 1, end: names[last].1, ..span };
            member = names.get(last + 1).copied();
        }
        self.found.push(Mention { target, span, reach: reference.span, role: Role::Refers });
        if let Some((callee, (name, end))) = self.config.callee(target).zip(member) {
            let own = Span { start: end.saturating_sub(name.len() as u32), end, ..span };
            let output = self.config.find(callee, (DeclKind::Output, "output", name));
            self.add(output, if self.text(own) == name { own } else { reference.span }, Role::Refers);
        }
    }

    /// Each call on the way, and the resource, in an address such as `module.a["x"].b.c`.
    fn address(&mut self, expr: &'c Expr, role: Role) {
        let mut span = expr.span;
        let names: Vec<(&str, u32)> = match expr.traversal() {
            Some((root, steps)) => {
                let named = steps.iter().filter_map(|step| Some((step.name()?, step.end)));
                [(root, span.start)].into_iter().chain(named).collect()
            }
            None => self.quoted_names(span),
        };
        let (mut scope, mut names) = (Some(self.scope), &names[..]);
        while let Some((within, last)) = scope.and_then(|scope| Some((scope, self.last_of_address(scope, names)?))) {
            let own: Vec<&str> = names[..=last].iter().map(|(name, _)| *name).collect();
            let target = self.config.node_named(within, &own).map(|(node, _)| node);
            span.end = names[last].1;
            self.add(target, span, role);
            (scope, names) = (target.and_then(|call| self.config.callee(call)), &names[last + 1..]);
        }
    }

    /// The index of the name that ends the first address in a list of names.
    fn last_of_address(&self, scope: ScopeId, names: &[(&str, u32)]) -> Option<usize> {
        let plain: Vec<&str> = names.iter().take(3).map(|(name, _)| *name).collect();
        (1..plain.len()).find(|&last| self.config.node_named(scope, &plain[..=last]).is_some())
    }

    /// The names of an address in quotes, each with the offset at which it ends.
    fn quoted_names(&self, span: Span) -> Vec<(&'c str, u32)> {
        let Some(inner) = self.text(span).strip_prefix('"') else { return Vec::new() };
        let mut at = span.start + 1;
        let name = |part: &'c str| {
            let name = part.split(['[', '"']).next().unwrap_or(part);
            let end = at + name.len() as u32;
            at += part.len() as u32 + 1;
            (name, end)
        };
        inner.split('.').map(name).collect()
    }
}
