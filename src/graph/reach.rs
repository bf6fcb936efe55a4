//! Whether one node waits for another, and by which chain.

use petgraph::graph::EdgeIndex;
use petgraph::visit::EdgeRef;

use super::{Edge, Graph, index};
use crate::config::NodeId;

/// Room for a breadth-first search, kept so that thousands of small searches allocate nothing.
pub(super) struct Search {
    /// The search that last saw each node, and the edge that it came by.
    seen: Vec<(u32, EdgeIndex)>,
    queue: Vec<NodeId>,
    round: u32,
}

impl Search {
    pub fn new(nodes: usize) -> Self {
        Self { seen: vec![(0, EdgeIndex::end()); nodes], queue: Vec::new(), round: 0 }
    }
}

/// What a search does with an edge.
pub(super) enum Next {
    Follow,
    Skip,
    Stop,
}

impl Graph {
    /// Whether `from` cannot start until `to` is done.
    pub fn waits_for(&self, from: NodeId, to: NodeId) -> bool {
        self.waits_for_instance(from, to, None)
    }

    /// The same for one instance of `to`: an edge that names another key does not count.
    pub fn waits_for_instance(&self, from: NodeId, to: NodeId, key: Option<&str>) -> bool {
        self.last_edge(from, to, |edge| edge.to != to || edge.takes_in(key)).is_some()
    }

    /// Whether `from` waits by way of any edge that is wanted. One search serves however many targets there are.
    pub fn waits_by(&self, from: NodeId, wanted: impl Fn(&Edge) -> bool) -> bool {
        self.explore([from], |edge| if wanted(edge) { Next::Stop } else { Next::Follow }).is_some()
    }

    /// The shortest chain by which `from` waits for `to`.
    pub fn chain(&self, from: NodeId, to: NodeId) -> Option<Vec<&Edge>> {
        self.chain_by(from, to, |_| true)
    }

    pub(super) fn chain_by(&self, from: NodeId, to: NodeId, usable: impl Fn(&Edge) -> bool) -> Option<Vec<&Edge>> {
        let last = self.last_edge(from, to, usable)?;
        let search = self.search.borrow();
        let before = |edge: &&Edge| (edge.from != from).then(|| &self.edges[search.seen[edge.from.0 as usize].1]);
        let mut chain: Vec<_> = std::iter::successors(Some(last), before).collect();
        chain.reverse();
        Some(chain)
    }

    fn last_edge(&self, from: NodeId, to: NodeId, usable: impl Fn(&Edge) -> bool) -> Option<&Edge> {
        let floor = self.rank[to.0 as usize];
        if self.rank[from.0 as usize] < floor {
            return None;
        }
        self.explore([from], |edge| match edge {
            _ if self.rank[edge.to.0 as usize] < floor || !usable(edge) => Next::Skip,
            _ if edge.to == to => Next::Stop,
            _ => Next::Follow,
        })
    }

    /// Offers `visit` every edge out of every node reached, nearest first. Gives the edge at which it stopped.
    pub(super) fn explore(
        &self,
        starts: impl IntoIterator<Item = NodeId>,
        mut visit: impl FnMut(&Edge) -> Next,
    ) -> Option<&Edge> {
        let Search { seen, queue, round } = &mut *self.search.borrow_mut();
        *round += 1;
        queue.clear();
        queue.extend(starts);
        queue.iter().for_each(|start| seen[start.0 as usize].0 = *round);
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            for link in self.edges.edges(index(node)) {
                let edge = link.weight();
                match visit(edge) {
                    Next::Stop => return Some(edge),
                    Next::Follow if seen[edge.to.0 as usize].0 != *round => {
                        seen[edge.to.0 as usize] = (*round, link.id());
                        queue.push(edge.to);
                    }
                    _ => {}
                }
            }
        }
        None
    }
}
