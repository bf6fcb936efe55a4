//! Which edges are drawn, which are toned down, and what do the findings mark?

use rustc_hash::FxHashMap;

use super::digraph::sorted;
use super::reduce::implied;
use super::{Diagram, Edge, EdgeKind, Family, Form, Label, Mode, Rect, View};
use crate::report::{self, Finding, Graph, Link, LinkKind, Severity};

/// Past this many edges, the implied ones stay out even when asked for.
const MOST_EDGES: usize = 20_000;
/// Past this many nodes, the apply-order view draws only what findings mark.
const MOST_ORDERED: usize = 120;
/// A node with this many edges on one side is a hub.
const HUB: u32 = 8;

/// Adds the edges and the findings' marks. `drawn` gives the drawn node for each node of the graph.
pub fn connect(diagram: &mut Diagram, graph: &Graph, drawn: &[Option<u32>], findings: &[Finding], view: &View) {
    let mut edges =
        Edges { diagram, drawn, ends: Vec::new(), index: FxHashMap::default(), marks: FxHashMap::default() };
    for edge in &graph.edges {
        match edge.kind {
            report::EdgeKind::Reference => _ = edges.add(edge.from, edge.to, EdgeKind::Reference),
            report::EdgeKind::DependsOn => _ = edges.add(edge.from, edge.to, EdgeKind::DependsOn),
            // The findings' links say more about these.
            report::EdgeKind::Hidden => {}
        }
    }
    let written: Vec<_> = edges.ends.iter().map(|&(from, to, _)| (from, to)).collect();

    if !findings.is_empty() {
        let numbers = graph.nodes.iter().zip(0..).map(|(node, number)| (node.address.as_str(), number)).collect();
        findings.iter().zip(0..).for_each(|(finding, number)| edges.mark(finding, number, &numbers, view.mode));
    }

    let Edges { diagram, ends, mut marks, .. } = edges;
    let mut dropped = vec![false; written.len()];
    if view.mode == Mode::ApplyOrder && diagram.nodes.len() > MOST_ORDERED {
        let is_focus = |node: u32| diagram.focus.as_ref() == Some(&diagram.nodes[node as usize].address);
        dropped = written.iter().map(|&(from, to)| !is_focus(from) && !is_focus(to)).collect();
        diagram.caveat.get_or_insert_with(|| {
            "There are too many edges to draw, so only those of findings and of a node in focus are.".to_owned()
        });
    } else if !view.implied_edges || written.len() > MOST_EDGES {
        dropped = implied(diagram.nodes.len(), &written);
        if view.implied_edges {
            diagram.caveat =
                Some("There are too many implied edges to draw. Focus on a node, or close some modules.".to_owned());
        }
    }

    // Sorted, so that the order in which the text names them is no part of the shape.
    let order = sorted(ends.len(), &|edge| i64::from(ends[edge as usize].0) << 32 | i64::from(ends[edge as usize].1));
    for number in order {
        let ((from, to, kind), mark) = (ends[number as usize], marks.remove(&number));
        if mark.is_some() || dropped.get(number as usize) == Some(&false) {
            let Mark { findings, severity, label } = mark.unwrap_or_default();
            let label = label.filter(|_| from != to).map(|text| Label { text, rect: Rect::default() });
            diagram.edges.push(Edge { from, to, kind, quiet: false, findings, severity, label, route: Vec::new() });
        }
    }
}

/// For each edge, the end that is a hub. An edge that a finding marks belongs to none.
pub fn hubs(diagram: &Diagram) -> Vec<Option<u32>> {
    let (mut waiters, mut awaited) = (vec![0; diagram.nodes.len()], vec![0; diagram.nodes.len()]);
    for edge in &diagram.edges {
        waiters[edge.to as usize] += 1;
        awaited[edge.from as usize] += 1;
    }
    let hub = |edge: &Edge| {
        let (waiters, awaited) = (waiters[edge.to as usize], awaited[edge.from as usize]);
        // Everything in a resource group waits for it, which tells the reader nothing.
        let enough = if diagram.nodes[edge.to as usize].family == Family::Group { 3 } else { HUB };
        if waiters >= enough { Some(edge.to) } else { (awaited >= 2 * HUB).then_some(edge.from) }
    };
    diagram.edges.iter().map(|edge| hub(edge).filter(|_| edge.findings.is_empty())).collect()
}

