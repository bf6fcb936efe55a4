//! The evaluator against Terraform's own answers, and on what it cannot know.

use serde_json::{Value as Json, json};
use unknot::config::Config;
use unknot::eval::{Evaluator, Likeness, Value};
use unknot::source::Workspace;
use unknot::syntax::{Cache, Parsed};

use crate::fixture::project;

/// The values of some of a workspace's addresses, given to `judge`.
pub fn evaluate<T>(workspace: &Workspace, addresses: &[&str], judge: impl FnOnce(&[Value]) -> T) -> T {
    let mut parsed = Parsed::new(workspace, Cache::default()).unwrap();
    unknot::config::merge_overrides(&mut parsed);
    let config = Config::new(workspace, &parsed).unwrap();
    let evaluator = Evaluator::new(&config);
    let value = |address: &&str| config.node_at(address).map(|node| evaluator.node(None, node));
    judge(&addresses.iter().map(|it| value(it).unwrap_or(Value::string("no such address"))).collect::<Vec<_>>())
}

/// `None` for a value with an unknown or an error in it.
pub fn json(value: &Value) -> Option<Json> {
    Some(match value {
        Value::Null => Json::Null,
        Value::Bool(value) => json!(value),
        Value::Number(_) => value.to_text()?.parse().ok()?,
        Value::String(text) => json!(**text),
        Value::List(items) | Value::Set(items) => items.iter().map(json).collect::<Option<_>>()?,
        Value::Map(fields) => fields.iter().map(|(key, it)| Some((&**key, json(it)?))).collect::<Option<_>>()?,
        _ => return None,
    })
}

#[test]
fn values_are_terraforms_or_listed_as_unknown() {
    let rows = include_str!("table.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let wrong = rows.filter_map(|line| {
        let (expression, expected) = line.split_once(" ⇒ ").expect("a value");
        let text = expression.trim_start_matches(['?', '~']).replace('⏎', "\n");
        let workspace = project(&format!("{}locals {{\nit = {text}\n}}", include_str!("variables.tf")));
        let ours = evaluate(&workspace, &["local.it"], |values| {
            let mut failed = false;
            values[0].walk(&mut |part| failed |= *part == Value::Invalid);
            json(&values[0]).ok_or(if failed { "error" } else { "unknown" })
        });
        let expected = if expression.starts_with("~ ") { &expected.replace("\"1\"", "1") } else { expected };
        let listed = expression.starts_with("? ");
        let expected = if listed { Err("unknown") } else { expected.parse::<Json>().map_err(|_| "error") };
        (ours != expected)
            .then(|| format!("{line}    but we give {}", ours.map_or_else(String::from, |it| it.to_string())))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn unknown_values_are_compared_and_never_guessed() {
    use Likeness::{Different, Same, Unknown};
    for (a, b, expected) in [
        (r#""${var.p}-kv""#, r#"format("%s-kv", var.p)"#, Same),
        (r#""${var.p}-kv""#, r#"join("-", [var.p, "kv"])"#, Same),
        (r#"lower("${var.p}-KV")"#, r#""${lower(var.p)}-kv""#, Same),
        ("coalesce(null, var.p)", "var.p", Same),
        ("coalesce(var.p, var.q)", "var.p", Unknown),
        ("md5(var.p)", "md5(var.p)", Same),
        ("a_b.c.name", r#""n""#, Same),
        (r#""${var.p}-kv""#, r#""${var.p}-st""#, Different),
        (r#""${var.p}-kv""#, r#""${var.q}-kv""#, Unknown),
        ("var.p", r#""""#, Unknown),
        ("uuid()", "uuid()", Unknown),
        ("a_b.c.id", "a_b.d.id", Unknown),
        ("var.p ? 1 : 2", "1", Unknown),
        ("try(var.p.a, 1)", "1", Unknown),
        ("can([var.p.a])", "true", Unknown),
        ("length(toset([var.p, var.q]))", "2", Unknown),
        ("one(toset([var.p, var.q]))", "null", Unknown),
        (r#"try("${var.p.a}-x", "y")"#, r#""y""#, Unknown),
        (r#"contains([var.p], "a")"#, "false", Unknown),
        (r#"file("a")"#, r#"file("b")"#, Unknown),
    ] {
        let resources = "resource a_b c { name = \"n\" }\nresource a_b d {}";
        let workspace = project(&format!("variable p {{}}\n{resources}\nlocals {{\na = {a}\nb = {b}\n}}"));
        let found = evaluate(&workspace, &["local.a", "local.b"], |values| values[0].compare(&values[1]));
        assert_eq!(found, expected, "{a} and {b}");
    }
}
