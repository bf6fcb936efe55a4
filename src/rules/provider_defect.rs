//! Known defects and refusals of the azurerm version in use that the configuration runs into.

use super::context::code;
use super::{Context, Finding, Intent, Remedy};
use crate::azure::facts::calls::{self, ACCOUNT_BLOCKS, DATA_PLANE_FLAG, FLAG_REFUSES_EXISTING};
use crate::azure::facts::keys::SENDS_EMPTY_CLIENT_ID;
use crate::azure::facts::releases::{v, versions};
use crate::azure::facts::roles::{self, EXACT_PERMISSIONS};
use crate::azure::{self, Thing};
use crate::eval::{InstanceId, quote};
use crate::report::{LinkKind, Severity};

type Defect = fn(&Context<'_>, InstanceId) -> Option<Finding>;

/// Each defect, by the type that it afflicts.
const DEFECTS: [(&str, Defect); 8] = [
    ("cognitive_account_customer_managed_key", empty_client_id),
    ("cognitive_account_customer_managed_key", collides_with_endpoint),
    ("cognitive_account", endpoint_without_subdomain),
    ("key_vault", refused_contact),
    ("storage_account", data_plane_flag),
    ("storage_account", keys_disabled),
    ("storage_account", unprotected_key),
    ("storage_account_customer_managed_key", unprotected_key),
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let found = DEFECTS.iter().flat_map(|(type_name, defect)| cx.managed(type_name).filter_map(|id| defect(cx, id)));
    found
        .chain(permission_case(cx))
        .chain(absent_arguments(cx))
        .map(|finding| finding.provided(cx.version_caveat()))
        .collect()
}

fn account_of(cx: &Context<'_>, key: InstanceId) -> Thing {
    cx.thing(&cx.get(key, "cognitive_account_id").value)
}

fn empty_client_id(cx: &Context<'_>, key: InstanceId) -> Option<Finding> {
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

fn collides_with_endpoint(cx: &Context<'_>, key: InstanceId) -> Option<Finding> {
    let endpoint =
        cx.endpoints_of(&account_of(cx, key)).into_iter().find(|it| !cx.waits(key, it.id) && !cx.waits(it.id, key))?;
    let (user, target) = (cx.node(key), cx.node(endpoint.id));
    let finding = Finding::new(Severity::Note, format!("{} and {} may update the account at the same time", cx.say(user), cx.say(target)), cx.get(key, "cognitive_account_id").span, "this updates the account")
        .showing(endpoint.target_arg.span, "and so does this")
        .about([user, target])
        .linking(user, target, LinkKind::Missing)
        .telling("Azure refuses an endpoint while the account is busy, and the endpoint does not take the provider's lock on it. The collision follows from the provider's code, and has not been confirmed.");
    Some(finding.mended_by(cx.wait_for(user, &[target])))
}

fn endpoint_without_subdomain(cx: &Context<'_>, account: InstanceId) -> Option<Finding> {
    let subdomain = cx.get(account, "custom_subdomain_name");
    let endpoint = cx.endpoints_of(&Thing::Instance(account)).into_iter().next().filter(|_| !subdomain.is_set())?;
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

fn refused_contact(cx: &Context<'_>, vault: InstanceId) -> Option<Finding> {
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

fn data_plane_flag(cx: &Context<'_>, account: InstanceId) -> Option<Finding> {
    let (node, flag) = (cx.node(account), cx.data_plane_flag(account)?);
    if !DATA_PLANE_FLAG.has(cx.version) {
        let finding = Finding::new(
            Severity::Error,
            format!("azurerm {} has no `data_plane_available`", cx.version),
            flag.span,
            "`terraform validate` refuses this",
        );
        return Some(
            finding
                .about([node])
                .telling("It is in 3.117, and in 4.9 and later.")
                .mended_by(cx.upgrade(v(4, 47)).into_iter().chain(cx.upgrade(v(3, 117)).filter(|_| cx.version.0 < 4))),
        );
    }
    if flag.value.as_bool() != Some(false) || cx.version.0 > 4 {
        return None;
    }
    if let Some((inline, block)) = ACCOUNT_BLOCKS
        .iter()
        .find_map(|&(name, _)| Some((name, cx.object(account).blocks(name).into_iter().find(|block| block.certain)?)))
    {
        let finding = Finding::new(
            Severity::Error,
            format!(
                "{} has a `{inline}` block, and the provider is told that no data plane is available",
                cx.say(node)
            ),
            block.span,
            "the plan stops here",
        );
        let remedy = Remedy::review(
            "Move the block to a resource of its own",
            "The new resource still uses the data plane, and waits for the endpoints.",
            [Intent::MoveOut { parent: node, inline, import: false }],
        );
        return Some(
            finding
                .showing(flag.span, "because of this")
                .about([node])
                .assuming(block.assumed | flag.assumed)
                .mended_by([remedy]),
        );
    }
    let finding = Finding::new(
        Severity::Note,
        format!("On azurerm {} this flag also refuses storage accounts that are already in the state", cx.version),
        flag.span,
        "this suits new accounts only",
    );
    FLAG_REFUSES_EXISTING.has(cx.version).then(|| {
        finding
            .about([node])
            .telling("Until 4.47 the check looked at computed state, and so found blocks that were never written.")
            .mended_by(cx.upgrade(v(4, 47)))
    })
}

fn keys_disabled(cx: &Context<'_>, account: InstanceId) -> Option<Finding> {
    let keys = Some(cx.get(account, "shared_access_key_enabled"))
        .filter(|keys| keys.value.as_bool() == Some(false) && cx.version.0 < 5)?;
    let provider =
        cx.provider(account).filter(|provider| provider.get("storage_use_azuread").bool_or(false) == Some(false))?;
    let services = calls::account_services(
        cx.version,
        cx.get(account, "account_kind").value.as_str(),
        cx.get(account, "account_tier").value.as_str(),
    );
    if services.is_empty() || cx.data_plane_flag(account).is_some_and(|flag| flag.value.as_bool() != Some(true)) {
        return None;
    }
    let cost = "Every storage data-plane call of this provider configuration then uses Entra ID, so whoever runs Terraform may need blob and queue data roles.";
    let finding = Finding::new(Severity::Warning, format!("The provider reads {} with an account key, and keys are turned off", cx.tell(account)), keys.span, "the account refuses its own keys")
        .showing(provider.span, "`storage_use_azuread` is not set here")
        .about([cx.node(account)])
        .telling("Before 5.0, creating and refreshing an account calls its data plane with the account key. That is refused with 403 `KeyBasedAuthenticationNotPermitted`, on any network.")
        .assuming(keys.assumed)
        .provided(["`ARM_STORAGE_USE_AZUREAD` is not set where Terraform runs".to_owned()]);
    Some(finding.mended_by([Remedy::review(
        "Set `storage_use_azuread = true`",
        cost,
        [Intent::Set { block: provider.span, path: "storage_use_azuread".into(), value: "true".into() }],
    )]))
}

fn unprotected_key(cx: &Context<'_>, user: InstanceId) -> Option<Finding> {
    let arg =
        cx.object(user).first_of(&["customer_managed_key.key_vault_key_id", "key_vault_id", "key_vault_key_id"])?;
    let named = cx.thing(&arg.value).instance()?;
    let vault = if cx.kind(named) == "azurerm_key_vault_key" {
        cx.thing(&cx.get(named, "key_vault_id").value).instance()?
    } else {
        named
    };
    let protection = cx.get(vault, "purge_protection_enabled");
    if !cx.is_managed(vault)
        || cx.decl(vault).type_name != "azurerm_key_vault"
        || protection.bool_or(false) != Some(false)
    {
        return None;
    }
    let finding = Finding::new(
        Severity::Error,
        format!("{} takes its key from {}, which has no purge protection", cx.tell(user), cx.tell(vault)),
        arg.span,
        "storage refuses such a key",
    )
    .showing(protection.span, "`purge_protection_enabled` is not true")
    .about([cx.node(user), cx.node(vault)])
    .assuming(protection.assumed | arg.assumed);
    let set = Intent::Set { block: cx.header(vault), path: "purge_protection_enabled".into(), value: "true".into() };
    Some(finding.mended_by([Remedy::review(
        "Turn purge protection on",
        "It can never be turned off again, and a deleted vault keeps its name until the retention period ends.",
        [set],
    )]))
}

fn permission_case(cx: &Context<'_>) -> Vec<Finding> {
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

/// A note, since it is the version that is most often wrong: a lock file out of view may say otherwise.
fn absent_arguments(cx: &Context<'_>) -> Vec<Finding> {
    let finding = |(node, row, at): (_, &azure::facts::renames::Spelling, _)| {
        let what = if row.argument.is_empty() { format!("azurerm_{}", row.type_name) } else { row.argument.to_owned() };
        let finding = Finding::new(
            Severity::Note,
            format!("azurerm {} has no {}", cx.version, code(&what)),
            at,
            "`terraform validate` refuses this on that version",
        )
        .about([node]);
        if row.otherwise.is_empty() {
            finding
        } else {
            finding.advising(format!("Use `{}`, or another version.", row.otherwise))
        }
    };
    azure::blockers(cx.config, cx.version).into_iter().map(finding).collect()
}
