//! A vault or an account calls its own data plane, which its private endpoint opens only afterwards.
//!
//! Terraform sees one edge, from the endpoint to its target. The edge back is the provider's, and
//! depends on the provider's version.

mod remedies;

use std::cell::OnceCell;

use remedies::Accounts;

use super::context::listed;
use super::{Context, Finding, Party};
use crate::azure::facts::calls::{self, Calls, Outcome};
use crate::azure::{Endpoint, Host};
use crate::report::{LinkKind, Severity};
use crate::source::Span;

const RUNNER: &str =
    "the runner cannot reach the public address: it has no way out, or its DNS answers for the `privatelink` zone";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fails,
    /// It hangs on a setting that cannot be told.
    MayFail,
    Stalls,
}

impl Verdict {
    fn of(certain: bool, outcome: Outcome) -> Self {
        match outcome {
            _ if certain => Self::Fails,
            Outcome::Fails => Self::MayFail,
            Outcome::Stalls => Self::Stalls,
        }
    }
}

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let accounts = OnceCell::new();
    let hosts = cx.endpoint_targets().iter().filter_map(|target| Some((cx.host(target)?, cx.endpoints_of(target))));
    let finding = |(host, endpoints): (Host<'_>, &[Endpoint<'_>])| match cx.decl(host.id).type_name {
        "azurerm_key_vault" => vault(cx, &host, endpoints),
        "azurerm_storage_account" => account(cx, accounts.get_or_init(|| Accounts::new(cx)), &host, endpoints),
        _ => None,
    };
    hosts.filter_map(finding).collect()
}

fn calls_of(cx: &Context<'_>, table: &'static [Calls], public: bool) -> Option<&'static Calls> {
    table.iter().find(|row| row.versions.has(cx.version) && row.public.is_none_or(|own| own == public))
}

