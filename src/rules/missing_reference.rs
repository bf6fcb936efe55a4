//! A resource spells out the name or the ID of another instead of referring to it.
//!
//! Terraform sees two unrelated strings and creates both resources at once. The apply then
//! fails with "not found" on some runs and passes on others.

use super::context::code;
use super::{Context, Finding, Intent, Remedy, early_read, referral};
use crate::azure::{Form, Mention};
use crate::config::{DeclKind, NodeId};
use crate::report::{LinkKind, Severity};
use crate::sorting::Arrange;
use crate::source::lexer::is_word;
use crate::syntax::Expr;

/// Arguments that hold prose, or in which Terraform itself reads a quoted address.
const NOT_SENT: [&str; 8] = [
    "depends_on",
    "description",
    "tags",
    "provider",
    "source",
    "error_message",
    "ignore_changes",
    "replace_triggered_by",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut mentions = cx.mentions();
    // The gravest instance of each place speaks for the rest.
    mentions.arrange_by_key(|it| {
        (cx.node(it.user), it.arg.span, cx.node(it.target), cx.waits(it.user, it.target), it.doubtful)
    });
    mentions.dedup_by_key(|it| (cx.node(it.user), it.arg.span, cx.node(it.target)));
    let spelled = mentions.iter().filter(|mention| !is_taken_from_elsewhere(cx, mention, &mentions));
    spelled.filter_map(|mention| finding(cx, mention)).chain(quoted(cx)).collect()
}

