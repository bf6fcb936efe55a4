//! Which scope holds which?

use super::{Link, Shape, groups};

/// Parts are numbered: nodes, then frames, then the root, then groups.
pub struct Tree {
    pub root: u32,
    pub parent: Vec<u32>,
    pub children: Vec<Vec<u32>>,
}

impl Tree {
    pub fn new(shape: &Shape) -> Self {
        let (nodes, root) = (shape.nodes.len(), (shape.nodes.len() + shape.frames.len()) as u32);
        let around = shape.nodes.iter().chain(&shape.frames).chain([&None]);
        let parent: Vec<u32> = around.map(|frame| frame.map_or(root, |frame| nodes as u32 + frame)).collect();
        // A frame stands among its siblings where its first node does.
        let mut children = vec![Vec::new(); parent.len()];
        for mut part in 0..nodes as u32 {
            while part != root {
                let siblings: &mut Vec<u32> = &mut children[parent[part as usize] as usize];
                siblings.push(part);
                part = if siblings.len() == 1 { parent[part as usize] } else { root };
            }
        }
        Self { root, parent, children }
    }

    fn lineage(&self, part: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(part), |&part| (part != self.root).then(|| self.parent[part as usize]))
    }

    /// The two siblings that hold two different nodes.
    pub fn siblings(&self, a: u32, b: u32) -> (u32, u32) {
        let depths = (self.lineage(a).count(), self.lineage(b).count());
        let level = |part, own: usize, other| self.lineage(part).skip(own.saturating_sub(other));
        let mut pairs = level(a, depths.0, depths.1).zip(level(b, depths.1, depths.0));
        pairs.find(|&(a, b)| self.parent[a as usize] == self.parent[b as usize]).unwrap_or((a, b))
    }

    /// For each part, the edges among its children, by their positions there.
    pub fn inner_edges<'a>(&self, links: impl Iterator<Item = &'a Link>) -> Vec<Vec<(u32, u32)>> {
        let slot = self.slots();
        let mut edges = vec![Vec::new(); self.parent.len()];
        for link in links.filter(|link| link.from != link.to) {
            let (from, to) = self.siblings(link.from, link.to);
            edges[self.parent[from as usize] as usize].push((slot[from as usize], slot[to as usize]));
        }
        edges
    }

    /// Each part's position among its siblings.
    pub fn slots(&self) -> Vec<u32> {
        let mut slots = vec![0; self.parent.len()];
        self.children
            .iter()
            .flat_map(|children| children.iter().zip(0..))
            .for_each(|(&part, slot)| slots[part as usize] = slot);
        slots
    }

    /// Splits crowded scopes into groups.
    pub fn group(&mut self, links: &[Link]) {
        for (scope, edges) in self.inner_edges(links.iter()).iter().enumerate() {
            let count = self.children[scope].len();
            let Some(sets) = (count > groups::CROWDED).then(|| groups::split(count, edges)).flatten() else { continue };
            let mut made = vec![None; count];
            for (part, slot) in std::mem::take(&mut self.children[scope]).into_iter().zip(0..) {
                let home = match sets.size(slot) {
                    1 => scope as u32,
                    _ => *made[sets.find(slot) as usize].get_or_insert_with(|| self.add_group(scope)),
                };
                self.parent[part as usize] = home;
                self.children[home as usize].push(part);
            }
        }
    }

    fn add_group(&mut self, scope: usize) -> u32 {
        let group = self.parent.len() as u32;
        self.parent.push(scope as u32);
        self.children.push(Vec::new());
        self.children[scope].push(group);
        group
    }
}
