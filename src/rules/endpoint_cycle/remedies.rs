//! The ways out of the loop, best first for the version in use.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::azure::facts::calls::{ACCOUNT_BLOCKS, DATA_PLANE_FLAG, Outcome};
use crate::azure::facts::releases::v;
use crate::azure::{Acl, Host};
use crate::config::{NodeId, Version};
use crate::eval::InstanceId;
use crate::rules::{Context, Intent, Remedy};
use crate::source::Kind;

const SKIPS_CLOSED_VAULTS: Version = v(3, 93);
const FLAG_BACKPORTED: Version = v(3, 117);
const FLAG_TAKES_EXISTING: Version = v(4, 47);
const NO_CALLS: Version = v(5, 1);

const FLAG: &str = "features.storage.data_plane_available";

pub(super) fn vault(cx: &Context<'_>, host: &Host<'_>, outcome: Outcome, contact: bool) -> Vec<Remedy> {
    let node = cx.node(host.id);
    let azapi = Remedy::review(
        "Write the vault as an `azapi_resource`",
        "It adds the azapi provider, which calls only the management plane, and rewrites every reference to the vault. The state is carried over, so expect one update in place and no replacement. azapi does not purge or recover a soft-deleted vault.",
        [Intent::ToAzapi { host: node }],
    );
    let upgrade = cx.version < SKIPS_CLOSED_VAULTS;
    if outcome == Outcome::Stalls || upgrade && !cx.can_upgrade(SKIPS_CLOSED_VAULTS) {
        return vec![azapi];
    }
    let (mut steps, mut costs, mut intents) = (Vec::new(), Vec::new(), Vec::new());
    if upgrade {
        steps.push(format!("upgrade azurerm to {SKIPS_CLOSED_VAULTS}"));
        costs.push(cx.upgrade_cost(SKIPS_CLOSED_VAULTS));
        intents.push(Intent::Upgrade { to: SKIPS_CLOSED_VAULTS });
    }
    let admits = host.public != Some(false) && host.acl.as_ref().is_some_and(Acl::has_rules);
    if host.public != Some(false) {
        steps.push("turn public access off".to_owned());
        costs.push(format!(
            "Only private endpoints then lead to the vault{}.",
            if admits { ": its IP and subnet rules stop working" } else { "" }
        ));
        let given = host.public_arg.expr.map(|expr| cx.literal(expr, cx.eval.env(host.id), false));
        intents.push(given.map_or_else(
            || Intent::Set {
                block: cx.header(host.id),
                path: "public_network_access_enabled".into(),
                value: "false".into(),
            },
            |expr| Intent::Replace { at: expr.span, text: "false".into() },
        ));
    }
    if contact {
        steps.push("move the contacts out".to_owned());
        costs.push("The contacts become a resource of their own, which waits for the endpoint.".to_owned());
        intents.push(Intent::MoveOut { parent: node, inline: "contact", import: false });
    }
    costs.push("If plans already time out, apply this once with `-refresh=false`.".to_owned());
    let close = Remedy::review(sentence(steps), costs.join(" "), intents);
    // Whoever lists addresses means them to get in.
    if admits { vec![azapi, close] } else { vec![close, azapi] }
}

pub(super) fn account(cx: &Context<'_>, all: &Accounts, host: &Host<'_>) -> Vec<Remedy> {
    let mut remedies = Vec::new();
    if cx.version >= FLAG_TAKES_EXISTING {
        remedies.extend(flag(cx, all, host.id, None, ""));
    } else {
        remedies.extend(flag(cx, all, host.id, Some(FLAG_TAKES_EXISTING), ""));
        let only_new = " Before 4.47 the flag also makes the plan refuse accounts that are already in the state, so this suits new accounts only.";
        let smaller = (cx.version < FLAG_BACKPORTED).then_some(FLAG_BACKPORTED);
        remedies.extend(
            flag(cx, all, host.id, smaller, only_new).filter(|_| smaller.is_some() || DATA_PLANE_FLAG.has(cx.version)),
        );
    }
    if all.can_take_five {
        let cost = format!(
            "{} Any `static_website` or `queue_properties` block becomes a resource of its own.",
            cx.upgrade_cost(NO_CALLS)
        );
        let intents = [Intent::All(Rc::clone(&all.moves)), Intent::Upgrade { to: NO_CALLS }];
        remedies.push(Remedy::review(
            format!("Upgrade azurerm to {NO_CALLS}, which makes no such calls"),
            cost,
            intents,
        ));
    }
    remedies.push(Remedy::review(
        "Write the account as an `azapi_resource`",
        "It adds the azapi provider, which calls only the management plane, and rewrites every reference to the account. The state is carried over, so expect one update in place and no replacement. Keys and connection strings are no longer exported.",
        [Intent::ToAzapi { host: cx.node(host.id) }],
    ));
    remedies
}