/// Whether the value is read from the target, or from another resource that has the same fault.
fn is_taken_from_elsewhere(cx: &Context<'_>, mention: &Mention<'_>, all: &[Mention<'_>]) -> bool {
    let target = cx.node(mention.target);
    let mentions_it = |source: NodeId| {
        let from = all.partition_point(|other| cx.node(other.user) < source);
        all[from..]
            .iter()
            .take_while(|other| cx.node(other.user) == source)
            .any(|other| cx.node(other.target) == target)
    };
    let ordered = cx.waits(mention.user, mention.target);
    let carries = |source: NodeId| match source == target {
        true => ordered,
        false if ordered => cx.graph.waits_for(source, target),
        false => mention.form == Form::Name && mentions_it(source),
    };
    cx.graph.sources(cx.config, cx.node(mention.user), mention.arg.span).into_iter().any(carries)
}

fn finding(cx: &Context<'_>, mention: &Mention<'_>) -> Option<Finding> {
    let (user, target) = (cx.node(mention.user), cx.node(mention.target));
    let (who, whom) = (cx.say(user), cx.say(target));
    let (ordered, reversed) = (cx.waits(mention.user, mention.target), cx.graph.waits_for(target, user));
    let is_data = cx.config.decl(user).kind != DeclKind::Resource;
    let what = if matches!(mention.form, Form::Id { .. } | Form::Setting) { "address" } else { "name" };
    // A lookup that has a path is `early-read`'s. A pair of which only one exists at a time is no pair.
    let exclusive = cx.eval.instance(mention.user).when.is_some() && !cx.accompanies(mention.user, mention.target);
    if is_data && (ordered || exclusive) || ordered && mention.form == Form::Setting {
        return None;
    }
    // A lookup of something that is not made here takes for granted that it, and so its parent, is there.
    let exists_already = cx.is_imported(mention.target) || is_data && mention.form != Form::Lookup;
    let needs_it = !reversed || !is_data && cx.decl(mention.user).type_name.starts_with("azurerm_");
    let certain = !ordered
        && needs_it
        && !exclusive
        && !mention.doubtful
        && !exists_already
        && mention.form != Form::Setting
        && !cx.waits_out_of_view(mention.user);
    let (message, story) = match mention.form {
        _ if ordered => (
            format!("{who} spells out the {what} of {whom}"),
            "Something else orders the two today. If that edge goes, or one spelling changes, nothing will say so.".to_owned(),
        ),
        _ if reversed => (
            format!("{who} spells out the {what} of {whom}, which is created after it"),
            format!("{whom} waits for {who}, so it cannot exist yet when {who} is first applied. That is harmless only if the {what} is not checked until later."),
        ),
        Form::Setting => (
            format!("{who} is given the address of {whom} without waiting for it"),
            "The apply passes, since this is used only at run time. But it may be used before the address works.".to_owned(),
        ),
        _ if is_data && cx.is_deferred(mention.user) == Some(true) => (
    format!("{who} may be read before {whom} exists"),
    "The read is deferred to the apply, but nothing makes it wait for the resource. On a fresh deployment it can find nothing, and the apply stops.".to_owned(),
),
_ if is_data => (
            format!("{who} is read during the plan, before {whom} exists"),
            "A data source whose arguments are known is read during the plan. On a fresh deployment it finds nothing, and the plan stops before anything is created.".to_owned(),
        ),
        _ => (
            format!("{who} may be created before {whom}"),
            "Terraform orders resources by references, and never by equal values. It starts both at once, so the apply fails with \"not found\" on some runs and passes on the next.".to_owned(),
        ),
    };
    let name = cx.name(mention.target);
    let finding = Finding::new(
        Severity::warning_if(certain),
        message,
        mention.arg.span,
        format!("this spells out the {what}, and makes no edge"),
    )
    .showing(name.span, "the same name is given here")
    .about([user, target])
    .telling(story)
    .assuming(referral::assumed(cx, mention))
    .provided(cx.existence_caveat(mention.target))
    .provided((exists_already && !ordered).then(|| format!("{whom} does not exist already")))
    .provided(mention.doubtful.then(|| format!("{whom} is meant, and not a resource of the same name elsewhere")));
    Some(match (ordered, reversed) {
        (true, _) => finding.mended_by(referral::refer(cx, mention)),
        (_, true) => finding.linking(user, target, LinkKind::Loop).advising(format!("A reference would close a cycle. Remove what makes {whom} wait for {who}, or move this setting to a resource of its own.")),
        _ => finding.linking(user, target, LinkKind::Missing).mended_by(remedies(cx, mention)),
    })
}

fn remedies(cx: &Context<'_>, mention: &Mention<'_>) -> Vec<Remedy> {
    let (user, target) = (cx.node(mention.user), cx.node(mention.target));
    if mention.form == Form::Lookup {
        return early_read::remedies(cx, user, target);
    }
    // A reference through a variable does not defer a read.
    let refer = referral::refer(cx, mention).filter(|_| cx.is_managed(mention.user));
    let enough = refer.as_ref().is_some_and(|remedy| remedy.fix.cost.is_empty());
    refer.into_iter().chain(cx.wait_for(user, &[target]).filter(|_| !enough)).collect()
}

/// `"azurerm_resource_group.main.name"`: a reference in quotes is only text.
fn quoted(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for user in cx
        .config
        .nodes()
        .filter(|&node| cx.config.decl(node).kind.is_resource() || cx.config.decl(node).kind == DeclKind::Call)
    {
        cx.config.decl(user).body().walk(None, &mut |holder, attribute| {
            for value in std::iter::once(&attribute.value).chain(attribute.value.items()) {
                let Some(text) = value.as_str().filter(|text| looks_like_reference(text)) else { continue };
                if !NOT_SENT.contains(&attribute.name.as_str())
                    && holder.is_none_or(|block| !matches!(block.generates(), "tags" | "tag" | "providers"))
                {
                    findings.extend(in_quotes(cx, user, value, text));
                }
            }
        });
    }
    findings
}

fn looks_like_reference(text: &str) -> bool {
    text.len() < 200 && text.contains('.') && text.chars().all(|c| is_word(c) || ".[]".contains(c))
}

fn in_quotes(cx: &Context<'_>, user: NodeId, value: &Expr, text: &str) -> Option<Finding> {
    let names = value.names();
    let scope = cx.config.scope_of(user);
    let (target, left) = cx.config.node_named(scope, &names).filter(|_| !matches!(names[0], "output" | "provider"))?;
    let decl = cx.config.decl(target);
    let complete = if matches!(decl.kind, DeclKind::Variable | DeclKind::Local) {
        left == 0
    } else {
        left > 0 || names[0] == "module" && names.len() > 2
    };
    if !complete || !decl.is_declared() || target == user {
        return None;
    }
    let finding = Finding::new(
        Severity::Error,
        format!("{} is given the text {}, not its value", cx.say(user), code(text)),
        value.span,
        "the quotes make this plain text",
    )
    .showing(decl.header(), "this is meant")
    .about([user].into_iter().chain(decl.kind.is_resource().then_some(target)))
    .telling("These very characters are sent to the provider, and nothing orders the two.");
    let remedy = Remedy::review(
        "Remove the quotes",
        "The argument changes from this text to the value that it names.",
        [Intent::Refer { at: value.span, text: text.to_owned() }],
    );
    let finding = if decl.kind.is_resource() { finding.linking(user, target, LinkKind::Missing) } else { finding };
    Some(finding.mended_by((!cx.graph.waits_for(target, user)).then_some(remedy)))
}
