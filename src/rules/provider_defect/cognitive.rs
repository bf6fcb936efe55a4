//! Cognitive accounts: their key, and their endpoint.

use crate::azure::Thing;
use crate::azure::facts::keys::SENDS_EMPTY_CLIENT_ID;
use crate::azure::facts::releases::v;
use crate::eval::{InstanceId, quote};
use crate::report::{LinkKind, Severity};
use crate::rules::{Context, Finding, Intent, Remedy};

fn account_of(cx: &Context<'_>, key: InstanceId) -> Thing {
    cx.thing(&cx.get(key, "cognitive_account_id").value)
}

pub(super) fn empty_client_id(cx: &Context<'_>, key: InstanceId) -> Option<Finding> {
    if !SENDS_EMPTY_CLIENT_ID.has(cx.version) || cx.get(key, "identity_client_id").is_set() {
        return None;
    }
    let message = format!("azurerm {} sends an empty client ID for {}", cx.version, cx.tell(key));
    let finding = Finding::new(Severity::Warning, message, cx.header(key), "`identity_client_id` is not set")
        .about([cx.node(key)])
        .telling("From 2.75 to 3.84 the provider sends an empty `identityClientId` where none is given. Azure then does not show the key, and the apply ends with \"Root resource was present, but now absent\". Sleeping first does not help.")
        .telling("3.85 stopped sending it. That matches the reported workaround, though the changelog does not name the fault.");
    Some(finding.mended_by(cx.upgrade(v(3, 85)).into_iter().chain(name_identity(cx, key))))
}

/// The client ID of a system-assigned identity is not exported, so the directory is asked for it.
fn name_identity(cx: &Context<'_>, key: InstanceId) -> Option<Remedy> {
    let (node, decl) = (cx.node(key), cx.decl(key));
    let account = account_of(cx, key)
        .instance()
        .filter(|&account| cx.get(account, "identity.type").is("SystemAssigned") && decl.repetition().is_none())?;
    let account = cx
        .text(cx.get(key, "cognitive_account_id").expr?.bare().span)
        .strip_suffix(".id")
        .filter(|_| cx.eval.instance(account).frame == cx.eval.instance(key).frame)?;
    let intents = [
        Intent::AddBlock {
            after: decl.header(),
            text: format!(
                "data \"azuread_service_principal\" {} {{\n  object_id = {account}.identity[0].principal_id\n}}",
                quote(decl.name)
            ),
        },
        Intent::Set {
            block: decl.header(),
            path: "identity_client_id".into(),
            value: format!("data.azuread_service_principal.{}.client_id", decl.name),
        },
        Intent::Require { node, source: "hashicorp/azuread", version: ">= 2.44" },
    ];
    Some(Remedy::review(
        "Name the account's identity, and stay on this version",
        "It adds the azuread provider, and whoever runs Terraform must be allowed to read service principals.",
        intents,
    ))
}

pub(super) fn collides_with_endpoint(cx: &Context<'_>, key: InstanceId) -> Option<Finding> {
    let endpoint =
        cx.endpoints_of(&account_of(cx, key)).iter().find(|it| !cx.waits(key, it.id) && !cx.waits(it.id, key))?;
    let (user, target) = (cx.node(key), cx.node(endpoint.id));
    let finding = Finding::new(Severity::Note, format!("{} and {} may update the account at the same time", cx.say(user), cx.say(target)), cx.get(key, "cognitive_account_id").span, "this updates the account")
        .showing(endpoint.target_arg.span, "and so does this")
        .about([user, target])
        .linking(user, target, LinkKind::Missing)
        .telling("Azure refuses an endpoint while the account is busy, and the endpoint does not take the provider's lock on it. The collision follows from the provider's code, and has not been confirmed.");
    Some(finding.mended_by(cx.wait_for(user, &[target])))
}

pub(super) fn endpoint_without_subdomain(cx: &Context<'_>, account: InstanceId) -> Option<Finding> {
    let subdomain = cx.get(account, "custom_subdomain_name");
    let endpoint = cx.endpoints_of(&Thing::Instance(account)).iter().next().filter(|_| !subdomain.is_set())?;
    let finding = Finding::new(
        Severity::Error,
        format!("{} has no `custom_subdomain_name`, so Azure refuses its endpoint", cx.tell(account)),
        subdomain.span,
        "without a name of its own it has no address to make private",
    )
    .showing(endpoint.target_arg.span, "this endpoint is refused")
    .about([cx.node(account), cx.node(endpoint.id)])
    .assuming(subdomain.assumed | cx.eval.instance(endpoint.id).assumed);
    Some(finding.advising("Set `custom_subdomain_name`. It must be unique in Azure, and on some versions setting it replaces the account, so read the plan."))
}
