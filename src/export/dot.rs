//! A diagram as Graphviz DOT, for those who want to lay it out or style it themselves.

use std::fmt::Write;

use super::outline::{Part, parts};
use super::svg::LIGHT;
use super::text::visible;
use crate::diagram::{Diagram, EdgeKind, Form};
use crate::report::NodeKind;

pub fn render(diagram: &Diagram) -> String {
    let mut out =
        String::from("digraph unknot {\n  rankdir=BT;\n  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n");
    out.push_str("  edge [fontname=\"sans-serif\", fontsize=10];\n");
    for (depth, part) in parts(diagram) {
        out.push_str(&"  ".repeat(depth + 1));
        match part {
            Part::Open(id, title) => _ = writeln!(out, "subgraph cluster_{id} {{ label=\"{}\";", escape(&title)),
            Part::Close => out.push_str("}\n"),
            Part::Node(index, node) => {
                let (title, subtitle) = (escape(&node.title()), escape(&node.subtitle()));
                _ = write!(out, "n{index} [label=\"{title}\\n{subtitle}\", tooltip=\"{}\"", escape(&node.address));
                match node.form {
                    Form::Single(NodeKind::Placeholder) => out.push_str(", style=\"rounded,dashed\""),
                    Form::Closed(_) => out.push_str(", shape=folder"),
                    Form::Single(_) => {}
                }
                if let Some(severity) = node.severity {
                    _ = write!(out, ", color=\"{}\", penwidth=2", LIGHT.strong(severity));
                }
                out.push_str("];\n");
            }
        }
    }
    for edge in &diagram.edges {
        let mut attributes = Vec::new();
        match edge.kind {
            EdgeKind::Reference => {}
            EdgeKind::DependsOn => attributes.push("arrowhead=empty".to_owned()),
            EdgeKind::Loop => attributes.push("style=dashed, constraint=false".to_owned()),
            EdgeKind::Missing => attributes.push("style=dotted".to_owned()),
        }
        match edge.severity {
            Some(severity) => attributes.push(format!("color=\"{}\", penwidth=2", LIGHT.strong(severity))),
            None if edge.quiet => attributes.push("color=gray".to_owned()),
            None => {}
        }
        attributes.extend(edge.label.iter().map(|label| format!("label=\"{}\"", escape(&label.text))));
        _ = write!(out, "  n{} -> n{}", edge.from, edge.to);
        if !attributes.is_empty() {
            _ = write!(out, " [{}]", attributes.join(", "));
        }
        out.push_str(";\n");
    }
    out + "}\n"
}

/// Graphviz expands both backslash escapes and HTML entities inside a quoted label.
fn escape(text: &str) -> String {
    let mut out = String::new();
    for c in visible(text).chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '&' => out.push_str("&amp;"),
            _ => out.push(c),
        }
    }
    out
}
