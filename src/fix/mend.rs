//! Carries remedies out, and keeps only what passes the check.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ops::Batch;
use super::plan::{Planner, Steps};
use super::verify::{Comparison, Key};
use super::{Refused, writer};
use crate::eval::Evaluator;
use crate::report::{Change, Fix, FixOptions, Rewrite, Safety};
use crate::rules::{Analysis, Remedy};

/// Rounds of "fix all". Each mends everything that it can at once, so few are needed.
const MOST_ROUNDS: usize = 200;

/// How far the findings that one rewrite brings are followed: moving policies out, say, leaves secrets to order.
const FOLLOW_UPS: usize = 2;

/// A remedy, and the finding that it must clear, if any, by its index.
pub struct Goal<'r> {
    pub finding: Option<usize>,
    pub remedy: &'r Remedy,
}

struct Planned {
    finding: Option<usize>,
    fix: Fix,
    steps: Rc<Steps>,
}

/// A verified result.
struct Mended {
    analysis: Analysis,
    applied: Vec<Fix>,
    renames: Vec<(String, String)>,
}

/// Why a set of remedies failed, with the findings that outlived theirs, where that is why.
struct Failure(Refused, Vec<usize>);

impl From<Refused> for Failure {
    fn from(reason: Refused) -> Self {
        Self(reason, Vec::new())
    }
}

fn plan(planner: &Planner<'_>, goal: &Goal<'_>) -> Result<Planned, Refused> {
    let steps = planner.plan(&goal.remedy.intents)?;
    let mut fix = goal.remedy.fix.clone();
    for cost in &steps.costs {
        (fix.safety, fix.cost) = (Safety::Review, format!("{} {cost}", fix.cost).trim_start().to_owned());
    }
    Ok(Planned { finding: goal.finding, fix, steps })
}

