//! A secret, a key, a certificate or a customer-managed key does not wait for the grant that allows it.
//!
//! Creating a vault grants its creator nothing, and no object refers to a grant, so the edge is always hidden.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Finding, Remedy, sleep_ordering};
use crate::azure::facts::roles::{Access, Class, READS_ROTATION_POLICY};
use crate::azure::{AccessNeed, Grant, Grants, Principal};
use crate::config::DeclKind;
use crate::report::{LinkKind, Severity};

/// Grants whose principal cannot be told, past which none is singled out as the likely one.
const MOST_DOUBTFUL: usize = 32;

/// The grants that may meet a need.
struct Candidates<'g, 'a> {
    /// To the very principal.
    theirs: Vec<&'g Grant<'a>>,
    doubtful: Vec<&'g Grant<'a>>,
}

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    let grants = cx.grants();
    let (mut alike, mut noted) = (FxHashMap::default(), FxHashSet::default());
    let finding = |need: &AccessNeed<'_>| {
        let (vault, principal) = (need.vault.clone(), need.principal.clone());
        let key = need.key.clone().filter(|key| grants.has_scope(key));
        let candidates = alike
            .entry((vault.clone(), principal.clone(), key, need.class, need.access))
            .or_insert_with(|| candidates(cx, &grants, need));
        let finding = judge(cx, need, candidates)?;
        // What cannot be told of one identity and one vault is said once, unless an error may need it as its cause.
        let kept = finding.is_loud()
            || !cx.config.parsed.log.errors.is_empty()
            || noted.insert((vault, principal, finding.parties.get(1).cloned()));
        kept.then_some(finding)
    };
    cx.access_needs(&cx.network_needs).iter().filter_map(finding).collect()
}

fn candidates<'g, 'a>(cx: &Context<'a>, grants: &'g Grants<'a>, need: &AccessNeed<'_>) -> Candidates<'g, 'a> {
    let is_anyone = |principal: &Principal| matches!(principal, Principal::Other(_));
    let (theirs, doubtful) = grants
        .bearing_on(cx, need)
        .into_iter()
        .filter(|grant| grant.is_for(&need.principal) || is_anyone(&grant.principal) || is_anyone(&need.principal))
        .filter(|grant| grant.allows(need.class, need.access) != Some(false))
        .partition(|grant| grant.is_for(&need.principal));
    Candidates { theirs, doubtful }
}

fn judge(cx: &Context<'_>, need: &AccessNeed<'_>, candidates: &Candidates<'_, '_>) -> Option<Finding> {
    // A grant that is made from the object, such as a role on one key, cannot be what allows making it.
    let in_time = |grant: &&Grant<'_>| !cx.graph.waits_for(cx.node(grant.id), cx.node(need.user));
    let awaited = |grant: &&Grant<'_>| !cx.may_precede(need.user, grant.id) || need.vault.instance() == Some(grant.id);
    let mut grants: Vec<&Grant<'_>> = candidates.theirs.iter().copied().filter(in_time).collect();
    if let Some(grant) = grants.iter().copied().find(awaited) {
        return lacks_rotation_read(cx, need, grant, candidates);
    }
    if let Some(grant) = grants.iter().find(|grant| grant.allows(need.class, need.access) == Some(true)) {
        return Some(race(cx, need, grant, true));
    }
    // Whoever reads from a vault that is there already has had access all along.
    let had_access = !cx.is_managed(need.user) && need.vault.instance().is_none_or(|vault| !cx.is_managed(vault));
    if had_access || candidates.doubtful.len() > MOST_DOUBTFUL {
        return None;
    }
    grants.extend(candidates.doubtful.iter().copied().filter(in_time));
    match grants.first() {
        _ if grants.iter().any(awaited) => None,
        // A new vault has no policies but those in view, so its only one for this principal must be the one.
        Some(grant) => {
            let new = need.vault.instance().is_some_and(|vault| cx.is_managed(vault) && !cx.is_handed_out(vault));
            Some(race(cx, need, grant, new && grants.len() == 1 && grant.is_policy() && grant.is_for(&need.principal)))
        }
        None => ungranted(cx, need, !candidates.theirs.is_empty()),
    }
}

fn whose(cx: &Context<'_>, need: &AccessNeed<'_>) -> String {
    match need.principal {
        Principal::Deployer => "whoever runs Terraform".to_owned(),
        Principal::Identity(id, _) if cx.decl(id).type_name == "azurerm_user_assigned_identity" => cx.tell(id),
        Principal::Identity(id, _) => format!("the identity of {}", cx.tell(id)),
        Principal::Other(_) => "the identity that it names".to_owned(),
    }
}

