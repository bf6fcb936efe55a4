//! Which edges do others imply?
//!
//! Whatever reached a node before the implied edges are dropped still reaches it afterwards, in a
//! graph with cycles too. Memory is linear in the graph.

use super::digraph::{Lists, positions, sequence};

/// For each `(waiter, awaited)` edge, whether a longer path joins the same two nodes. No pair may repeat.
pub fn implied(count: usize, edges: &[(u32, u32)]) -> Vec<bool> {
    let position = positions(&sequence(count, edges));
    let mut implied = vec![false; edges.len()];
    let mut edges: Vec<_> = edges.iter().map(|&(from, to)| (position[from as usize], position[to as usize])).collect();
    mark_descending(count, &edges, &mut implied);
    // The edges that close cycles all ascend, so they are a graph without cycles of their own.
    if edges.iter().any(|(from, to)| from < to) {
        let last = count as u32 - 1;
        edges.iter_mut().for_each(|edge| *edge = (last - edge.0, last - edge.1));
        mark_descending(count, &edges, &mut implied);
    }
    implied
}

/// Looks only at edges that lead to a lower number.
fn mark_descending(count: usize, edges: &[(u32, u32)], implied: &mut [bool]) {
    let descending = edges.iter().zip(0..).filter(|((from, to), _)| from > to);
    let leaving = Lists::new(count, descending.map(|(&(from, _), index)| (from, index)));
    let targets = |node: usize| leaving.of(node as u32).iter().map(|&edge| edges[edge as usize].1 as usize);

    // Only an edge that skips a level can be implied. Note the last such edge into each node.
    let (mut level, mut last_doubt) = (vec![0; count], vec![0; count]);
    for node in 0..count {
        level[node] = targets(node).map(|target| level[target] + 1).max().unwrap_or(0);
        targets(node).filter(|&target| level[target] + 1 < level[node]).for_each(|target| last_doubt[target] = node);
    }
    let doubted: Vec<usize> = (0..count).filter(|&node| last_doubt[node] > 0).collect();

    // One bit for each of a batch of those nodes, carried only as far as an edge asks about one.
    let (mut own, mut reached) = (vec![0u128; count], vec![0u128; count]);
    for batch in doubted.chunks(u128::BITS as usize) {
        batch.iter().enumerate().for_each(|(bit, &node)| own[node] = 1 << bit);
        let window = batch[0]..=batch.iter().map(|&node| last_doubt[node]).max().unwrap_or(0);
        for node in window.clone() {
            let indirect = targets(node).fold(0, |bits, target| bits | reached[target]);
            reached[node] = indirect;
            for (&edge, target) in leaving.of(node as u32).iter().zip(targets(node)) {
                implied[edge as usize] |= own[target] & indirect != 0;
                reached[node] |= own[target];
            }
        }
        own[window.clone()].fill(0);
        reached[window].fill(0);
    }
}
