//! Where everything goes in the picture.

mod family;
mod picture;
mod view;
mod wording;

pub use family::Family;
pub use picture::{Diagram, Edge, EdgeKind, Form, Frame, Label, Node, Point, Rect, Wave};
pub use view::{Focus, Folding, Mode, Reach, View, enclosing_modules};
pub use wording::times;

use crate::report::{Finding, Graph};

/// Draws graphs, and remembers the last layout.
#[derive(Default)]
pub struct Drawer {}

impl Drawer {
    /// `graph` must have the detail that [`View::detail`] asks for.
    pub fn draw(&mut self, graph: &Graph, _findings: &[Finding], view: &View) -> Diagram {
        let nodes = graph.nodes.iter().zip(0..).map(|(node, row)| Node {
            address: node.address.clone(),
            name: node.name.clone(),
            type_name: node.type_name.clone(),
            form: Form::Single(node.kind),
            family: Family::of(node.kind, &node.type_name),
            instances: node.instances,
            frame: None,
            wave: None,
            findings: Vec::new(),
            severity: None,
            place: node.place,
            rect: Rect { x: 0, y: row * 60, width: 216, height: 48 },
        });
        let height = graph.nodes.len() as i32 * 60;
        Diagram { mode: view.mode, width: 216, height, nodes: nodes.collect(), ..Diagram::default() }
    }
}
