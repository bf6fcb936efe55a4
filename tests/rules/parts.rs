//! The blocks that many fixtures share. Each takes more arguments, or none.

pub const CLOSED: &str = "public_network_access_enabled = false";
pub const RBAC: &str = "enable_rbac_authorization = true";
pub const ZONE_GROUP: &str = "private_dns_zone_group { private_dns_zone_ids = [var.zone] }";
pub const CLIENT: &str = r#"data "azurerm_client_config" "me" {}"#;
pub const ME: &str = "data.azurerm_client_config.me.object_id";
pub const VAULT: &str = "azurerm_key_vault.v.id";
pub const ACCOUNT: &str = "azurerm_storage_account.a.id";

/// A version on which a closed vault makes no call of its own.
pub const CALM: &str = r#"terraform { required_providers { azurerm = { version = "3.100.0" } } }"#;

pub fn pin(version: &str) -> String {
    CALM.replace("3.100.0", version)
}

/// `resource("subnet.app", …)` is `azurerm_subnet.app`.
pub fn resource(address: &str, body: &str) -> String {
    let (type_name, name) = address.split_once('.').unwrap();
    format!(r#"resource "azurerm_{type_name}" "{name}" {{ {body} }}"#)
}

pub fn data(address: &str, body: &str) -> String {
    resource(address, body).replacen("resource", "data", 1)
}

pub fn vault(more: &str) -> String {
    resource("key_vault.v", &format!(r#"name = "kv"; {more}"#))
}

pub fn account(more: &str) -> String {
    resource("storage_account.a", &format!(r#"name = "st"; {more}"#))
}

pub fn secret(more: &str) -> String {
    resource("key_vault_secret.s", &format!(r#"name = "s"; key_vault_id = {VAULT}; {more}"#))
}

/// `azurerm_private_endpoint.e`.
pub fn endpoint(target: &str, subresource: &str, more: &str) -> String {
    let connection =
        format!(r#"name = "c"; private_connection_resource_id = {target}; subresource_names = ["{subresource}"]"#);
    resource(
        "private_endpoint.e",
        &format!(r#"name = "e"; subnet_id = var.subnet; private_service_connection {{ {connection} }}; {more}"#),
    )
}

/// `azurerm_private_dns_zone.z`.
pub fn zone(name: &str) -> String {
    resource("private_dns_zone.z", &format!(r#"name = "privatelink.{name}"; resource_group_name = "dns""#))
}

pub const IN_ZONE: &str = "private_dns_zone_group { private_dns_zone_ids = [azurerm_private_dns_zone.z.id] }";

/// `azurerm_private_dns_zone_virtual_network_link.l`.
pub fn link(more: &str) -> String {
    let body =
        format!("private_dns_zone_name = azurerm_private_dns_zone.z.name; virtual_network_id = var.network; {more}");
    resource("private_dns_zone_virtual_network_link.l", &body)
}

/// `azurerm_private_dns_a_record.r`.
pub fn record(address: &str) -> String {
    resource(
        "private_dns_a_record.r",
        &format!(r#"name = "r"; zone_name = azurerm_private_dns_zone.z.name; records = [{address}]"#),
    )
}

pub const ADDRESS: &str = "azurerm_private_endpoint.e.private_service_connection[0].private_ip_address";

/// `azurerm_role_assignment.g`.
pub fn role(scope: &str, name: &str, principal: &str) -> String {
    resource(
        "role_assignment.g",
        &format!(r#"scope = {scope}; role_definition_name = "{name}"; principal_id = {principal}"#),
    )
}

/// `azurerm_key_vault_access_policy.g`.
pub fn policy(principal: &str, permissions: &str) -> String {
    resource("key_vault_access_policy.g", &format!("key_vault_id = {VAULT}; object_id = {principal}; {permissions}"))
}

pub fn azapi(name: &str, arm_type: &str, properties: &str) -> String {
    format!(
        r#"resource "azapi_resource" "{name}" {{ type = "Microsoft.{arm_type}@2023-07-01"; name = "{name}"; body = {{ properties = {{ {properties} }} }} }}"#
    )
}
