//! An endpoint's name will not resolve to it: a wrong zone, no record, or no link to a network.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::code;
use super::{Context, Finding, Intent, Remedy};
use crate::azure::facts::links::Subresource;
use crate::azure::{Dns, Endpoint, Reach, Thing};
use crate::eval::{InstanceId, quote};
use crate::report::Severity;

const GROUP: &str = "private_dns_zone_group";
const PUBLIC_ANSWER: &str = "The name keeps resolving to the public address, so clients pass the endpoint by and a closed service refuses them.";

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (mut wanted, mut seen, mut filled) = (None, FxHashSet::default(), FxHashMap::default());
    for endpoint in cx.endpoints().filter(|endpoint| !cx.is_azapi(endpoint.id)) {
        let zones = cx.dns(endpoint);
        let closed =
            || cx.host(&endpoint.target).is_some_and(|host| matches!(host.reach(), Reach::Closed | Reach::Filtered));
        if zones.is_empty() {
            findings.extend(unregistered(cx, endpoint, closed(), &mut filled));
        } else if let Some(finding) = wrong_zone(cx, endpoint, &zones, &mut wanted) {
            findings.push(finding);
        } else {
            let subresource = cx.subresource(endpoint);
            let serves = |dns: &Dns<'_>| subresource.is_none_or(|it| dns.may_serve(it));
            findings.extend(
                zones
                    .iter()
                    .flat_map(|dns| {
                        // A zone that many endpoints share lacks its link only once.
                        let fresh = dns.links.is_empty() && serves(dns) && seen.insert((dns.zone.clone(), closed()));
                        [
                            fresh.then(|| unlinked(cx, endpoint, dns, closed())).flatten(),
                            by_hand(cx, endpoint, dns),
                            conditional_link(cx, endpoint, dns),
                        ]
                    })
                    .flatten(),
            );
        }
    }
    findings
}

fn right_zone(cx: &Context<'_>, id: InstanceId) -> Option<InstanceId> {
    cx.zone_for(&cx.endpoint_at(id))
}

/// Whether a zone is given to something that may add records or links unseen: a module, a policy, a script, azapi.
fn is_filled_unseen(cx: &Context<'_>, zone: InstanceId) -> bool {
    let unseen = |type_name: &str| {
        !type_name.starts_with("azurerm_")
            || type_name.ends_with("_policy_assignment")
            || type_name.ends_with("_template_deployment")
    };
    cx.is_handed_out(zone) || cx.readers(cx.node(zone)).into_iter().any(|node| unseen(cx.config.decl(node).type_name))
}

/// `filled` holds, for each zone, whether it may get records by other means.
fn unregistered(
    cx: &Context<'_>,
    endpoint: &Endpoint<'_>,
    closed: bool,
    filled: &mut FxHashMap<InstanceId, bool>,
) -> Option<Finding> {
    let (node, subresource) = (cx.node(endpoint.id), cx.subresource(endpoint)?);
    let zone = cx.zone_for(endpoint).filter(|&zone| cx.is_managed(zone));
    let ignored = cx.decl(endpoint.id).ignores(GROUP);
    let has_alias = |zone| {
        cx.readers(cx.node(zone))
            .into_iter()
            .any(|node| cx.config.decl(node).type_name == "azurerm_private_dns_cname_record")
    };
    let by_other_means =
        |&zone: &InstanceId| cx.has_untraced_record(zone) || is_filled_unseen(cx, zone) || has_alias(zone);
    let certain = closed
        && !ignored
        && !endpoint.inline
        && zone.is_some_and(|zone| !*filled.entry(zone).or_insert_with_key(by_other_means));
    let message = format!("Nothing in view registers {} in a private DNS zone", cx.say(node));
    let finding = Finding::new(
        Severity::warning_if(certain),
        message,
        endpoint.block.span,
        "this has no `private_dns_zone_group`, and no A record holds its address",
    )
    .about([node].into_iter().chain(zone.map(|zone| cx.node(zone))))
    .telling(PUBLIC_ANSWER)
    .assuming(cx.eval.instance(endpoint.id).assumed)
    .provided([if ignored {
        "Azure Policy adds the zone group, as `ignore_changes` suggests"
    } else {
        "neither Azure Policy nor another stack adds the record"
    }
    .to_owned()]);
    let referent = cx
        .referent(node, "id", |own| right_zone(cx, own))
        .filter(|_| !ignored && !endpoint.inline && cx.decl(endpoint.id).body().nested(GROUP).next().is_none());
    Some(match (zone, referent) {
        (Some(zone), Some(referent)) => finding.showing(cx.name(zone).span, "its zone is made here").mended_by([Remedy::review(
            format!("Register it in {}", cx.tell(zone)),
            "Azure adds an A record, and clients in linked networks start to use the endpoint. If Azure Policy adds a zone group too, the two collide.",
            [Intent::AddZoneGroup { endpoint: node, zone: referent }],
        )]),
        _ if ignored => finding,
        _ => finding.advising(format!("Add a `{GROUP}` for {}.", subresource.zone().map_or_else(|| "its zone".to_owned(), |zone| code(&zone)))),
    })
}

