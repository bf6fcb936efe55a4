//! Hundreds of faults of one kind are mended together. One at a time, these would run out of rounds, or not end.

use unknot::engine::Session;

use crate::support::*;

/// The text after "fix all" on a head and 300 copies of some blocks, each with its number for `@`.
#[track_caller]
fn mended(head: &str, blocks: &str) -> String {
    let copies: String = (0..300).map(|at| blocks.replace('@', &at.to_string())).collect();
    let before = session(&format!("{head}{copies}"));
    let loud = |session: &Session| session.report().findings.iter().filter(|finding| finding.is_loud()).count();
    let after = Session::new(before.after(&before.fix_all(&all(true)))).unwrap();
    assert_eq!((loud(&before), loud(&after)), (300, 0));
    after.workspace().files[0].text.clone()
}

#[test]
fn inline_subnets_of_one_name_each_get_an_address() {
    let text = mended(
        "",
        r#"resource "azurerm_virtual_network" "n@" {
  name = "n@"
  subnet {
    name = "default"
  }
}
resource "azurerm_subnet" "other@" {
  name                 = "other"
  virtual_network_name = azurerm_virtual_network.n@.name
}
"#,
    );
    assert!(
        text.contains("to = azurerm_subnet.default_300\n  id = \"${azurerm_virtual_network.n299.id}/subnets/default\"")
    );
}

#[test]
fn inline_policies_are_each_awaited_by_their_own_vaults_secret() {
    let text = mended(
        "data \"azurerm_client_config\" \"me\" {}\n",
        r#"resource "azurerm_key_vault" "v@" {
  access_policy {
    object_id          = data.azurerm_client_config.me.object_id
    secret_permissions = ["Get", "Set"]
  }
}
resource "azurerm_key_vault_access_policy" "other@" {
  key_vault_id = azurerm_key_vault.v@.id
}
resource "azurerm_key_vault_secret" "s@" {
  key_vault_id = azurerm_key_vault.v@.id
}
"#,
    );
    assert!(text.contains("azurerm_key_vault.v7.id\n\n  depends_on = [azurerm_key_vault_access_policy.v7_deployer]"));
}

#[test]
fn one_change_to_the_provider_serves_every_account() {
    let account =
        "resource \"azurerm_storage_account\" \"a@\" {\n  static_website {\n    index_document = \"i\"\n  }\n}\n";
    let way_in = endpoint("azurerm_storage_account.a@", "blob").replace("\"blob\" {", "\"e@\" {");
    let text = mended(&pinned("~> 4.47"), &format!("{account}{way_in}"));
    assert_eq!(text.matches("data_plane_available = false").count(), 1);
    assert_eq!(text.matches("resource \"azurerm_storage_account_static_website\"").count(), 300);
}
