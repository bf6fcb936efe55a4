//! A pasted Terraform error, tied to its resource, its cause and the finding that explains it.

mod causes;

use std::cell::OnceCell;
use std::rc::Rc;

use causes::Cause;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::code;
use super::{Context, Finding, Party, endpoint_cycle};
use crate::azure::Thing;
use crate::config::NodeId;
use crate::report::Severity;
use crate::source::log::{self, LoggedError};

/// Distinct errors that are explained. A longer log repeats itself.
const MOST_ERRORS: usize = 200;

/// Adds a finding for each error, and marks the findings that the errors bear out.
pub(super) fn explain(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    let mut seen = FxHashSet::default();
    let names = OnceCell::new();
    for error in &cx.config.parsed.log.errors {
        let (cause, address) = (
            causes::cause(&error.text),
            error
                .address
                .clone()
                .or_else(|| first_in_cycle(error))
                .or_else(|| by_cloud_name(cx, names.get_or_init(|| cloud_names(cx)), error)),
        );
        if seen.len() < MOST_ERRORS && seen.insert((cause.map(|cause| cause.because), address.clone())) {
            let subject = address.map(|address| party(cx, address, error));
            let finding = match cause {
                Some(cause) => explained(cx, findings, error, subject.clone(), cause),
                None => Finding::new(
                    Severity::Note,
                    "Unknot does not know this error",
                    error.span,
                    "it may have nothing to do with ordering",
                ),
            };
            findings.push(Finding { rule: "error-log", ..finding.about(subject) });
        }
    }
}

fn first_in_cycle(error: &LoggedError) -> Option<String> {
    error.text.split_once("Cycle: ")?.1.split([',', ' ']).find_map(log::address)
}

type Names = FxHashMap<Rc<str>, Vec<NodeId>>;

/// Resource groups aside, which nearly every error names in passing.
fn cloud_names(cx: &Context<'_>) -> Names {
    let mut names = Names::default();
    for &id in cx.all.iter().filter(|&&id| cx.is_managed(id) && cx.kind(id) != "azurerm_resource_group") {
        if let Some(name) = cx.name(id).value.to_text() {
            names.entry(name).or_default().push(cx.node(id));
        }
    }
    names
}

/// People often copy only the message, which says `Storage Account "logs"` and gives no address.
fn by_cloud_name(cx: &Context<'_>, names: &Names, error: &LoggedError) -> Option<String> {
    let parts: Vec<&str> = error.text.split('"').collect();
    parts.windows(2).find_map(|pair| {
        let lead = pair[0]
            .trim_end_matches([':', ' '])
            .trim_end_matches(" Name")
            .rsplit([' ', '('])
            .next()?
            .to_ascii_lowercase();
        let mut alike = names
            .get(pair[1])?
            .iter()
            .filter(|&&node| cx.config.decl(node).type_name.rsplit('_').next() == Some(&lead));
        alike.next().filter(|_| alike.next().is_none()).map(|&node| cx.config.address(node))
    })
}

/// The resource at an address or, since people paste a module without its caller, the only one of that type and name.
fn party(cx: &Context<'_>, address: String, error: &LoggedError) -> Party {
    let is_tail =
        |own: &str| address.strip_suffix(own).is_some_and(|head| head.ends_with('.') && !head.ends_with("data."));
    let name = address.rsplit('.').next().unwrap_or_default();
    let mut alike = cx.config.nodes().filter(|&node| cx.config.decl(node).name == name).filter(|&node| {
        let own = cx.config.decl(node).address();
        cx.config.decl(node).kind.is_resource() && (own == address || is_tail(&own))
    });
    let found = cx.config.node_at(&address).or_else(|| alike.next().filter(|_| alike.next().is_none()));
    found.map_or_else(|| Party::Logged(address.clone(), error.span), Party::Node)
}

