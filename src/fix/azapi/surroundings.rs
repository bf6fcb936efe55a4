//! What an `azapi_resource` needs around it: its parent's ID, its old state, and a provider that signs in.

use super::mapping::Target;
use crate::config::{DeclKind, NodeId, ScopeId};
use crate::fix::Refused;
use crate::fix::ops::Op;
use crate::fix::plan::Plan;
use crate::syntax::Block;

const CLIENT: &str = "azurerm_client_config";

/// Terraform moves a resource between types from 1.8, and forgets one from 1.7.
const MOVES_FROM: u16 = 8;
const FORGETS_FROM: u16 = 7;

/// The azurerm provider's settings that azapi takes under the same name.
#[rustfmt::skip]
const SIGN_IN: [&str; 15] = [
    "subscription_id", "tenant_id", "client_id", "client_secret", "client_certificate", "client_certificate_path",
    "client_certificate_password", "environment", "oidc_token", "oidc_token_file_path", "oidc_request_token", "oidc_request_url",
    "use_oidc", "use_msi", "use_cli",
];

impl<'a> Plan<'_, 'a> {
    /// The resource group's ID, as an expression that is known in every plan in which the group's name was.
    pub(super) fn parent_id(&mut self, host: NodeId, block: &Block) -> Result<String, Refused> {
        let (scope, config) = (self.config.scope_of(host), self.config);
        let group = block.body.get("resource_group_name").ok_or("It has no `resource_group_name`.")?;
        let own = matches!(group.bare().names()[..], ["azurerm_resource_group", _, "name"]);
        if let Some(group) = self.texts.at(group.bare().span).strip_suffix(".name").filter(|_| own) {
            return Ok(format!("{group}.id"));
        }
        let mut calls = config.twins(host).flat_map(|twin| self.calls_between(ScopeId::ROOT, config.scope_of(twin)));
        if let Some(call) = calls.find(|&call| config.decl(call).body().get("depends_on").is_some()) {
            return Err(format!(
                "`parent_id` needs the subscription's ID, and the `depends_on` of {} would make that unknown in a plan, and so replace the resource. Pass the group's ID in first.",
                self.say(call)
            ));
        }
        let chosen = |body: &'a crate::syntax::Body| body.attribute("provider").map(|it| self.texts.at(it.span));
        let provider = chosen(self.decl(host).body());
        let plain = |decl: &&crate::config::Decl<'a>| {
            decl.kind == DeclKind::Data
                && decl.type_name == CLIENT
                && decl.is_declared()
                && decl.references.is_empty()
                && decl.repetition().is_none()
                && chosen(decl.body()) == provider
        };
        let name = match config.module(scope).decls.iter().find(plain) {
            Some(existing) => existing.name.to_owned(),
            None => {
                // One serves the whole module.
                let name = self.fresh_name(config.node(scope, 0), DeclKind::Data, CLIENT, "current");
                let body = provider.map(|line| format!("\n{line}\n")).unwrap_or_default();
                self.push(Op::Before {
                    anchor: config.module(scope).blocks().find(|it| it.kind == "resource").unwrap_or(block).span,
                    text: format!("data \"{CLIENT}\" \"{name}\" {{{body}}}"),
                });
                name
            }
        };
        Ok(format!(
            "\"/subscriptions/${{data.{CLIENT}.{name}.subscription_id}}/resourceGroups/{}\"",
            self.translator(host).interpolated(group)?
        ))
    }

    pub(super) fn carry_state(
        &mut self,
        host: NodeId,
        block: &Block,
        address: &str,
        parent: &str,
        target: &Target,
    ) -> Result<(), Refused> {
        let (decl, anchor) = (self.decl(host), block.span);
        let old = decl.address();
        if self.core_allows(MOVES_FROM) {
            self.steps.costs.push("The `moved` block needs Terraform 1.8 or later. Never apply it with `-refresh=false`: azapi must first read the policies and rules that it is to keep.".into());
            self.push(Op::After { anchor, text: format!("moved {{\nfrom = {old}\nto = {address}\n}}") });
            return Ok(());
        } else if !self.core_allows(FORGETS_FROM)
            || decl.repetition().is_some()
            || self.config.scope_of(host) != ScopeId::ROOT
        {
            return Err("Its state can only be carried over by a `moved` block, which needs Terraform 1.8, and `required_version` rules that out.".into());
        }
        let name = self.translator(host).interpolated(block.body.get("name").ok_or("It has no `name`.")?)?;
        let group = parent
            .strip_prefix('"')
            .and_then(|id| id.strip_suffix('"'))
            .map_or_else(|| format!("${{{parent}}}"), str::to_owned);
        let (path, version) = target.arm_type.split_once('@').unwrap_or_default();
        self.steps.costs.push("On a first deployment there is nothing to import, so delete the `import` block.".into());
        self.push(Op::After {
            anchor,
            text: format!("removed {{\nfrom = {old}\n\nlifecycle {{\ndestroy = false\n}}\n}}"),
        });
        self.push(Op::After {
            anchor,
            text: format!(
                "import {{\nto = {address}\nid = \"{group}/providers/{path}/{name}?api-version={version}\"\n}}"
            ),
        });
        Ok(())
    }

    /// azapi signs in by itself, so it is given what azurerm was given.
    pub(super) fn configure_provider(&mut self, host: NodeId) {
        let Some(provider) = self.config.provider_of(host) else { return };
        let (decl, scope) = (self.decl(provider), self.config.scope_of(provider));
        let settings: String = decl
            .body()
            .attributes
            .iter()
            .filter(|it| SIGN_IN.contains(&it.name.as_str()))
            .flat_map(|it| [self.texts.at(it.span), "\n"])
            .collect();
        if !settings.is_empty()
            && self.config.find(scope, (DeclKind::Provider, "azapi", "")).is_none()
            && self.require(scope, "Azure/azapi", "~> 2.1").is_ok()
        {
            self.push(Op::After { anchor: decl.span, text: format!("provider \"azapi\" {{\n{settings}}}") });
        }
    }
}
