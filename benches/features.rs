//! Times each question that the engine answers, in one process. `benches/run engine` runs it.
//!
//! It reads a workspace as JSON from the file that `UNKNOT_WORKSPACE` names, and prints a line for
//! each feature: its name, a tab, and its median in milliseconds.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use unknot::diagram::{Drawer, Folding, Mode, View};
use unknot::engine::Session;
use unknot::export::link::{self, Shared};
use unknot::export::{dot, json, markdown, mermaid, redact, sarif, svg};
use unknot::report::{Detail, EdgeKind, FixOptions, NodeKind};
use unknot::source::Workspace;

const RUNS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::var("UNKNOT_WORKSPACE").map_err(|_| "Run this by `benches/run engine`.")?;
    let workspace: Workspace = serde_json::from_str(&fs::read_to_string(path)?)?;
    time("Analyse", || Session::new(workspace.clone()));
    let session = Session::new(workspace)?;
    editing(&session)?;
    drawing(&session);
    exporting(&session);
    Ok(())
}

fn time<T>(feature: &str, mut work: impl FnMut() -> T) {
    let mut taken = [0; RUNS].map(|_| {
        let start = Instant::now();
        let result = black_box(work());
        let taken = start.elapsed();
        drop(result);
        taken
    });
    taken.sort();
    println!("{feature}\t{}", taken[RUNS / 2].as_secs_f64() * 1e3);
}

fn editing(session: &Session) -> Result<(), Box<dyn Error>> {
    let graph = session.graph(Detail::Resources);
    let is_resource = |node: u32| graph.nodes[node as usize].kind == NodeKind::Resource;
    let edge = graph
        .edges
        .iter()
        .rfind(|edge| edge.kind == EdgeKind::Reference && is_resource(edge.from) && is_resource(edge.to));
    let edge = edge.ok_or("No resource here waits for another.")?;
    let (from, to) = (&graph.nodes[edge.from as usize], &graph.nodes[edge.to as usize]);
    let reference = session.why(&from.address, &to.address).ok_or("An edge has no chain.")?[0].place;
    let header = &session.workspace().files[to.place.file as usize].text[to.place.start as usize..];
    let label = to.place.start + header.find(&format!("\"{}\" {{", to.name)).unwrap_or(0) as u32 + 1;

    let mut edited = Some(Session::new(session.workspace().clone())?);
    time("Analyse after a keystroke", || {
        let Some(previous) = edited.take() else { return };
        let mut workspace = previous.workspace().clone();
        workspace.files[reference.file as usize].text.insert(reference.start as usize, ' ');
        edited = Session::with_cache(workspace, previous.into_cache()).ok();
    });
    time("Completion", || session.completions(reference.file, reference.start + 2));
    time("Hover", || session.hover(reference.file, reference.start + 2));
    time("Go to definition", || session.definition(reference.file, reference.start + 2));
    time("Find references", || session.references(to.place.file, label));
    time("Why does it wait", || session.why(&from.address, &to.address));
    match session.rename(to.place.file, label, "renamed") {
        Ok(_) => time("Rename", || session.rename(to.place.file, label, "renamed")),
        Err(declined) => eprintln!("Renaming {} was declined: {}", to.address, declined.reason),
    }
    if let Some(finding) = session.report().findings.iter().position(|finding| !finding.fixes.is_empty()) {
        time("Preview one fix", || session.preview(finding, 0));
    }
    time("Fix all", || session.fix_all(&FixOptions::default()));
    Ok(())
}

fn drawing(session: &Session) {
    let (graph, findings) = (session.graph(Detail::Resources), &session.report().findings);
    let open = View { folding: Folding::Open, ..View::default() };
    time("Graph", || session.graph(Detail::Resources));
    for (feature, view) in [
        ("Lay out, modules open", open.clone()),
        ("Lay out, modules collapsed", View { folding: Folding::Closed, ..View::default() }),
        ("Lay out the apply order", View { mode: Mode::ApplyOrder, ..View::default() }),
    ] {
        time(feature, || Drawer::default().draw(&graph, findings, &view));
    }
    let diagram = Drawer::default().draw(&graph, findings, &open);
    time("Export SVG", || svg::render(&diagram));
    time("Export Mermaid", || mermaid::render(&diagram));
    time("Export DOT", || dot::render(&diagram));
}

fn exporting(session: &Session) {
    let (workspace, report) = (session.workspace(), session.report());
    let paths: Vec<String> = workspace.files.iter().map(|file| file.path.clone()).collect();
    time("Export JSON", || json::findings(workspace, report));
    time("Export SARIF", || sarif::render(workspace, &paths, report));
    time("Export Markdown", || markdown::render(workspace, report));
    time("Replace secrets", || redact::redact(workspace));
    let shared = Shared { workspace: workspace.clone(), view: View::default() };
    if let Ok(fragment) = link::encode(&shared) {
        time("Make a link", || link::encode(&shared));
        time("Open a link", || link::decode(&fragment));
    }
}
