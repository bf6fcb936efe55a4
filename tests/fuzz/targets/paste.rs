//! Any text is split, parsed and analysed, and every place in the report can be cut from it.

#![no_main]

use unknot::engine::Session;
use unknot::report::Detail;
use unknot::source::Workspace;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(session) = Session::new(Workspace::paste("main.tf", text)) else { return };
    let (report, graph) = (session.report(), session.graph(Detail::Everything));
    assert!(session.graph(Detail::Resources).nodes.len() <= graph.nodes.len());
    let evidence = report.findings.iter().flat_map(|finding| &finding.evidence).map(|evidence| evidence.place);
    for place in evidence.chain(report.skipped.iter().copied()).chain(graph.nodes.iter().map(|node| node.place)) {
        assert!(text.get(place.start as usize..place.end as usize).is_some());
    }
    let middle = text.len() as u32 / 2;
    drop((session.references(0, middle), session.hover(0, middle), session.completions(0, middle)));
    drop(session.rename(0, middle, "new"));
});
