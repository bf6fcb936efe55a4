//! Findings and the graph as JSON, for scripts.
//!
//! Fields may be added here, but none is renamed or removed: see `docs/command.md`.

use serde::Serialize;

use super::position::Positions;
use crate::report::{self, EdgeKind, Fix, Graph, Link, NodeKind, Place, Report, Severity};
use crate::source::Workspace;

#[derive(Serialize)]
struct Findings<'a> {
    findings: Vec<Finding<'a>>,
    resources: u32,
    provider: Option<Provider<'a>>,
    var_files: &'a [String],
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    #[serde(flatten)]
    location: Location<'a>,
    addresses: &'a [String],
    fixes: &'a [Fix],
    evidence: Vec<Evidence<'a>>,
    story: &'a [String],
    assumptions: &'a [String],
    advice: &'a [String],
    links: &'a [Link],
}

#[derive(Serialize)]
struct Evidence<'a> {
    #[serde(flatten)]
    location: Location<'a>,
    label: &'a str,
}

#[derive(Serialize)]
struct Location<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Provider<'a> {
    name: &'a str,
    version: &'a str,
    reason: &'a str,
}

/// What `unknot check --format json` prints.
pub fn findings(workspace: &Workspace, report: &Report) -> String {
    let positions = Positions::of(workspace, report);
    let locate = |place: Place| {
        let (start, end) = (positions.start(place), positions.end(place));
        let file = &workspace.files[place.file as usize].path;
        Location { file, line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    };
    let findings = report.findings.iter().map(|finding| Finding {
        rule: &finding.rule,
        severity: finding.severity,
        message: &finding.message,
        location: locate(finding.place()),
        addresses: &finding.addresses,
        fixes: &finding.fixes,
        evidence: (finding.evidence.iter())
            .map(|evidence| Evidence { location: locate(evidence.place), label: &evidence.label })
            .collect(),
        story: &finding.story,
        assumptions: &finding.assumptions,
        advice: &finding.advice,
        links: &finding.links,
    });
    let provider = report.basis.provider.as_ref();
    document(&Findings {
        findings: findings.collect(),
        resources: report.resources,
        provider: provider.map(|taken| Provider { name: "azurerm", version: &taken.version, reason: &taken.reason }),
        var_files: &report.basis.var_files,
    })
}

#[derive(Serialize)]
struct Ordering<'a> {
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge<'a>>,
    placeholders: Vec<Node<'a>>,
    placeholder_edges: Vec<Edge<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    address: &'a str,
    kind: NodeKind,
    #[serde(rename = "type")]
    type_name: &'a str,
    name: &'a str,
    module: Option<&'a str>,
    instances: Option<u32>,
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
    kind: EdgeKind,
}

/// What `unknot graph --format json` prints, given the graph of [`report::Detail::Resources`].
///
/// What is out of view is listed apart, so that `nodes` and `edges` hold only what Terraform would list.
pub fn graph(workspace: &Workspace, graph: &Graph) -> String {
    let in_view = |node: &report::Node| node.kind != NodeKind::Placeholder;
    let nodes = |wanted: bool| {
        let nodes = graph.nodes.iter().filter(|node| in_view(node) == wanted).map(|node| Node {
            address: &node.address,
            kind: node.kind,
            type_name: &node.type_name,
            name: &node.name,
            module: node.module.map(|module| graph.modules[module as usize].address.as_str()),
            instances: node.instances,
            file: &workspace.files[node.place.file as usize].path,
            line: node.place.line,
        });
        nodes.collect()
    };
    let edges = |wanted: bool| {
        let edges = graph.edges.iter().filter_map(|edge| {
            let (from, to) = (&graph.nodes[edge.from as usize], &graph.nodes[edge.to as usize]);
            let written = Edge { from: &from.address, to: &to.address, kind: edge.kind };
            ((in_view(from) && in_view(to)) == wanted).then_some(written)
        });
        edges.collect()
    };
    document(&Ordering {
        nodes: nodes(true),
        edges: edges(true),
        placeholders: nodes(false),
        placeholder_edges: edges(false),
    })
}

/// Indented, with a final newline.
pub(super) fn document(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}
