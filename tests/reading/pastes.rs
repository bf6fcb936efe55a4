//! Text as people paste it gives the clean text's graph, or a message that says what it is.

use unknot::engine::Session;
use unknot::source::Workspace;
use unknot::source::log::Log;

use crate::fixture::{analyse, finds, sketch};

const CLEAN: &str = r#"resource "t" "a" {
  name = "a"
  tags = {
    k = "v"
  }
}

resource "t" "b" {
  list = [
    "x-${t.a.id}",
  ]
  text = <<-E
    it's
  E
}
"#;

fn paste(text: &str) -> Session {
    analyse(Workspace::paste("main.tf", text))
}

#[test]
fn every_way_of_pasting_gives_the_clean_result() {
    let lines = |change: fn(&str) -> String| CLEAN.lines().map(|line| change(line) + "\n").collect::<String>();
    let curly = CLEAN.split('"').enumerate().map(|(at, part)| format!("{}{part}", ["”", "“"][at % 2]));
    let named = |text| CLEAN.replace("  name = \"a\"", text);
    for text in [
        format!("It's \"broken {{ here:\n```hcl\n{CLEAN}```\nAny idea? :)"),
        CLEAN.replace("}\n\n", "}\n```\nand the resource (that's \"b\") is\n```\n"),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(' ', "\u{a0}"),
        curly.collect::<String>().replacen('”', "", 1),
        lines(|line| line.trim().into()),
        lines(|line| format!("\t  {line}  ")),
        lines(|line| format!("> {line}")),
        lines(|line| format!(">> {line}")),
        lines(|line| format!("> > {line}")),
        lines(|line| format!("{line}\n")),
        named("  ..."),
        named("  … other settings"),
        named("  [...]\n  <snip>"),
        named("  name = ..."),
        named("  rule { ... }\n  ips = [..., 1]"),
        CLEAN.replace("k = \"v\"", "k = 1\n k = 2"),
        format!("{CLEAN}Try this:\nresource \"t\" \"b\" {{}}"),
        format!("2024-01-01T00:00:00Z \u{1b}[1mt.a: Creating...\u{1b}[0m\n{CLEAN}"),
    ] {
        let session = paste(&text);
        assert_eq!(sketch(&session), "t.a; t.b > t.a", "{text}");
        assert!(!finds(&session, "syntax-error"), "{text}");
    }
}

#[test]
fn what_is_skipped_is_reported() {
    let text = "Hello\n# a comment\nresource t a {\n  ...\n}\nresource t a {}\nBye";
    let skipped = paste(text).report().skipped.clone();
    let skipped: Vec<_> = skipped.iter().map(|place| &text[place.start as usize..place.end as usize]).collect();
    assert_eq!(skipped, ["Hello", "...", "resource t a {}", "Bye"]);
}

#[test]
fn a_block_in_any_state_of_typing_keeps_its_declaration_and_its_neighbours() {
    let typed = "v = t.a.id\n  w = [for x in f(var.v, \"a${local.l}\") : { k = x }]\n  n {\n    h = <<E\nE\n  }\n";
    for (end, closing) in (0..=typed.len()).flat_map(|end| [(end, ""), (end, "\n}")]) {
        let text =
            format!("resource t a {{}}\nresource t b {{\n  {}{closing}\nresource t c {{ v = t.b.id }}", &typed[..end]);
        let found = sketch(&paste(&text));
        assert!(
            found.starts_with("t.a; ") && found.contains("t.c > t.b") && !found.contains("t.b?"),
            "{text}\n{found}"
        );
        assert!(end < 11 || found.contains("t.b > t.a"), "{text}\n{found}");
    }
}

#[test]
fn headings_make_files() {
    for heading in ["# @", "// @", "### `@`", "**File: @**", "--- @", "==> ./@ <==", "@:"] {
        let head = |path| heading.replace('@', path);
        let text = format!(
            "{}\nmodule \"m\" {{\n source = \"./modules/vault\"\n n = var.n\n}}\nvariable \"n\" {{}}\n{}\nn = 3\n\n{}\n{}",
            head("main.tf"),
            head("terraform.tfvars"),
            head("modules/vault/main.tf"),
            "variable \"n\" {}\nresource \"t\" \"a\" { count = var.n }",
        );
        let session = paste(&text);
        assert_eq!((sketch(&session).as_str(), session.report().parts.len()), ("module.m.t.a", 3), "{text}");
        assert_eq!(session.graph(Default::default()).nodes[0].instances, Some(3), "{text}");
    }
}

