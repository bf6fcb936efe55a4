//! What the check after a rewrite refuses.

use crate::support::*;

#[test]
fn of_two_good_fixes_that_close_a_cycle_together_only_one_is_made() {
    let start = session(
        r#"resource "azurerm_resource_group" "a" {
  name = "rg-a"
  tags = { peer = azurerm_public_ip.in_b.id }
}
resource "azurerm_resource_group" "b" {
  name = "rg-b"
  tags = { peer = azurerm_public_ip.in_a.id }
}
resource "azurerm_public_ip" "in_a" {
  resource_group_name = "rg-a"
}
resource "azurerm_public_ip" "in_b" {
  resource_group_name = "rg-b"
}
"#,
    );
    assert!(start.preview(0, 0).is_ok() && start.preview(1, 0).is_ok());
    let rewrite = start.fix_all(&all(false));
    assert_eq!(rewrite.applied.len(), 1);
    assert!(
        session(&rewrite.changes[0].text).report().findings.iter().all(|finding| finding.rule != "reference-cycle")
    );
}

#[test]
fn a_read_is_not_deferred_if_a_vault_would_then_be_replaced() {
    let text = r#"resource "azurerm_resource_group" "g" {
  name = "rg-wren"
}
data "azurerm_resource_group" "g" {
  name = "rg-wren"
}
resource "azurerm_key_vault" "v" {
  location = data.azurerm_resource_group.g.location
}
"#;
    check_declined("Defer", text, "would make later plans replace it");
    assert!(preview(&session(&text.replace("azurerm_key_vault", "azurerm_public_ip")), "Defer").is_ok());
}

#[test]
fn a_vault_is_never_renamed_even_to_mend_a_slip() {
    let text = "=== main.tf\nvariable \"vault_name\" { default = \"kv-wren\" }\nresource \"azurerm_key_vault\" \"v\" {\n  name = \"var.vault_name\"\n}\n";
    check_declined("Remove the quotes", text, "destroy or replace `azurerm_key_vault.v`");
}

#[test]
fn notes_are_mended_only_when_their_rule_is_named() {
    let case = "variable \"a\" {\n-  type = \"string\"\n+  type = string\n}\noutput \"a\" {\n-  value = \"${var.a}\"\n+  value = var.a\n}\n";
    assert_eq!(session(&sides(case).0).fix_all(&all(true)).changes, []);
    check_with(&unknot::report::FixOptions { review: true, rule: Some("legacy-syntax".into()) }, case);
}
