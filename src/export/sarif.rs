//! Findings as SARIF 2.1.0: one run, in the subset that GitHub code scanning reads.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::position::Positions;
use super::text;
use crate::manual;
use crate::report::{Finding, Place, Report};
use crate::source::Workspace;

/// Code scanning takes a description of up to 1,024 characters.
const DESCRIPTION: usize = 1_000;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `paths` names each of the workspace's files from the top of the repository.
pub fn render(workspace: &Workspace, paths: &[String], report: &Report) -> String {
    let positions = Positions::of(workspace, report);
    let locate = |place: Place| {
        let (start, end) = (positions.start(place), positions.end(place));
        json!({
            "artifactLocation": {"uri": utf8_percent_encode(&paths[place.file as usize], NOT_IN_PATH).to_string()},
            "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
        })
    };
    let rules = Vec::from_iter(report.findings.iter().map(|finding| finding.rule.as_str()).collect::<BTreeSet<_>>());
    let results = report.findings.iter().map(|finding| {
        let related = finding.evidence.iter().enumerate().skip(1).map(|(id, evidence)| {
            json!({"id": id, "physicalLocation": locate(evidence.place), "message": {"text": plain(&evidence.label)}})
        });
        let subject = finding.addresses.iter().take(1).map(|address| json!({"fullyQualifiedName": address}));
        json!({
            "ruleId": finding.rule,
            "ruleIndex": rules.partition_point(|&rule| rule < finding.rule.as_str()),
            "level": text::severity(finding.severity),
            "message": {"text": message(finding)},
            "locations": [{"physicalLocation": locate(finding.place()), "logicalLocations": Value::from_iter(subject)}],
            "relatedLocations": Value::from_iter(related),
            "properties": {"addresses": finding.addresses},
        })
    });
    super::json::document(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Unknot",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules.iter().map(|id| rule(id))),
            }},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(results),
        }],
    }))
}

fn rule(id: &str) -> Value {
    let (title, page) = manual::entry(id).map_or((id, id), |entry| (entry.title, entry.text));
    let opening = page.split("\n\n").next().unwrap_or(page).replace('\n', " ");
    json!({
        "id": id,
        "shortDescription": {"text": title},
        "fullDescription": {"text": text::clipped(&opening, DESCRIPTION)},
        "help": {"text": page, "markdown": page},
        "properties": {"tags": ["terraform", "correctness"]},
    })
}

fn message(finding: &Finding) -> String {
    let mut lines = vec![plain(&finding.message)];
    lines.extend(finding.story.iter().chain(&finding.advice).map(|sentence| plain(sentence)));
    lines.extend(finding.assumptions.iter().map(|assumption| format!("Assumed: {}", plain(assumption))));
    lines.extend(finding.fixes.iter().map(|fix| format!("Fix: {}", plain(&text::fix(fix)))));
    lines.join("\n")
}

/// SARIF reads `[text](target)` as a link even in plain text.
fn plain(sentence: &str) -> String {
    let sentence = text::clipped(sentence, text::SENTENCE);
    let sentence = text::visible(&sentence);
    if sentence.contains("](") {
        sentence.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
    } else {
        sentence.into_owned()
    }
}
