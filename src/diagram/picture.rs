//! A laid-out graph: all that drawing needs, in whole pixels with the origin at the top left.
//!
//! What is created first stands at the top, and an edge points from the one that waits to the one
//! waited for. Every string may hold the user's text.

use serde::{Deserialize, Serialize};

use super::{Family, Mode, enclosing_modules};
use crate::report::{NodeKind, Severity};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagram {
    pub mode: Mode,
    pub width: i32,
    pub height: i32,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Open modules. A parent comes before its children.
    pub frames: Vec<Frame>,
    /// The bands of the apply-order view, first to last.
    pub waves: Vec<Wave>,
    /// The addresses that are inside a closed module or out of focus.
    pub unseen: Vec<String>,
    /// For each finding, the addresses that it involves.
    pub involved: Vec<Vec<String>>,
    /// The address in focus, unless the graph lacks it.
    pub focus: Option<String>,
    /// What a reader must know in order not to misread the picture.
    pub caveat: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    pub address: String,
    pub name: String,
    pub type_name: String,
    pub form: Form,
    pub family: Family,
    /// `None` where the number is unknown.
    pub instances: Option<u32>,
    /// An index into [`Diagram::frames`].
    pub frame: Option<u32>,
    /// An index into [`Diagram::waves`].
    pub wave: Option<u32>,
    /// The findings that involve it, by index.
    pub findings: Vec<u32>,
    /// The gravest of them.
    pub severity: Option<Severity>,
    pub rect: Rect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Single(NodeKind),
    /// A closed module, and how many nodes it holds.
    Closed(u32),
}

/// `from` waits for `to`, or should. Both index [`Diagram::nodes`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
    /// It belongs to a hub, and is toned down.
    pub quiet: bool,
    /// The findings that mark it, by index.
    pub findings: Vec<u32>,
    /// The gravest of them.
    pub severity: Option<Severity>,
    pub label: Option<Label>,
    /// From `from` to `to`. A slanted step stands for a curve that leaves and arrives vertically.
    pub route: Vec<Point>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum EdgeKind {
    Reference,
    DependsOn,
    /// Azure needs it, and Terraform cannot have it, since it would close a loop.
    Loop,
    /// Terraform lacks it, so the two can start in the wrong order.
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub text: String,
    pub rect: Rect,
}

/// The box of an open module.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    pub address: String,
    pub name: String,
    pub parent: Option<u32>,
    pub instances: Option<u32>,
    pub rect: Rect,
}

/// Things that Terraform may start at the same time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wave {
    /// From 1. Focus can leave gaps.
    pub number: u32,
    pub rect: Rect,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Diagram {
    pub fn bounds(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// Every node and open module.
    pub fn drawn(&self) -> impl Iterator<Item = (&String, Rect)> {
        let nodes = self.nodes.iter().map(|node| (&node.address, node.rect));
        nodes.chain(self.frames.iter().map(|frame| (&frame.address, frame.rect)))
    }

    /// The node that stands for an address: itself, or the closed module around it.
    pub fn node_for(&self, address: &str) -> Option<usize> {
        let find = |address: &str| self.nodes.iter().position(|node| node.address == address);
        find(address).or_else(|| enclosing_modules(address).find_map(find))
    }

    /// The room that an address takes: its module box, its node, or the closed module around it.
    pub fn rect_of(&self, address: &str) -> Option<Rect> {
        let frame = self.frames.iter().find(|frame| frame.address == address);
        frame.map(|frame| frame.rect).or_else(|| Some(self.nodes[self.node_for(address)?].rect))
    }

    /// Whether a drawn module is open. `None` for any other address.
    pub fn is_open(&self, address: &str) -> Option<bool> {
        let is_closed = self.nodes.iter().any(|node| node.address == address && matches!(node.form, Form::Closed(_)));
        (is_closed || self.frames.iter().any(|frame| frame.address == address)).then_some(!is_closed)
    }
}

impl EdgeKind {
    /// Whether Terraform has this edge.
    pub fn is_written(self) -> bool {
        matches!(self, Self::Reference | Self::DependsOn)
    }
}

impl Rect {
    /// The smallest rectangle that holds two points.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point { x: self.x + self.width / 2, y: self.y + self.height / 2 }
    }

    /// Whether the two share more than a border.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn contains(self, other: Self) -> bool {
        self.x <= other.x && other.right() <= self.right() && self.y <= other.y && other.bottom() <= self.bottom()
    }

    pub fn union(self, other: Self) -> Self {
        let low = Point { x: self.x.min(other.x), y: self.y.min(other.y) };
        Self::spanning(low, Point { x: self.right().max(other.right()), y: self.bottom().max(other.bottom()) })
    }

    /// Larger by `margin` on every side.
    pub fn grown(self, margin: i32) -> Self {
        Self {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2 * margin,
            height: self.height + 2 * margin,
        }
    }
}
