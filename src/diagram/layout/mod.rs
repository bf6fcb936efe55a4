//! Where do the nodes go, and which way do the edges run?
//!
//! A layered layout, applied to one *scope* at a time from the inside out. A scope is the whole
//! picture, an open module, or a group of nodes that belong together; to the scope around it, it is
//! one large item with ports on its top and bottom. Items stand in rows. An edge crosses a row only
//! in a cell of its own, and moves sideways only in the empty channel between two rows, so it can
//! never pass through a node.
//!
//! This is not dagre or its port dugong, because those give each rank one row: 500 resources on a few
//! hubs come out over 200 times as wide as tall. Here workloads are grouped, wide ranks wrap, and the
//! edges of a hub share one trunk. Scopes of one shape, such as calls of one module, are solved once.

mod grid;
mod groups;
mod nest;
mod order;
mod place;
mod rows;
mod scope;
mod tree;

pub use nest::lay_out;

use super::{Diagram, EdgeKind, Point, Rect, Wave};

/// Every node has one size, so that no change of name moves anything.
const NODE: Point = Point { x: 216, y: 48 };
const LABEL: Point = Point { x: 132, y: 22 };
/// The height of the title of an open module.
pub const HEADER: i32 = 30;

/// All that a layout depends on.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// The frame around each node, and around each frame.
    nodes: Vec<Option<u32>>,
    frames: Vec<Option<u32>>,
    /// The number of each node's wave. Empty outside the apply-order view.
    waves: Vec<u32>,
    links: Vec<Link>,
}

#[derive(Debug, PartialEq, Eq)]
struct Link {
    from: u32,
    to: u32,
    /// Whether `to` should stand above `from`.
    orders: bool,
    marked: bool,
    labelled: bool,
    hub: Option<u32>,
}

#[derive(Default)]
pub struct Geometry {
    size: Point,
    nodes: Vec<Rect>,
    frames: Vec<Rect>,
    waves: Vec<Wave>,
    routes: Vec<Vec<Point>>,
    labels: Vec<Option<Rect>>,
}

impl Shape {
    /// Until [`Geometry::apply`], a node's `wave` is that wave's number.
    pub fn of(diagram: &Diagram, hubs: &[Option<u32>]) -> Self {
        let links = diagram.edges.iter().zip(hubs).map(|(edge, &hub)| Link {
            from: edge.from,
            to: edge.to,
            orders: edge.kind != EdgeKind::Loop,
            marked: !edge.findings.is_empty(),
            labelled: edge.label.is_some(),
            hub,
        });
        Self {
            nodes: diagram.nodes.iter().map(|node| node.frame).collect(),
            frames: diagram.frames.iter().map(|frame| frame.parent).collect(),
            waves: diagram.nodes.iter().filter_map(|node| node.wave).collect(),
            links: links.collect(),
        }
    }
}

impl Geometry {
    pub fn apply(&self, diagram: &mut Diagram) {
        (diagram.width, diagram.height) = (self.size.x, self.size.y);
        diagram.waves.clone_from(&self.waves);
        for (node, &rect) in diagram.nodes.iter_mut().zip(&self.nodes) {
            node.rect = rect;
            node.wave = node.wave.map(|number| self.waves.partition_point(|wave| wave.number < number) as u32);
        }
        diagram.frames.iter_mut().zip(&self.frames).for_each(|(frame, &rect)| frame.rect = rect);
        for ((edge, route), rect) in diagram.edges.iter_mut().zip(&self.routes).zip(&self.labels) {
            edge.route.clone_from(route);
            edge.label = edge.label.take().zip(*rect).map(|(label, rect)| super::Label { rect, ..label });
        }
    }
}
