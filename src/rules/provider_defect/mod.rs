//! Known defects and refusals of the azurerm version in use that the configuration runs into.

mod cognitive;
mod storage;
mod vault;

use rustc_hash::FxHashSet;

use super::{Context, Finding};
use crate::azure;
use crate::azure::facts::renames::Spelling;
use crate::eval::InstanceId;
use crate::report::Severity;

type Defect = fn(&Context<'_>, InstanceId) -> Option<Finding>;

/// Each defect, by the type that it afflicts.
const DEFECTS: [(&str, Defect); 9] = [
    ("cognitive_account_customer_managed_key", cognitive::empty_client_id),
    ("cognitive_account_customer_managed_key", cognitive::collides_with_endpoint),
    ("cognitive_account", cognitive::endpoint_without_subdomain),
    ("ai_services", cognitive::endpoint_without_subdomain),
    ("key_vault", vault::refused_contact),
    ("storage_account", storage::data_plane_flag),
    ("storage_account", storage::keys_disabled),
    ("storage_account", storage::unprotected_key),
    ("storage_account_customer_managed_key", storage::unprotected_key),
];

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let found = DEFECTS.iter().flat_map(|(type_name, defect)| cx.managed(type_name).filter_map(|id| defect(cx, id)));
    found
        .chain(vault::permission_case(cx))
        .chain(absent_arguments(cx))
        .map(|finding| finding.provided(cx.version_caveat()))
        .collect()
}

/// A note, since it is the version that is most often wrong: a lock file out of view may say otherwise.
fn absent_arguments(cx: &Context<'_>) -> Vec<Finding> {
    if cx.can_upgrade(cx.version) {
        return Vec::new();
    }
    let finding = |(node, row, at): (_, &Spelling, _)| {
        let message = match row.argument {
            "" => format!("azurerm {} has no `azurerm_{}`", cx.version, row.type_name),
            argument => format!("On azurerm {}, `azurerm_{}` has no `{argument}`", cx.version, row.type_name),
        };
        let finding = Finding::new(Severity::Note, message, at, "`terraform validate` refuses this on that version")
            .about([node]);
        match row.otherwise {
            "" => finding,
            otherwise => finding.advising(format!("Use `{otherwise}`, or another version.")),
        }
    };
    let mut seen = FxHashSet::default();
    let uses = azure::blockers(cx.config, cx.version).into_iter();
    uses.filter(|(_, row, _)| seen.insert((row.type_name, row.argument))).map(finding).collect()
}
