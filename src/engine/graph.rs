//! The graph as it is reported, and the chain behind an edge.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Session;
use crate::config::{Config, DeclKind, NodeId};
use crate::eval::Evaluator;
use crate::graph;
use crate::report::{Detail, Edge, EdgeKind, Graph, LinkKind, Module, Node, NodeKind, Step};
use crate::rules::{Party, Results};
use crate::source::line_around;

fn kind(config: &Config<'_>, node: NodeId, detail: Option<Detail>) -> Option<NodeKind> {
    let kind = match config.decl(node).kind {
        _ if config.is_placeholder(node) => return Some(NodeKind::Placeholder),
        DeclKind::Resource => return Some(NodeKind::Resource),
        DeclKind::Data => return Some(NodeKind::Data),
        DeclKind::Ephemeral => return Some(NodeKind::Ephemeral),
        DeclKind::Variable => NodeKind::Variable,
        DeclKind::Local => NodeKind::Local,
        DeclKind::Output => NodeKind::Output,
        DeclKind::Provider => NodeKind::Provider,
        DeclKind::Call if detail.is_none() => NodeKind::Variable,
        DeclKind::CallEnd if detail.is_none() => NodeKind::Output,
        DeclKind::Call | DeclKind::CallEnd | DeclKind::Import | DeclKind::Check => return None,
    };
    (detail != Some(Detail::Resources)).then_some(kind)
}

impl Session {
    /// Where collapsing would multiply the edges past a bound, every node stays, a module's start and end too.
    pub fn graph(&self, detail: Detail) -> Graph {
        self.graph_at(Some(detail)).or_else(|| self.graph_at(None)).unwrap_or_default()
    }

    fn graph_at(&self, detail: Option<Detail>) -> Option<Graph> {
        let Results { config, graph, findings, .. } = self.analysis.results();
        let evaluator = Evaluator::new(config);
        let mut report = Graph::default();
        // A loop among locals or outputs alone would vanish with them.
        let marked: FxHashSet<NodeId> =
            findings.iter().flat_map(|finding| &finding.links).filter_map(|(from, ..)| from.node()).collect();
        let module_of = |node| config.scope_of(node).0.checked_sub(1);
        let mut numbers = vec![None; config.nodes().len()];
        for node in config.nodes() {
            let Some(kind) =
                kind(config, node, detail.map(|it| if marked.contains(&node) { Detail::Everything } else { it }))
            else {
                continue;
            };
            let decl = config.decl(node);
            let (type_name, name) = match decl.kind {
                DeclKind::Provider => ("provider".to_owned(), decl.address()["provider.".len()..].to_owned()),
                _ => (decl.type_name.to_owned(), decl.name.to_owned()),
            };
            let instances =
                if decl.kind.is_resource() || kind == NodeKind::Placeholder { evaluator.count(node) } else { Some(1) };
            numbers[node.0 as usize] = Some(report.nodes.len() as u32);
            let side = match decl.kind {
                DeclKind::Call if kind != NodeKind::Placeholder => " (start)",
                DeclKind::CallEnd => " (end)",
                _ => "",
            };
            report.nodes.push(Node {
                address: config.address(node) + side,
                kind,
                type_name,
                name,
                module: module_of(node),
                instances,
                place: self.place(decl.span),
            });
        }
        for call in config.scopes.iter().filter_map(|scope| scope.call) {
            let decl = config.decl(call);
            let (instances, place) = (evaluator.count(call), self.place(decl.span));
            report.modules.push(Module {
                address: config.address(call),
                name: decl.name.to_owned(),
                parent: module_of(call),
                instances,
                place,
            });
        }
        let number = |node: NodeId| numbers[node.0 as usize];
        let shown = numbers.iter().map(Option::is_some).collect();
        let edge = |&(from, to, explicit)| {
            let kind = if explicit { EdgeKind::DependsOn } else { EdgeKind::Reference };
            Some(Edge { from: number(from)?, to: number(to)?, kind })
        };
        report
            .edges
            .extend(self.collapser.borrow_mut().collapse(graph, shown, detail.is_some())?.iter().filter_map(edge));
        self.add_hidden(&mut report, number);
        Some(report)
    }

    /// Adds what only the findings know: resources that a log names, and Azure's needs.
    fn add_hidden(&self, report: &mut Graph, number: impl Fn(NodeId) -> Option<u32>) {
        let findings = &self.analysis.results().findings;
        let mut logged = FxHashMap::default();
        for party in findings.iter().flat_map(|finding| &finding.parties) {
            let Party::Logged(address, span) = party else { continue };
            logged.entry(address).or_insert_with(|| {
                let mut names = address.rsplit('.').map(str::to_owned);
                let (name, type_name) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
                let place = self.place(*span);
                report.nodes.push(Node {
                    address: address.clone(),
                    kind: NodeKind::Placeholder,
                    type_name,
                    name,
                    module: None,
                    instances: None,
                    place,
                });
                report.nodes.len() as u32 - 1
            });
        }
        let end = |party: &Party| match party {
            Party::Node(node) => number(*node),
            Party::Logged(address, _) => logged.get(address).copied(),
        };
        let mut seen = FxHashSet::default();
        for (from_party, to_party, link) in findings.iter().flat_map(|finding| &finding.links) {
            let Some((from, to)) = end(from_party).zip(end(to_party)) else { continue };
            let kind = if *link == LinkKind::Written { EdgeKind::Reference } else { EdgeKind::Hidden };
            let known = kind == EdgeKind::Reference && from_party.node().and(to_party.node()).is_some();
            if !known && seen.insert((from, to, kind)) {
                report.edges.push(Edge { from, to, kind });
            }
        }
    }

    /// The shortest chain by which one address waits for another.
    pub fn why(&self, from: &str, to: &str) -> Option<Vec<Step>> {
        let Results { config, graph, .. } = self.analysis.results();
        let chain = graph.chain(self.end_of(config.node_at(from)?), config.node_at(to)?)?;
        // Between modules, the first and last edges say only what each of them holds.
        let start = chain.iter().take_while(|edge| edge.cause == graph::Cause::End).count();
        let end = chain.len() - chain.iter().rev().take_while(|edge| edge.cause == graph::Cause::Start).count();
        Some(self.steps(chain.get(start..end).filter(|rest| !rest.is_empty()).unwrap_or(&chain)))
    }

    /// For a module, the node that waits for all of it; any other node is its own end.
    pub(super) fn end_of(&self, node: NodeId) -> NodeId {
        NodeId(node.0 + u32::from(self.analysis.results().config.callee(node).is_some()))
    }

    pub(super) fn steps(&self, chain: &[&graph::Edge]) -> Vec<Step> {
        const LONGEST_LINE: usize = 200;
        let config = &self.analysis.results().config;
        let step = |edge: &&graph::Edge| {
            let text = &self.workspace().files[edge.span.file as usize].text;
            let line = text[line_around(text, edge.span.start as usize)].trim();
            let line = line[..line.floor_char_boundary(LONGEST_LINE)].to_owned();
            Step { from: config.address(edge.from), to: config.address(edge.to), place: self.place(edge.span), line }
        };
        chain.iter().map(step).collect()
    }
}
