//! Edges between the nodes that are shown, through those that are not.

use super::reach::Next;
use super::{Cause, Graph};
use crate::config::NodeId;
use crate::sorting::Arrange;

impl Graph {
    /// The nearest shown nodes that `from` waits for, each with whether only a `depends_on` leads there.
    pub fn collapsed(&self, from: NodeId, shown: impl Fn(NodeId) -> bool) -> Vec<(NodeId, bool)> {
        let mut found = Vec::new();
        let mut behind_depends_on = Vec::new();
        self.explore([from], |edge| {
            let explicit = edge.cause == Cause::DependsOn;
            if shown(edge.to) {
                found.push((edge.to, explicit));
            } else if explicit {
                behind_depends_on.push(edge.to);
            } else {
                return Next::Follow;
            }
            Next::Skip
        });
        self.explore(behind_depends_on, |edge| {
            found.extend(shown(edge.to).then_some((edge.to, true)));
            if shown(edge.to) { Next::Skip } else { Next::Follow }
        });
        found.arrange();
        found.dedup_by_key(|(node, _)| *node);
        found
    }
}
