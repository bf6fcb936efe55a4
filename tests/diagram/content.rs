//! Which nodes and edges each view shows.

use std::collections::BTreeSet;

use unknot::diagram::{Diagram, EdgeKind, Family, Focus, Folding, Form, Mode, Reach, View};
use unknot::report::{LinkKind, NodeKind, Severity};

use crate::sketch::{Sketch, estate, knot, tangle};

fn addresses(diagram: &Diagram) -> Vec<&str> {
    diagram.nodes.iter().map(|node| node.address.as_str()).collect()
}

fn edges(diagram: &Diagram) -> Vec<String> {
    let line = |edge: &unknot::diagram::Edge| {
        let label = edge.label.as_ref().map(|label| format!(" ({})", label.text)).unwrap_or_default();
        format!("{} -> {}{label}", diagram.nodes[edge.from as usize].address, diagram.nodes[edge.to as usize].address)
    };
    diagram.edges.iter().map(line).collect()
}

#[test]
fn implied_edges_are_left_out_until_asked_for() {
    let sketch = Sketch::parse("a -> b -> c -> d\na -> d\nb -> d");
    assert_eq!(edges(&sketch.draw(&View::default())), ["a -> b", "b -> c", "c -> d"]);
    assert_eq!(sketch.draw(&View { implied_edges: true, ..View::default() }).edges.len(), 5);
}

#[test]
fn an_edge_that_a_finding_marks_stays_and_an_absent_edge_implies_nothing() {
    let mut sketch = Sketch::parse("a -> b -> c\na -> c\nd -> c");
    sketch.finding(Severity::Warning, &[("a", "c", LinkKind::Written), ("c", "a", LinkKind::Loop)]);
    sketch.finding(Severity::Note, &[("d", "b", LinkKind::Missing)]);
    assert_eq!(
        edges(&sketch.draw(&View::default())),
        [
            "a -> b",
            "a -> c (Terraform waits for)",
            "b -> c",
            "c -> a (Azure needs)",
            "d -> b (should wait for)",
            "d -> c"
        ]
    );
}

fn reach(diagram: &Diagram) -> Vec<BTreeSet<u32>> {
    let from = |start: u32| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(node) = pending.pop() {
            let leaving = diagram.edges.iter().filter(|edge| edge.from == node && edge.kind.is_written());
            pending.extend(leaving.map(|edge| edge.to).filter(|&to| seen.insert(to)));
        }
        seen
    };
    (0..diagram.nodes.len() as u32).map(from).collect()
}

#[test]
fn leaving_out_implied_edges_loses_no_order_even_with_cycles() {
    for (size, seed) in (0..24).map(|seed| (40, seed)).chain([(400, 1)]) {
        let draw =
            |implied_edges| tangle(size, seed).draw(&View { implied_edges, folding: Folding::Open, ..View::default() });
        assert!(reach(&draw(false)) == reach(&draw(true)), "seed {seed}");
    }
}

#[test]
fn a_cycle_is_marked_through_locals_that_are_not_drawn() {
    let mut sketch = Sketch::parse("a -> b -> a\nc -> c");
    let chain = [("local.x", "a"), ("a", "b"), ("b", "local.x")].map(|(from, to)| (from, to, LinkKind::Written));
    sketch.finding(Severity::Error, &chain);
    assert_eq!(edges(&sketch.draw(&View::default())), ["a -> b (cycle)", "b -> a (cycle)", "c -> c"]);
}

#[test]
fn the_edges_of_a_resource_group_are_toned_down() {
    let quiet = |view| {
        let diagram = knot().draw(&view);
        diagram
            .edges
            .iter()
            .filter(|edge| edge.quiet)
            .map(|edge| diagram.nodes[edge.to as usize].family)
            .collect::<Vec<_>>()
    };
    assert_eq!(quiet(View::default()), [Family::Group; 3]);
    assert_eq!(quiet(View { hub_edges: true, ..View::default() }), []);
}

