//! Terraform's edges.

use std::cell::RefCell;

use petgraph::graph::DiGraph;

use super::reach::Search;
use super::{Cause, Edge, Graph, index};
use crate::config::{Config, DeclKind, NodeId, Reference, ScopeId};
use crate::syntax::{Expr, ExprKind, Name};

impl Graph {
    pub fn new(config: &Config<'_>) -> Self {
        let count = config.nodes().len();
        let mut edges = DiGraph::with_capacity(count, count * 4);
        for _ in 0..count {
            edges.add_node(());
        }
        for node in config.nodes() {
            edges_of(config, node, &mut |edge| {
                edges.add_edge(index(edge.from), index(edge.to), edge);
            });
        }
        let mut rank = vec![0; count];
        let mut tangles = Vec::new();
        // Kosaraju's, because petgraph's Tarjan recurses.
        for (number, component) in petgraph::algo::kosaraju_scc(&edges).into_iter().enumerate() {
            component.iter().for_each(|node| rank[node.index()] = number as u32);
            if component.len() > 1 || edges.contains_edge(component[0], component[0]) {
                tangles.push(component.into_iter().map(|node| NodeId(node.index() as u32)).collect());
            }
        }
        Self { edges, rank, tangles, search: RefCell::new(Search::new(count)) }
    }
}

fn edges_of(config: &Config<'_>, node: NodeId, add: &mut impl FnMut(Edge)) {
    let (scope, decl) = (config.scope_of(node), config.decl(node));
    let plain = |from, to, cause, span| Edge { from, to, cause, span, key: None };
    if let Some(call) = config.scope(scope).call {
        let span = config.decl(call).header();
        add(plain(node, call, Cause::Start, span));
        add(plain(NodeId(call.0 + 1), node, Cause::End, span));
    }
    for reference in &decl.references {
        let to = config.target(scope, reference);
        let (from, cause) = origin(config, node, reference);
        // Terraform lets a block list itself in `depends_on`, and drops the edge.
        let tolerated = reference.may_be_own || reference.is_depends_on();
        if let Some(from) = from.filter(|&from| from != to || !tolerated) {
            let key = reference.key.filter(|_| config.decl(to).kind.is_resource()).and_then(key_text);
            add(Edge { from, to, cause, span: reference.span, key });
        }
    }
    match decl.kind {
        DeclKind::CallEnd => add(plain(node, NodeId(node.0 - 1), Cause::End, decl.header())),
        DeclKind::Import => {
            let to = decl.body().get("to").and_then(|to| config.node_named(ScopeId::ROOT, &to.names()));
            if let Some((resource, 0)) = to {
                add(plain(resource, node, Cause::Reference, decl.header()));
            }
        }
        kind if kind.is_resource() && decl.is_declared() => {
            if let Some(provider) = config.provider_of(node) {
                let span = decl.body().get("provider").map_or(decl.header(), |chosen| chosen.span);
                add(plain(node, provider, Cause::Provider, span));
            }
        }
        _ => {}
    }
}

/// The node that a reference holds back. An input orders only what uses its variable.
fn origin(config: &Config<'_>, node: NodeId, reference: &Reference<'_>) -> (Option<NodeId>, Cause) {
    if reference.is_depends_on() {
        return (Some(node), Cause::DependsOn);
    }
    if config.decl(node).kind != DeclKind::Call || matches!(reference.argument, "count" | "for_each") {
        return (Some(node), Cause::Reference);
    }
    match config.callee(node) {
        Some(callee) => (config.find(callee, (DeclKind::Variable, "var", reference.argument)), Cause::Reference),
        None => (Some(node), Cause::Possible),
    }
}

fn key_text(key: &Expr) -> Option<Name> {
    match &key.kind {
        ExprKind::Number(number) => Some(number.to_string().into()),
        _ => key.as_str().map(Name::from),
    }
}
