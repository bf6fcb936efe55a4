//! An analysis as plain data.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use crate::azure::facts::releases::MILESTONES;
use crate::config::{Config, DeclKind, NodeId, ScopeId};
use crate::eval::{Assumed, Evaluator, Origin, Value};
use crate::report::{self, Basis, Evidence, Link, Part, Report, Variable};
use crate::rules::{Finding, Results};
use crate::sorting::Arrange;
use crate::source::path::{self, Role};
use crate::source::{Kind, Span, secrets};

/// Bytes of a value that a sentence has room for.
const VALUE_ROOM: usize = 60;

/// The findings that each reported one stands for, in the order of the report.
///
/// A module that is called twice has each fault twice, and it is reported once.
pub(super) fn group(results: &Results<'_>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut by_place = FxHashMap::default();
    let mut order: Vec<usize> = (0..results.findings.len()).collect();
    order.arrange_by_key(|&index| (results.findings[index].reported_severity(), results.findings[index].span()));
    for index in order {
        let finding = &results.findings[index];
        let same = by_place.entry((finding.rule, finding.span(), &finding.evidence[0].1)).or_insert(groups.len());
        match groups.get_mut(*same) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

impl Session {
    pub(super) fn make_report(&self) -> Report {
        let Results { config, findings, .. } = self.analysis.results();
        let evaluator = Evaluator::new(config);
        let units = &config.parsed.units;
        let mut parts: Vec<Part> = units
            .iter()
            .filter(|unit| unit.span.start < unit.span.end)
            .map(|unit| Part { path: unit.path.clone(), place: self.place(unit.span) })
            .collect();
        if config.workspace.files.len() > 1 || parts.len() < 2 {
            parts.clear();
        }
        Report {
            findings: self
                .groups
                .iter()
                .map(|group| self.finding(&evaluator, group.iter().map(|&index| &findings[index]).collect()))
                .collect(),
            skipped: skipped(config).into_iter().map(|span| self.place(span)).collect(),
            parts,
            basis: self.basis(&evaluator),
            resources: config
                .nodes()
                .map(|node| config.decl(node))
                .filter(|decl| decl.kind.is_resource() && decl.is_declared())
                .count() as u32,
        }
    }

    fn finding(&self, evaluator: &Evaluator<'_>, group: Vec<&Finding>) -> report::Finding {
        let (config, first) = (evaluator.config, group[0]);
        let mut seen = FxHashSet::default();
        let parties = group.iter().flat_map(|finding| &finding.parties).filter(|party| seen.insert(*party));
        let links = group.iter().flat_map(|finding| &finding.links);
        report::Finding {
            rule: first.rule.to_owned(),
            severity: first.reported_severity(),
            message: first.message.clone(),
            addresses: parties.map(|party| party.address(config)).collect(),
            evidence: first
                .evidence
                .iter()
                .map(|(span, label)| Evidence { place: self.place(*span), label: label.clone() })
                .collect(),
            story: first.story.clone(),
            assumptions: [assumptions(evaluator, first.assumed), first.caveats.clone()].concat(),
            advice: first.advice.clone(),
            fixes: first.remedies.iter().map(|remedy| remedy.fix.clone()).collect(),
            links: links
                .map(|(from, to, kind)| Link { from: from.address(config), to: to.address(config), kind: *kind })
                .collect(),
        }
    }

    fn basis(&self, evaluator: &Evaluator<'_>) -> Basis {
        let config = evaluator.config;
        let var_files: Vec<String> = config.var_files.iter().map(|unit| unit.path.clone()).collect();
        let others = config
            .parsed
            .units
            .iter()
            .filter(|unit| unit.role == Role::Variables && path::auto_rank(&unit.path).is_none());
        let variable = |node: NodeId| {
            let decl = Some(config.decl(node)).filter(|decl| decl.kind == DeclKind::Variable && decl.is_declared())?;
            let origin = match evaluator.origin(node) {
                Origin::Chosen(_) => "your choice",
                Origin::File(unit, _) => &unit.path,
                Origin::Default(_) => "default",
                Origin::Unset => "not set",
            };
            Some(Variable {
                name: decl.name.to_owned(),
                value: shown_value(evaluator, node),
                origin: origin.to_owned(),
                place: self.place(decl.span),
            })
        };
        Basis {
            root: config.modules[0].folder.to_owned(),
            roots: config.roots.iter().map(|&root| root.to_owned()).collect(),
            other_var_files: others.map(|unit| unit.path.clone()).filter(|path| !var_files.contains(path)).collect(),
            var_files,
            variables: config.nodes_in(ScopeId::ROOT).filter_map(variable).collect(),
            provider: provider(self.analysis.results()),
        }
    }
}

fn provider(Results { config, choice, .. }: &Results<'_>) -> Option<report::Provider> {
    let mut decls = config.modules.iter().flat_map(|module| &module.decls);
    let used = decls.any(|decl| decl.type_name.starts_with("azurerm"))
        || config.parsed.log.errors.iter().any(|error| error.text.contains("azurerm"));
    used.then(|| report::Provider {
        version: choice.version.to_string(),
        reason: choice.reason.clone(),
        milestones: MILESTONES.iter().map(ToString::to_string).collect(),
    })
}

/// A root variable's value, unless it is unknown or may be a secret: findings end up in pull requests.
fn shown_value(evaluator: &Evaluator<'_>, variable: NodeId) -> Option<String> {
    let decl = evaluator.config.decl(variable);
    let value = Some(evaluator.node(None, variable)).filter(Value::is_known)?;
    let text = evaluator.render(&value, VALUE_ROOM);
    let is_named = || secrets::is_mentioned(decl.name) || secrets::is_mentioned(&text);
    let secret = decl.is_sensitive() || value.as_bool().is_none() && is_named();
    (!secret).then_some(text)
}

/// A sentence for each root variable that something rests on.
pub(super) fn assumptions(evaluator: &Evaluator<'_>, assumed: Assumed) -> Vec<String> {
    let sentence = |node| {
        let (address, value) = (evaluator.config.address(node), shown_value(evaluator, node));
        let value = value.map_or_else(String::new, |value| format!(", `{}`", value.replace('`', "'")));
        match evaluator.origin(node) {
            Origin::File(unit, _) => format!("`{address}` has its value from {}{value}", unit.path),
            Origin::Chosen(_) => format!("`{address}` has the value that you chose{value}"),
            _ => format!("`{address}` keeps its default{value}"),
        }
    };
    assumed.variables().map(sentence).collect()
}

/// Text that played no part: prose, elisions, repeated declarations, and pasted files that the root never calls.
fn skipped(config: &Config<'_>) -> Vec<Span> {
    let used: FxHashSet<&str> = config.modules.iter().map(|module| module.folder).collect();
    let mut spans: Vec<Span> =
        config.modules.iter().flat_map(|module| &module.repeats).map(|(_, span)| *span).collect();
    for unit in &config.parsed.units {
        spans.extend(&unit.stray);
        if config.workspace.kind == Kind::Paste && unit.role == Role::Config && !used.contains(path::folder(&unit.path))
        {
            spans.extend(unit.chunks.iter().map(|chunk| chunk.span));
        } else {
            spans.extend(unit.chunks.iter().flat_map(|chunk| &chunk.elisions));
        }
    }
    spans.arrange();
    spans.dedup_by(|inner, outer| outer.contains(*inner));
    spans
}
