//! Nodes as Terraform spells them.

use super::module::{Decl, DeclKind};
use super::references::denoted;
use super::tree::{Config, NodeId, ScopeId};

impl Decl<'_> {
    /// How its own module refers to it.
    pub fn address(&self) -> String {
        let Self { type_name, name, .. } = *self;
        match self.kind {
            DeclKind::Data => ["data.", type_name, ".", name].concat(),
            DeclKind::Ephemeral => ["ephemeral.", type_name, ".", name].concat(),
            DeclKind::Provider if name.is_empty() => ["provider.", type_name].concat(),
            DeclKind::Provider => ["provider.", type_name, ".", name].concat(),
            DeclKind::Import => type_name.to_owned(),
            _ => [type_name, ".", name].concat(),
        }
    }
}

impl Config<'_> {
    /// In full, without instance keys.
    pub fn address(&self, node: NodeId) -> String {
        let mut address = self.decl(node).address();
        address.insert_str(0, &self.scope(self.scope_of(node)).prefix);
        address
    }

    /// The node at a full address. For a module in view, that is its start.
    pub fn node_at(&self, address: &str) -> Option<NodeId> {
        self.node_named(ScopeId::ROOT, &address.split('.').collect::<Vec<_>>())
            .filter(|(_, rest)| *rest == 0)
            .map(|(node, _)| node)
    }

    /// The node that a list of names leads to from a scope, and how many of the names are left over.
    pub fn node_named(&self, scope: ScopeId, names: &[&str]) -> Option<(NodeId, usize)> {
        let (key, used) = match *names {
            ["output", name] => ((DeclKind::Output, "output", name), 1),
            ["provider", name] => ((DeclKind::Provider, name, ""), 1),
            ["provider", name, alias] => ((DeclKind::Provider, name, alias), 2),
            _ => denoted(names.first()?, |index| names.get(index + 1).copied())?,
        };
        let (node, rest) = (self.find(scope, key)?, &names[used + 1..]);
        let inner = self.callee(node).and_then(|callee| self.node_named(callee, rest));
        Some(inner.unwrap_or((node, rest.len())))
    }
}
