//! Compares the analyses before and after a rewrite.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refused;
use crate::config::{Config, DeclKind, NodeId};
use crate::eval::Evaluator;
use crate::rules::{Finding, Results};
use crate::sorting::Arrange;

/// Whether losing a resource of this type loses data.
pub(super) fn is_protected(type_name: &str) -> bool {
    let kinds = [
        "key_vault",
        "key_vault_secret",
        "key_vault_key",
        "key_vault_certificate",
        "storage_account",
        "storage_container",
        "storage_share",
        "storage_queue",
        "storage_table",
        "storage_data_lake_gen2_filesystem",
    ];
    kinds.contains(&crate::azure::facts::short(type_name))
}

/// A finding as it can be told apart in another analysis: its rule, and its first two addresses.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(&'static str, Vec<String>);

impl Key {
    pub fn new(config: &Config<'_>, finding: &Finding) -> Self {
        Self(finding.rule, finding.parties.iter().take(2).map(|party| party.address(config)).collect())
    }

    fn renamed(mut self, renames: &[(String, String)]) -> Self {
        for address in &mut self.1 {
            if let Some((_, new)) = renames.iter().find(|(old, _)| old == address) {
                address.clone_from(new);
            }
        }
        self
    }

    fn subject(mut self) -> Self {
        self.1.truncate(1);
        self
    }
}

/// A pasted log says what happened once, and no edit changes that.
fn of_text<'r>(results: &'r Results<'_>) -> impl Iterator<Item = (usize, &'r Finding)> {
    let logged: FxHashSet<_> = results.config.parsed.log.errors.iter().map(|error| error.span).collect();
    results.findings.iter().enumerate().filter(move |(_, finding)| !logged.contains(&finding.span()))
}

fn tally(keys: impl Iterator<Item = Key>) -> FxHashMap<Key, usize> {
    let mut counts = FxHashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

pub(super) struct Comparison<'r, 'a, 'b> {
    pub before: &'r Results<'a>,
    pub after: &'r Results<'b>,
    pub renames: &'r [(String, String)],
}

impl Comparison<'_, '_, '_> {
    fn old_key(&self, finding: &Finding) -> Key {
        Key::new(&self.before.config, finding).renamed(self.renames)
    }

    /// The errors and warnings that the rewrite brought, by their index.
    pub fn new_findings(&self) -> Vec<usize> {
        let old =
            || of_text(self.before).filter(|(_, finding)| finding.is_loud()).map(|(_, finding)| self.old_key(finding));
        let (same, mut allowed) = (tally(old()), tally(old().map(Key::subject)));
        let mut now: Vec<_> = of_text(self.after)
            .filter(|(_, finding)| finding.is_loud())
            .map(|(index, finding)| (index, Key::new(&self.after.config, finding)))
            .collect();
        now.arrange_by_key(|(_, key)| !same.contains_key(key));
        let mut is_new =
            |key: Key| allowed.get_mut(&key.subject()).filter(|left| **left > 0).map(|left| *left -= 1).is_none();
        now.into_iter().filter_map(|(index, key)| is_new(key).then_some(index)).collect()
    }

    /// Those of some findings, given by their old index, that are still there. A warning may turn into a note.
    pub fn remaining(&self, targets: &[usize]) -> Vec<usize> {
        let counts = |loud: bool| {
            let counted = move |(_, finding): &(usize, &Finding)| finding.is_loud() || !loud;
            let before = tally(of_text(self.before).filter(counted).map(|(_, finding)| self.old_key(finding)));
            (
                before,
                tally(of_text(self.after).filter(counted).map(|(_, finding)| Key::new(&self.after.config, finding))),
            )
        };
        let counts = [false, true].map(|loud| {
            targets.iter().any(|&index| self.before.findings[index].is_loud() == loud).then(|| counts(loud))
        });
        let remains = |&index: &usize| {
            let finding = &self.before.findings[index];
            let key = self.old_key(finding);
            counts[usize::from(finding.is_loud())]
                .as_ref()
                .is_some_and(|(before, after)| after.get(&key) >= before.get(&key))
        };
        targets.iter().copied().filter(remains).collect()
    }

    /// Refuses a result that is broken in a way that no finding of a paste would make loud, or that loses data.
    pub fn check_sound(&self) -> Result<(), Refused> {
        let count = |results: &Results<'_>| {
            let modules = &results.config.modules;
            let undeclared = modules.iter().flat_map(|module| &module.decls).filter(|decl| !decl.is_declared()).count();
            let errors = results
                .config
                .parsed
                .units
                .iter()
                .flat_map(|unit| &unit.chunks)
                .filter(|chunk| chunk.error.is_some())
                .count();
            [errors, results.graph.tangled(), undeclared, modules.iter().map(|module| module.repeats.len()).sum()]
        };
        let faults = [
            "would not parse",
            "would have a new cycle, or may have one through a module out of view",
            "would refer to something undeclared",
            "would declare an address twice",
        ];
        match count(self.before)
            .into_iter()
            .zip(count(self.after))
            .zip(faults)
            .find(|((before, after), _)| after > before)
        {
            Some((_, fault)) => Err(format!("The result {fault}.")),
            None => self.check_nothing_lost(),
        }
    }

    /// Every vault, account and object in one must keep its instances and their names.
    fn check_nothing_lost(&self) -> Result<(), Refused> {
        let (old, new) = (Evaluator::new(&self.before.config), Evaluator::new(&self.after.config));
        let instances = |eval: &Evaluator<'_>, node: NodeId| -> Vec<_> {
            eval.instances(node)
                .into_iter()
                .map(|id| {
                    (eval.instance(id).key.and_then(|key| key.to_text()), eval.object(id).get("name").value.to_text())
                })
                .collect()
        };
        let config = &self.before.config;
        for node in config.nodes().filter(|&node| {
            config.decl(node).kind == DeclKind::Resource
                && config.decl(node).is_declared()
                && is_protected(config.decl(node).type_name)
        }) {
            let address = config.address(node);
            let now = self.renames.iter().find(|(old, _)| *old == address).map_or(&address, |(_, new)| new);
            let kept = self.after.config.node_at(now).map(|node| instances(&new, node)).unwrap_or_default();
            let survives = |(key, name): &(_, Option<_>)| {
                kept.iter().any(|(own, now)| own == key && (name.is_none() || now == name))
            };
            if !instances(&old, node).iter().all(survives) {
                return Err(format!("It would destroy or replace `{address}`."));
            }
        }
        Ok(())
    }
}
