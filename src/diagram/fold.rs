//! Which nodes and module boxes are drawn, and which drawn node stands for each node of the graph?

use rustc_hash::FxHashMap;

use super::{Diagram, Family, Folding, Form, Frame, Node, Rect, View};
use crate::report::{self, Graph};

/// How many nodes and boxes a picture may open with.
const READABLE: u32 = 80;

/// Adds the nodes and frames to a diagram, taking the graph's nodes in `order`, and returns the
/// drawn node for each. With `waves`, modules are neither boxed nor closed.
pub fn fold(
    diagram: &mut Diagram,
    graph: &Graph,
    order: &[u32],
    kept: &[bool],
    waves: Option<&[u32]>,
    view: &View,
) -> Vec<Option<u32>> {
    let open = open_modules(graph, kept, view);
    let mut folder = Folder { diagram, graph, open, shown: vec![None; graph.modules.len()] };
    let mut families = FxHashMap::default();
    let mut drawn = vec![None; graph.nodes.len()];
    for index in order.iter().map(|&index| index as usize) {
        let node = &graph.nodes[index];
        if !kept[index] {
            folder.diagram.unseen.push(node.address.clone());
            continue;
        }
        let family =
            *families.entry((node.kind, &node.type_name)).or_insert_with(|| Family::of(node.kind, &node.type_name));
        drawn[index] = Some(match node.module.filter(|_| waves.is_none()).map(|module| folder.show(module)) {
            Some(Shown::Closed(closed)) => {
                if let Form::Closed(inside) = &mut folder.diagram.nodes[closed as usize].form {
                    *inside += 1;
                }
                folder.diagram.unseen.push(node.address.clone());
                closed
            }
            Some(Shown::Open(frame)) => folder.add(single(node, family, Some(frame), None)),
            None => folder.add(single(node, family, None, waves.map(|waves| waves[index]))),
        });
    }
    drawn
}

#[derive(Clone, Copy)]
enum Shown {
    /// As this frame.
    Open(u32),
    /// As this node, which is the module itself or one around it.
    Closed(u32),
}

struct Folder<'a> {
    diagram: &'a mut Diagram,
    graph: &'a Graph,
    open: Vec<bool>,
    shown: Vec<Option<Shown>>,
}

impl Folder<'_> {
    fn add(&mut self, node: Node) -> u32 {
        self.diagram.nodes.push(node);
        self.diagram.nodes.len() as u32 - 1
    }

    /// Draws a module when its first node is met, so that an empty one is never drawn.
    fn show(&mut self, index: u32) -> Shown {
        if let Some(shown) = self.shown[index as usize] {
            return shown;
        }
        let module = &self.graph.modules[index as usize];
        let parent = match module.parent.map(|parent| self.show(parent)) {
            Some(closed @ Shown::Closed(_)) => return closed,
            Some(Shown::Open(frame)) => Some(frame),
            None => None,
        };
        let report::Module { address, name, instances, .. } = module.clone();
        let rect = Rect::default();
        let shown = if self.open[index as usize] {
            self.diagram.frames.push(Frame { address, name, parent, instances, rect });
            Shown::Open(self.diagram.frames.len() as u32 - 1)
        } else {
            Shown::Closed(self.add(Node {
                address,
                name,
                type_name: "module".to_owned(),
                form: Form::Closed(0),
                family: Family::Module,
                instances,
                frame: parent,
                wave: None,
                findings: Vec::new(),
                severity: None,
                rect,
            }))
        };
        self.shown[index as usize] = Some(shown);
        shown
    }
}

fn single(node: &report::Node, family: Family, frame: Option<u32>, wave: Option<u32>) -> Node {
    Node {
        address: node.address.clone(),
        name: node.name.clone(),
        type_name: node.type_name.clone(),
        form: Form::Single(node.kind),
        family,
        // Of what is out of view nothing is known, which its dashes say already.
        instances: node.instances.or((node.kind == report::NodeKind::Placeholder).then_some(1)),
        frame,
        wave,
        findings: Vec::new(),
        severity: None,
        rect: Rect::default(),
    }
}

fn open_modules(graph: &Graph, kept: &[bool], view: &View) -> Vec<bool> {
    let mut depths: Vec<usize> = Vec::with_capacity(graph.modules.len());
    for module in &graph.modules {
        depths.push(module.parent.map_or(0, |parent| depths[parent as usize] + 1));
    }
    let levels = match view.folding {
        Folding::Open => usize::MAX,
        Folding::Closed => 0,
        Folding::Auto => readable_levels(graph, kept, &depths),
    };
    let is_open =
        |(module, &depth): (&report::Module, _)| view.modules.get(&module.address).copied().unwrap_or(depth < levels);
    graph.modules.iter().zip(&depths).map(is_open).collect()
}

/// How many levels of modules can be open before the picture is too full.
fn readable_levels(graph: &Graph, kept: &[bool], depths: &[usize]) -> usize {
    let mut at_level = vec![0; depths.iter().max().map_or(1, |deepest| deepest + 2)];
    let mut counted = vec![false; depths.len()];
    for (node, _) in graph.nodes.iter().zip(kept).filter(|(_, kept)| **kept) {
        at_level[node.module.map_or(0, |module| depths[module as usize] + 1)] += 1;
        let mut around = node.module;
        while let Some(module) = around.map(|module| module as usize).filter(|&module| !counted[module]) {
            counted[module] = true;
            at_level[depths[module]] += 1;
            around = graph.modules[module].parent;
        }
    }
    let mut total = at_level[0];
    let fits = |&&more: &&u32| {
        // One closed module and nothing else is no picture at all.
        let lone = total == 1;
        total += more;
        lone || total <= READABLE
    };
    at_level[1..].iter().take_while(fits).count()
}
