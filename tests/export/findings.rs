use serde_json::{Value, json};
use unknot::export::{json, markdown, sarif, terminal};
use unknot::report::{Evidence, Finding, Fix, Place, Provider, Report, Safety, Severity};
use unknot::source::Workspace;

/// A report with one finding, whose evidence is the first `marked` in the workspace's first file.
fn report(workspace: &Workspace, marked: &str, words: &str) -> Report {
    let text = &workspace.files[0].text;
    let start = text.find(marked).unwrap();
    let line = text[..start].matches('\n').count() as u32 + 1;
    let place = Place { file: 0, start: start as u32, end: (start + marked.len()) as u32, line };
    let finding = Finding {
        rule: "missing-reference".into(),
        severity: Severity::Warning,
        message: words.into(),
        addresses: vec!["a.b".into()],
        evidence: vec![Evidence { place, label: words.into() }],
        story: vec![words.into()],
        assumptions: vec![words.into()],
        advice: vec![words.into()],
        fixes: vec![Fix { title: words.into(), safety: Safety::Review, cost: "It costs.".into() }],
        links: Vec::new(),
    };
    Report { findings: vec![finding], resources: 2, ..Report::default() }
}

fn printed(workspace: &Workspace, report: &Report) -> String {
    terminal::render(workspace, &[workspace.files[0].path.clone()], report, false)
}

#[test]
fn the_terminal_shows_every_part_of_a_finding() {
    let workspace = Workspace::paste("main.tf", "\u{feff}x {\r\n  name = \"kv\"\r\n}\r\n");
    let mut report = report(&workspace, "\"kv\"", "Words");
    let reason = "as the lock file says".into();
    report.basis.provider = Some(Provider { version: "3.62.1".into(), reason, milestones: Vec::new() });
    let expected = r#"warning[missing-reference]: Words
 --> main.tf:2:10
  |
2 |   name = "kv"
  |          ^^^^ Words
  |
  = note: Words
  = assumed: Words
  = help: Words
  = fix (review): Words. It costs.

1 warning in 2 resources.
Judged for azurerm 3.62.1, as the lock file says.
`unknot fix --review` shows a rewrite that has a cost for 1 finding.
For more on a rule, run `unknot explain missing-reference`.
"#;
    assert_eq!(printed(&workspace, &report), expected);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let hostile = "a\u{1b}[2Jb\u{9b}c\u{202e}d\re\u{7}";
    let workspace = Workspace::paste(hostile, format!("{hostile} = \"{hostile}\" # {hostile}\n"));
    let text = printed(&workspace, &report(&workspace, &format!("\"{hostile}\""), hostile));
    assert!(text.contains("a␛[2Jb"), "{text}");
    assert!(!text.contains(|shown: char| (shown.is_control() && shown != '\n') || shown == '\u{202e}'), "{text}");
}

#[test]
fn an_enormous_line_is_shown_by_a_window_with_its_true_column() {
    let filler = "é".repeat(2_500_000);
    let workspace = Workspace::paste("main.tf", format!("{filler}here{filler}"));
    for marked in ["here".to_owned(), format!("here{filler}")] {
        let text = printed(&workspace, &report(&workspace, &marked, "Words"));
        assert!(
            text.len() < 2_000 && text.contains("main.tf:1:2500001\n  |\n1 | ...é") && text.contains("here"),
            "{text}"
        );
    }
}

#[test]
fn evidence_at_the_end_of_a_file_is_shown() {
    for text in ["", "x {\n", "x {"] {
        let workspace = Workspace::paste("main.tf", text);
        let mut report = report(&workspace, "", "Words");
        let end = text.len() as u32;
        report.findings[0].evidence[0].place = Place { file: 0, start: end, end, line: 1 };
        assert!(printed(&workspace, &report).contains("^ Words"), "{}", printed(&workspace, &report));
    }
}

#[test]
fn json_counts_columns_in_characters() {
    let workspace = Workspace::paste("main.tf", "\u{feff}\"密🔑\" = [\n1]");
    let printed: Value = serde_json::from_str(&json::findings(&workspace, &report(&workspace, "[\n1]", "W"))).unwrap();
    let place = ["file", "line", "column", "end_line", "end_column"].map(|field| &printed["findings"][0][field]);
    assert_eq!(json!(place), json!(["main.tf", 1, 8, 2, 3]));
}

#[test]
fn sarif_has_what_code_scanning_needs_and_makes_no_link() {
    let workspace = Workspace::paste("main.tf", "a = 1\n");
    let report = report(&workspace, "1", "[click](https://example.com)");
    let log: Value = serde_json::from_str(&sarif::render(&workspace, &["my infra/ü#.tf".into()], &report)).unwrap();
    let [run] = log["runs"].as_array().unwrap().as_slice() else { panic!("one run") };
    let result = &run["results"][0];
    assert_eq!(run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"], result["ruleId"]);
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": {"uri": "my%20infra/%C3%BC%23.tf"},
            "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 6},
        })
    );
    assert!(result["message"]["text"].as_str().unwrap().starts_with("\\[click\\](https://example.com)\n"));
}

#[test]
fn markdown_keeps_code_as_code_and_all_else_as_text() {
    let workspace = Workspace::paste("a`b\n.tf", "password = \"hunter2\"\n");
    let words = "- `a_b.c` <img src=x> ![i](https://e.com) @team _x_ a_b\n# ` end";
    let page = markdown::render(&workspace, &report(&workspace, "\"hunter2\"", words));
    let escaped = r"\- `a_b.c` \<img src=x\> !\[i\](https:&#8288;//e.com) \@&#8288;team \_x\_ a_b␊\# \` end";
    assert!(page.contains(&format!("\n\n{escaped}\n\n")), "{page}");
    assert!(page.contains("\n- `` a`b␊.tf:1 `` "), "{page}");
    assert!(!page.contains("hunter2"));
}
