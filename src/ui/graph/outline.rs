//! The picture as text, for screen readers and for those who would rather read.

use leptos::prelude::*;

use super::{Pane, shown};
use crate::diagram::{Diagram, EdgeKind, Form, Node};
use crate::export::outline::{Part, parts};
use crate::ui::widgets::{button, prose};

/// How many entries are listed at a time, and how many edges of each.
const PAGE: usize = 100;
const MOST_EDGES: usize = 20;

pub fn outline(pane: Pane) -> AnyView {
    let limit = RwSignal::new(PAGE);
    let entries = move || {
        let diagram = pane.diagram.get();
        let entry = |(depth, part): (usize, Part)| {
            let content = match part {
                Part::Open(_, title) => view! { <h3>{shown(&title)}</h3> }.into_any(),
                Part::Node(index, node) => describe(pane, &diagram, index, node),
                Part::Close => return None,
            };
            Some(view! { <li style=format!("--depth:{depth}")>{content}</li> })
        };
        parts(&diagram).into_iter().filter_map(entry).take(limit.get()).collect_view()
    };
    let has_more = Memo::new(move |_| {
        let diagram = pane.diagram.read();
        diagram.nodes.len() + diagram.frames.len() + diagram.waves.len() > limit.get()
    });
    let more =
        move || has_more.get().then(|| button("button", "List more", move || limit.update(|limit| *limit += PAGE)));
    view! { <section class="graph-outline" aria-label="Outline of the graph"><ul>{entries}</ul>{more}</section> }
        .into_any()
}

fn describe(pane: Pane, diagram: &Diagram, index: usize, node: &Node) -> AnyView {
    let mut text = match node.form {
        Form::Closed(inside) => format!("A closed module with {inside} inside. "),
        Form::Single(crate::report::NodeKind::Placeholder) => "Out of view. ".to_owned(),
        Form::Single(_) => String::new(),
    };
    match node.instances {
        Some(1) => {}
        Some(count) => text += &format!("{count} instances. "),
        None => text += "An unknown number of instances. ",
    }
    match node.findings.len() {
        0 => {}
        1 => text += "In 1 finding. ",
        count => text += &format!("In {count} findings. "),
    }
    let leaving: Vec<_> = diagram.edges.iter().filter(|edge| edge.from as usize == index).collect();
    for (lead, kind) in [
        ("Waits for", None),
        ("Azure needs it to wait, in a loop, for", Some(EdgeKind::Loop)),
        ("Should wait for", Some(EdgeKind::Missing)),
    ] {
        let mut edges = leaving.iter().filter(|edge| kind.map_or(edge.kind.is_written(), |kind| edge.kind == kind));
        let names: Vec<_> = edges
            .by_ref()
            .take(MOST_EDGES)
            .map(|edge| format!("`{}`", diagram.nodes[edge.to as usize].address))
            .collect();
        match (names.len(), edges.count()) {
            (0, _) => {}
            (_, 0) => text += &format!("{lead} {}. ", names.join(", ")),
            (_, rest) => text += &format!("{lead} {} and {rest} more. ", names.join(", ")),
        }
    }
    let address = node.address.clone();
    view! { {button("link", shown(&node.address), move || pane.select(Some(address.clone())))}<p>{prose(&text)}</p> }
        .into_any()
}