fn vault(cx: &Context<'_>, host: &Host<'_>, endpoints: &[Endpoint<'_>]) -> Option<Finding> {
    let contact = cx.object(host.id).blocks("contact").into_iter().find(|block| block.certain);
    let row = calls_of(cx, calls::VAULT, host.public != Some(false) || contact.is_some())?;
    let certain = row.outcome == Outcome::Fails && (row.public.is_none() || host.public.is_some() || contact.is_some());
    let mut finding = the_loop(cx, host, endpoints, Verdict::of(certain, row.outcome), "vault");
    finding = match &contact {
        Some(contact) if host.public == Some(false) => {
            finding.showing(contact.span, "contacts are written through the data plane").assuming(contact.assumed)
        }
        _ if row.public.is_some() && host.public_arg.is_set() => {
            finding.showing(host.public_arg.span, "this decides which calls are made").assuming(host.public_arg.assumed)
        }
        _ => finding,
    };
    let story = if contact.is_some() && host.public == Some(false) && row.public.is_some() {
        "the `contact` block is written to, and read from, the vault's own address"
    } else {
        row.story
    };
    finding = finding.telling(format!("On azurerm {}, {story}.", cx.version)).provided(
        (host.public.is_none() && row.public.is_some())
            .then(|| "public access is on; its value is not known".to_owned()),
    );
    finding = match row.outcome {
        Outcome::Fails => finding.telling("From a runner that cannot reach that address, the first apply fails and leaves the vault tainted. Or it passes, and a later plan stops with \"retrieving `contact` for KeyVault: context deadline exceeded\", including the plan that would repair the DNS."),
        Outcome::Stalls => finding
            .telling("Nothing fails here. It does on 1.4 to 3.92, and on any later version with public access on; 3.93 to 3.103 make no call at all.")
            .advising("A short `timeouts { read = \"1m\" }` on the vault should cap the wait."),
    };
    Some(finding.mended_by(remedies::vault(
        cx,
        host,
        if certain { Outcome::Fails } else { Outcome::Stalls },
        contact.is_some(),
    )))
}

fn account(cx: &Context<'_>, all: &Accounts, host: &Host<'_>, endpoints: &[Endpoint<'_>]) -> Option<Finding> {
    let row = calls_of(cx, calls::ACCOUNT, true)?;
    let flag = cx.data_plane_flag(host.id).filter(|_| calls::DATA_PLANE_FLAG.has(cx.version));
    let available = flag.as_ref().map_or(Some(true), |flag| flag.value.as_bool());
    let (kind, tier) = (cx.get(host.id, "account_kind"), cx.get(host.id, "account_tier"));
    let services = calls::account_services(cx.version, kind.value.as_str(), tier.value.as_str());
    let inline = calls::ACCOUNT_BLOCKS
        .iter()
        .find_map(|(name, _)| cx.object(host.id).blocks(name).into_iter().find(|block| block.certain));
    let mut endpoints = endpoints.to_vec();
    endpoints
        .retain(|endpoint| inline.is_some() || services.iter().any(|service| endpoint.opens(service) != Some(false)));
    if available == Some(false) || endpoints.is_empty() {
        return None;
    }
    // A module without its caller cannot see whether the provider has the flag.
    let flag_in_view = cx.provider(host.id).is_some()
        || !calls::DATA_PLANE_FLAG.has(cx.version)
        || inline.is_some()
        || cx.config.workspace.kind == crate::source::Kind::Paste;
    let certain = (row.outcome == Outcome::Fails || inline.is_some()) && available.is_some() && flag_in_view;
    let finding = the_loop(cx, host, &endpoints, Verdict::of(certain, row.outcome), "account")
        .telling(format!(
            "On azurerm {}, {}. For this account that means {}.",
            cx.version,
            row.story,
            listed(services.iter().map(|service| format!("`{service}`")))
        ))
        .provided(
            (available.is_none() || !flag_in_view)
                .then(|| "the provider's `data_plane_available` is not false".to_owned()),
        )
        .assuming(kind.assumed | tier.assumed | flag.map(|flag| flag.assumed).unwrap_or_default());
    let finding = match (inline, row.outcome) {
        (Some(block), _) => finding.showing(block.span, "this is written through the data plane").assuming(block.assumed).telling("The inline block must be written while the account is created, so no error can be ignored. From a runner that cannot reach it, the first apply fails."),
        (None, Outcome::Fails) => finding.telling("From a runner that cannot reach it, the first apply times out, or a later plan does, including the plan that would repair the DNS."),
        (None, Outcome::Stalls) => finding.telling("It fails outright on 2.37 to 4.14. From 5.0 the calls are gone."),
    };
    Some(finding.mended_by(remedies::account(cx, all, host)))
}

fn the_loop(cx: &Context<'_>, host: &Host<'_>, endpoints: &[Endpoint<'_>], verdict: Verdict, noun: &str) -> Finding {
    let (node, first) = (cx.node(host.id), &endpoints[0]);
    let other = if first.inline { "its private endpoint".to_owned() } else { cx.tell(first.id) };
    let mut finding = opening(verdict, &cx.say(node), &other, cx.header(host.id), noun).about([node]);
    for endpoint in endpoints {
        finding = finding
            .showing(endpoint.target_arg.span, format!("the endpoint cannot be made until the {noun} is"))
            .assuming(cx.eval.instance(endpoint.id).assumed);
        if !endpoint.inline && !finding.parties.contains(&cx.node(endpoint.id).into()) {
            finding = with_endpoint(finding, node.into(), cx.node(endpoint.id).into());
        }
    }
    finding.provided(cx.existence_caveat(first.id)).provided(cx.version_caveat())
}

fn opening(verdict: Verdict, host: &str, endpoint: &str, at: Span, noun: &str) -> Finding {
    Finding::new(
        Severity::warning_if(verdict == Verdict::Fails),
        match verdict {
            Verdict::Stalls => format!("{host} can stall on a call to its own data plane, behind {endpoint}"),
            Verdict::MayFail => format!("{host} and {endpoint} may each need the other first"),
            Verdict::Fails => format!("{host} and {endpoint} each need the other first"),
        },
        at,
        format!(
            "the provider calls this {noun}'s data plane, which a private network reaches only through the endpoint"
        ),
    )
    .telling(format!(
        "The endpoint needs the {noun}'s ID, so Terraform creates the {noun} first. That is the only edge it knows."
    ))
    .provided([RUNNER.to_owned()])
}

fn with_endpoint(finding: Finding, host: Party, endpoint: Party) -> Finding {
    finding.about([endpoint.clone()]).linking(endpoint.clone(), host.clone(), LinkKind::Written).linking(
        host,
        endpoint,
        LinkKind::Loop,
    )
}

/// The loop as a pasted error shows it, where the text does not show both of its ends.
pub(super) fn from_log(cx: &Context<'_>, host: Party, at: Span, is_vault: bool) -> Finding {
    let (noun, service) = if is_vault { ("vault", "vault") } else { ("account", "blob") };
    let endpoint =
        cx.endpoints().find(|endpoint| endpoint.target.instance().is_none() && endpoint.opens(service) != Some(false));
    let other = endpoint.as_ref().map_or_else(|| "its private endpoint".to_owned(), |endpoint| cx.tell(endpoint.id));
    let name = super::context::code(&host.address(cx.config));
    let mut finding = opening(Verdict::Fails, &name, &other, at, noun).about([host.clone()]);
    finding = match endpoint {
        Some(endpoint) => with_endpoint(finding, host, cx.node(endpoint.id).into())
            .showing(endpoint.target_arg.span, format!("the endpoint cannot be made until the {noun} is"))
            .provided([format!("{other} is this {noun}'s endpoint; its target is not in view")]),
        None => finding.provided([format!("the {noun} has a private endpoint; none is in view")]),
    };
    let finding = finding.telling(format!("The provider calls the {noun}'s own address on every refresh. Once an endpoint exists, that name points into the `privatelink` zone, and a runner that cannot resolve or reach it there can no longer plan at all."));
    Finding { rule: "endpoint-cycle", severity: Severity::Error, ..finding }
        .advising(if is_vault {
            "Use azurerm 3.93 or later and set `public_network_access_enabled = false`, or write the vault as an `azapi_resource`. Apply that once with `-refresh=false`."
        } else {
            "Use azurerm 4.47 or later with `features { storage { data_plane_available = false } }`, or 5.1 or later, or write the account as an `azapi_resource`."
        })
        .advising(format!("Paste the {noun}'s own block too, and the rewrite can be offered."))
}
