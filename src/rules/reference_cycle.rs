//! A loop of references, which Terraform refuses before it plans anything.

use super::context::listed;
use super::{Context, Finding, Intent, Remedy};
use crate::azure::facts::conflicts::TWO_FORMS;
use crate::azure::facts::short;
use crate::config::{DeclKind, NodeId};
use crate::graph::{Cause, Edge};
use crate::report::{LinkKind, Severity};

/// Edges of one loop that are shown. No one reads further.
const MOST_SHOWN: usize = 40;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.graph.cycles().into_iter().map(|edges| finding(cx, edges)).collect()
}

fn finding(cx: &Context<'_>, mut edges: Vec<&Edge>) -> Finding {
    let kind = |node| cx.config.decl(node).kind;
    let first_resource = edges.iter().position(|edge| kind(edge.from).is_resource());
    edges.rotate_left(first_resource.unwrap_or(0));
    let drawn = |node: &NodeId| {
        if first_resource.is_some() {
            kind(*node).is_resource()
        } else {
            !matches!(kind(*node), DeclKind::Call | DeclKind::CallEnd) || cx.config.is_placeholder(*node)
        }
    };
    let members: Vec<NodeId> = edges.iter().map(|edge| edge.from).filter(drawn).collect();
    let named = |nodes: &[NodeId]| listed(nodes.iter().map(|&node| cx.say(node)));
    let message = match members.len() {
        0 | 1 => format!("{} waits for itself", cx.say(*members.first().unwrap_or(&edges[0].from))),
        2..=3 => format!("{} wait for each other", named(&members)),
        count => format!("{} and {} more wait for each other in a loop", cx.say(members[0]), count - 1),
    };
    let mut shown = edges.iter().take(MOST_SHOWN).map(|edge| (edge.span, explain(cx, edge)));
    let (at, label) = shown.next().unwrap_or_default();
    let finding = shown
        .fold(Finding::new(Severity::Error, message, at, label), |finding, (at, label)| finding.showing(at, label));
    let pairs = members.iter().zip(members.iter().cycle().skip(1));
    let finding = pairs.fold(finding, |finding, (&from, &to)| finding.linking(from, to, LinkKind::Written));
    let remedies: Vec<Remedy> = edges
        .iter()
        .filter_map(|edge| drop_wait(cx, edge))
        .chain(edges.iter().flat_map(|edge| move_out(cx, edge)))
        .take(4)
        .collect();
    let finding = if remedies.is_empty() { finding.advising(advice(cx, &edges)) } else { finding.mended_by(remedies) };
    finding
        .about(members.into_iter().take(MOST_SHOWN))
        .telling("Nothing in the loop can go first, so `terraform validate` and `plan` stop with `Error: Cycle`. A reference counts even in a branch that is never taken, or in a block whose `count` is 0.")
}

fn explain(cx: &Context<'_>, edge: &Edge) -> String {
    let (from, to) = (cx.say(edge.from), cx.say(edge.to));
    match edge.cause {
        Cause::Provider => format!("{from} is served by {to}"),
        Cause::Start => format!("{from} cannot start before its module does"),
        Cause::End => format!("{from} as a whole includes {to}"),
        Cause::DependsOn => format!("{from} is told to wait for {to}"),
        _ if cx.config.decl(edge.to).kind == DeclKind::CallEnd => {
            format!("{from} refers to {to} without naming one output, and so waits for all of it")
        }
        _ => format!("{from} refers to {to}"),
    }
}

fn drop_wait(cx: &Context<'_>, edge: &Edge) -> Option<Remedy> {
    let argument =
        cx.config.decl(edge.from).body().attribute("depends_on").filter(|_| edge.cause == Cause::DependsOn)?;
    let item = argument.value.items().iter().find(|item| item.span.contains(edge.span))?;
    let (from, to) = (cx.say(edge.from), cx.say(edge.to));
    let cost = format!(
        "{from} no longer waits for {to}. It never could, since {to} needs it first; but anything else that leaned on this order loses it."
    );
    Some(Remedy::review(
        format!("Drop the `depends_on` from {from} to {to}"),
        cost,
        [Intent::RemoveItem { argument: argument.span, item: item.span }],
    ))
}

fn move_out(cx: &Context<'_>, edge: &Edge) -> Vec<Remedy> {
    let decl = cx.config.decl(edge.from);
    let holds = |inline: &str| decl.body().nested(inline).any(|block| block.span.contains(edge.span));
    let forms = TWO_FORMS
        .iter()
        .find(|forms| decl.kind == DeclKind::Resource && forms.parent == short(decl.type_name) && holds(forms.inline));
    forms.map(|forms| super::inline_conflict::move_out(edge.from, forms)).unwrap_or_default()
}

fn advice(cx: &Context<'_>, edges: &[&Edge]) -> String {
    let kind = |node| cx.config.decl(node).kind;
    let nested =
        |edge: &&&Edge| cx.config.decl(edge.from).body().blocks.iter().any(|block| block.span.contains(edge.span));
    if let Some(edge) = edges.iter().find(|edge| edge.cause == Cause::Provider) {
        format!(
            "{} is configured from something that it must itself read. Add a second provider configuration with an `alias` and other credentials, and use it for {}.",
            cx.say(edge.to),
            cx.say(edge.from)
        )
    } else if let Some(edge) = edges.iter().find(|edge| kind(edge.to) == DeclKind::CallEnd) {
        format!(
            "Cut the edge from {} to {}: name one output with a literal key, as in `module.x[\"a\"].id`, so that it waits for that output alone.",
            cx.say(edge.from),
            cx.say(edge.to)
        )
    } else if let Some(edge) = edges.iter().filter(|edge| kind(edge.from) == DeclKind::Resource).find(nested) {
        format!(
            "Cut the edge from {} to {}: move the nested block that makes it into a resource of its own, which can wait for both.",
            cx.say(edge.from),
            cx.say(edge.to)
        )
    } else if let Some(edge) = edges.iter().find(|edge| kind(edge.to) == DeclKind::Local && edges.len() > 1) {
        format!(
            "Cut the edge from {} to {}: a local waits for everything that any part of it mentions, so give the part that is needed a local of its own.",
            cx.say(edge.from),
            cx.say(edge.to)
        )
    } else {
        format!(
            "Cut the edge from {} to {}: take the value from a variable or a local that both can read.",
            cx.say(edges[0].from),
            cx.say(edges[0].to)
        )
    }
}
