//! Which provider configuration serves a resource, and which versions of a provider are allowed.

use super::module::DeclKind;
use super::tree::{Config, NodeId};
use super::version::{Constraint, Version};
use crate::source::Span;
use crate::source::path::{self, Role};
use crate::syntax::{Block, Expr, ExprKind};

/// One written version constraint.
#[derive(Debug, Clone)]
pub struct Requirement {
    pub constraint: Constraint,
    /// The string.
    pub span: Span,
    /// An index into [`Config::modules`].
    pub module: usize,
}

fn provider_name(names: &[&str]) -> Option<(String, String)> {
    Some(((*names.first()?).to_owned(), names.get(1).copied().unwrap_or_default().to_owned()))
}

impl<'a> Config<'a> {
    /// The `provider` block that a resource uses, if one is written.
    pub fn provider_of(&self, resource: NodeId) -> Option<NodeId> {
        let decl = self.decl(resource);
        let mut chosen = decl.body().get("provider").and_then(|expr| provider_name(&expr.names()));
        for scope in self.ancestry(self.scope_of(resource)) {
            let (name, alias) = chosen.as_ref().map_or((decl.provider(), ""), |(name, alias)| (name, alias));
            let call = self.scope(scope).call;
            // In a called module, a block with nothing to configure only asks for the caller's.
            let configures = |node: &NodeId| {
                let body = self.decl(*node).body();
                call.is_none()
                    || !body.blocks.is_empty()
                    || body.attributes.iter().any(|it| it.name != "alias" && it.name != "version")
            };
            if let Some(node) = self.find(scope, (DeclKind::Provider, name, alias)).filter(configures) {
                return Some(node);
            }
            if let Some(ExprKind::Object(passed)) = self.decl(call?).body().get("providers").map(|expr| &expr.kind) {
                let wanted = Some((name.to_owned(), alias.to_owned()));
                if let Some((_, outer)) = passed.iter().find(|(inner, _)| provider_name(&inner.names()) == wanted) {
                    chosen = provider_name(&outer.names());
                }
            }
        }
        None
    }

    /// The entries of `required_providers` for a provider, with their module's index.
    pub fn required_providers(&self, provider: &str) -> Vec<(usize, &'a Expr)> {
        let mut entries = Vec::new();
        for (index, module) in self.modules.iter().enumerate() {
            let lists = module.settings.iter().flat_map(|block| block.body.nested("required_providers"));
            for entry in lists.flat_map(|list| &list.body.attributes) {
                let source =
                    entry.value.field("source").and_then(Expr::as_str).map_or(entry.name.as_str(), path::file_name);
                if source.eq_ignore_ascii_case(provider) {
                    entries.push((index, &entry.value));
                }
            }
        }
        entries
    }

    /// The constraints on a provider's version, from every module in use.
    pub fn requirements(&self, provider: &str) -> Vec<Requirement> {
        let required = self
            .required_providers(provider)
            .into_iter()
            .map(|(module, entry)| (module, entry.field("version").unwrap_or(entry)));
        let in_blocks = self.modules.iter().enumerate().flat_map(|(index, module)| {
            let blocks =
                module.decls.iter().filter(|decl| decl.kind == DeclKind::Provider && decl.type_name == provider);
            blocks.filter_map(move |decl| Some((index, decl.body().get("version")?)))
        });
        required.chain(in_blocks).filter_map(requirement).collect()
    }

    /// The constraints on Terraform's own version.
    pub fn core_requirements(&self) -> Vec<Requirement> {
        let blocks = self
            .modules
            .iter()
            .enumerate()
            .flat_map(|(index, module)| module.settings.iter().map(move |block| (index, block)));
        blocks.filter_map(|(index, block)| requirement((index, block.body.get("required_version")?))).collect()
    }

    /// The version that the root's lock file selects.
    pub fn locked_version(&self, provider: &str) -> Option<(Version, Span)> {
        let root = self.modules[0].folder;
        let units = self
            .parsed
            .units
            .iter()
            .filter(|unit| matches!(unit.role, Role::Lock | Role::Config) && path::folder(&unit.path) == root);
        let locks = |block: &&Block| {
            block.kind == "provider" && block.label(0).rsplit_once('/').is_some_and(|(_, name)| name == provider)
        };
        let version = units
            .flat_map(|unit| &unit.chunks)
            .flat_map(|chunk| &chunk.body.blocks)
            .find(locks)?
            .body
            .get("version")?;
        Some((Version::parse(version.as_str()?)?, version.span))
    }
}

fn requirement((module, expr): (usize, &Expr)) -> Option<Requirement> {
    Some(Requirement { constraint: Constraint::parse(expr.as_str()?)?, span: expr.span, module })
}
