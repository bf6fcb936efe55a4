//! A diagram's nodes in reading order, nested in their modules or waves.

use crate::diagram::{Diagram, Node};

pub enum Part<'a> {
    /// A module or wave begins: a number that no other has, and its title.
    Open(usize, String),
    Close,
    Node(usize, &'a Node),
}

/// Each part with the number of modules or waves that are open around it.
pub fn parts(diagram: &Diagram) -> Vec<(usize, Part<'_>)> {
    // Slot 0 is the top level. A diagram has frames or waves, never both.
    let slot = |group: Option<u32>| group.map_or(0, |group| group as usize + 1);
    let frames = diagram.frames.iter().map(|frame| (slot(frame.parent), frame.title()));
    let groups: Vec<_> = frames.chain(diagram.waves.iter().map(|wave| (0, wave.title()))).collect();
    let mut members: Vec<Vec<Part>> = (0..=groups.len()).map(|_| Vec::new()).collect();
    for (index, (parent, title)) in groups.into_iter().enumerate().rev() {
        members[parent].push(Part::Open(index, title));
    }
    for (index, node) in diagram.nodes.iter().enumerate().rev() {
        members[slot(node.frame.or(node.wave))].push(Part::Node(index, node));
    }

    let (mut parts, mut open) = (Vec::new(), vec![0]);
    while let Some(&group) = open.last() {
        let depth = open.len() - 1;
        match members[group].pop() {
            Some(part) => {
                if let Part::Open(index, _) = part {
                    open.push(index + 1);
                }
                parts.push((depth, part));
            }
            None => {
                open.pop();
                parts.extend(depth.checked_sub(1).map(|depth| (depth, Part::Close)));
            }
        }
    }
    parts
}
