//! Edges between the nodes that are shown, through those that are not.

use super::reach::Next;
use super::{Cause, Graph};
use crate::config::NodeId;

const MOST_EDGES: usize = 2_000_000;
const MOST_STEPS: usize = 60_000_000;

/// Who waits, for what, and whether only a `depends_on` leads there.
type Wait = (NodeId, NodeId, bool);

/// The last answer, with all that it rests on. Few keystrokes change that, and modules can make the answer dear.
#[derive(Default)]
pub struct Collapser {
    question: Question,
    answer: Option<Vec<Wait>>,
}

#[derive(Default, PartialEq)]
struct Question {
    edges: Vec<Wait>,
    shown: Vec<bool>,
    bounded: bool,
}

impl Collapser {
    /// From each shown node to the nearest shown ones that it waits for. If `bounded`, `None` where those are too many.
    pub fn collapse(&mut self, graph: &Graph, shown: Vec<bool>, bounded: bool) -> Option<&[Wait]> {
        let edges = graph.edges().map(|edge| (edge.from, edge.to, edge.cause == Cause::DependsOn)).collect();
        let question = Question { edges, shown, bounded };
        if self.answer.is_none() || question != self.question {
            self.answer = graph.collapsed(&question.shown, bounded);
            self.question = question;
        }
        self.answer.as_deref()
    }
}

impl Graph {
    fn collapsed(&self, shown: &[bool], bounded: bool) -> Option<Vec<Wait>> {
        let (mut waits, mut steps) = (Vec::new(), 0);
        // For each node, the last one that was found to wait for it.
        let mut waiters = vec![None; shown.len()];
        for from in (0..shown.len() as u32).filter(|&node| shown[node as usize]).map(NodeId) {
            if bounded && (waits.len() > MOST_EDGES || steps > MOST_STEPS) {
                return None;
            }
            let mut found: Vec<u32> = Vec::new();
            let mut meet = |to: NodeId, explicit| {
                steps += 1;
                if !shown[to.0 as usize] {
                    return Next::Follow;
                }
                if waiters[to.0 as usize].replace(from) != Some(from) {
                    found.push(to.0 << 1 | u32::from(explicit));
                }
                Next::Skip
            };
            // What a reference reaches is met first, so that it is never put down to a `depends_on`.
            let mut listed = Vec::new();
            self.explore([from], |edge| {
                if edge.cause != Cause::DependsOn {
                    return meet(edge.to, false);
                }
                listed.push(edge.to);
                Next::Skip
            });
            listed.retain(|&to| matches!(meet(to, true), Next::Follow));
            self.explore(listed, |edge| meet(edge.to, true));
            // There can be thousands, so they are packed for a sort of plain numbers.
            found.sort_unstable();
            waits.extend(found.into_iter().map(|packed| (from, NodeId(packed >> 1), packed & 1 == 1)));
        }
        Some(waits)
    }
}