#[derive(Default)]
struct Mark {
    findings: Vec<u32>,
    severity: Option<Severity>,
    label: Option<String>,
}

struct Edges<'a> {
    diagram: &'a mut Diagram,
    drawn: &'a [Option<u32>],
    ends: Vec<(u32, u32, EdgeKind)>,
    /// Both written kinds are filed as references, since one line serves for both.
    index: FxHashMap<(u32, u32, EdgeKind), u32>,
    marks: FxHashMap<u32, Mark>,
}

impl Edges<'_> {
    /// Finds or adds the edge between the nodes drawn for two of the graph's.
    fn add(&mut self, from: u32, to: u32, kind: EdgeKind) -> Option<u32> {
        let (from, to) = (self.drawn[from as usize]?, self.drawn[to as usize]?);
        if from == to && matches!(self.diagram.nodes[from as usize].form, Form::Closed(_)) {
            return None;
        }
        let filed = if kind.is_written() { EdgeKind::Reference } else { kind };
        let number = *self.index.entry((from, to, filed)).or_insert(self.ends.len() as u32);
        match self.ends.get_mut(number as usize) {
            Some(known) => known.2 = known.2.min(kind),
            None => self.ends.push((from, to, kind)),
        }
        Some(number)
    }

    fn mark(&mut self, finding: &Finding, number: u32, numbers: &FxHashMap<&str, u32>, mode: Mode) {
        let ends = finding.links.iter().flat_map(|link| [&link.from, &link.to]);
        for address in finding.addresses.iter().chain(ends) {
            if let Some(node) = numbers.get(address.as_str()).and_then(|&node| self.drawn[node as usize]) {
                let node = &mut self.diagram.nodes[node as usize];
                note(&mut node.findings, &mut node.severity, number, finding.severity);
            }
        }

        let has = |kind| finding.links.iter().any(|link| link.kind == kind);
        let (hidden_loop, missing) = (has(LinkKind::Loop), has(LinkKind::Missing));
        let closed = finding.links.first().map(|link| &link.from) == finding.links.last().map(|link| &link.to);
        for (index, link) in finding.links.iter().enumerate() {
            let Some(&from) = numbers.get(link.from.as_str()) else { continue };
            let Some(to) = drawn_end(&finding.links, index, numbers) else { continue };
            let (kind, label) = match link.kind {
                LinkKind::Loop => (EdgeKind::Loop, Some("Azure needs".to_owned())),
                LinkKind::Missing if mode == Mode::ApplyOrder => {
                    (EdgeKind::Missing, Some("may start before".to_owned()))
                }
                LinkKind::Missing => (EdgeKind::Missing, Some("should wait for".to_owned())),
                // The weaker kind, so that an edge which the graph has keeps its own.
                LinkKind::Written if hidden_loop => (EdgeKind::DependsOn, Some("Terraform waits for".to_owned())),
                LinkKind::Written => (EdgeKind::DependsOn, (closed && !missing).then(|| cycle_label(finding, link))),
            };
            if let Some(edge) = self.add(from, to, kind) {
                let mark = self.marks.entry(edge).or_default();
                note(&mut mark.findings, &mut mark.severity, number, finding.severity);
                mark.label = mark.label.take().or(label);
            }
        }
    }
}

/// Where a link ends. A chain of links is followed through locals and the like, which this graph may lack.
fn drawn_end(links: &[Link], start: usize, numbers: &FxHashMap<&str, u32>) -> Option<u32> {
    let mut at = &links[start].from;
    for link in links[start..].iter().chain(&links[..start]) {
        (link.from == *at).then_some(())?;
        if let Some(&end) = numbers.get(link.to.as_str()) {
            return Some(end);
        }
        at = &link.to;
    }
    None
}

/// A cycle's evidence is the line that makes each of its edges, told from the one that waits.
fn cycle_label(finding: &Finding, link: &Link) -> String {
    match finding.evidence.iter().find(|evidence| evidence.label.split('`').nth(1) == Some(&link.from)) {
        Some(evidence) => format!("cycle, line {}", evidence.place.line),
        None => "cycle".to_owned(),
    }
}

fn note(findings: &mut Vec<u32>, gravest: &mut Option<Severity>, finding: u32, severity: Severity) {
    if findings.last() != Some(&finding) {
        findings.push(finding);
        *gravest = Some(gravest.map_or(severity, |gravest| gravest.min(severity)));
    }
}