/// Carries out remedies that belong together, such as one for each caller of a module.
pub fn mend(analysis: &Analysis, goals: &[Goal<'_>]) -> Result<Rewrite, Refused> {
    let eval = Evaluator::new(&analysis.results().config);
    let planner = Planner::new(analysis.results(), &eval);
    let planned: Vec<Planned> = goals.iter().map(|goal| plan(&planner, goal)).collect::<Result<_, _>>()?;
    let mended = attempt(analysis, &planner, &compatible(planned), FOLLOW_UPS).map_err(|Failure(reason, _)| reason)?;
    Ok(Rewrite { changes: changes(analysis, &mended.analysis), applied: mended.applied, declined: Vec::new() })
}

/// Takes each finding's first remedy that works, and repeats until nothing is left to mend.
pub fn fix_all(start: &Analysis, options: &FixOptions) -> Rewrite {
    let mut rewrite = Rewrite::default();
    let mut tried = FxHashSet::default();
    let mut latest: Option<Analysis> = None;
    for _ in 0..MOST_ROUNDS {
        let analysis = latest.as_ref().unwrap_or(start);
        let findings = analysis.results().findings.iter().enumerate();
        let wanted = findings.filter(|(_, it)| {
            options.rule.as_ref().map_or(it.is_loud() && it.rule != "error-log", |rule| rule == it.rule)
        });
        let wanted: Vec<usize> = wanted.map(|(index, finding)| finding.explained_by.unwrap_or(index)).collect();
        match round(analysis, &wanted, options.review, FOLLOW_UPS, &mut tried, &mut rewrite.declined) {
            Some(mended) => {
                rewrite.applied.extend(mended.applied);
                latest = Some(mended.analysis);
            }
            None => break,
        }
    }
    rewrite.declined.dedup();
    rewrite.changes = latest.map(|latest| changes(start, &latest)).unwrap_or_default();
    rewrite
}

/// Mends as many of some findings as it can at once. A remedy that fails is remembered in `tried`, and the next one taken.
fn round(
    analysis: &Analysis,
    wanted: &[usize],
    review: bool,
    follow_ups: usize,
    tried: &mut FxHashSet<(Key, String)>,
    declined: &mut Vec<String>,
) -> Option<Mended> {
    let results = analysis.results();
    let eval = Evaluator::new(&results.config);
    let planner = Planner::new(results, &eval);
    let key = |index: usize, fix: &Fix| (Key::new(&results.config, &results.findings[index]), fix.title.clone());
    loop {
        let mut decline = |tried: &mut FxHashSet<_>, index, fix: &Fix, reason: &str| {
            tried.insert(key(index, fix));
            declined.push(format!("{}: {reason}", fix.title));
        };
        let first_plan = |&index: &usize| {
            let allowed =
                results.findings[index].remedies.iter().filter(|remedy| review || remedy.fix.safety == Safety::Safe);
            allowed.into_iter().find_map(|remedy| match plan(&planner, &Goal { finding: Some(index), remedy }) {
                _ if tried.contains(&key(index, &remedy.fix)) => None,
                Ok(planned) => (review || planned.fix.safety == Safety::Safe).then_some(planned),
                Err(reason) => {
                    decline(tried, index, &remedy.fix, &reason);
                    None
                }
            })
        };
        let planned = compatible(wanted.iter().filter_map(first_plan).collect());
        // Two good fixes can close a cycle together, so a set that fails is halved until it passes or one is to blame.
        let mut count = planned.len();
        while count > 0 {
            match attempt(analysis, &planner, &planned[..count], follow_ups) {
                Ok(mended) => return Some(mended),
                Err(Failure(reason, blamed)) if count == 1 || !blamed.is_empty() => {
                    let is_culprit = |it: &&Planned| match count {
                        1 => Rc::ptr_eq(&it.steps, &planned[0].steps),
                        _ => it.finding.is_some_and(|index| blamed.contains(&index)),
                    };
                    for it in planned.iter().filter(is_culprit) {
                        it.finding.into_iter().for_each(|index| decline(tried, index, &it.fix, &reason));
                    }
                    break;
                }
                Err(_) => count /= 2,
            }
        }
        if planned.is_empty() {
            return None;
        }
    }
}

/// Those that do not disturb an earlier one. The rest wait for another round.
fn compatible(mut planned: Vec<Planned>) -> Vec<Planned> {
    let mut admitted = together(&planned).1.into_iter();
    planned.retain(|_| admitted.next() == Some(true));
    planned
}

/// Their operations, and whether each was admitted.
fn together(planned: &[Planned]) -> (Batch, Vec<bool>) {
    let (mut batch, mut verdicts) = (Batch::default(), FxHashMap::default());
    let admit = |it: &Planned| *verdicts.entry(Rc::as_ptr(&it.steps)).or_insert_with(|| batch.admit(&it.steps.ops));
    let admitted = planned.iter().map(admit).collect();
    (batch, admitted)
}

fn attempt(
    before: &Analysis,
    planner: &Planner<'_>,
    planned: &[Planned],
    follow_ups: usize,
) -> Result<Mended, Failure> {
    let mut applied: Vec<Fix> = planned.iter().map(|it| it.fix.clone()).collect();
    applied.dedup();
    let renames = planned.iter().flat_map(|it| it.steps.renames.clone()).collect();
    let mut mended = Mended { analysis: apply(before, planner, planned)?, applied, renames };
    let review = planned.iter().any(|it| it.fix.safety == Safety::Review);
    let mut steps = 0..FOLLOW_UPS * 2;
    loop {
        let comparison =
            Comparison { before: before.results(), after: mended.analysis.results(), renames: &mended.renames };
        comparison.check_sound()?;
        let brought = comparison.new_findings();
        let Some(&first) = brought.first() else {
            let remaining = comparison.remaining(&planned.iter().filter_map(|it| it.finding).collect::<Vec<_>>());
            return if remaining.is_empty() {
                Ok(mended)
            } else {
                Err(Failure("The finding would still be there.".into(), remaining))
            };
        };
        let finding = &comparison.after.findings[first];
        let reason = format!("It would bring a new finding, `{}`: {}.", finding.rule, finding.message);
        let more = follow_ups.checked_sub(1).filter(|_| steps.next().is_some());
        let next = more
            .and_then(|more| {
                round(&mended.analysis, &brought, review, more, &mut FxHashSet::default(), &mut Vec::new())
            })
            .ok_or(reason)?;
        mended = Mended {
            analysis: next.analysis,
            applied: [mended.applied, next.applied].concat(),
            renames: [mended.renames, next.renames].concat(),
        };
    }
}

/// The analysis of the edited text.
fn apply(before: &Analysis, planner: &Planner<'_>, planned: &[Planned]) -> Result<Analysis, Refused> {
    let changes = writer::changes(&planner.texts, &together(planned).0.ops)?;
    if changes.is_empty() {
        return Err("It would change nothing.".into());
    }
    let mut workspace = before.workspace().clone();
    changes.into_iter().for_each(|change| workspace.files[change.file as usize].text = change.text);
    let analyse = |workspace| Analysis::new(workspace, before.cache()).map_err(|refusal| refusal.0);
    let after = analyse(workspace)?;
    // The user's choice of version, or a pasted log's, is the one being left behind.
    match planned.iter().filter_map(|it| it.steps.upgrade).max().filter(|&to| after.results().choice.version < to) {
        Some(to) => {
            let mut workspace = after.workspace().clone();
            workspace.settings.provider_version = Some(to.to_string());
            analyse(workspace)
        }
        None => Ok(after),
    }
}

fn changes(before: &Analysis, after: &Analysis) -> Vec<Change> {
    let files = before.workspace().files.iter().zip(&after.workspace().files).zip(0..);
    files
        .filter(|((old, new), _)| old.text != new.text)
        .map(|((_, new), file)| Change { file, text: new.text.clone() })
        .collect()
}
