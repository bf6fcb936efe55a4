//! Which items of a crowded scope belong together?
//!
//! An estate is many small workloads that share a few hubs. Laid out as one graph, the workloads
//! interleave; laid out one by one, they can be shelved like books.

use crate::diagram::digraph::{Sets, sorted};

/// A scope with no more items than this reads well as one graph.
pub const CROWDED: usize = 60;
/// A cluster of fewer items than this joins its neighbour, whatever that one's size.
const SMALL: u32 = 4;
/// Two larger clusters join only if they make no more items than this.
const WORKLOAD: u32 = 16;

/// Sets of items to lay out on their own, or `None` if the scope does not come apart.
pub fn split(count: usize, edges: &[(u32, u32)]) -> Option<Sets> {
    let mut degree = vec![0; count];
    edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|item| degree[item as usize] += 1);
    let hub = (count.isqrt() / 2).max(10);
    let is_local = |&(a, b): &(u32, u32)| degree[a as usize] < hub && degree[b as usize] < hub;
    let local: Vec<_> = edges.iter().copied().filter(is_local).collect();

    let comes_apart = |sets: &Sets| {
        let mut sizes = (0..count as u32).filter(|&item| sets.find(item) == item).map(|item| sets.size(item));
        sizes.clone().filter(|&size| size > 1).count() > 1 && sizes.all(|size| size as usize * 4 <= count * 3)
    };

    let mut islands = Sets::new(count);
    local.iter().for_each(|&(a, b)| islands.join(a, b));
    if comes_apart(&islands) {
        return Some(islands);
    }

    // People write related blocks near each other, so the shortest edges in the text bind first.
    let mut clusters = Sets::new(count);
    for edge in sorted(local.len(), &|edge| local[edge as usize].0.abs_diff(local[edge as usize].1).into()) {
        let (a, b) = local[edge as usize];
        let sizes = (clusters.size(a), clusters.size(b));
        if sizes.0.min(sizes.1) < SMALL || sizes.0 + sizes.1 <= WORKLOAD {
            clusters.join(a, b);
        }
    }
    let cut = local.iter().filter(|&&(a, b)| clusters.find(a) != clusters.find(b)).count();
    (comes_apart(&clusters) && cut * 4 <= local.len()).then_some(clusters)
}
