//! An object in a closed vault or account does not wait for the way in: the endpoint, its DNS record, the zone's link.

use super::context::listed;
use super::{Context, Finding, Intent, Remedy};
use crate::azure::{Endpoint, Host, NetworkNeed, Reach};
use crate::config::{DeclKind, NodeId};
use crate::eval::InstanceId;
use crate::report::{LinkKind, Severity};

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.network_needs.iter().filter_map(|need| finding(cx, need)).collect()
}

/// The host of a need, if its firewall is already up when the need arises.
pub(super) fn closed_host<'a>(cx: &Context<'a>, need: &NetworkNeed<'a>) -> Option<Host<'a>> {
    let host = cx.host(&need.host).filter(|host| matches!(host.reach(), Reach::Closed | Reach::Filtered))?;
    let closed_later = host.public != Some(false)
        && host.acl.as_ref().is_some_and(|acl| acl.owner != host.id && cx.waits(acl.owner, need.user));
    (!closed_later).then_some(host)
}

fn finding(cx: &Context<'_>, need: &NetworkNeed<'_>) -> Option<Finding> {
    let may_open = |endpoint: &&Endpoint<'_>| !endpoint.inline && endpoint.opens(need.object.service) != Some(false);
    // Which network the runner is in cannot be told, so any one whole way in will do.
    let (endpoint, missing) = (cx.endpoints_of(&need.host).iter().filter(may_open))
        .map(|endpoint| (endpoint, not_awaited(cx, need.user, endpoint)))
        .min_by_key(|(_, missing)| missing.len())?;
    let host = (!missing.is_empty()).then(|| closed_host(cx, need))??;
    let (user, (closure, how, assumed)) = (cx.node(need.user), host.closure());
    let mut targets: Vec<NodeId> = missing.iter().map(|&id| cx.node(id)).collect();
    targets.dedup();
    // A data source that finds a host not yet made is the lookup rules' to report.
    let is_read = cx.decl(need.user).kind != DeclKind::Resource;
    let certain = host.reach() == Reach::Closed
        && endpoint.opens(need.object.service).is_some()
        && !cx.waits_out_of_view(need.user)
        && cx.decl(need.user).kind != DeclKind::Ephemeral;
    let message = format!(
        "{} may be {} before {} is reachable",
        cx.say(user),
        if is_read { "read" } else { "written" },
        cx.tell(host.id)
    );
    let mut finding = Finding::new(Severity::warning_if(certain), message, need.arg.span, format!("this does not wait for {}", if missing.contains(&endpoint.id) { "the endpoint" } else { "the endpoint's DNS" }))
        .showing(closure, how)
        .about([user].into_iter().chain(targets.iter().copied()).chain([cx.node(host.id)]))
        .telling(format!("Terraform reaches it through the `{}` data plane, and nothing makes it wait for {}.", need.object.service, listed(targets.iter().map(|&node| cx.say(node)))))
        .telling(if is_read { "The read is then refused with 403, or times out. If it is made during the plan, nothing is ever created." } else { "The first apply can be refused with 403, or time out, and the second passes. On destroy the endpoint can go first, and strand the object." })
        .assuming(assumed | need.arg.assumed | cx.eval.instance(endpoint.id).assumed)
        .provided((host.reach() == Reach::Filtered).then(|| "the firewall's IP and subnet rules do not admit the runner".to_owned()))
        .provided(cx.existence_caveat(endpoint.id));
    for &id in &missing {
        let role = match cx.decl(id).type_name {
            "azurerm_private_dns_a_record" => "this gives the name its private address",
            "azurerm_private_dns_zone_virtual_network_link" => "this lets the network resolve the name",
            _ => "this is the way in",
        };
        let kind = if cx.graph.waits_for(cx.node(id), user) { LinkKind::Loop } else { LinkKind::Missing };
        finding = finding.showing(cx.header(id), role).linking(user, cx.node(id), kind);
    }
    // Waiting for a record is also waiting for its endpoint.
    let implied = |&node: &NodeId| targets.iter().any(|&other| other != node && cx.graph.waits_for(other, node));
    let wait = cx.wait_for(user, &targets.iter().copied().filter(|node| !implied(node)).collect::<Vec<_>>());
    if wait.is_none() {
        finding = finding.advising(format!(
            "The way in itself waits for {}, so no edge can be added. Remove what makes it wait.",
            cx.say(user)
        ));
    }
    Some(finding.mended_by(wait.into_iter().chain(by_management_plane(cx, need, &host))))
}

/// What of one way in a user can overtake.
fn not_awaited(cx: &Context<'_>, user: InstanceId, endpoint: &Endpoint<'_>) -> Vec<InstanceId> {
    let mut missing = Vec::from_iter(cx.may_precede(user, endpoint.id).then_some(endpoint.id));
    let subresource = cx.subresource(endpoint);
    for dns in cx.dns(endpoint).into_iter().filter(|dns| subresource.is_none_or(|it| dns.may_serve(it))) {
        missing.extend(dns.record.filter(|&record| cx.may_precede(user, record)));
        if let Some(&first) = dns.links.first()
            && (!cx.waits_for_any(user, &dns.links) || cx.is_read_in_plan(user))
        {
            missing.push(cx.own_link(endpoint, &dns.zone).unwrap_or(first));
        }
    }
    missing
}

/// `storage_account_id` needs no endpoint. It is offered only where the switch is made in place, keeping the data.
pub(super) fn by_management_plane(cx: &Context<'_>, need: &NetworkNeed<'_>, host: &Host<'_>) -> Option<Remedy> {
    let (user, in_place) = (cx.node(need.user), need.object.management.1);
    let settled = in_place.has(cx.oldest_version());
    let argument =
        cx.decl(need.user).body().attribute("storage_account_name").filter(|_| settled && in_place.has(cx.version))?;
    let to =
        cx.referent(user, "id", |own| cx.linked(own, need.object.parents, "azurerm_storage_account")?.0.instance())?;
    // Its `id` turns from a URL into an ARM ID, which would replace whatever holds the old one.
    let scope = cx.config.scope_of(user);
    let mut readers = cx.config.references_to(user);
    if cx.config.scope_of(cx.node(host.id)) != scope
        || readers.any(|it| !it.is_depends_on() && it.member.is_none_or(|name| name == "id"))
    {
        return None;
    }
    let text = format!("storage_account_id = {}{}.id", cx.config.decl(to.node).address(), to.index);
    let cost = "It is changed in place, one way only, and its `id` becomes an ARM ID. If it exists already, the plan that makes the switch still refreshes it through the data plane.";
    Some(Remedy::review(
        "Use `storage_account_id`, which goes through the management plane",
        cost,
        [Intent::Replace { at: argument.span, text }],
    ))
}
