//! Cuts a shape into nested scopes, solves each, and joins their pieces of every edge.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scope::{Border, End, Item, Scope, Solution, Wire, solve};
use super::tree::Tree;
use super::{Geometry, Link, NODE, Shape};
use crate::diagram::digraph::{sequence, sort};
use crate::diagram::{Point, Rect, Wave};

/// Past this many edges, those into one node share a trunk.
const BUSY: usize = 80;
/// Past this many nodes, less time goes into untangling.
const LARGE: usize = 100;

pub fn lay_out(shape: &Shape) -> Geometry {
    if shape.nodes.is_empty() {
        return Geometry::default();
    }
    let mut tree = Tree::new(shape);
    if shape.waves.is_empty() {
        tree.group(&shape.links);
    }
    let mut nest = Nest::new(shape, tree);
    let paths: Vec<Path> = shape.links.iter().zip(0..).map(|(link, number)| nest.wire(link, number)).collect();
    nest.solve(nest.tree.root);
    nest.assemble(&paths)
}

/// The pieces of one edge from top to bottom, each a scope and one of its wires.
#[derive(Default)]
struct Path {
    pieces: Vec<(u32, u32)>,
    /// The edge points up, as most do.
    rises: bool,
}

/// What is known of a scope before those inside it are solved.
#[derive(Default)]
struct Draft {
    wires: Vec<Wire>,
    /// How many ports it has on top, and at the bottom.
    ports: [u32; 2],
    bundles: u32,
    solution: Rc<Solution>,
}

struct Nest<'a> {
    shape: &'a Shape,
    tree: Tree,
    slot: Vec<u32>,
    /// By part, less the number of nodes.
    drafts: Vec<Draft>,
    /// By scope and bundle: the bundle's number there, and its port. A bundle crosses one border only.
    bundles: FxHashMap<(u32, u32), (u32, Option<u32>)>,
    wires: FxHashMap<(u32, Wire), u32>,
    solved: FxHashMap<Scope, Rc<Solution>>,
}

impl<'a> Nest<'a> {
    /// Sorts each scope's children so that edges rise.
    fn new(shape: &'a Shape, mut tree: Tree) -> Self {
        let edges = tree.inner_edges(shape.links.iter().filter(|link| link.orders));
        for (children, edges) in tree.children.iter_mut().zip(&edges).skip(shape.nodes.len()) {
            *children = sequence(children.len(), edges).iter().map(|&slot| children[slot as usize]).collect();
            if !shape.waves.is_empty() {
                sort(children, &|node| shape.waves[node as usize].into());
            }
        }
        let drafts = (shape.nodes.len()..tree.parent.len()).map(|_| Draft::default()).collect();
        let (bundles, wires, solved) = Default::default();
        Self { shape, slot: tree.slots(), tree, drafts, bundles, wires, solved }
    }

    fn draft(&mut self, scope: u32) -> &mut Draft {
        &mut self.drafts[scope as usize - self.shape.nodes.len()]
    }

    fn solution(&self, scope: u32) -> &Solution {
        &self.drafts[scope as usize - self.shape.nodes.len()].solution
    }

    fn wire(&mut self, link: &Link, number: u32) -> Path {
        if link.from == link.to {
            return Path::default();
        }
        let (from, to) = self.tree.siblings(link.from, link.to);
        let (scope, rises) = (self.tree.parent[from as usize], self.slot[to as usize] < self.slot[from as usize]);
        let (upper, lower) = if rises { (link.to, link.from) } else { (link.from, link.to) };

        // Edges share a line only if they share an end, so that no reader can be misled.
        let shared = link.hub.or((self.shape.links.len() > BUSY && !link.marked).then_some(link.to));
        let bundle = match shared {
            Some(end) => {
                end << 4 | u32::from(link.hub.is_some()) << 3 | u32::from(end == upper) << 2 | u32::from(rises) << 1
            }
            None => number << 1 | 1,
        };

        let mut pieces = Vec::new();
        let upper = self.climb(upper, scope, Border::Bottom, bundle, link, &mut pieces);
        let middle = pieces.len();
        let lower = self.climb(lower, scope, Border::Top, bundle, link, &mut pieces);
        pieces.push(self.add_wire(scope, upper, lower, bundle, link, link.labelled));
        pieces[middle..].reverse();
        Path { pieces, rises }
    }

    /// Leads an edge from a node out through one border of each scope short of `top`, and returns its end in `top`.
    fn climb(
        &mut self,
        node: u32,
        top: u32,
        border: Border,
        bundle: u32,
        link: &Link,
        pieces: &mut Vec<(u32, u32)>,
    ) -> End {
        let mut end = End::Item { item: self.slot[node as usize], port: None };
        let mut scope = self.tree.parent[node as usize];
        while scope != top {
            let port = self.bundle(scope, bundle).1.unwrap_or_else(|| {
                let ports = &mut self.draft(scope).ports[border as usize];
                *ports += 1;
                *ports - 1
            });
            self.bundle(scope, bundle).1 = Some(port);
            let (upper, lower) = if border == Border::Top { (End::Port(port), end) } else { (end, End::Port(port)) };
            pieces.push(self.add_wire(scope, upper, lower, bundle, link, false));
            end = End::Item { item: self.slot[scope as usize], port: Some(port as i32) };
            scope = self.tree.parent[scope as usize];
        }
        end
    }

