//! A case is one text. Lines that start with `+` are what the fix adds, and those with `-` what it removes.

use unknot::engine::Session;
use unknot::report::{FixOptions, Rewrite};
use unknot::source::{File, Kind, Workspace};

/// A paste or, if it has `=== path` lines, a project.
pub fn workspace(text: &str) -> Workspace {
    let Some(files) = text.strip_prefix("=== ") else { return Workspace::paste("main.tf", text) };
    let file = |part: &str| part.split_once('\n').map(|(path, text)| File { path: path.into(), text: text.into() });
    let parts = files.replace("\n=== ", "\n\0");
    Workspace { kind: Kind::Project, files: parts.split('\0').filter_map(file).collect(), ..Workspace::default() }
}

pub fn session(text: &str) -> Session {
    Session::new(workspace(text)).unwrap()
}

/// A case's text before and after the fix.
pub fn sides(case: &str) -> (String, String) {
    let side = |own: char, other: char| {
        let lines = case.trim_start_matches('\n').split_inclusive('\n').filter(|line| !line.starts_with(other));
        lines.map(|line| line.strip_prefix(own).unwrap_or(line)).collect::<String>()
    };
    (side('-', '+'), side('+', '-'))
}

pub fn all(review: bool) -> FixOptions {
    FixOptions { review, rule: None }
}

#[track_caller]
pub fn assert_gives(session: &Session, rewrite: &Rewrite, expected: &str) {
    for (got, wanted) in session.after(rewrite).files.iter().zip(workspace(expected).files) {
        assert!(
            got.text == wanted.text,
            "{} is\n{}\nbut should be\n{}\ndeclined: {:?}",
            got.path,
            got.text,
            wanted.text,
            rewrite.declined
        );
    }
}

/// "Fix all" gives the case's result, and has nothing more to do after that.
#[track_caller]
pub fn check_with(options: &FixOptions, case: &str) {
    let (before, after) = sides(case);
    let start = session(&before);
    assert_gives(&start, &start.fix_all(options), &after);
    assert_eq!(session(&after).fix_all(options).changes, []);
}

#[track_caller]
pub fn check_safe(case: &str) {
    check_with(&all(false), case);
}

/// Nothing is done without `--review`.
#[track_caller]
pub fn check_review(case: &str) {
    assert_eq!(session(&sides(case).0).fix_all(&all(false)).changes, []);
    check_with(&all(true), case);
}

/// The result of the first fix whose title holds some words.
#[track_caller]
pub fn preview(session: &Session, words: &str) -> Result<Rewrite, String> {
    let mut findings = session.report().findings.iter().enumerate();
    let found = findings
        .find_map(|(index, finding)| Some((index, finding.fixes.iter().position(|fix| fix.title.contains(words))?)));
    let (finding, fix) = found.unwrap_or_else(|| panic!("no fix says {words:?}: {:#?}", session.report().findings));
    session.preview(finding, fix).map_err(|declined| declined.reason)
}

#[track_caller]
pub fn check_fix(words: &str, case: &str) {
    let (before, after) = sides(case);
    let start = session(&before);
    assert_gives(&start, &preview(&start, words).unwrap(), &after);
}

#[track_caller]
pub fn check_declined(words: &str, text: &str, because: &str) {
    let reason = preview(&session(text), words).unwrap_err();
    assert!(reason.contains(because), "{reason}");
}

/// A vault whose deployer is granted access by a policy that nothing waits for.
pub const VAULT: &str = r#"data "azurerm_client_config" "me" {}

resource "azurerm_key_vault" "v" {
  name = "kv-wren"
}

resource "azurerm_key_vault_access_policy" "me" {
  key_vault_id       = azurerm_key_vault.v.id
  object_id          = data.azurerm_client_config.me.object_id
  secret_permissions = ["Get", "Set"]
}
"#;

/// An endpoint for `target`, with its zone out of view.
pub fn endpoint(target: &str, subresource: &str) -> String {
    format!(
        r#"resource "azurerm_private_endpoint" "{subresource}" {{
  name = "pe-{subresource}"

  private_service_connection {{
    private_connection_resource_id = {target}.id
    subresource_names              = ["{subresource}"]
  }}
}}
"#
    )
}

pub fn pinned(version: &str) -> String {
    format!("terraform {{\n  required_providers {{\n    azurerm = \"{version}\"\n  }}\n}}\n")
}
