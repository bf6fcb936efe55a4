//! A child names its parent, and another resource group than the parent's.

use super::{Context, Finding, Intent, Remedy};
use crate::azure::Parentage;
use crate::eval::Likeness;
use crate::report::Severity;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.parentages().iter().filter_map(|pair| finding(cx, pair)).collect()
}

fn finding(cx: &Context<'_>, pair: &Parentage<'_>) -> Option<Finding> {
    let (own, theirs) = (&pair.child_group, &pair.parent_group);
    let differ = own.value.folded().compare(&theirs.value.folded()) == Likeness::Different;
    // Two resource groups that are out of view could only share a name by mistake.
    let group = |id, at| {
        cx.graph
            .sources(cx.config, cx.node(id), at)
            .into_iter()
            .find(|&node| cx.config.decl(node).type_name == "azurerm_resource_group")
    };
    if !differ
        && group(pair.child, own.span)
            .zip(group(pair.parent, theirs.span))
            .is_none_or(|(a, b)| a == b || cx.config.decl(a).kind != cx.config.decl(b).kind)
    {
        return None;
    }
    let (child, parent) = (cx.node(pair.child), cx.node(pair.parent));
    let assumed = own.assumed | theirs.assumed;
    let severity = if differ && assumed.is_empty() { Severity::Error } else { Severity::warning_if(differ) };
    let finding = Finding::new(severity, format!("{} looks for {} in another resource group", cx.say(child), cx.say(parent)), own.span, "Azure looks for the parent in this group")
        .showing(theirs.span, "the parent is in this one")
        .showing(pair.name.span, "this names the parent")
        .about([child, parent])
        .telling("A child has no group of its own: this argument says where its parent is. The apply stops with \"not found\", however the two are ordered.")
        .assuming(assumed)
        .provided((!differ).then(|| "the two resource groups have different names".to_owned()));
    let to = cx.referent(child, "resource_group_name", |id| {
        (cx.eval.instances(child).len() == 1
            || cx
                .called(cx.kind(pair.parent), &cx.eval.evaluate(pair.name.expr?, &cx.eval.env(id)).0)
                .contains(&pair.parent))
        .then_some(pair.parent)
    });
    // `network[each.key].name` shows the way to `network[each.key].resource_group_name`.
    let beside = pair
        .name
        .expr
        .map(|expr| expr.bare())
        .filter(|expr| expr.names().first() == Some(&cx.decl(pair.parent).type_name))
        .and_then(|expr| cx.text(expr.span).strip_suffix(".name"));
    let intent = |at| match beside {
        Some(parent) => Some(Intent::Refer { at, text: format!("{parent}.resource_group_name") }),
        None => to.filter(|_| !cx.graph.waits_for(parent, child)).map(|to| Intent::ReferAcross { user: child, at, to }),
    };
    Some(match own.expr.map(|expr| expr.span).and_then(intent) {
        Some(intent) => finding.mended_by([Remedy::review(
            format!("Take the group from {}", cx.say(parent)),
            "The group changes. Nothing can exist under the old one, so nothing is replaced.",
            [intent],
        )]),
        None => finding.advising("Pass the parent's resource group along with its name."),
    })
}
