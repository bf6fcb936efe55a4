//! Small tools for graphs whose nodes are the numbers below some count. None of them recurses.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A list of numbers for each node, all in one allocation.
pub struct Lists {
    starts: Vec<u32>,
    values: Vec<u32>,
}

impl Lists {
    /// Files each value under its node, keeping their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        Self::from_pairs(count, &pairs.collect::<Vec<_>>())
    }

    fn from_pairs(count: usize, pairs: &[(u32, u32)]) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.iter().for_each(|&(node, _)| starts[node as usize] += 1);
        (0..count).for_each(|node| starts[node + 1] += starts[node]);
        let mut values = vec![0; pairs.len()];
        for &(node, value) in pairs.iter().rev() {
            starts[node as usize] -= 1;
            values[starts[node as usize] as usize] = value;
        }
        Self { starts, values }
    }

    pub fn of(&self, node: u32) -> &[u32] {
        &self.values[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

/// A stable sort by a number. Layout sorts so much that it has this one beside [`crate::sorting`].
pub fn sort(items: &mut [u32], key: &dyn Fn(u32) -> i64) {
    let mut keyed: Vec<_> = items.iter().zip(0u32..).map(|(&item, index)| (key(item), index, item)).collect();
    keyed.sort_unstable();
    items.iter_mut().zip(keyed).for_each(|(slot, (_, _, item))| *slot = item);
}

/// The numbers below `count`, sorted.
pub fn sorted(count: usize, key: &dyn Fn(u32) -> i64) -> Vec<u32> {
    let mut items: Vec<u32> = (0..count as u32).collect();
    sort(&mut items, key);
    items
}

/// Where each number stands in `order`.
pub fn positions(order: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&node, position)| positions[node as usize] = position);
    positions
}

/// The nodes, each after those that it waits for, and otherwise by number. An edge is `(waiter, awaited)`.
///
/// Only an edge on a cycle is ever disobeyed, and few of those are.
pub fn sequence(count: usize, edges: &[(u32, u32)]) -> Vec<u32> {
    let edges = || edges.iter().copied().filter(|(from, to)| from != to);
    let waiters = Lists::new(count, edges().map(|(from, to)| (to, from)));
    let mut unmet = vec![0i32; count];
    edges().for_each(|(from, _)| unmet[from as usize] += 1);

    let mut ready: BinaryHeap<_> = (0..count as u32).filter(|&node| unmet[node as usize] == 0).map(Reverse).collect();
    let mut knots = None;
    let mut order = Vec::with_capacity(count);
    while order.len() < count {
        let next = ready.pop().map(|Reverse(node)| node).or_else(|| {
            let knots = knots.get_or_insert_with(|| cut_order(count, &edges().collect::<Vec<_>>(), &waiters, &unmet));
            knots.find(|&node| unmet[node as usize] > 0)
        });
        let Some(node) = next else { break };
        unmet[node as usize] = -1;
        order.push(node);
        for &waiter in waiters.of(node) {
            unmet[waiter as usize] -= 1;
            if unmet[waiter as usize] == 0 {
                ready.push(Reverse(waiter));
            }
        }
    }
    order
}

/// The order in which to let nodes go first although they still wait: knot by knot from the
/// earliest, and within a knot those that hold up the most and wait for the least.
fn cut_order(count: usize, edges: &[(u32, u32)], waiters: &Lists, unmet: &[i32]) -> std::vec::IntoIter<u32> {
    let mut graph = petgraph::Graph::<(), ()>::with_capacity(count, edges.len());
    (0..count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges);
    let mut knot_of = vec![0; count];
    for (knot, number) in petgraph::algo::kosaraju_scc(&graph).iter().zip(0i64..) {
        knot.iter().for_each(|node| knot_of[node.index()] = number);
    }
    let burden = |node: u32| i64::from(unmet[node as usize]) - waiters.of(node).len() as i64;
    sorted(count, &|node| (knot_of[node as usize] << 32) + burden(node)).into_iter()
}

/// Disjoint sets that know their sizes.
pub struct Sets {
    parent: Vec<u32>,
    size: Vec<u32>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { parent: (0..count as u32).collect(), size: vec![1; count] }
    }

    pub fn find(&self, mut node: u32) -> u32 {
        while self.parent[node as usize] != node {
            node = self.parent[node as usize];
        }
        node
    }

    pub fn size(&self, node: u32) -> u32 {
        self.size[self.find(node) as usize]
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a) as usize, self.find(b) as usize);
        if a != b {
            let (large, small) = if self.size[a] < self.size[b] { (b, a) } else { (a, b) };
            self.parent[small] = large as u32;
            self.size[large] += self.size[small];
        }
    }
}
