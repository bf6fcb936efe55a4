//! Folders, read as Terraform reads them.

use serde_json::json;
use unknot::source::Workspace;

use crate::fixture::{analyse, finds, project, sketch};
use crate::values::{evaluate, json};

/// Writes out the shorthand that `ordering.txt` explains.
fn in_full(text: &str) -> String {
    let line = |line: &str| match (line.strip_prefix("R "), line.strip_prefix("M ")) {
        (Some(rest), _) => format!("resource t {rest}\n"),
        (_, Some(rest)) => format!("module {rest}\nsource = \"./m\"\n"),
        _ => format!("{line}\n"),
    };
    text.split([';', '\n']).map(line).collect()
}

#[test]
fn ordering() {
    let mut cases = include_str!("ordering.txt").split("\n=== ");
    let module = cases.next().unwrap().lines().last().unwrap();
    let wrong = cases.filter_map(|case| {
        let (heading, text) = case.split_once('\n').unwrap();
        let (title, expected) = heading.split_once(':').unwrap();
        let session =
            analyse(project(&in_full(&format!("--- m/main.tf;{module};--- main.tf;R x {{}};R y {{}};{text}"))));
        let all = sketch(&session);
        let waiting: Vec<&str> = all.split("; ").filter(|line| line.contains(['>', '?'])).collect();
        let found = if finds(&session, "reference-cycle") { "cycle".into() } else { waiting.join("; ") };
        (found != expected.trim() || finds(&session, "syntax-error")).then(|| format!("{title}: {found}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_literal_key_waits_for_one_instance() {
    let text = in_full("R a { count = 2 };locals { l = t.a[0].id };R b { v = local.l };R c { v = t.a[local.k].id }");
    let analysis = unknot::rules::Analysis::new(project(&text), Default::default()).unwrap();
    let results = analysis.results();
    let node = |address| results.config.node_at(address).unwrap();
    let waits = |from, key| results.graph.waits_for_instance(node(from), node("t.a"), Some(key));
    assert_eq!([waits("t.b", "0"), waits("t.b", "1"), waits("t.c", "1")], [true, false, true]);
}

#[test]
fn what_defers_a_read() {
    for (text, deferred) in [
        ("data t d { v = t.x.name }", true),
        ("data t d { depends_on = [t.x] }", true),
        ("data t d { depends_on = [local.l] }", true),
        ("data t d { v = local.l }", false),
        ("data t d {;v = local.l;lifecycle {;postcondition {};};}", true),
        ("R between { v = t.x.id };data t d { depends_on = [t.between] }", false),
        ("data t e { v = t.x.id };data t d { depends_on = [data.t.e] }", false),
    ] {
        let workspace = project(&in_full(&format!("R x {{}};locals {{ l = t.x.name }};{text}")));
        let analysis = unknot::rules::Analysis::new(workspace, Default::default()).unwrap();
        let (config, graph) = (&analysis.results().config, &analysis.results().graph);
        let watched = graph.watched(config, config.node_at("data.t.d").unwrap());
        assert_eq!(watched.contains(&config.node_at("t.x").unwrap()), deferred, "{text}");
    }
}

fn value(workspace: &Workspace, address: &str) -> serde_json::Value {
    evaluate(workspace, &[address], |values| json(&values[0]).unwrap())
}

#[test]
fn variable_files_in_terraforms_precedence() {
    let mut workspace = project(&in_full(
        r#"--- b.auto.tfvars;v = "b";--- a.auto.tfvars.json;{"v": "a"};--- terraform.tfvars.json;{"v": "json"}
--- terraform.tfvars;v = "plain";--- prod.tfvars;v = "prod";--- main.tf;variable v { default = "default" }"#,
    ));
    let mut named = workspace.clone();
    named.settings.var_files.push("prod.tfvars".into());
    assert_eq!(value(&named, "var.v"), "prod");
    named.settings.variables.insert("v".into(), "chosen".into());
    assert_eq!(value(&named, "var.v"), "chosen");
    for expected in ["b", "a", "json", "plain", "default"] {
        assert_eq!(value(&workspace, "var.v"), expected);
        workspace.files.remove(0);
    }
}

#[test]
fn null_is_not_the_default_unless_it_is_refused() {
    let workspace = project(&in_full(
        "--- main.tf;M m {;a = null;b = null;};locals { it = module.m.o };--- m/main.tf;variable a { default = 1 }
variable b {;default = 2;nullable = false;};variable c { default = 3 };output o { value = [var.a, var.b, var.c] }",
    ));
    assert_eq!(value(&workspace, "local.it"), json!([null, 2, 3]));
}

#[test]
fn the_lock_file_gives_the_provider_version() {
    let session = analyse(project(&in_full(
        r#"--- main.tf;resource azurerm_key_vault a {};--- .terraform.lock.hcl
provider "registry.terraform.io/hashicorp/azurerm" {;version = "3.62.1";constraints = "~> 3.0";}"#,
    )));
    assert_eq!(session.report().basis.provider.as_ref().unwrap().version, "3.62.1");
}

#[test]
fn version_constraints() {
    use unknot::config::{Constraint, Version};
    for (constraint, allowed, refused) in [
        ("~> 3.0", "3.117.1", "4.0.0"),
        ("~>3.62.0", "3.62.9", "3.63.0"),
        (">= 3.47, < 3.93, != 3.50.0", "3.92.0", "3.50.0"),
        ("=3.1", "3.1.0", "3.1.1"),
        ("v2.99.0", "2.99.0", "3.0.0"),
    ] {
        let allows = |version| Constraint::parse(constraint).unwrap().allows(Version::parse(version).unwrap());
        assert!(allows(allowed) && !allows(refused), "{constraint}");
    }
    assert!(["", "latest", ">", "1.2.3.4", "=> 1"].iter().all(|text| Constraint::parse(text).is_none()));
}
