//! What is in the picture, and where does it go?
//!
//! A graph is narrowed to its focus, folded into modules, and thinned of implied edges. What is left
//! is its *shape*, which holds no names, and the same shape always gets the same layout.

mod digraph;
mod edges;
mod family;
mod focus;
mod fold;
mod layout;
mod picture;
mod reduce;
mod view;
mod wording;

use rustc_hash::FxHashMap;

pub use family::Family;
pub use layout::HEADER;
pub use picture::{Diagram, Edge, EdgeKind, Form, Frame, Label, Node, Point, Rect, Wave};
pub use view::{Focus, Folding, Mode, Reach, View, enclosing_modules};
pub use wording::times;

use crate::report::{Finding, Graph};
use layout::{Geometry, Shape};

/// Draws graphs, and lays one out again only when its shape has changed.
#[derive(Default)]
pub struct Drawer {
    /// The place in line of each address of the last graph.
    known: FxHashMap<String, u32>,
    shape: Shape,
    geometry: Geometry,
}

impl Drawer {
    /// `graph` must have the detail that [`View::detail`] asks for.
    pub fn draw(&mut self, graph: &Graph, findings: &[Finding], view: &View) -> Diagram {
        let involved = findings.iter().map(|finding| finding.addresses.clone()).collect();
        let mut diagram = Diagram { mode: view.mode, involved, ..Diagram::default() };

        let kept = view.focus.as_ref().and_then(|focus| focus::kept(graph, focus));
        diagram.focus = kept.as_ref().and(view.focus.as_ref()).map(|focus| focus.address.clone());
        let kept = kept.unwrap_or_else(|| vec![true; graph.nodes.len()]);

        let waves = (view.mode == Mode::ApplyOrder).then(|| {
            let (waves, cyclic) = focus::waves(graph);
            diagram.caveat = cyclic.then(|| "Terraform refuses a cycle, so nothing starts until it is cut.".to_owned());
            waves
        });
        let drawn = fold::fold(&mut diagram, graph, &self.order(graph), &kept, waves.as_deref(), view);
        edges::connect(&mut diagram, graph, &drawn, findings, view);

        let hubs = edges::hubs(&diagram);
        diagram.edges.iter_mut().zip(&hubs).for_each(|(edge, hub)| edge.quiet = hub.is_some() && !view.hub_edges);
        let shape = Shape::of(&diagram, &hubs);
        if shape != self.shape {
            self.geometry = layout::lay_out(&shape);
            self.shape = shape;
        }
        self.geometry.apply(&mut diagram);
        diagram
    }

    /// The graph's nodes in the order of the text, or as they were last time if blocks have only moved.
    fn order(&mut self, graph: &Graph) -> Vec<u32> {
        let places: Vec<Option<u32>> = graph.nodes.iter().map(|node| self.known.get(&node.address).copied()).collect();
        let new = places.iter().filter(|place| place.is_none()).count();
        let mut line: Vec<u32> = (0..places.len() as u32).collect();
        if places.len() == self.known.len() {
            // A renamed node takes the place that its old name left.
            let mut taken = vec![false; places.len()];
            places.iter().flatten().for_each(|&place| taken[place as usize] = true);
            let mut free = (0..).zip(taken).filter(|(_, taken)| !taken).map(|(place, _)| place);
            line = places.iter().map(|place| place.or_else(|| free.next()).unwrap_or(0)).collect();
        }
        if new > 0 || places.len() != self.known.len() {
            self.known = graph.nodes.iter().zip(&line).map(|(node, &place)| (node.address.clone(), place)).collect();
        }
        digraph::sorted(line.len(), &|node| line[node as usize].into())
    }
}
