//! Blocks that become resources, and resources that are added.

use crate::support::*;

const STANDALONE: &str =
    "\nresource \"azurerm_key_vault_access_policy\" \"other\" {\n  key_vault_id = azurerm_key_vault.v.id\n}\n";

#[test]
fn an_inline_policy_moves_out_with_its_comments_and_its_import_and_secrets_then_wait_for_it() {
    check_review(&format!(
        r#"data "azurerm_client_config" "me" {{}}

resource "azurerm_key_vault" "v" {{
  name = "kv-wren"
-
-  # The pipeline.
-  access_policy {{
-    object_id          = data.azurerm_client_config.me.object_id # not its client ID
-    secret_permissions = ["Get", "Set"]
-  }}
}}
+
+# The pipeline.
+resource "azurerm_key_vault_access_policy" "v_deployer" {{
+  key_vault_id       = azurerm_key_vault.v.id
+  object_id          = data.azurerm_client_config.me.object_id # not its client ID
+  secret_permissions = ["Get", "Set"]
+}}
+
+import {{
+  to = azurerm_key_vault_access_policy.v_deployer
+  id = "${{azurerm_key_vault.v.id}}/objectId/${{data.azurerm_client_config.me.object_id}}"
+}}
{STANDALONE}
resource "azurerm_key_vault_secret" "s" {{
  key_vault_id = azurerm_key_vault.v.id
+
+  depends_on = [azurerm_key_vault_access_policy.v_deployer]
}}
"#
    ));
}

#[test]
fn a_policy_that_closes_a_cycle_was_never_applied_and_is_not_imported() {
    check_review(
        r#"
resource "azurerm_key_vault" "v" {
  name = "kv-wren"
-
-  access_policy {
-    object_id = azurerm_linux_web_app.shop.identity[0].principal_id
-  }
}
+
+resource "azurerm_key_vault_access_policy" "v_shop" {
+  key_vault_id = azurerm_key_vault.v.id
+  object_id    = azurerm_linux_web_app.shop.identity[0].principal_id
+}

resource "azurerm_linux_web_app" "shop" {
  app_settings = { VAULT = azurerm_key_vault.v.vault_uri }
}
"#,
    );
}

#[test]
fn a_dynamic_block_of_an_optional_vault_follows_the_vault() {
    let vault = "resource \"azurerm_key_vault\" \"v\" {\n  count = var.on ? 1 : 0\n-\n-  dynamic \"access_policy\" {\n-    for_each = var.readers\n-    content {\n-      object_id = access_policy.value\n-    }\n-  }\n}\n";
    let moved = "+\n+resource \"azurerm_key_vault_access_policy\" \"v_readers\" {\n+  for_each = { for key, item in var.readers : key => item if length(azurerm_key_vault.v) > 0 }\n+\n+  key_vault_id = azurerm_key_vault.v[0].id\n+  object_id    = each.value\n+}\n";
    let case = format!(
        "variable \"on\" {{ default = true }}\nvariable \"readers\" {{ default = [\"a\"] }}\n{vault}{moved}{}",
        STANDALONE.replace("v.id", "v[0].id")
    );
    let (before, after) = sides(&case);
    let start = session(&before);
    assert_gives(&start, &start.preview(0, 1).unwrap(), &after);
}

#[test]
fn imports_are_declined_where_terraform_is_too_old_for_them() {
    let text = format!(
        "terraform {{\n  required_version = \"< 1.5\"\n}}\nresource \"azurerm_key_vault\" \"v\" {{\n  access_policy {{\n    object_id = \"a\"\n  }}\n}}\n{STANDALONE}"
    );
    check_declined("and import it", &text, "Terraform 1.7");
}

#[test]
fn an_inline_subnet_keeps_its_security_group() {
    let text = "resource \"azurerm_virtual_network\" \"n\" {\n  name = \"net\"\n  subnet {\n    name = \"a\"\n    address_prefix = \"10.0.0.0/24\"\n    security_group = var.nsg\n  }\n}\nresource \"azurerm_subnet\" \"b\" {\n  virtual_network_name = azurerm_virtual_network.n.name\n}\n";
    let after = &preview(&session(text), "and import it").unwrap().changes[0].text;
    assert!(after.contains("address_prefixes     = [\"10.0.0.0/24\"]"), "{after}");
    assert!(
        after.contains("subnet_id                 = azurerm_subnet.a.id\n  network_security_group_id = var.nsg"),
        "{after}"
    );
    assert!(after.contains("to = azurerm_subnet_network_security_group_association.a"), "{after}");
}

#[test]
fn a_proposed_endpoint_block_becomes_an_endpoint_for_the_service_that_its_zone_names() {
    check_fix(
        "real endpoint",
        r#"
resource "azurerm_storage_account" "a" {
  name = "stwren"
-
-  private_endpoint {
-    subnet_id = var.subnet
-
-    private_dns_zone_group {
-      private_dns_zone_ids = [data.azurerm_private_dns_zone.file.id]
-    }
-  }
}
+
+resource "azurerm_private_endpoint" "a" {
+  subnet_id           = var.subnet
+  name                = "${azurerm_storage_account.a.name}-endpoint"
+  location            = azurerm_storage_account.a.location
+  resource_group_name = azurerm_storage_account.a.resource_group_name
+
+  private_dns_zone_group {
+    private_dns_zone_ids = [data.azurerm_private_dns_zone.file.id]
+  }
+
+  private_service_connection {
+    name                           = "${azurerm_storage_account.a.name}-endpoint"
+    private_connection_resource_id = azurerm_storage_account.a.id
+    subresource_names              = ["file"]
+    is_manual_connection           = false
+  }
+}

data "azurerm_private_dns_zone" "file" {
  name = "privatelink.file.core.windows.net"
}
"#,
    );
}

