//! A sleep stands where an edge is missing. One that follows a grant or a DNS record is fine.

use super::{Context, Finding};
use crate::config::NodeId;
use crate::report::{LinkKind, Severity};

pub(super) fn check(cx: &Context<'_>, findings: &[Finding]) -> Vec<Finding> {
    let races = findings
        .iter()
        .filter(|finding| finding.is_loud())
        .flat_map(|finding| &finding.links)
        .filter(|link| link.2 == LinkKind::Missing);
    let finding = |(user, target): (NodeId, NodeId)| {
        let sleep = sleep_before(cx, user)?;
        let is_grant = |node| {
            matches!(cx.config.decl(node).type_name, "azurerm_role_assignment" | "azurerm_key_vault_access_policy")
        };
        // It is there to let a grant spread, and the missing edge is another matter.
        if !is_grant(target) && cx.graph.edges_from(sleep).any(|edge| is_grant(edge.to)) {
            return None;
        }
        let message =
            format!("{} pauses before {}, but does not wait for {}", cx.say(sleep), cx.say(user), cx.say(target));
        let finding = Finding::new(Severity::Note, message, cx.config.decl(sleep).header(), "this starts counting too early")
            .about([sleep, user, target])
            .telling("A pause orders nothing. It runs beside what it is meant to follow, and hides the race only while that happens to be quicker.");
        Some(finding.mended_by(cx.wait_for(sleep, &[target])))
    };
    races.filter_map(|(user, target, _)| user.node().zip(target.node())).filter_map(finding).collect()
}

/// A sleep that a resource waits for directly.
pub(super) fn sleep_before(cx: &Context<'_>, user: NodeId) -> Option<NodeId> {
    cx.graph.edges_from(user).map(|edge| edge.to).find(|&node| {
        let decl = cx.config.decl(node);
        let sleeps = |command: &crate::syntax::Expr| {
            cx.text(command.span)
                .to_ascii_lowercase()
                .split(|c: char| !c.is_ascii_alphabetic())
                .any(|word| word == "sleep")
        };
        let commands = || decl.body().nested("provisioner").filter_map(|provisioner| provisioner.body.get("command"));
        decl.is_declared()
            && (decl.type_name == "time_sleep"
                || matches!(decl.type_name, "null_resource" | "terraform_data") && commands().any(sleeps))
    })
}
