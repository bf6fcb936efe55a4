//! A diagram as a Mermaid flowchart, which GitHub and most portals draw from a fenced block.

use std::fmt::Write;

use super::outline::{Part, parts};
use super::svg::LIGHT;
use super::text::visible;
use crate::diagram::{Diagram, Form};
use crate::report::NodeKind;

pub fn render(diagram: &Diagram) -> String {
    let mut out = String::from("flowchart BT\n");
    let mut styles = String::new();
    for (depth, part) in parts(diagram) {
        out.push_str(&"  ".repeat(depth + 1));
        match part {
            Part::Open(id, title) => _ = writeln!(out, "subgraph g{id} [\"{}\"]", escape(&title)),
            Part::Close => out.push_str("end\n"),
            Part::Node(index, node) => {
                let (open, close) = if matches!(node.form, Form::Closed(_)) { ("[[", "]]") } else { ("(", ")") };
                _ = writeln!(out, "n{index}{open}\"{}<br>{}\"{close}", escape(&node.title()), escape(&node.subtitle()));
                if let Some(severity) = node.severity {
                    _ = writeln!(styles, "  style n{index} stroke:{},stroke-width:2px", LIGHT.strong(severity));
                }
                if node.form == Form::Single(NodeKind::Placeholder) {
                    _ = writeln!(styles, "  style n{index} stroke-dasharray:5 4");
                }
            }
        }
    }
    for (index, edge) in diagram.edges.iter().enumerate() {
        let arrow = if edge.kind.is_written() { "-->" } else { "-.->" };
        let label = edge.label.as_ref().map(|label| format!("|\"{}\"|", escape(&label.text))).unwrap_or_default();
        _ = writeln!(out, "  n{} {arrow}{label} n{}", edge.from, edge.to);
        if let Some(severity) = edge.severity {
            _ = writeln!(styles, "  linkStyle {index} stroke:{},stroke-width:2px", LIGHT.strong(severity));
        }
    }
    out + &styles
}

/// Mermaid reads HTML, Markdown, icons, maths and directives inside a quoted label, so all
/// punctuation that could start one is written as an entity.
fn escape(text: &str) -> String {
    let mut out = String::new();
    let text = visible(text);
    let mut characters = text.chars().peekable();
    let mut in_word = false;
    while let Some(c) = characters.next() {
        let joins = matches!(c, '_' | '.' | '-') && in_word && characters.peek().is_some_and(|c| c.is_alphanumeric());
        if c.is_ascii_punctuation() && !joins && !matches!(c, ',' | '?') {
            _ = write!(out, "#{};", c as u32);
        } else {
            out.push(c);
        }
        in_word = c.is_alphanumeric();
    }
    out
}
