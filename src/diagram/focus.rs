//! Which nodes are ordered against the one in focus, and in which wave does each start?

use super::digraph::{Lists, positions, sequence};
use super::{Focus, Reach};
use crate::report::{EdgeKind, Graph};

/// For each node, whether it is in focus. `None` if the graph lacks the address.
///
/// What the focused node only *should* wait for is kept too, so that its findings stay in view.
pub fn kept(graph: &Graph, focus: &Focus) -> Option<Vec<bool>> {
    let within = |address: &str| {
        address.strip_prefix(&focus.address).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let centre: Vec<bool> = graph.nodes.iter().map(|node| within(&node.address)).collect();
    centre.contains(&true).then_some(())?;

    let mut kept = centre.clone();
    for reach in [Reach::Before, Reach::After] {
        if focus.reach != Reach::Both && focus.reach != reach {
            continue;
        }
        let steps = graph.edges.iter().filter_map(|edge| {
            let (near, far) = if reach == Reach::Before { (edge.from, edge.to) } else { (edge.to, edge.from) };
            kept[far as usize] |= centre[near as usize];
            (edge.kind != EdgeKind::Hidden).then_some((near, far))
        });
        let next = Lists::new(centre.len(), steps);
        let mut seen = centre.clone();
        let mut pending: Vec<u32> = (0..).zip(&centre).filter(|(_, centre)| **centre).map(|(node, _)| node).collect();
        while let Some(node) = pending.pop() {
            kept[node as usize] = true;
            pending.extend(next.of(node).iter().filter(|&&far| !std::mem::replace(&mut seen[far as usize], true)));
        }
    }
    Some(kept)
}

/// The earliest wave, from 1, in which Terraform may start each node, and whether a cycle had to be cut to say so.
pub fn waves(graph: &Graph) -> (Vec<u32>, bool) {
    let written = graph.edges.iter().filter(|edge| edge.kind != EdgeKind::Hidden);
    let edges: Vec<_> = written.map(|edge| (edge.from, edge.to)).collect();
    let order = sequence(graph.nodes.len(), &edges);
    let position = positions(&order);
    let cyclic = edges.iter().any(|&(from, to)| position[from as usize] <= position[to as usize]);

    let awaited = Lists::new(order.len(), edges.into_iter());
    let mut waves = vec![0; order.len()];
    for node in order {
        waves[node as usize] = 1 + awaited.of(node).iter().map(|&other| waves[other as usize]).max().unwrap_or(0);
    }
    (waves, cyclic)
}
