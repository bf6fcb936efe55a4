//! Upgrades, and the other ways out of the loop between a host and its endpoint.

use unknot::engine::Session;

use crate::support::*;

fn closed_vault() -> String {
    format!(
        "resource \"azurerm_key_vault\" \"v\" {{\n  public_network_access_enabled = false\n}}\n{}",
        endpoint("azurerm_key_vault.v", "vault")
    )
}

fn account(rest: &str) -> String {
    format!(
        "resource \"azurerm_storage_account\" \"a\" {{\n  name = \"stwren\"\n{rest}}}\n{}",
        endpoint("azurerm_storage_account.a", "blob")
    )
}

fn titles(text: &str) -> Vec<String> {
    let session = session(text);
    session
        .report()
        .findings
        .iter()
        .filter(|it| it.rule == "endpoint-cycle")
        .flat_map(|it| &it.fixes)
        .map(|fix| fix.title.clone())
        .collect()
}

#[test]
fn the_smallest_upgrade_is_written_in_the_constraints_own_style() {
    for (old, new) in [("3.62.1", "3.93.0"), ("~> 3.62.0", "~> 3.93.0"), (">= 3.20, < 3.90", "~> 3.93.0")] {
        let start = session(&(pinned(old) + &closed_vault()));
        assert_gives(&start, &start.fix_all(&all(true)), &(pinned(new) + &closed_vault()));
    }
}

#[test]
fn a_lock_file_is_left_behind_by_raising_the_floor() {
    let lock =
        "=== .terraform.lock.hcl\nprovider \"registry.terraform.io/hashicorp/azurerm\" {\n  version = \"3.62.1\"\n}\n";
    let project = |constraint| format!("=== main.tf\n{}{}{lock}", pinned(constraint), closed_vault());
    let start = session(&project("~> 3.0"));
    assert_gives(&start, &start.fix_all(&all(true)), &project("~> 3.93"));
}

#[test]
fn an_upgrade_is_verified_past_the_version_that_the_user_chose() {
    let mut workspace = workspace(&closed_vault());
    workspace.settings.provider_version = Some("3.62.1".into());
    let rewrite = preview(&Session::new(workspace).unwrap(), "Upgrade").unwrap();
    assert!(rewrite.changes[0].text.starts_with("terraform {\n  required_providers {\n    azurerm = {\n      source  = \"hashicorp/azurerm\"\n      version = \"~> 3.93\"\n"));
}

#[test]
fn alternatives_come_best_first_and_on_notes_too() {
    let azapi = "Write the vault as an `azapi_resource`";
    assert_eq!(titles(&(pinned("3.62.1") + &closed_vault())), ["Upgrade azurerm to 3.93.0", azapi]);
    assert_eq!(titles(&(pinned("4.50.0") + &closed_vault())), [azapi]);
    assert_eq!(
        titles(&format!("{}provider \"azurerm\" {{}}\n{}", pinned("3.62.1"), account(""))),
        [
            "Upgrade azurerm to 4.47.0 and set `data_plane_available = false`",
            "Upgrade azurerm to 3.117.0 and set `data_plane_available = false`",
            "Upgrade azurerm to 5.1.0, which makes no such calls",
            "Write the account as an `azapi_resource`",
        ]
    );
}

#[test]
fn the_flag_takes_inline_blocks_out_and_orders_them_after_the_endpoint() {
    check_review(&format!(
        r#"{}provider "azurerm" {{
-  features {{}}
+  features {{
+    storage {{
+      data_plane_available = false
+    }}
+  }}
}}
resource "azurerm_storage_account" "a" {{
  name = "stwren"
-
-  static_website {{
-    index_document = "index.html"
-  }}
}}
+
+resource "azurerm_storage_account_static_website" "a" {{
+  storage_account_id = azurerm_storage_account.a.id
+  index_document     = "index.html"
+
+  depends_on = [azurerm_private_endpoint.blob]
+}}
{}"#,
        pinned("~> 4.47"),
        endpoint("azurerm_storage_account.a", "blob")
    ));
}

#[test]
fn a_container_is_switched_to_the_account_id_only_where_that_keeps_its_data() {
    let text = |version| {
        let container = "resource \"azurerm_storage_container\" \"c\" {\n  storage_account_name = azurerm_storage_account.a.name\n}\n";
        format!("{}{}{container}", pinned(version), account("  public_network_access_enabled = false\n"))
    };
    let offered = |version| {
        session(&text(version))
            .report()
            .findings
            .iter()
            .flat_map(|it| &it.fixes)
            .any(|fix| fix.title.contains("storage_account_id"))
    };
    assert_eq!(["4.19.0", "~> 4.9", "~> 4.20"].map(offered), [false, false, true]);
    assert!(
        preview(&session(&text("~> 4.20")), "storage_account_id").unwrap().changes[0]
            .text
            .contains("  storage_account_id = azurerm_storage_account.a.id\n")
    );
}
