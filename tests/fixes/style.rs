//! Only the needed bytes change, and what is added is written as its neighbours are.

use crate::support::*;

const SECRET: &str = "resource \"azurerm_key_vault_secret\" \"s\" {\n  key_vault_id = azurerm_key_vault.v.id\n";

#[test]
fn an_existing_depends_on_is_extended_in_its_own_layout() {
    for list in [
        "-  depends_on = []\n+  depends_on = [azurerm_key_vault_access_policy.me]\n",
        "-  depends_on = [azurerm_key_vault.v] # why\n+  depends_on = [azurerm_key_vault.v, azurerm_key_vault_access_policy.me] # why\n",
        "  depends_on = [\n    azurerm_key_vault.v, # why\n+    azurerm_key_vault_access_policy.me,\n  ]\n",
        "  depends_on = [\n-    azurerm_key_vault.v # why\n+    azurerm_key_vault.v, # why\n+    azurerm_key_vault_access_policy.me\n  ]\n",
    ] {
        check_safe(&format!("{VAULT}{SECRET}\n{list}}}\n"));
    }
}

#[test]
fn line_endings_indentation_and_a_byte_order_mark_stay() {
    let case = format!("{VAULT}{SECRET}+\n+  depends_on = [azurerm_key_vault_access_policy.me]\n}}\n");
    let (before, after) = sides(&case);
    let retypings: [fn(&str) -> String; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.replace("\n  ", "\n\t"),
        |text| text.replace("\n  ", "\n    "),
        |text| text.replace("\n  ", "\n"),
        |text| format!("It fails:\n\n```hcl\n{text}```\n").replace("\n", "\n   ").replace("   \n", "\n"),
    ];
    for retype in retypings {
        let start = session(&retype(&before));
        assert_gives(&start, &start.fix_all(&all(false)), &retype(&after));
    }
}

#[test]
fn a_one_line_block_is_opened_up() {
    check_safe(&format!(
        "{VAULT}-resource \"azurerm_key_vault_secret\" \"s\" {{ key_vault_id = azurerm_key_vault.v.id }}\n+{}+\n+  depends_on = [azurerm_key_vault_access_policy.me]\n+}}\n",
        SECRET.replace("\n  ", "\n+  ")
    ));
}

#[test]
fn comments_that_were_lined_up_are_lined_up_again_and_others_are_left() {
    check_safe(
        r#"
resource "azurerm_resource_group" "g" {
  name = "rg-wren"
}
resource "azurerm_public_ip" "tidy" {
-  name                = "ip"      # first
-  resource_group_name = "rg-wren" # second
+  name                = "ip"                          # first
+  resource_group_name = azurerm_resource_group.g.name # second
}
resource "azurerm_public_ip" "loose" {
  name = "ip2"
-  resource_group_name =   "rg-wren"
+  resource_group_name =   azurerm_resource_group.g.name
}
"#,
    );
}

#[test]
fn old_code_gets_old_spelling() {
    check_safe(
        r#"
resource "azurerm_key_vault" "v" {
  name = "${var.prefix}-kv"
}
resource "azurerm_key_vault_access_policy" "me" {
-  vault_name         = "${var.prefix}-kv"
+  vault_name         = "${azurerm_key_vault.v.name}"
  object_id          = "${data.azurerm_client_config.me.service_principal_object_id}"
  secret_permissions = ["get", "set"]
}
resource "azurerm_key_vault_secret" "s" {
  vault_uri = "${azurerm_key_vault.v.vault_uri}"
+
+  depends_on = ["azurerm_key_vault_access_policy.me"]
}
"#,
    );
}

#[test]
fn a_keyed_resource_is_referred_to_by_the_right_key() {
    check_safe(
        r#"
resource "azurerm_resource_group" "g" {
  for_each = toset(["east", "west"])
  name     = "rg-${each.key}"
}
resource "azurerm_public_ip" "each" {
  for_each            = toset(["east", "west"])
-  resource_group_name = "rg-${each.key}"
+  resource_group_name = azurerm_resource_group.g[each.key].name
}
resource "azurerm_public_ip" "west" {
-  resource_group_name = "rg-west"
+  resource_group_name = azurerm_resource_group.g["west"].name
}
"#,
    );
}

#[test]
fn names_that_agree_only_by_default_get_an_edge_unless_reviewed() {
    let head = "variable \"group\" { default = \"rg-wren\" }\nresource \"azurerm_resource_group\" \"g\" { name = \"rg-wren\" }\nresource \"azurerm_public_ip\" \"ip\" {\n";
    check_safe(&format!(
        "{head}  resource_group_name = var.group\n+\n+  depends_on = [azurerm_resource_group.g]\n}}\n"
    ));
    check_with(
        &all(true),
        &format!(
            "{head}-  resource_group_name = var.group\n+  resource_group_name = azurerm_resource_group.g.name\n}}\n"
        ),
    );
}

#[test]
fn a_target_that_may_not_exist_is_waited_for_and_not_indexed() {
    check_safe(
        r#"
variable "create" { default = true }
resource "azurerm_resource_group" "g" {
  count = var.create ? 1 : 0
  name  = "rg-wren"
}
resource "azurerm_public_ip" "ip" {
  resource_group_name = "rg-wren"
+
+  depends_on = [azurerm_resource_group.g]
}
"#,
    );
}

#[test]
fn a_removed_block_leaves_its_comments_and_no_gap() {
    let head = format!("{}resource \"azurerm_storage_account\" \"a\" {{\n  name = \"stwren\"\n", pinned("4.7.0"));
    check_review(&format!("{head}-\n-  network_rules {{\n-    default_action = \"Allow\"\n-  }}\n}}\n"));
    check_review(&format!(
        "{head}\n-  network_rules {{\n-    default_action = \"Allow\" # for now\n-  }}\n+  # for now\n}}\n"
    ));
}

#[test]
fn the_needless_depends_on_of_a_cycle_is_dropped() {
    let rest =
        "resource \"terraform_data\" \"b\" { input = terraform_data.a.id }\nresource \"terraform_data\" \"c\" {}\n";
    for body in [
        "-\n-  depends_on = [terraform_data.b]\n",
        "-  depends_on = [terraform_data.b, terraform_data.c]\n+  depends_on = [terraform_data.c]\n",
        "-  depends_on = [terraform_data.c, terraform_data.b]\n+  depends_on = [terraform_data.c]\n",
        "  depends_on = [\n-    terraform_data.b,\n    terraform_data.c,\n  ]\n",
    ] {
        check_review(&format!(
            "resource \"terraform_data\" \"a\" {{\n  input = 1\n{}{body}}}\n{rest}",
            if body.starts_with("-\n") { "" } else { "\n" }
        ));
    }
}
