//! A data source has a path to the very resource that it looks up, and is still read during the plan.
//!
//! An edge orders the two only if the read is deferred, and a known value that arrives through a local
//! or a variable defers nothing.

use super::{Context, Finding, Intent, Remedy};
use crate::config::{DeclKind, NodeId};
use crate::report::{LinkKind, Severity};

/// Attributes that a resource has wherever its data source has them.
const SHARED: [&str; 12] = [
    "id",
    "name",
    "location",
    "tags",
    "resource_group_name",
    "tenant_id",
    "vault_uri",
    "principal_id",
    "client_id",
    "object_id",
    "arn",
    "versionless_id",
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let lookups =
        cx.all.iter().filter(|&&id| cx.decl(id).kind == DeclKind::Data).map(|&data| (data, cx.canonical(data)));
    let early = lookups.filter(|&(data, resource)| {
        cx.is_managed(resource) && cx.waits(data, resource) && cx.is_deferred(data) != Some(true)
    });
    let finding = |(data, resource)| {
        let (name, own) = (cx.name(data), cx.name(resource));
        let (user, target) = (cx.node(data), cx.node(resource));
        let known = cx.is_deferred(data).is_some();
        let certain = known
            && !cx.is_imported(resource)
            && (cx.eval.instance(data).when.is_none() || cx.accompanies(data, resource));
        let message = format!("{} is read during the plan, before {} exists", cx.say(user), cx.say(target));
        Finding::new(Severity::warning_if(certain), message, name.span, "this is known already, so nothing defers the read")
            .showing(own.span, "it looks up this resource")
            .about([user, target])
            .linking(user, target, LinkKind::Missing)
            .telling("Terraform defers a read only if an argument is unknown, or if the data source itself refers to or `depends_on` a resource with a change pending. A known value that arrives through a variable or a local does neither.")
            .telling("On a fresh deployment the lookup finds nothing, and the plan stops before anything is created.")
            .assuming(cx.eval.instance(data).assumed | cx.eval.instance(resource).assumed)
            .provided((!known).then(|| "what it takes from out of view is known during the plan".to_owned()))
.mended_by(remedies(cx, user, target))
    };
    early.map(finding).collect()
}

/// For a lookup of a resource that is made here: use the resource, or defer the read.
pub(super) fn remedies(cx: &Context<'_>, data: NodeId, resource: NodeId) -> Vec<Remedy> {
    let (lookup, made) = (cx.config.decl(data), cx.config.decl(resource));
    let mut readers = cx.config.references_to(data);
    let has = |name: &str| SHARED.contains(&name) || made.body().get(name).is_some();
    // A module that is called twice may rightly look up something that exists for its other caller.
    let single =
        cx.eval.count(data) == Some(1) && lookup.repetition().is_none() && cx.config.twins(data).nth(1).is_none();
    let alike = single && lookup.type_name == made.type_name && !cx.graph.waits_for(resource, data);
    let cost = format!("{} is removed, and what read it reads the resource.", cx.say(data));
    let direct = (alike && readers.all(|it| it.is_depends_on() || it.member.is_some_and(has))).then(|| {
        Remedy::review(format!("Use {} itself", cx.say(resource)), cost, [Intent::UseResource { data, resource }])
    });
    direct.into_iter().chain(cx.wait_for(data, &[resource])).collect()
}
