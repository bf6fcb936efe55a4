//! Workspaces written as one text, and graphs written as lines.

use unknot::engine::Session;
use unknot::report::{Detail, EdgeKind, Node, NodeKind};
use unknot::source::{File, Kind, Workspace};

/// A project whose files each follow a line such as `--- modules/a/main.tf`. Without one, it is `main.tf`.
pub fn project(text: &str) -> Workspace {
    let text = if text.trim_start().starts_with("--- ") { text.to_owned() } else { format!("--- main.tf\n{text}") };
    let file = |part: &str| {
        let (path, text) = part.split_once('\n').unwrap_or((part, ""));
        File { path: path.trim().into(), text: format!("{}\n", text.trim_end_matches('\n')) }
    };
    let files = format!("\n{}", text.trim_start()).split("\n--- ").skip(1).map(file).collect();
    Workspace { kind: Kind::Project, files, ..Workspace::default() }
}

#[track_caller]
pub fn analyse(workspace: Workspace) -> Session {
    Session::new(workspace).expect("the workspace is analysed")
}

/// Takes out the `‸` that marks a position, and gives the session, the file and the offset.
#[track_caller]
pub fn at_caret(mut workspace: Workspace) -> (Session, u32, u32) {
    let file = workspace.files.iter().position(|file| file.text.contains('‸')).expect("a caret");
    let text = &mut workspace.files[file].text;
    let offset = text.find('‸').unwrap();
    text.remove(offset);
    (analyse(workspace), file as u32, offset as u32)
}

/// A session's nodes and what each waits for directly, as in `a.b > a.c a.d; a.c; a.d`. A placeholder ends in `?`.
pub fn sketch(session: &Session) -> String {
    let graph = session.graph(Detail::Resources);
    let name = |node: &Node| format!("{}{}", node.address, if node.kind == NodeKind::Placeholder { "?" } else { "" });
    let line = |(index, node): (usize, &Node)| {
        let edges = graph.edges.iter().filter(|edge| edge.from as usize == index && edge.kind != EdgeKind::Hidden);
        let mut targets: Vec<&str> = edges.map(|edge| graph.nodes[edge.to as usize].address.as_str()).collect();
        targets.sort_unstable();
        if targets.is_empty() { name(node) } else { format!("{} > {}", name(node), targets.join(" ")) }
    };
    let mut lines: Vec<String> = graph.nodes.iter().enumerate().map(line).collect();
    lines.sort();
    lines.join("; ")
}

pub fn finds(session: &Session, rule: &str) -> bool {
    session.report().findings.iter().any(|finding| finding.rule == rule)
}
