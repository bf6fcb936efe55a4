//! Which items of a crowded scope belong together?
//!
//! An estate is many small workloads that share a few hubs. Laid out as one graph, the workloads
//! interleave; laid out one by one, they can be shelved like books.

use crate::diagram::digraph::{Lists, Sets, sorted};

/// A scope with no more items than this reads well as one graph.
pub const CROWDED: usize = 40;
/// A cluster of fewer items than this joins its neighbour, whatever that one's size.
const SMALL: u32 = 4;
/// Two larger clusters join only if they make no more items than this.
const WORKLOAD: u32 = 16;
/// An item with neighbours in this many other clusters is shared among them, and belongs to none.
const SHARED: usize = 4;

/// Sets of items to lay out on their own, or `None` if the scope does not come apart.
pub fn split(count: usize, edges: &[(u32, u32)]) -> Option<Sets> {
    let neighbours = Lists::new(count, edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]));
    let busy = (count.isqrt() / 2).max(10);
    let mut is_hub: Vec<bool> = (0..count as u32).map(|item| neighbours.of(item).len() >= busy).collect();
    let without = |is_hub: &[bool]| -> Vec<_> {
        edges.iter().copied().filter(|&(a, b)| !is_hub[a as usize] && !is_hub[b as usize]).collect()
    };

    let draft = clusters(count, &without(&is_hub));
    let mut counted_for = vec![u32::MAX; count];
    for item in 0..count as u32 {
        let others = neighbours.of(item).iter().map(|&other| draft.find(other));
        let others = others.filter(|&other| other != draft.find(item) && draft.size(other) >= SMALL);
        is_hub[item as usize] |=
            others.filter(|&other| std::mem::replace(&mut counted_for[other as usize], item) != item).count() >= SHARED;
    }
    let local = without(&is_hub);
    // Where most edges touch a hub, what is left are scraps and not workloads.
    if local.len() * 2 < edges.len() {
        return None;
    }

    let comes_apart = |sets: &Sets| {
        let cut = local.iter().filter(|&&(a, b)| sets.find(a) != sets.find(b)).count();
        let mut sizes = (0..count as u32).filter(|&item| sets.find(item) == item).map(|item| sets.size(item));
        cut * 8 <= local.len()
            && sizes.clone().filter(|&size| size > 1).count() > 2
            && sizes.all(|size| size as usize * 4 <= count * 3)
    };
    Some(clusters(count, &local)).filter(comes_apart).or_else(|| {
        let mut islands = Sets::new(count);
        local.iter().for_each(|&(a, b)| islands.join(a, b));
        Some(islands).filter(comes_apart)
    })
}

/// People write related blocks near each other, so the edges that are shortest in the text bind first.
fn clusters(count: usize, edges: &[(u32, u32)]) -> Sets {
    let mut clusters = Sets::new(count);
    for edge in sorted(edges.len(), &|edge| edges[edge as usize].0.abs_diff(edges[edge as usize].1).into()) {
        let (a, b) = edges[edge as usize];
        let sizes = (clusters.size(a), clusters.size(b));
        if sizes.0.min(sizes.1) < SMALL || sizes.0 + sizes.1 <= WORKLOAD {
            clusters.join(a, b);
        }
    }
    clusters
}
