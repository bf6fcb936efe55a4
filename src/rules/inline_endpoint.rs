//! A `private_endpoint {}` block inside a vault or an account. It was proposed, and never shipped.

use super::{Context, Finding, Intent, Remedy};
use crate::config::DeclKind;
use crate::report::Severity;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let finding = |host| {
        let decl = Some(cx.config.decl(host)).filter(|decl| {
            decl.kind == DeclKind::Resource && matches!(decl.type_name, "azurerm_key_vault" | "azurerm_storage_account")
        })?;
        let block = decl.body().nested("private_endpoint").next()?;
        let cost = "Each block becomes an `azurerm_private_endpoint`. Its target, its subresource and `is_manual_connection` are filled in where they were left out.";
        let finding = Finding::new(Severity::Error, format!("{} has a `private_endpoint` block, which no azurerm version accepts", cx.say(host)), block.header(), "`terraform validate` refuses this")
            .about([host])
            .telling("The block was proposed as a way out of the loop between a resource and its endpoint, and was never built. An endpoint is a resource of its own.");
        Some(finding.mended_by([Remedy::review(
            "Turn it into a real endpoint",
            cost,
            [Intent::ExpandEndpoints { host }],
        )]))
    };
    cx.config.nodes().filter_map(finding).collect()
}
