//! Version constraints and provider requirements.

use super::Refused;
use super::ops::Op;
use super::plan::Plan;
use crate::config::{Constraint, DeclKind, ScopeId, Version};
use crate::source::{Span, path};
use crate::syntax::ExprKind;

/// The newest Terraform that is looked for among those that `required_version` allows.
const NEWEST_CORE_MINOR: u16 = 40;

impl Plan<'_, '_> {
    /// Raises every constraint that stands in the way, in its own style, and makes sure that one rules out older versions.
    pub fn upgrade(&mut self, to: Version) -> Result<(), Refused> {
        self.steps.upgrade = self.steps.upgrade.max(Some(to));
        let requirements = self.config.requirements("azurerm");
        let first_resource = self.config.modules[0]
            .decls
            .iter()
            .find(|decl| decl.kind == DeclKind::Resource && decl.is_declared())
            .map(|decl| decl.span);
        // In a pasted thread, a constraint below the code is someone's answer.
        let logged = self.config.parsed.log.version.is_some();
        let in_thread = |span: Span| {
            logged && first_resource.is_some_and(|first| first.file == span.file && first.start < span.start)
        };
        let mut raised = false;
        for it in &requirements {
            let leads = !raised && it.module == 0 && !in_thread(it.span);
            if !it.constraint.allows(to) || leads {
                self.push(Op::Replace { at: it.span, text: raise(self.texts.at(it.span), &it.constraint, to) });
                raised |= !in_thread(it.span);
            }
        }
        if raised {
            return Ok(());
        }
        let version = format!("\"~> {}.{}\"", to.0, to.1);
        let provider = self.config.modules[0]
            .decls
            .iter()
            .find(|decl| decl.kind == DeclKind::Provider && decl.type_name == "azurerm");
        match (
            self.config
                .required_providers("azurerm")
                .into_iter()
                .find(|(module, entry)| *module == 0 && !in_thread(entry.span)),
            provider,
        ) {
            (Some((_, entry)), _) => {
                let ExprKind::Object(fields) = &entry.kind else {
                    return Err("Its version constraint cannot be read.".into());
                };
                let kept = fields.iter().map(|(key, value)| self.texts.at(key.span.until(value.span.end)));
                self.push(Op::Replace {
                    at: entry.span,
                    text: format!(
                        "{{\n{}version = {version}\n}}",
                        kept.flat_map(|line| [line, "\n"]).collect::<String>()
                    ),
                });
            }
            (None, Some(provider)) if self.texts.is_legacy(provider.span.file) => {
                self.push(Op::Set { block: provider.header(), path: "version".into(), value: version })
            }
            (None, _) => self.add_requirement(ScopeId::ROOT, "hashicorp/azurerm", &version)?,
        }
        Ok(())
    }

    /// Makes a module require a provider, unless it does already.
    pub fn require(&mut self, scope: ScopeId, source: &str, version: &str) -> Result<(), Refused> {
        let (name, module) = (path::file_name(source), self.config.scope(scope).module);
        let floor = Constraint::parse(version).map(|constraint| constraint.floor()).unwrap_or_default();
        let reaches = |constraint: &Constraint| constraint.allows(floor) || constraint.floor() > floor;
        if let Some(older) = self.config.requirements(name).iter().find(|it| !reaches(&it.constraint)) {
            return Err(format!(
                "It needs {name} {version}, and the configuration asks for {}.",
                self.texts.at(older.span)
            ));
        }
        if self.config.required_providers(name).iter().any(|(own, _)| *own == module) {
            return Ok(());
        }
        self.add_requirement(scope, source, &format!("\"{version}\""))
    }

    fn add_requirement(&mut self, scope: ScopeId, source: &str, version: &str) -> Result<(), Refused> {
        let (name, module) = (path::file_name(source), self.config.module(scope));
        let value = format!("{{\nsource = \"{source}\"\nversion = {version}\n}}");
        let listing = module.settings.iter().find(|block| block.body.nested("required_providers").next().is_some());
        self.push(match listing.or(module.settings.first()) {
            Some(settings) => Op::Set { block: settings.header(), path: format!("required_providers.{name}"), value },
            None => {
                let anchor = module.blocks().next().ok_or("The module has no block to write it beside.")?.span;
                Op::Before { anchor, text: format!("terraform {{\nrequired_providers {{\n{name} = {value}\n}}\n}}") }
            }
        });
        Ok(())
    }

    /// Whether `required_version` leaves room for Terraform 1.`minor` or later.
    pub fn core_allows(&self, minor: u16) -> bool {
        let requirements = self.config.core_requirements();
        let named =
            requirements.iter().flat_map(|it| it.constraint.bounds()).filter(|bound| *bound >= Version(1, minor, 0));
        let mut versions = (minor..NEWEST_CORE_MINOR).map(|minor| Version(1, minor, 0)).chain(named);
        versions.any(|version| requirements.iter().all(|it| it.constraint.allows(version)))
    }
}

fn raise(written: &str, constraint: &Constraint, to: Version) -> String {
    let Version(major, minor, _) = to;
    let terms = written.trim_matches(['"', ' ']);
    match terms.get(..2) {
        _ if constraint.floor() >= to && constraint.allows(constraint.floor()) => written.to_owned(),
        _ if constraint.is_exact() => format!("\"{to}\""),
        Some(">=") if !terms.contains(',') => format!("\">= {to}\""),
        Some("~>") if terms.matches('.').count() < 2 => format!("\"~> {major}.{minor}\""),
        _ => format!("\"~> {to}\""),
    }
}
