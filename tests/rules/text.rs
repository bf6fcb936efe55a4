//! The rules about the text itself: `syntax-error`, `duplicate-declaration` and `legacy-syntax`.

use unknot::report::{Finding, Severity};

use crate::check::{Rule, paste, project, summary};
use crate::parts::*;

#[test]
fn a_broken_block_hides_nothing_else() {
    let session = project(&[&resource("subnet.s", "name = = 1"), &account("private_endpoint {}")]);
    assert_eq!(summary(&session, Finding::is_loud), ["Error syntax-error ", "Error inline-endpoint storage_account.a"]);
}

#[test]
fn prose_is_an_error_only_in_a_project() {
    let text = "Here is my vault:\nresource \"azurerm_key_vault\" \"v\" {\n  ...\n}\n";
    assert_eq!(summary(&paste(text), |_| true), [""; 0]);
    Rule("syntax-error").errs(&["Here is my vault:", &vault("")], "");
}

#[test]
fn an_address_declared_twice() {
    let rule = Rule("duplicate-declaration");
    rule.errs(&[&vault(""), &vault("")], "key_vault.v");
    rule.finds(&paste(&"resource \"azurerm_key_vault\" \"v\" {}\n".repeat(2)), Severity::Note, "key_vault.v");
    rule.quiet(&[&vault(""), "--- main_override.tf", &vault(CLOSED)]);
    rule.quiet(&[&vault(""), &data("key_vault.v", r#"name = "other""#)]);
}

#[test]
fn old_spelling_is_noted_once_for_a_file() {
    let rule = Rule("legacy-syntax");
    let finding = rule.notes(&[r#"variable "a" { type = "map" }"#, &vault(r#"tags = "${var.a}""#)], "");
    assert!(finding.message.contains("2 places"));
    rule.quiet(&[r#"variable "a" { type = string }"#, &vault(r#"location = "${var.a}-b""#)]);
}
