//! The rules: one file for each, asking questions of the layers below and proposing remedies.
//!
//! An error will fail. A warning can fail, or never converges. Whatever rests on something out of view
//! is at most a note: a false warning is as bad as a miss.

mod access_race;
mod analysis;
mod context;
mod duplicate_declaration;
mod early_read;
mod endpoint_cycle;
mod endpoint_dns;
mod endpoint_race;
mod endpoint_subresource;
mod error_log;
mod finding;
mod inline_conflict;
mod inline_endpoint;
mod legacy_syntax;
mod missing_reference;
mod missing_service_endpoint;
mod parent_mismatch;
mod perpetual_diff;
mod provider_defect;
mod reference_cycle;
mod referral;
mod remedy;
mod silence;
mod sleep_ordering;
mod syntax_error;
mod undeclared_reference;

use std::collections::hash_map::Entry;

pub use analysis::{Analysis, Results};
use context::Context;
pub use context::index;
pub use finding::{Finding, Party};
pub use remedy::{Intent, Referent, Remedy};
use rustc_hash::FxHashMap;

use crate::azure::Choice;
use crate::config::Config;
use crate::eval::Evaluator;
use crate::graph::Graph;

type Check = fn(&Context<'_>) -> Vec<Finding>;

/// Rules about the text itself, which hold even for a block that is half typed.
const OF_TEXT: [(&str, Check); 5] = [
    ("syntax-error", syntax_error::check),
    ("duplicate-declaration", duplicate_declaration::check),
    ("legacy-syntax", legacy_syntax::check),
    ("undeclared-reference", undeclared_reference::check),
    ("reference-cycle", reference_cycle::check),
];

/// Rules about what the blocks mean.
const OF_MEANING: [(&str, Check); 13] = [
    ("endpoint-cycle", endpoint_cycle::check),
    ("missing-reference", missing_reference::check),
    ("early-read", early_read::check),
    ("endpoint-race", endpoint_race::check),
    ("access-race", access_race::check),
    ("endpoint-dns", endpoint_dns::check),
    ("endpoint-subresource", endpoint_subresource::check),
    ("inline-endpoint", inline_endpoint::check),
    ("parent-mismatch", parent_mismatch::check),
    ("inline-conflict", inline_conflict::check),
    ("perpetual-diff", perpetual_diff::check),
    ("missing-service-endpoint", missing_service_endpoint::check),
    ("provider-defect", provider_defect::check),
];

fn check(config: &Config<'_>, graph: &Graph, choice: &Choice) -> Vec<Finding> {
    let (eval, bare) = (Evaluator::new(config), Evaluator::bare(config));
    let cx = Context::new(&eval, &bare, graph, choice);
    let run = |(rule, check): (&'static str, Check)| {
        once_each(check(&cx)).into_iter().map(move |finding| Finding { rule, ..finding })
    };
    let whole = |finding: &Finding| {
        finding
            .parties
            .iter()
            .filter_map(Party::node)
            .all(|node| config.decl(node).block.is_none_or(|block| !block.broken))
    };
    let mut findings: Vec<Finding> =
        OF_TEXT.into_iter().flat_map(run).chain(OF_MEANING.into_iter().flat_map(run).filter(whole)).collect();
    // The last two speak of the others' findings.
    let sleeps = sleep_ordering::check(&cx, &findings);
    findings.extend(once_each(sleeps).into_iter().map(|finding| Finding { rule: "sleep-ordering", ..finding }));
    silence::apply(config, &mut findings);
    // JSON is usually generated, so an edit there would be lost. What to do is still worth saying.
    for finding in findings.iter_mut().filter(|finding| config.is_json(finding.span())) {
        let remedy = std::mem::take(&mut finding.remedies).into_iter().next();
        finding.advice.extend(remedy.map(|it| format!("{}, in whatever generates this JSON.", it.fix.title)));
    }
    error_log::explain(&cx, &mut findings);
    findings
}

/// A block's instances share its text, so only the gravest of their findings on the same parties is kept.
fn once_each(findings: Vec<Finding>) -> Vec<Finding> {
    let mut kept: Vec<Finding> = Vec::with_capacity(findings.len());
    let mut places = FxHashMap::default();
    for finding in findings {
        match places.entry((finding.evidence[0].clone(), finding.parties.clone())) {
            Entry::Vacant(place) => {
                place.insert(kept.len());
                kept.push(finding);
            }
            Entry::Occupied(place) if finding.severity < kept[*place.get()].severity => kept[*place.get()] = finding,
            Entry::Occupied(_) => {}
        }
    }
    kept
}