const CLOSED: &str = "resource \"azurerm_storage_account\" \"a\" {\n  name                          = \"stwren\"\n  public_network_access_enabled = false\n}\n";

#[test]
fn an_endpoint_with_two_subresources_is_split() {
    let text = format!("{CLOSED}{}", endpoint("azurerm_storage_account.a", "blob"));
    let start = session(&text.replace("[\"blob\"]", "[\"blob\", \"dfs\"]"));
    assert_gives(
        &start,
        &start.fix_all(&all(true)),
        &format!("{text}\n{}", endpoint("azurerm_storage_account.a", "dfs")),
    );
}

#[test]
fn a_missing_endpoint_is_added_with_its_zone_and_link_and_then_waited_for() {
    let group = "\n  private_dns_zone_group {\n    private_dns_zone_ids = [azurerm_private_dns_zone.blob.id]\n  }\n}\n";
    let text = format!(
        r#"{CLOSED}{}{group}resource "azurerm_private_dns_zone" "blob" {{
  name = "privatelink.blob.core.windows.net"
}}
resource "azurerm_private_dns_zone_virtual_network_link" "blob" {{
  private_dns_zone_id = azurerm_private_dns_zone.blob.id
}}
resource "azurerm_storage_table" "t" {{
  storage_account_id = azurerm_storage_account.a.id
}}
"#,
        endpoint("azurerm_storage_account.a", "blob").strip_suffix("}\n").unwrap()
    );
    let start = session(&text);
    let after = start.after(&start.fix_all(&all(true)));
    for wanted in [
        "name = \"privatelink.table.core.windows.net\"",
        "private_dns_zone_id = azurerm_private_dns_zone.table.id",
        "private_dns_zone_ids = [azurerm_private_dns_zone.table.id]",
        "depends_on = [azurerm_private_endpoint.table, azurerm_private_dns_zone_virtual_network_link.table]",
    ] {
        assert!(
            after.files[0]
                .text
                .replace(",\n    ", ", ")
                .replace("[\n    ", "[")
                .replace(",\n  ]", "]")
                .contains(wanted),
            "{wanted} in {}",
            after.files[0].text
        );
    }
}

#[test]
fn a_record_made_by_hand_becomes_a_zone_group() {
    check_fix(
        "zone group",
        r#"
resource "azurerm_private_endpoint" "e" {
  name = "pe"
+
+  private_dns_zone_group {
+    name                 = "default"
+    private_dns_zone_ids = [data.azurerm_private_dns_zone.e.id]
+  }
}
+
+data "azurerm_private_dns_zone" "e" {
+  name                = var.zone
+  resource_group_name = var.hub
+}
-
-resource "azurerm_private_dns_a_record" "r" {
-  zone_name           = var.zone
-  resource_group_name = var.hub
-  records             = [azurerm_private_endpoint.e.private_service_connection[0].private_ip_address]
-}

output "fqdn" {
-  value = azurerm_private_dns_a_record.r.fqdn
+  value = azurerm_private_endpoint.e.private_dns_zone_configs[0].record_sets[0].fqdn
}
"#,
    );
}

#[test]
fn a_dynamic_block_of_a_repeated_resource_becomes_one_resource_for_each_pair() {
    check_fix(
        "real endpoint",
        r#"
resource "azurerm_storage_account" "a" {
  for_each = { raw = ["blob", "dfs"], logs = ["blob"] }
  name     = "st${each.key}"
-
-  dynamic "private_endpoint" {
-    for_each = each.value
-    content {
-      name                = "pe-${each.key}-${private_endpoint.value}"
-      location            = "uksouth"
-      resource_group_name = "rg"
-
-      private_service_connection {
-        name              = "psc"
-        subresource_names = [private_endpoint.value]
-      }
-    }
-  }
}
+
+resource "azurerm_private_endpoint" "a" {
+  for_each = {
+    for pair in flatten([
+      for parent_key, parent_value in { raw = ["blob", "dfs"], logs = ["blob"] } : [
+        for key, value in parent_value : { parent_key = parent_key, parent_value = parent_value, key = key, value = value }
+      ]
+    ]) : "${pair.parent_key}-${pair.key}" => pair
+  }
+
+  name                = "pe-${each.value.parent_key}-${each.value.value}"
+  location            = "uksouth"
+  resource_group_name = "rg"
+
+  private_service_connection {
+    name                           = "psc"
+    subresource_names              = [each.value.value]
+    private_connection_resource_id = azurerm_storage_account.a[each.value.parent_key].id
+    is_manual_connection           = false
+  }
+}
"#,
    );
}
