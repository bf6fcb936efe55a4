//! Ordering and values that must cross a module's boundary.

use crate::support::*;

const ID: &str = "output \"id\" {\n  value = azurerm_key_vault.v.id\n}\n";
const CALLER: &str = "=== main.tf\nmodule \"vault\" {\n  source = \"./vault\"\n}\nresource \"azurerm_key_vault_secret\" \"s\" {\n  key_vault_id = module.vault.id\n+\n";
const SECRETS: &str = "=== secrets/main.tf\nvariable \"vault\" {}\n";

#[test]
fn an_existing_output_is_preferred() {
    check_safe(&format!(
        "{CALLER}+  depends_on = [module.vault.policy]\n}}\n=== vault/main.tf\n{VAULT}{ID}output \"policy\" {{\n  value = azurerm_key_vault_access_policy.me.id\n}}\n"
    ));
}

#[test]
fn else_an_output_is_added() {
    check_safe(&format!(
        r#"{CALLER}+  depends_on = [module.vault.key_vault_access_policy_me_ready]
}}
=== vault/main.tf
{VAULT}{ID}+
+output "key_vault_access_policy_me_ready" {{
+  description = "Lets a caller wait for azurerm_key_vault_access_policy.me."
+  value       = true
+
+  depends_on = [azurerm_key_vault_access_policy.me]
+}}
"#
    ));
}

#[test]
fn a_module_that_is_called_twice_stays_right_for_both_callers() {
    check_safe(&format!(
        r#"=== main.tf
{VAULT}module "ours" {{
-  source = "./secrets"
-  vault  = azurerm_key_vault.v.id
+  source       = "./secrets"
+  vault        = azurerm_key_vault.v.id
+  s_depends_on = [azurerm_key_vault_access_policy.me]
}}
variable "other_vault" {{}}
module "theirs" {{
  source = "./secrets"
  vault  = var.other_vault
}}
{SECRETS}+
+variable "s_depends_on" {{
+  description = "What s must wait for. Only the ordering is used, never the values."
+  type        = any
+  default     = []
+}}
resource "azurerm_key_vault_secret" "s" {{
  key_vault_id = var.vault
+
+  depends_on = [var.s_depends_on]
}}
"#
    ));
}

#[test]
fn a_name_is_mended_where_the_caller_gives_it() {
    check_safe(
        r#"=== main.tf
resource "azurerm_resource_group" "g" {
  name = "rg-wren"
}
module "ip" {
  source = "./ip"
-  group  = "rg-wren"
+  group  = azurerm_resource_group.g.name
}
=== ip/main.tf
variable "group" {}
resource "azurerm_public_ip" "ip" {
  resource_group_name = var.group
}
"#,
    );
}

#[test]
fn a_downloaded_module_is_held_back_whole_and_only_on_review() {
    check_review(&format!(
        r#"=== main.tf
{VAULT}module "secrets" {{
  source = "acme/secrets/azurerm"
  vault  = azurerm_key_vault.v.id
+
+  depends_on = [azurerm_key_vault_access_policy.me]
}}
=== .terraform/modules/modules.json
{{"Modules": [{{"Key": "secrets", "Dir": ".terraform/modules/secrets"}}]}}
=== .terraform/modules/secrets/main.tf
variable "vault" {{}}
resource "azurerm_key_vault_secret" "s" {{
  key_vault_id = var.vault
}}
"#
    ));
}

#[test]
fn json_is_never_edited() {
    let secret = r#"{"resource": {"azurerm_key_vault_secret": {"s": {"key_vault_id": "${azurerm_key_vault.v.id}"}}}}"#;
    let start = session(&format!("=== main.tf\n{VAULT}=== secret.tf.json\n{secret}\n"));
    let finding = &start.report().findings[0];
    assert!(finding.fixes.is_empty() && finding.advice[0].ends_with("in whatever generates this JSON."), "{finding:?}");
    let refused = start.wait_for("azurerm_key_vault_secret.s", "azurerm_key_vault_access_policy.me").unwrap_err();
    assert!(refused.reason.contains("secret.tf.json is JSON"), "{refused:?}");
}

#[test]
fn a_lookup_gives_way_to_the_resource() {
    check_review(
        r#"
resource "azurerm_resource_group" "g" {
  name     = "rg-wren"
  location = "uksouth"
}
-
-data "azurerm_resource_group" "g" {
-  name = "rg-wren"
-}

resource "azurerm_public_ip" "ip" {
-  location = data.azurerm_resource_group.g.location
+  location = azurerm_resource_group.g.location
}
"#,
    );
}

#[test]
fn an_edge_drawn_in_the_graph_is_written_or_refused_with_its_cycle() {
    let (before, after) = sides(&format!(
        "{VAULT}resource \"terraform_data\" \"t\" {{\n  input = 1\n+\n+  depends_on = [azurerm_key_vault.v]\n}}\n"
    ));
    let start = session(&before);
    assert_gives(&start, &start.wait_for("terraform_data.t", "azurerm_key_vault.v").unwrap(), &after);
    let refused = start.wait_for("azurerm_key_vault.v", "azurerm_key_vault_access_policy.me").unwrap_err();
    assert_eq!(
        refused.cycle.iter().map(|step| step.line.as_str()).collect::<Vec<_>>(),
        ["key_vault_id       = azurerm_key_vault.v.id"]
    );
}

const ZONES: &str = "resource \"azurerm_private_dns_zone\" \"vault\" {\n  name = \"privatelink.vaultcore.azure.net\"\n}\nresource \"azurerm_private_dns_zone_virtual_network_link\" \"vault\" {\n  private_dns_zone_name = azurerm_private_dns_zone.vault.name\n}\nresource \"azurerm_key_vault\" \"v\" {\n  public_network_access_enabled = false\n}\n";

#[test]
fn a_shared_endpoint_module_gets_a_zone_group_only_for_the_caller_that_has_a_zone() {
    check_review(&format!(
        r#"=== main.tf
{ZONES}module "ours" {{
-  source = "./endpoint"
-  target = azurerm_key_vault.v
+  source               = "./endpoint"
+  target               = azurerm_key_vault.v
+  private_dns_zone_ids = [azurerm_private_dns_zone.vault.id]
}}
variable "other" {{}}
module "theirs" {{
  source = "./endpoint"
  target = var.other
}}
=== endpoint/main.tf
variable "target" {{}}
+
+variable "private_dns_zone_ids" {{
+  description = "The private DNS zones to register the endpoint in."
+  type        = list(string)
+  default     = []
+}}
{}+
+  dynamic "private_dns_zone_group" {{
+    for_each = length(var.private_dns_zone_ids) > 0 ? [1] : []
+
+    content {{
+      name                 = "default"
+      private_dns_zone_ids = var.private_dns_zone_ids
+    }}
+  }}
}}
"#,
        endpoint("var.target", "vault").strip_suffix("}\n").unwrap()
    ));
}

#[test]
fn a_childs_group_is_taken_from_a_parent_in_another_module() {
    check_review(
        r#"=== main.tf
resource "azurerm_virtual_network" "n" {
  name                = "net"
  resource_group_name = "rg-network"
}
module "subnet" {
  source  = "./subnet"
  network = azurerm_virtual_network.n.name
-  group   = "rg-apps"
+  group   = azurerm_virtual_network.n.resource_group_name
}
=== subnet/main.tf
variable "network" {}
variable "group" {}
resource "azurerm_subnet" "s" {
  virtual_network_name = var.network
  resource_group_name  = var.group
}
"#,
    );
}
