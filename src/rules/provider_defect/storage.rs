//! Storage accounts: the data-plane flag, account keys, and customer-managed keys.

use crate::azure::facts::calls::{self, ACCOUNT_BLOCKS, DATA_PLANE_FLAG, FLAG_REFUSES_EXISTING};
use crate::azure::facts::releases::v;
use crate::eval::InstanceId;
use crate::report::Severity;
use crate::rules::{Context, Finding, Intent, Remedy};

pub(super) fn data_plane_flag(cx: &Context<'_>, account: InstanceId) -> Option<Finding> {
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

pub(super) fn keys_disabled(cx: &Context<'_>, account: InstanceId) -> Option<Finding> {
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
    // At the provider, so that all of its accounts make one finding: one line mends them all.
    let finding = Finding::new(Severity::Warning, format!("The provider reads {} with an account key, and keys are turned off", cx.tell(account)), provider.span, "`storage_use_azuread` is not set here")
        .showing(keys.span, "the account refuses its own keys")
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

pub(super) fn unprotected_key(cx: &Context<'_>, user: InstanceId) -> Option<Finding> {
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