/// What a change to the provider means for all accounts. It is the same for each finding.
pub(super) struct Accounts {
    /// One for each `static_website` and `queue_properties` block, whether or not today's variables give it any instances.
    moves: Rc<Vec<Intent>>,
    moves_by_provider: FxHashMap<Option<NodeId>, Rc<Vec<Intent>>>,
    /// Nothing but those blocks stands in the way of 5.0.
    can_take_five: bool,
}

impl Accounts {
    pub fn new(cx: &Context<'_>) -> Self {
        let accounts = cx.config.nodes().filter(|&node| cx.config.decl(node).type_name == "azurerm_storage_account");
        let blocks = accounts.flat_map(|parent| ACCOUNT_BLOCKS.map(|(inline, _)| (parent, inline)));
        let (mut moves, mut moves_by_provider) = (Vec::new(), FxHashMap::<_, Rc<Vec<Intent>>>::default());
        for (parent, inline) in
            blocks.filter(|&(parent, inline)| cx.config.decl(parent).body().nested(inline).next().is_some())
        {
            let intent = Intent::MoveOut { parent, inline, import: false };
            Rc::make_mut(moves_by_provider.entry(cx.config.provider_of(parent)).or_default()).push(intent.clone());
            moves.push(intent);
        }
        Self {
            moves: moves.into(),
            moves_by_provider,
            can_take_five: cx.managed("key_vault").all(|vault| cx.get(vault, "rbac_authorization_enabled").is_set())
                && cx.blocking(NO_CALLS).iter().all(|row| ACCOUNT_BLOCKS.iter().any(|(name, _)| *name == row.argument)),
        }
    }
}

/// The flag is the provider's, so it applies to every account that the same provider block serves.
fn flag(
    cx: &Context<'_>,
    all: &Accounts,
    account: InstanceId,
    upgrade: Option<Version>,
    caveat: &str,
) -> Option<Remedy> {
    let provider = cx.config.provider_of(cx.node(account));
    let set = match provider {
        _ if upgrade.is_some_and(|to| !cx.can_upgrade(to)) => return None,
        Some(provider) => {
            Intent::Set { block: cx.config.decl(provider).header(), path: FLAG.into(), value: "false".into() }
        }
        // A module that others call must not configure the provider.
        None if cx.config.workspace.kind == Kind::Project
            || cx.config.scopes.len() > 1
            || cx.decl(account).body().get("provider").is_some() =>
        {
            return None;
        }
        None => Intent::AddBlock {
            after: cx.header(cx.managed("storage_account").next()?),
            text:
                "provider \"azurerm\" {\n  features {\n    storage {\n      data_plane_available = false\n    }\n  }\n}"
                    .into(),
        },
    };
    let moved = all.moves_by_provider.get(&provider).cloned().map(Intent::All);
    let steps = upgrade
        .map(|to| format!("upgrade azurerm to {to}"))
        .into_iter()
        .chain(["set `data_plane_available = false`".to_owned()]);
    let cost = [
        upgrade.map(|to| cx.upgrade_cost(to) + " ").unwrap_or_default().as_str(),
        "It applies to every storage account of this provider configuration.",
        if moved.is_none() { "" } else { " Their `static_website` and `queue_properties` blocks become resources of their own, which wait for the endpoints." },
        caveat,
    ]
    .concat();
    Some(Remedy::review(
        sentence(steps),
        cost,
        [set].into_iter().chain(moved).chain(upgrade.map(|to| Intent::Upgrade { to })),
    ))
}

fn sentence(steps: impl IntoIterator<Item = String>) -> String {
    let mut text = crate::rules::context::listed(steps);
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
