//! Inline blocks and standalone resources own one setting, and undo each other on alternate runs.

use super::{Context, Finding, Intent, Remedy};
use crate::azure::Conflict;
use crate::azure::facts::conflicts::TwoForms;
use crate::config::NodeId;
use crate::report::Severity;
use crate::sorting::Arrange;

/// The nested blocks that have a resource to become.
const MOVABLE: [&str; 4] = ["access_policy", "subnet", "security_rule", "route"];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let conflicts = cx.conflicts();
    let mut by_parent: Vec<&Conflict> = conflicts.iter().collect();
    let key = |conflict: &Conflict| (cx.node(conflict.parent), conflict.forms.inline);
    by_parent.arrange_by_key(|conflict| (key(conflict), !conflict.certain));
    by_parent.chunk_by(|a, b| key(a) == key(b)).map(|group| finding(cx, group)).collect()
}

fn finding(cx: &Context<'_>, group: &[&Conflict]) -> Finding {
    let Conflict { forms, parent, standalone, inline, certain, assumed } = *group[0];
    let (node, name) = (cx.node(parent), forms.inline);
    let label = if inline.is_some() {
        "this claims to be the whole list"
    } else {
        "having none written here, it plans to remove the key"
    };
    let message = format!("{} and {} both own `{name}`, and undo each other", cx.say(node), cx.tell(standalone));
    let finding = Finding::new(Severity::warning_if(certain), message, inline.unwrap_or(cx.header(parent)), label)
        .about([node].into_iter().chain(group.iter().map(|conflict| cx.node(conflict.standalone))))
        .telling(format!("Each refresh of {} finds what the other resource set, and the plan removes it. The next plan puts it back. They never settle.", cx.say(node)))
        .assuming(assumed)
        .provided((!certain).then(|| "both forms have at least one instance".to_owned()));
    let finding = group
        .iter()
        .take(5)
        .fold(finding, |finding, conflict| finding.showing(cx.header(conflict.standalone), "this sets it separately"));
    let finding = if forms.replaces {
        finding.telling("Removing the key replaces the resource, with all that it holds.")
    } else {
        finding
    };
    let cost = if inline.is_some() {
        format!("Later edits to the inline `{name}` are never applied.")
    } else {
        "The standalone resource becomes the key's only owner.".to_owned()
    };
    let ignore =
        Intent::Append { block: cx.header(parent), path: "lifecycle.ignore_changes".into(), item: name.into() };
    let blocks = cx.decl(parent).body().nested(name).next().is_some();
    finding.mended_by(if blocks { move_out(node, forms) } else { Vec::new() }).mended_by([Remedy::review(
        format!("Add `{name}` to `ignore_changes`"),
        cost,
        [ignore],
    )])
}

/// With `import` blocks for a parent that exists, and without for one that does not.
pub(super) fn move_out(parent: NodeId, forms: &'static TwoForms) -> Vec<Remedy> {
    let (inline, title) = (forms.inline, format!("Move each `{}` to an `azurerm_{}`", forms.inline, forms.standalone));
    let existing = "Nothing is removed in Azure. The `import` blocks adopt what is there already, and need Terraform 1.7 or later; on a first deployment there is nothing to adopt, so take the other rewrite.";
    let new = "For a first deployment. If the blocks were ever applied, the new resources fail with \"already exists\" until they are imported.";
    let remedies = [
        Remedy::review(format!("{title}, and import it"), existing, [Intent::MoveOut { parent, inline, import: true }]),
        Remedy::review(title, new, [Intent::MoveOut { parent, inline, import: false }]),
    ];
    if MOVABLE.contains(&inline) { remedies.into() } else { Vec::new() }
}
