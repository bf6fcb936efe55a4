//! SVG, Mermaid and DOT say what the picture says, and the user's text stays text.

use unknot::diagram::{Diagram, Rect, View};
use unknot::export::svg::{LIGHT, Viewing, excerpt};
use unknot::export::{dot, mermaid, svg};
use unknot::report::{LinkKind, NodeKind, Severity};

use crate::sketch::{Sketch, estate, knot};

fn small() -> Diagram {
    let mut sketch = Sketch::parse("module.net.azurerm_private_endpoint.kv -> azurerm_key_vault.main -> t.absent");
    let (endpoint, vault) = ("module.net.azurerm_private_endpoint.kv", "azurerm_key_vault.main");
    sketch.finding(Severity::Error, &[(endpoint, vault, LinkKind::Written), (vault, endpoint, LinkKind::Loop)]);
    sketch.graph.nodes[0].instances = Some(2);
    sketch.graph.nodes[2].kind = NodeKind::Placeholder;
    sketch.draw(&View::default())
}

/// A diagram in which every name is `text`.
fn named(text: &str) -> Diagram {
    let mut diagram = small();
    for node in &mut diagram.nodes {
        (node.address, node.name, node.type_name) = (text.into(), text.into(), text.into());
    }
    (diagram.frames[0].address, diagram.frames[0].name) = (text.into(), text.into());
    diagram
}

#[test]
fn mermaid_has_the_boxes_and_the_loop() {
    let expected = r#"flowchart BT
  n1("main<br>azurerm_key_vault")
  n2("absent<br>t")
  subgraph g0 ["module.net"]
    n0("kv ×2<br>azurerm_private_endpoint")
  end
  n0 -->|"Terraform waits for"| n1
  n1 -.->|"Azure needs"| n0
  n1 --> n2
"#;
    let text = mermaid::render(&small());
    assert!(text.starts_with(expected), "{text}");
    assert!(text.contains("style n2 stroke-dasharray") && text.contains("linkStyle 1 stroke:"));
}

#[test]
fn dot_has_the_boxes_and_the_loop() {
    let text = dot::render(&small());
    assert!(
        text.contains("subgraph cluster_0 { label=\"module.net\";\n    n0 [label=\"kv ×2\\nazurerm_private_endpoint\""),
        "{text}"
    );
    assert!(
        text.contains(
            "n1 -> n0 [style=dashed, constraint=false, color=\"#bd1f2d\", penwidth=2, label=\"Azure needs\"];"
        )
    );
    assert!(text.contains("style=\"rounded,dashed\""));
}

#[test]
fn svg_needs_nothing_that_a_sanitiser_strips() {
    let diagram = knot().draw(&View::default());
    let text = svg::render(&diagram);
    let mut tags: Vec<_> =
        text.split('<').skip(1).filter_map(|tag| tag.trim_start_matches('/').split([' ', '>']).next()).collect();
    tags.sort_unstable();
    tags.dedup();
    assert_eq!(tags, ["g", "path", "rect", "svg", "text", "title"]);
    assert!(!text.contains("style=") && !text.contains("url(") && !text.contains("href"));
    assert_eq!(text.matches("data-address=").count(), diagram.nodes.len());
    assert!(text.contains(">Azure needs<") && text.contains(">hidden need<") && text.contains("stroke-dasharray"));
}

#[test]
fn markup_in_names_stays_text() {
    let diagram = named("\"><b>&x\\");
    let text = svg::render(&diagram);
    assert!(text.contains("data-address=\"&quot;&gt;&lt;b&gt;&amp;x\\\"") && !text.contains("<b>"));
    assert!(dot::render(&diagram).contains(r#"n1 [label="\"><b>&amp;x\\\n\"><b>&amp;x\\""#));
    assert!(mermaid::render(&diagram).contains(r##"n1("#34;#62;#60;b#62;#38;x#92;<br>"##));
    let text = mermaid::render(&named("`_a_` %%{init}%% fa:fa-x $$y$$ #1;"));
    assert!(
        !text.contains(['`', '%', '$', '{']) && !text.contains("fa:") && !text.contains("_a_") && !text.contains("#1;")
    );
}

#[test]
fn control_characters_become_signs() {
    let diagram = named("a\0\n\x1b\u{9b}\u{202e}\u{ffff}");
    for text in [svg::render(&diagram), dot::render(&diagram), mermaid::render(&diagram)] {
        assert!(text.contains("a␀␊␛��"), "{text}");
    }
    assert!(!svg::render(&diagram).contains('\u{ffff}'));
}

#[test]
fn a_long_name_loses_its_middle_on_a_character_boundary() {
    let text = svg::render(&named(&format!("é_{}終", "長".repeat(500))));
    assert!(text.contains("長…長") && text.contains("終</text>"));
}

#[test]
fn an_excerpt_is_small_however_large_the_diagram() {
    let diagram = estate(5000, false, 1).draw(&View::default());
    let draw = |window: Rect| {
        excerpt(
            &diagram,
            &LIGHT,
            Viewing { window, scale: 800.0 / f64::from(window.width), selected: None, finding: None, chain: &[] },
        )
    };
    let near = draw(Rect { x: 3000, y: 3000, width: 1600, height: 1200 });
    assert!((1..200).contains(&near.matches("data-address").count()) && near.contains("<text"));
    let far = draw(diagram.bounds());
    assert!(far.matches('<').count() < 1500);
    assert_eq!(far.matches("class=\"badge\"").count(), diagram.involved.len());
}

#[test]
fn from_afar_a_crowd_of_notes_does_not_hide_a_warning() {
    let mut sketch = estate(2000, false, 1);
    let warnings = sketch.findings.len();
    for index in 0..150 {
        let (vault, endpoint) =
            (format!("azurerm_key_vault.app{index}"), format!("azurerm_private_endpoint.app{index}"));
        sketch.finding(Severity::Note, &[(&endpoint, &vault, LinkKind::Written), (&vault, &endpoint, LinkKind::Loop)]);
    }
    let diagram = sketch.draw(&View::default());
    let viewing = Viewing { window: diagram.bounds(), scale: 0.05, selected: None, finding: None, chain: &[] };
    assert_eq!(excerpt(&diagram, &LIGHT, viewing).matches("class=\"badge\"").count(), warnings);
}
