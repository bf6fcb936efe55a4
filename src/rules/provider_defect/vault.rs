//! Vaults: contacts, and the spelling of permissions.

use crate::azure::Thing;
use crate::azure::facts::releases::versions;
use crate::azure::facts::roles::{self, EXACT_PERMISSIONS};
use crate::eval::{InstanceId, quote};
use crate::report::Severity;
use crate::rules::{Context, Finding, Intent, Remedy};

pub(super) fn refused_contact(cx: &Context<'_>, vault: InstanceId) -> Option<Finding> {
    let contact = cx.object(vault).blocks("contact").into_iter().find(|block| block.certain)?;
    let closed = cx.host(&Thing::Instance(vault))?.public == Some(false);
    let which = if cx.version.0 == 4 {
        "any new vault"
    } else {
        versions!((3, 93)..(4, 0)).has(cx.version).then_some("a new vault with public access off").filter(|_| closed)?
    };
    let cost = "The contacts become an `azurerm_key_vault_certificate_contacts`. If they exist already, import them.";
    let finding = Finding::new(
        Severity::Warning,
        format!("azurerm {} refuses a `contact` block on {which}", cx.version),
        contact.span,
        "creating the vault stops here",
    )
    .about([cx.node(vault)])
    .assuming(contact.assumed)
    .provided([format!("{} does not exist yet", cx.tell(vault))]);
    Some(finding.mended_by([Remedy::review(
        "Move the contacts to a resource of their own",
        cost,
        [Intent::MoveOut { parent: cx.node(vault), inline: "contact", import: false }],
    )]))
}

pub(super) fn permission_case(cx: &Context<'_>) -> Vec<Finding> {
    let holders = cx
        .managed("key_vault")
        .chain(cx.managed("key_vault_access_policy"))
        .filter(|_| EXACT_PERMISSIONS.has(cx.version));
    let finding = |id| {
        let mut wrong = Vec::new();
        cx.decl(id).body().walk(None, &mut |_, list| {
            wrong.extend(
                list.value
                    .items()
                    .iter()
                    .filter(|_| list.name.ends_with("_permissions"))
                    .filter_map(|item| Some((item.span, roles::respelled(item.as_str()?)?))),
            );
        });
        let &(at, right) = wrong.first()?;
        let finding = Finding::new(
            Severity::Error,
            format!("From azurerm 3.0 the permissions of {} must be spelled in exact case", cx.tell(id)),
            at,
            format!("`terraform validate` wants `{right}`"),
        );
        let intents = wrong.iter().map(|&(at, right)| Intent::Replace { at, text: quote(right) });
        Some(finding.about([cx.node(id)]).mended_by([Remedy::review(
            "Correct the case",
            "The spelling changes; what is granted does not.",
            intents,
        )]))
    };
    holders.filter_map(finding).collect()
}