    fn bundle(&mut self, scope: u32, bundle: u32) -> &mut (u32, Option<u32>) {
        let count = &mut self.drafts[scope as usize - self.shape.nodes.len()].bundles;
        self.bundles.entry((scope, bundle)).or_insert_with(|| {
            *count += 1;
            (*count - 1, None)
        })
    }

    fn add_wire(&mut self, scope: u32, upper: End, lower: End, bundle: u32, link: &Link, labelled: bool) -> (u32, u32) {
        let wire = Wire { upper, lower, bundle: self.bundle(scope, bundle).0, quiet: link.hub.is_some(), labelled };
        let wires = &mut self.drafts[scope as usize - self.shape.nodes.len()].wires;
        let number = self.wires.entry((scope, wire)).or_insert_with(|| {
            wires.push(wire);
            wires.len() as u32 - 1
        });
        (scope, *number)
    }

    /// Recurses as deep as modules nest, which is limited.
    fn solve(&mut self, part: u32) {
        let nodes = self.shape.nodes.len() as u32;
        let children = self.tree.children[part as usize].clone();
        children.iter().filter(|&&child| child >= nodes).for_each(|&child| self.solve(child));

        // Now that the inner scopes are solved, a port's number can become its distance from the middle.
        let mut wires = std::mem::take(&mut self.draft(part).wires);
        for (end, border) in
            wires.iter_mut().flat_map(|wire| [(&mut wire.upper, Border::Bottom), (&mut wire.lower, Border::Top)])
        {
            if let End::Item { item, port: Some(port) } = end {
                let inner = self.solution(children[*item as usize]);
                *port = inner.ports[border as usize][*port as usize] - inner.size.x / 2;
            }
        }
        let item = |&child: &u32| {
            let size = if child < nodes { NODE } else { self.solution(child).size };
            Item { width: size.x, height: size.y, wave: self.shape.waves.get(child as usize).copied() }
        };
        let items = children.iter().map(item).collect();
        let (framed, thorough) = (part < self.tree.root, nodes as usize <= LARGE);
        let scope = Scope {
            items,
            wires,
            ports: self.draft(part).ports,
            framed,
            thorough,
            trunks: self.shape.links.len() > BUSY,
        };
        self.draft(part).solution = self.solved.entry(scope).or_insert_with_key(|scope| Rc::new(solve(scope))).clone();
    }

    fn assemble(&self, paths: &[Path]) -> Geometry {
        let (nodes, root) = (self.shape.nodes.len(), self.tree.root);
        let margin = if self.shape.waves.is_empty() { Point { x: 24, y: 24 } } else { Point { x: 96, y: 24 } };
        let inner = self.solution(root).size;
        let size = Point { x: margin.x + inner.x + 24, y: inner.y + 2 * margin.y };

        let mut rects = vec![Rect::default(); self.tree.parent.len()];
        (rects[root as usize].x, rects[root as usize].y) = (margin.x, margin.y);
        let moved = |rect: Rect, origin: Rect| Rect { x: rect.x + origin.x, y: rect.y + origin.y, ..rect };
        let mut pending = vec![root];
        while let Some(scope) = pending.pop() {
            for (&child, &rect) in self.tree.children[scope as usize].iter().zip(&self.solution(scope).items) {
                rects[child as usize] = moved(rect, rects[scope as usize]);
                pending.extend((child as usize >= nodes).then_some(child));
            }
        }

        let mut geometry = Geometry { size, ..Geometry::default() };
        for (path, link) in paths.iter().zip(&self.shape.links) {
            let (mut route, mut label) = (Vec::new(), None);
            for &(scope, wire) in &path.pieces {
                let (origin, solution) = (rects[scope as usize], self.solution(scope));
                for point in &solution.routes[wire as usize] {
                    extend(&mut route, Point { x: point.x + origin.x, y: point.y + origin.y });
                }
                label = label.or(solution.labels[wire as usize].map(|rect| moved(rect, origin)));
            }
            if path.rises {
                route.reverse();
            } else if link.from == link.to {
                let node = rects[link.from as usize];
                route = [(0, 18), (16, 18), (16, 38), (0, 38)]
                    .map(|(x, y)| Point { x: node.right() + x, y: node.y + y })
                    .into();
            }
            geometry.routes.push(route);
            geometry.labels.push(label);
        }

        for (&node, _) in self.tree.children[root as usize].iter().zip(&self.shape.waves) {
            let number = self.shape.waves[node as usize];
            let rect = Rect { x: 8, width: size.x - 16, ..rects[node as usize].grown(14) };
            match geometry.waves.last_mut().filter(|wave| wave.number == number) {
                Some(wave) => wave.rect = wave.rect.union(rect),
                None => geometry.waves.push(Wave { number, rect }),
            }
        }
        geometry.frames = rects[nodes..root as usize].to_vec();
        rects.truncate(nodes);
        geometry.nodes = rects;
        geometry
    }
}

/// Adds a point, so that a straight run stays one step.
fn extend(route: &mut Vec<Point>, point: Point) {
    match route.as_mut_slice() {
        [.., last] if *last == point => {}
        [.., before, last] if before.x == last.x && last.x == point.x => *last = point,
        _ => route.push(point),
    }
}