#[test]
fn other_text_is_named() {
    for (text, looks) in [
        (" \n", "no text"),
        ("resource kv 'Microsoft.KeyVault/vaults@2023-07-01' = {\n  name: 'a'\n}", "Bicep"),
        ("param name string\nmodule kv './kv.bicep' = {\n  name: name\n}", "Bicep"),
        (r#"{"$schema": "deploymentTemplate.json#", "resources": []}"#, "ARM template"),
        (r#"{"format_version": "1.2", "terraform_version": "1.9.0"}"#, "plan in JSON"),
        (r#"{"version": 4, "terraform_version": "1.9.0", "lineage": "x"}"#, "state file"),
        ("Terraform will perform the following actions:\n  + resource \"a_b\" \"c\" {\n    }", "output of a plan"),
        ("PK\u{3}\u{4}\0\0tfplan", "binary"),
        ("# Empty, so that the folder is listed.", "only comments"),
        ("locals {\r  a = 1\r}\r", "lone carriage return"),
        ("<html></html>", "HTML"),
        ("name = \"a\"", "variable values"),
        ("My resource is broken.", "plain text"),
    ] {
        let refusal = Session::new(Workspace::paste("main.tf", text)).err().expect(text).0;
        assert!(refusal.contains(looks), "{text}\n{refusal}");
    }
}

#[track_caller]
fn check_log(text: &str) {
    let mut log = Log::default();
    log.read(0, text, 0..text.len());
    let [error] = &log.errors[..] else { panic!("{text}\n{:?}", log.errors) };
    assert_eq!(error.address.as_deref(), Some("module.kv.azurerm_key_vault.main"), "{text}");
    assert!(error.text.starts_with("Error: retrieving contacts: context deadline exceeded"), "{text}\n{}", error.text);
}

#[test]
fn an_error_as_each_runner_prints_it() {
    let error = "Error: retrieving contacts: context\ndeadline exceeded\n\n  with module.kv[\"a.b\"].azurerm_key_vault.main[0],\n  \
                 on main.tf line 1, in resource \"azurerm_key_vault\" \"main\":\n   1: resource \"azurerm_key_vault\" \"main\" {";
    for (_runner, lead) in [
        ("a terminal", ""),
        ("Azure Pipelines and GitHub Actions", "2024-05-01T10:00:00.1234567Z "),
        ("Azure Pipelines' errors", "2024-05-01T10:00:00.1234567Z ##[error]"),
        ("gh run view", "deploy prod\tTerraform Apply\t2024-05-01T10:00:00.1234567Z "),
        ("GitLab", "2024-05-01T10:00:00.123456Z 01E \u{1b}[0K"),
        ("Jenkins", "[2024-05-01T10:00:00.123Z] "),
        ("Jenkins' console", "10:00:00  "),
        ("Terragrunt", "10:00:00.123 STDERR [prod/kv] terraform: "),
        ("a mail", "> "),
    ] {
        for frame in ["", "│ ", "\u{1b}[31m│\u{1b}[0m \u{1b}[0m", "[31m│[0m [1m"] {
            check_log(&error.lines().map(|line| format!("{lead}{frame}{line}\r\n")).collect::<String>());
        }
    }
    check_log(&error.lines().map(|line| format!("[terragrunt] [prod/kv] │ {line}\n")).collect::<String>());
    check_log(concat!(
        r#"{"@level":"error","@message":"Error: retrieving contacts","diagnostic":{"summary":"retrieving contacts:","#,
        r#""detail":"context deadline exceeded","address":"module.kv[0].azurerm_key_vault.main"},"type":"diagnostic"}"#
    ));
}

#[test]
fn a_quote_inside_a_label_does_not_hide_its_block() {
    assert_eq!(paste(r#"resource "t" "a\"b\\" {}"#).report().resources, 1);
}