fn race(cx: &Context<'_>, need: &AccessNeed<'_>, grant: &Grant<'_>, sure: bool) -> Finding {
    let (user, target, who) = (cx.node(need.user), cx.node(grant.id), whose(cx, need));
    let certain = sure
        && !cx.is_imported(grant.id)
        && !cx.waits_out_of_view(need.user)
        && cx.decl(need.user).kind != DeclKind::Ephemeral;
    let doing = match need.access {
        Access::Wrap => "may be given its key",
        Access::Read => "may be read",
        _ => "may be written",
    };
    let message = format!("{} {doing} before {} allows it", cx.say(user), cx.say(target));
    // A pause is there to let the grant spread, so it belongs after the grant.
    let pause = sleep_ordering::sleep_before(cx, user)
        .and_then(|sleep| cx.wait_for(sleep, &[target]))
        .filter(|_| cx.is_managed(need.user));
    let remedies: Vec<Remedy> = pause.into_iter().chain(cx.wait_for(user, &[target])).collect();
    let finding = Finding::new(Severity::warning_if(certain), message, need.arg.span, "this does not wait for the grant")
        .showing(grant.principal_arg.span, if sure { "this is who is let in" } else { "this may be who is let in" })
        .about([user, target].into_iter().chain(need.vault.instance().map(|vault| cx.node(vault))))
        .linking(user, target, LinkKind::Missing)
        .telling(format!("The vault must already allow {who}, and nothing refers to the grant that does, so Terraform need not make it first."))
        .telling(if cx.is_managed(need.user) { "The first apply can be refused with 403, and the second passes. On destroy the grant can go first, and the delete is refused." } else { "The read is then refused with 403. If it is made during the plan, the grant is never created." })
        .assuming(need.arg.assumed | grant.principal_arg.assumed | cx.eval.instance(grant.id).assumed)
        .provided((!sure).then(|| format!("{} is the grant for {who}; its principal or its rights cannot be told", cx.say(target))))
        .provided(sure.then(|| format!("{who} has no access from elsewhere")))
        .provided(cx.existence_caveat(grant.id))
        .mended_by(remedies);
    if grant.is_policy() {
        finding
    } else {
        finding.advising(
            "A role can take minutes to spread. If the edge is not enough, put a `time_sleep` between the two.",
        )
    }
}

/// Only for a vault made here: any other may have grants that are out of view.
fn ungranted(cx: &Context<'_>, need: &AccessNeed<'_>, granted_afterwards: bool) -> Option<Finding> {
    let vault = need.vault.instance().filter(|&vault| cx.is_managed(vault) && !cx.is_handed_out(vault))?;
    let roles = cx.uses_roles(&need.vault)?;
    let (user, who) = (cx.node(need.user), whose(cx, need));
    let message = format!("No grant in view lets {who} use {} for {}", cx.tell(vault), cx.say(user));
    let finding = Finding::new(Severity::Note, message, need.arg.span, "this needs access to the vault's data")
        .about([user, cx.node(vault)]);
    Some(match roles {
        _ if granted_afterwards => finding.telling("The one grant that would do waits for it, so it comes too late. Scope that grant to the vault, or use a user-assigned identity."),
        true => finding.telling("The vault authorises by roles, so access policies count for nothing, and Owner and Contributor carry no rights to its data. A role that is assigned elsewhere may cover it."),
        false => finding.telling("The vault authorises by access policies, so roles count for nothing, and creating a vault grants its creator nothing."),
    })
}

fn lacks_rotation_read(
    cx: &Context<'_>,
    need: &AccessNeed<'_>,
    grant: &Grant<'_>,
    all: &Candidates<'_, '_>,
) -> Option<Finding> {
    let held = grant
        .permissions(Class::Key)
        .filter(|held| (need.class, need.access) == (Class::Key, Access::Write) && held.value.is_known())?;
    let has_it = |grant: &&Grant<'_>| {
        grant.permissions(Class::Key).is_none_or(|list| {
            list.elements().iter().any(|it| it.is("GetRotationPolicy") || it.is("all") || !it.value.is_known())
        })
    };
    if !READS_ROTATION_POLICY.has(cx.version) || all.theirs.iter().chain(&all.doubtful).any(has_it) {
        return None;
    }
    let message = format!("The policy that lets {} be written lacks `GetRotationPolicy`", cx.tell(need.user));
    let finding = Finding::new(Severity::Note, message, held.span, "`GetRotationPolicy` is not among these")
        .about([cx.node(need.user), cx.node(grant.id)]);
    Some(finding.telling("From azurerm 3.46 every key's rotation policy is read, even where none is written, and the read is refused without it.").advising("Add `GetRotationPolicy`. That widens a grant, so it is left to you.").provided(cx.version_caveat()))
}