#[test]
fn a_large_project_opens_closed_with_its_findings_on_the_modules() {
    let sketch = estate(500, true, 1);
    let diagram = sketch.draw(&View::default());
    assert!(diagram.frames.is_empty());
    assert_eq!(diagram.nodes.len(), 4 + sketch.graph.modules.len());
    for (finding, number) in sketch.findings.iter().zip(0..) {
        let node = &diagram.nodes[diagram.node_for(&finding.addresses[0]).unwrap()];
        assert!(
            matches!(node.form, Form::Closed(8..))
                && node.findings == [number]
                && node.severity == Some(Severity::Warning)
        );
    }

    let mut view = View::default();
    view.reveal(&sketch.findings[0].addresses[0]);
    let diagram = sketch.draw(&view);
    assert_eq!(diagram.frames.len(), 1);
    assert_eq!(diagram.edges.iter().filter(|edge| edge.kind == EdgeKind::Missing).count(), 1);
}

#[test]
fn a_small_project_opens_open_and_each_module_closes_alone() {
    let sketch = Sketch::parse("x -> module.a.module.b.t.deep -> module.a.t.near -> module.ab.t.other");
    assert_eq!(sketch.draw(&View::default()).frames.len(), 3);
    let diagram = sketch.draw(&View { modules: [("module.a".to_owned(), false)].into(), ..View::default() });
    assert_eq!(edges(&diagram), ["x -> module.a", "module.a -> module.ab.t.other"]);
    assert_eq!(diagram.unseen, ["module.a.module.b.t.deep", "module.a.t.near"]);
}

#[test]
fn a_lone_large_module_opens() {
    let text: String = (0..200).map(|node| format!("module.all.t.n{node}\n")).collect();
    assert_eq!(Sketch::parse(&text).draw(&View::default()).nodes.len(), 200);
}

#[test]
fn focus_keeps_what_is_ordered_against_a_node() {
    let mut sketch = Sketch::parse("a -> b -> c -> d\nsibling -> c\nabsent -> far\nbb");
    sketch.finding(Severity::Warning, &[("b", "absent", LinkKind::Missing)]);
    let focus = |address: &str, reach| {
        sketch.draw(&View { focus: Some(Focus { address: address.to_owned(), reach }), ..View::default() })
    };
    assert_eq!(addresses(&focus("b", Reach::Both)), ["a", "b", "c", "d", "absent"]);
    assert_eq!(addresses(&focus("b", Reach::Before)), ["b", "c", "d", "absent"]);
    assert_eq!(addresses(&focus("b", Reach::After)), ["a", "b"]);
    let gone = focus("deleted", Reach::Both);
    assert_eq!((gone.nodes.len(), gone.focus), (8, None));
}

#[test]
fn waves_follow_terraform_alone_and_show_the_race() {
    let mut sketch = Sketch::parse("secret -> vault -> group\nmodule.net.t.endpoint -> vault\nlone");
    sketch.finding(Severity::Warning, &[("secret", "module.net.t.endpoint", LinkKind::Missing)]);
    let diagram = sketch.draw(&View { mode: Mode::ApplyOrder, ..View::default() });
    let waves: Vec<_> = diagram
        .nodes
        .iter()
        .map(|node| (node.short_name(), diagram.waves[node.wave.unwrap() as usize].number))
        .collect();
    assert_eq!(
        waves,
        [("secret", 3), ("vault", 2), ("group", 1), ("net / endpoint", 3), ("lone", 1)]
            .map(|(name, wave)| (name.to_owned(), wave))
    );
    assert!(edges(&diagram).contains(&"secret -> module.net.t.endpoint (may start before)".to_owned()));
    assert_eq!(diagram.caveat, None);
}

#[test]
fn waves_admit_that_a_cycle_stops_everything() {
    let diagram = Sketch::parse("a -> b -> a").draw(&View { mode: Mode::ApplyOrder, ..View::default() });
    assert!(diagram.caveat.unwrap().contains("cycle"));
}

#[test]
fn types_get_their_families() {
    for (type_name, family) in [
        ("azurerm_key_vault", Family::Vault),
        ("azurerm_key_vault_key", Family::Secret),
        ("azurerm_key_vault_access_policy", Family::Access),
        ("azurerm_private_endpoint", Family::Endpoint),
        ("azurerm_private_dns_zone_virtual_network_link", Family::Dns),
        ("azurerm_storage_container", Family::Storage),
        ("azurerm_application_gateway", Family::Network),
        ("aws_s3_bucket", Family::Storage),
        ("random_pet", Family::Other),
    ] {
        assert_eq!(Family::of(NodeKind::Resource, type_name), family, "{type_name}");
    }
}
