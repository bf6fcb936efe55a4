//! An endpoint asks for a subresource that its target lacks, or no endpoint opens the service that an object needs.

use super::context::{code, listed};
use super::{Context, Finding, Intent, Remedy, endpoint_race};
use crate::azure::facts::links;
use crate::azure::{Endpoint, NetworkNeed, Reach};
use crate::eval::quote;
use crate::report::Severity;

const ACCOUNT: &str = "azurerm_storage_account";

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let asked = cx.endpoints().filter_map(|endpoint| unknown(cx, endpoint).or_else(|| several(cx, endpoint)));
    asked.chain(cx.network_needs.iter().filter_map(|need| unserved(cx, need))).collect()
}

fn unknown(cx: &Context<'_>, endpoint: &Endpoint<'_>) -> Option<Finding> {
    let target = endpoint.target.instance()?;
    let offered: Vec<&str> = links::subresources(cx.kind(target)).map(|row| row.name).collect();
    let lacks = |name: &str| !offered.is_empty() && links::subresource(cx.kind(target), name).is_none();
    let wrong = endpoint.subresources.elements().into_iter().find(|name| name.value.as_str().is_some_and(lacks))?;
    // Only these two lists are sure to be whole.
    let severity =
        if [ACCOUNT, "azurerm_key_vault"].contains(&cx.kind(target)) { Severity::Error } else { Severity::Warning };
    let name = wrong.value.as_str()?;
    let finding = Finding::new(
        severity,
        format!("{} has no subresource {}", cx.tell(target), code(name)),
        wrong.span,
        "Azure refuses this when it creates the endpoint",
    )
    .about([cx.node(endpoint.id), cx.node(target)])
    .telling(format!("It has {}.", listed(offered.iter().map(|name| code(name)))))
    .assuming(wrong.assumed);
    let meant = if let [only] = offered[..] {
        Some(only)
    } else {
        offered.iter().copied().find(|own| name.to_ascii_lowercase().starts_with(&own.to_ascii_lowercase()))
    };
    let expr = wrong.expr.or(endpoint.subresources.expr).map(|expr| cx.literal(expr, cx.eval.env(endpoint.id), false));
    let literal = expr.and_then(|expr| std::iter::once(expr).chain(expr.items()).find(|it| it.as_str() == Some(name)));
    let remedy = |(meant, literal): (&str, &crate::syntax::Expr)| {
        Remedy::review(
            format!("Use `{meant}`"),
            "The subresource changes. No endpoint can exist with the old one, so nothing is replaced.",
            [Intent::Replace { at: literal.span, text: quote(meant) }],
        )
    };
    Some(finding.mended_by(meant.zip(literal).map(remedy)))
}

fn several(cx: &Context<'_>, endpoint: &Endpoint<'_>) -> Option<Finding> {
    let account = endpoint.target.instance().filter(|&id| cx.kind(id) == ACCOUNT)?;
    let (node, count) =
        (cx.node(endpoint.id), endpoint.subresources.value.items().map(<[_]>::len).filter(|count| *count > 1)?);
    let finding = Finding::new(Severity::Error, format!("{} asks for {count} subresources of a storage account", cx.say(node)), endpoint.subresources.span, "Azure takes one for each endpoint")
        .about([node, cx.node(account)])
        .telling("The apply stops with `OnlyOneGroupIdPermitted`. Each storage service needs an endpoint, and a DNS zone, of its own.")
        .assuming(endpoint.subresources.assumed);
    let split = Remedy::review(
        "Give each subresource its own endpoint",
        "Each added endpoint is billed, and takes an address in the subnet.",
        [Intent::SplitEndpoint { endpoint: node }],
    );
    Some(finding.mended_by((!endpoint.inline).then_some(split)))
}

fn unserved(cx: &Context<'_>, need: &NetworkNeed<'_>) -> Option<Finding> {
    let (service, endpoints) = (need.object.service, cx.endpoints_of(&need.host));
    // An endpoint with a wrong name is reported as that, and one of a vault can mean nothing else.
    if endpoints.iter().any(|endpoint| endpoint.opens(service) != Some(false) || cx.subresource(endpoint).is_none()) {
        return None;
    }
    let host = endpoint_race::closed_host(cx, need)
        .filter(|host| !endpoints.is_empty() || host.reach() == Reach::Closed || cx.kind(host.id) == ACCOUNT)?;
    let elsewhere = cx.is_handed_out(host.id) || cx.has_stray_endpoint(service);
    let certain = host.reach() == Reach::Closed && !endpoints.is_empty() && !elsewhere;
    let (user, (closure, how, assumed)) = (cx.node(need.user), host.closure());
    let message = format!(
        "{} needs the `{service}` service of {}, and no endpoint in view opens it",
        cx.say(user),
        cx.tell(host.id)
    );
    let finding = Finding::new(Severity::warning_if(certain), message, need.arg.span, format!("Terraform reaches this through `{service}`"))
        .showing(closure, how)
        .about([user, cx.node(host.id)].into_iter().chain(endpoints.iter().map(|endpoint| cx.node(endpoint.id))))
        .telling(format!("An endpoint opens one service and no other. Every create and refresh of this goes to the public `{service}` address, and is refused with 403."))
        .assuming(assumed)
        .provided([if host.reach() == Reach::Filtered { "the firewall's IP and subnet rules do not admit the runner" } else { "no other stack makes the endpoint" }.to_owned()]);
    let finding = endpoints.iter().fold(finding, |finding, it| {
        finding.showing(it.subresources.span, "this opens another service").assuming(cx.eval.instance(it.id).assumed)
    });
    let add = endpoints
        .iter()
        .find(|endpoint| !endpoint.inline && !cx.is_azapi(endpoint.id))
        .map(|endpoint| add_endpoint(cx, endpoint, service));
    Some(finding.mended_by(add.into_iter().chain(endpoint_race::by_management_plane(cx, need, &host))))
}

/// Adds the service to the list that the endpoints are made from, else copies an endpoint.
fn add_endpoint(cx: &Context<'_>, like: &Endpoint<'_>, service: &str) -> Remedy {
    let key =
        cx.eval.instance(like.id).key.filter(|key| like.subresources.elements().iter().all(|name| name.value == *key));
    let list = cx.decl(like.id).body().get("for_each").map(|over| cx.literal(over, cx.eval.env(like.id), true));
    let sibling = key.zip(list).and_then(|(key, list)| {
        list.items()
            .iter()
            .find(|item| item.as_str().is_some() && item.as_str() == key.as_str())
            .and(list.items().last())
    });
    let intent = match sibling {
        Some(last) => Intent::AddItem { after: last.span, item: quote(service) },
        None => Intent::AddEndpoint { like: cx.node(like.id), subresource: service.to_owned() },
    };
    Remedy::review(
        format!("Add an endpoint for `{service}`"),
        "The endpoint is billed, and takes an address in the subnet. Its DNS zone is added too if the zones are made here.",
        [intent],
    )
}