fn explained(
    cx: &Context<'_>,
    findings: &mut Vec<Finding>,
    error: &LoggedError,
    subject: Option<Party>,
    cause: &Cause,
) -> Finding {
    let who = subject.as_ref().map_or_else(|| "A resource".to_owned(), |subject| code(&subject.address(cx.config)));
    let finding = Finding::new(
        Severity::Error,
        format!("{who} failed because {}", cause.because),
        error.span,
        "Terraform said this",
    )
    .about(subject.clone())
    .telling(cause.story);
    let in_view = subject.as_ref().and_then(Party::node).filter(|&node| cx.config.decl(node).is_declared());
    let mut index = explanation(cx, findings, subject.as_ref(), cause);
    if index.is_none() && cause.rules[0] == "endpoint-cycle" {
        let has_endpoint = in_view.is_some_and(|node| {
            cx.eval.instances(node).into_iter().any(|id| !cx.endpoints_of(&Thing::Instance(id)).is_empty())
        });
        let host = subject.clone().filter(|_| !has_endpoint).map(|host| (host.address(cx.config), host));
        if let Some((address, host)) = host.filter(|(address, _)| {
            address.contains("azurerm_key_vault.") || address.contains("azurerm_storage_account.")
        }) {
            index = Some(findings.len());
            findings.push(endpoint_cycle::from_log(cx, host, error.span, address.contains("azurerm_key_vault.")));
        }
    }
    let Some(index) = index else {
        let finding = finding.advising(cause.advice);
        return match in_view {
            Some(node) => finding.showing(cx.config.decl(node).header(), "it is this resource").telling("Nothing in the configuration as it stands explains this. It may be mended already, or the cause may be out of view."),
            None => finding,
        };
    };
    let explanation = &mut findings[index];
    let same = explanation.rule == "endpoint-dns" && in_view.is_some()
        || subject.is_none_or(|subject| explanation.parties.contains(&subject));
    explanation.logged |= same;
    let lead = if same {
        "The cause"
    } else {
        if in_view.is_some() {
            "The likely cause"
        } else {
            "That resource is not in view, but one like it has the same fault"
        }
    };
    let finding = finding
        .showing(explanation.span(), "the cause is here")
        .about(explanation.parties.clone())
        .telling(format!("{lead}: {} (`{}`).", explanation.message, explanation.rule));
    let finding = if explanation.remedies.is_empty() || cause.rules[0] == "endpoint-cycle" {
        finding.advising(cause.advice)
    } else {
        finding
    };
    Finding {
        explained_by: Some(index),
        links: explanation.links.clone(),
        ..finding.mended_by(explanation.remedies.clone())
    }
}

/// The finding that best explains an error: on the same resource, else on its host, else on one of its type.
fn explanation(cx: &Context<'_>, findings: &[Finding], subject: Option<&Party>, cause: &Cause) -> Option<usize> {
    let type_of = |party: &Party| party.address(cx.config).rsplit('.').nth(1).map(str::to_owned);
    let hosts: Vec<Thing> = cx
        .network_needs
        .iter()
        .filter(|need| subject == Some(&cx.node(need.user).into()))
        .map(|need| need.host.clone())
        .collect();
    let endpoints: Vec<Party> =
        hosts.iter().flat_map(|host| cx.endpoints_of(host)).map(|endpoint| cx.node(endpoint.id).into()).collect();
    let closeness = |finding: &Finding| match subject {
        Some(subject) if finding.parties.first() == Some(subject) => Some(0),
        Some(subject)
            if matches!(finding.rule, "reference-cycle" | "inline-conflict" | "provider-defect")
                && finding.parties.contains(subject) =>
        {
            Some(0)
        }
        Some(_)
            if finding.rule == "endpoint-dns"
                && finding.is_loud()
                && finding.parties.iter().any(|party| endpoints.contains(party)) =>
        {
            Some(1)
        }
        Some(subject @ Party::Logged(..))
            if finding.is_loud()
                && finding.parties.first().and_then(type_of) == type_of(subject)
                && finding.rule != "endpoint-cycle" =>
        {
            Some(2)
        }
        _ => (finding.is_loud() && (subject.is_none() || finding.rule == "reference-cycle")).then_some(3),
    };
    let rank = |(index, finding): (usize, &Finding)| {
        Some((
            closeness(finding)?,
            !finding.is_loud(),
            cause.rules.iter().position(|rule| *rule == finding.rule)?,
            index,
        ))
    };
    // A spelled-out name that something else orders is no race.
    let races = |(_, finding): &(usize, &Finding)| {
        finding.rule != "missing-reference" || finding.is_loud() || !finding.links.is_empty()
    };
    findings.iter().enumerate().filter(races).filter_map(rank).min().map(|(.., index)| index)
}
