//! What waits for what, as Terraform would decide it.
//!
//! Edges come from syntax alone: a reference in a branch that is never taken still orders two
//! resources. This module therefore never evaluates anything, and knows nothing of Azure.
//!
//! Locals, variables and outputs stay in the graph as nodes, so that a finding can show the chain
//! by which one resource reaches another.

mod build;
mod collapse;
mod cycles;
mod flow;
mod reach;

use std::cell::RefCell;

pub use collapse::Collapser;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::config::NodeId;
use crate::source::Span;
use crate::syntax::Name;

/// Why one node waits for another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Reference,
    DependsOn,
    /// An argument of a module out of view, which may or may not reach the output in question.
    Possible,
    Provider,
    /// Everything in a module waits for the module's start.
    Start,
    /// A module's end waits for everything in it.
    End,
}

#[derive(Debug, Clone)]
pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub cause: Cause,
    /// The text that makes it.
    pub span: Span,
    /// Only this instance is waited for.
    pub key: Option<Name>,
}

impl Edge {
    /// Whether the instance of `to` with this key is among those waited for.
    pub fn takes_in(&self, key: Option<&str>) -> bool {
        key.is_none() || self.key.is_none() || self.key.as_deref() == key
    }
}

pub struct Graph {
    edges: DiGraph<(), Edge>,
    /// Each node's component, numbered so that none waits for a higher one.
    rank: Vec<u32>,
    /// The nodes of each component that holds a loop.
    tangles: Vec<Vec<NodeId>>,
    search: RefCell<reach::Search>,
}

impl Graph {
    /// What a node waits for directly.
    pub fn edges_from(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        self.edges.edges(index(node)).map(|edge| edge.weight())
    }

    /// What waits for a node directly.
    pub fn edges_to(&self, node: NodeId) -> impl Iterator<Item = &Edge> {
        self.edges.edges_directed(index(node), petgraph::Incoming).map(|edge| edge.weight())
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.edge_references().map(|edge| &self.edges[edge.id()])
    }
}

fn index(node: NodeId) -> NodeIndex {
    NodeIndex::new(node.0 as usize)
}