fn wrong_zone(
    cx: &Context<'_>,
    endpoint: &Endpoint<'_>,
    zones: &[Dns<'_>],
    wanted: &mut Option<Wanted>,
) -> Option<Finding> {
    let subresource = cx.subresource(endpoint)?;
    // A record in a zone of the firm's own is an alias, and no attempt at the `privatelink` one.
    let attempts =
        |dns: &&Dns<'_>| dns.record.is_none() || dns.name.as_ref().is_none_or(|name| name.contains("privatelink"));
    let dns = zones
        .iter()
        .find(attempts)
        .filter(|_| zones.iter().all(|dns| dns.name.as_ref().is_some_and(|name| subresource.refuses(name))))?;
    let (node, name) = (cx.node(endpoint.id), dns.name.as_deref()?);
    let right =
        subresource.zone().map_or_else(|| format!("`privatelink.{}`", subresource.zones[0]), |zone| code(&zone));
    let finding = Finding::new(Severity::Warning, format!("{} is registered in {}, but `{}` resolves in {right}", cx.say(node), code(name), subresource.name), dns.arg.span, "this is the wrong zone")
        .about([node].into_iter().chain(dns.record.into_iter().chain(dns.zone.instance()).map(|id| cx.node(id))))
        .telling("Azure's public DNS points the service's name at one fixed `privatelink` name, so a record in any other zone is never asked for.")
        .telling(PUBLIC_ANSWER)
        .assuming(dns.arg.assumed | endpoint.subresources.assumed);
    let finding = dns
        .zone
        .instance()
        .into_iter()
        .fold(finding, |finding, zone| finding.showing(cx.name(zone).span, "it has this name"));
    Some(match correct_zone(cx, endpoint, dns, wanted.get_or_insert_with(|| wanted_names(cx))) {
        Some(remedy) => finding.mended_by([remedy]),
        None => finding.advising(format!("Register it in a zone named {right}.")),
    })
}

/// For each zone, the name that all of its endpoints need it to have, if they agree.
type Wanted = FxHashMap<Thing, Option<String>>;

fn wanted_names(cx: &Context<'_>) -> Wanted {
    let mut wanted = Wanted::default();
    for endpoint in cx.endpoints() {
        let name = cx.subresource(endpoint).and_then(Subresource::zone);
        for dns in cx.dns(endpoint) {
            wanted.entry(dns.zone).or_insert_with(|| name.clone()).take_if(|other| Some(&*other) != name.as_ref());
        }
    }
    wanted
}

fn correct_zone(cx: &Context<'_>, endpoint: &Endpoint<'_>, dns: &Dns<'_>, wanted: &Wanted) -> Option<Remedy> {
    let node = cx.node(endpoint.id);
    let in_view = cx.referent(node, "id", |own| right_zone(cx, own)).filter(|_| dns.record.is_none());
    if let Some((to, expr)) = in_view.zip(dns.arg.expr) {
        return Some(Remedy::review(
            format!("Use {}", cx.say(to.node)),
            "The endpoint's record moves to that zone.",
            [Intent::ReferAcross { user: node, at: expr.span, to }],
        ));
    }
    // Renaming a zone is right only if it is right for no one as it is.
    let zone = dns.zone.instance().filter(|&zone| cx.is_managed(zone))?;
    let right = wanted.get(&dns.zone)?.clone()?;
    let literal = cx.literal(cx.name(zone).expr?, cx.eval.env(zone), true);
    let cost = "The zone is replaced by one of the right name, along with its links and records.";
    literal.as_str().map(|_| {
        Remedy::review(
            format!("Name the zone {}", code(&right)),
            cost,
            [Intent::Replace { at: literal.span, text: quote(&right) }],
        )
    })
}

fn unlinked(cx: &Context<'_>, endpoint: &Endpoint<'_>, dns: &Dns<'_>, closed: bool) -> Option<Finding> {
    let zone =
        dns.zone.instance().filter(|&zone| dns.links.is_empty() && cx.is_managed(zone) && !cx.has_unplaced_links())?;
    let (node, made) = (cx.node(endpoint.id), cx.node(zone));
    // A link that is switched off was thought of.
    let switched_off =
        |node| cx.config.decl(node).type_name.ends_with("_virtual_network_link") && cx.eval.count(node) == Some(0);
    let thought_of = is_filled_unseen(cx, zone) || cx.readers(made).into_iter().any(switched_off);
    let certain = closed && !thought_of;
    let finding = Finding::new(
        Severity::warning_if(certain),
        format!("No network in view is linked to {}", cx.say(made)),
        cx.header(zone),
        "a private zone answers only in the networks linked to it",
    )
    .showing(dns.arg.span, "the endpoint is registered there")
    .about([made, node])
    .telling(PUBLIC_ANSWER)
    .assuming(cx.eval.instance(zone).assumed)
    .provided(["no other stack links the zone".to_owned()]);
    let only =
        |id: InstanceId, attribute| cx.referent(node, attribute, |_| Some(id)).filter(|to| !to.index.contains('.'));
    let link = cx.network_of(endpoint).and_then(|network| {
        Some((network, Intent::AddZoneLink { zone: only(zone, "name")?, network: only(network, "id")? }))
    });
    Some(match link.filter(|_| !thought_of) {
        Some((network, intent)) => finding.mended_by([Remedy::review(
            format!("Link the zone to {}", cx.tell(network)),
            "That network then resolves this zone privately, so a name that has no record in it stops resolving there.",
            [intent],
        )]),
        None => finding.advising("Add an `azurerm_private_dns_zone_virtual_network_link` to the network that resolves names for the clients and the runner."),
    })
}

fn by_hand(cx: &Context<'_>, endpoint: &Endpoint<'_>, dns: &Dns<'_>) -> Option<Finding> {
    let record = dns.record?;
    let message = format!("{} registers {} by hand", cx.tell(record), cx.tell(endpoint.id));
    let finding = Finding::new(Severity::Note, message, cx.header(record), "this comes some time after the endpoint")
        .about([cx.node(record), cx.node(endpoint.id)])
        .telling("The service's name points into the `privatelink` zone from the moment the endpoint exists. Until this record follows, or if an apply stops between the two, the name does not resolve, and a refresh that needs it blocks the plan that would mend it.");
    let finding =
        finding.advising(format!("A `{GROUP}` on the endpoint makes the record in the same step, and keeps it right."));
    Some(finding.mended_by(zone_group_instead(cx, endpoint, dns)))
}

/// A zone group makes the service's own record and, for an app, its `.scm` one. It cannot stand for an alias.
fn zone_group_instead(cx: &Context<'_>, endpoint: &Endpoint<'_>, dns: &Dns<'_>) -> Option<Remedy> {
    let is_scm = |record: &InstanceId| {
        cx.name(*record).value.pieces().last().and_then(|last| last.as_str()).is_some_and(|name| name.ends_with(".scm"))
    };
    let records = cx.dns(endpoint).into_iter().filter(|other| other.zone == dns.zone).filter_map(|other| other.record);
    let (scm, own): (Vec<_>, Vec<_>) = records.partition(is_scm);
    let private = dns.name.as_ref().is_none_or(|name| name.contains("privatelink"));
    let alone =
        own.len() == 1 && dns.record == Some(own[0]) && cx.decl(endpoint.id).body().nested(GROUP).next().is_none();
    let records = own.into_iter().chain(scm).map(|record| cx.node(record)).collect();
    let cost = "The hand-made record is deleted and Azure makes its own, so the name does not resolve for a moment during that apply.";
    (private && alone).then(|| {
        Remedy::review(
            "Replace the record with a zone group",
            cost,
            [Intent::ReplaceRecords { endpoint: cx.node(endpoint.id), records }],
        )
    })
}

fn conditional_link(cx: &Context<'_>, endpoint: &Endpoint<'_>, dns: &Dns<'_>) -> Option<Finding> {
    let &link = dns.links.first().filter(|_| dns.links.iter().all(|&link| !cx.accompanies(endpoint.id, link)))?;
    let condition = cx.decl(link).repetition()?;
    let message =
        format!("{} exists only under a condition that {} does not share", cx.tell(link), cx.tell(endpoint.id));
    let finding = Finding::new(Severity::Note, message, condition.span, "without it, the zone answers in no network")
        .about([cx.node(link), cx.node(endpoint.id)]);
    Some(
        finding
            .advising("Make sure that, whenever this is off, something else links the zone to the runner's network."),
    )
}
