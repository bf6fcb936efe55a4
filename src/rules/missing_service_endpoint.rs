//! A firewall lists a subnet that lacks the matching service endpoint.

use super::{Context, Finding, Intent, Remedy};
use crate::azure::AclEntry;
use crate::eval::quote;
use crate::report::Severity;

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    cx.acl_entries().iter().filter_map(|entry| finding(cx, entry)).collect()
}

fn finding(cx: &Context<'_>, entry: &AclEntry<'_>) -> Option<Finding> {
    let (service, present, subnet) = (entry.service, cx.service_endpoints(entry.subnet), cx.decl(entry.subnet));
    let serves = |name: &str| name.to_ascii_lowercase().starts_with(&service.to_ascii_lowercase());
    if present.iter().any(|it| it.value.as_str().is_none_or(serves))
        || subnet.ignores("service_endpoints")
        || subnet.ignores("service_endpoint")
    {
        return None;
    }
    let (list, block) = (cx.get(entry.subnet, "service_endpoints"), subnet.header());
    let intent = if subnet.body().nested("service_endpoint").next().is_some()
        || list.expr.is_none() && cx.choice.writes_five()
    {
        Intent::AddNested { block, text: format!("service_endpoint {{\n  service = {}\n}}", quote(service)) }
    } else {
        Intent::Append { block, path: "service_endpoints".into(), item: quote(service) }
    };
    let all = if subnet.repetition().is_some() { " Every instance of the subnet's block gets it." } else { "" };
    let cost = format!(
        "The subnet's traffic to that service then comes from its private addresses, so an IP rule that admitted it elsewhere stops matching.{all}"
    );
    let (severity, story) = match service {
        "Microsoft.Storage" => {
            (Severity::Error, "Azure refuses the rules with `SubnetsHaveNoServiceEndpointsConfigured`.")
        }
        _ => (Severity::Warning, "Azure refuses the rule or, for some services, takes it and never matches it."),
    };
    let message = format!(
        "{} admits {}, which lacks the `{service}` service endpoint",
        cx.tell(entry.owner),
        cx.tell(entry.subnet)
    );
    let finding =
        Finding::new(severity, message, entry.arg.span, "a subnet rule works only through a service endpoint")
            .showing(list.span, format!("`{service}` is not here"))
            .about([cx.node(entry.owner), cx.node(entry.subnet)])
            .telling(story)
            .assuming(entry.arg.assumed | list.assumed)
            .advising(
                "If the subnet only holds a private endpoint, it needs neither the service endpoint nor this rule.",
            );
    Some(finding.mended_by([Remedy::review(format!("Add `{service}` to the subnet"), cost, [intent])]))
}
