use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("missing-service-endpoint");

fn admitting(subnets: &str) -> String {
    account(&format!(r#"network_rules {{ default_action = "Deny"; virtual_network_subnet_ids = {subnets} }}"#))
}

#[test]
fn what_the_subnet_has() {
    let rules = admitting("[azurerm_subnet.s.id]");
    for lacking in
        ["", r#"service_endpoints = ["Microsoft.KeyVault"]"#, r#"service_endpoint { service = "Microsoft.Sql" }"#]
    {
        RULE.errs(&[&resource("subnet.s", lacking), &rules], "storage_account.a subnet.s");
    }
    for having in [
        r#"service_endpoints = ["Microsoft.Storage.Global"]"#,
        r#"service_endpoint { service = "Microsoft.Storage" }"#,
        "service_endpoints = var.list",
    ] {
        RULE.quiet(&[&resource("subnet.s", having), &rules]);
    }
    RULE.quiet(&[&data("subnet.s", r#"name = "s""#), &admitting("[data.azurerm_subnet.s.id]")]);
}

#[test]
fn one_subnet_of_a_map() {
    let subnets =
        resource("subnet.s", r#"for_each = { app = ["Microsoft.Storage"], db = [] }; service_endpoints = each.value"#);
    RULE.errs(&[&subnets, &admitting("[for s in azurerm_subnet.s : s.id]")], "storage_account.a subnet.s");
    RULE.quiet(&[&subnets, &admitting(r#"[azurerm_subnet.s["app"].id]"#)]);
}

#[test]
fn other_services_and_their_waiver() {
    let subnet = resource("subnet.s", "");
    RULE.warns(
        &[&subnet, &vault("network_acls { virtual_network_subnet_ids = [azurerm_subnet.s.id] }")],
        "key_vault.v subnet.s",
    );
    let rule =
        |more: &str| resource("mssql_virtual_network_rule.r", &format!("subnet_id = azurerm_subnet.s.id; {more}"));
    RULE.warns(&[&subnet, &rule("")], "mssql_virtual_network_rule.r subnet.s");
    RULE.quiet(&[&subnet, &rule("ignore_missing_vnet_service_endpoint = true")]);
}

#[test]
fn an_azapi_account() {
    let rules = |more: &str| {
        azapi(
            "a",
            "Storage/storageAccounts",
            &format!("networkAcls = {{ virtualNetworkRules = [{{ id = azurerm_subnet.s.id; {more} }}] }}"),
        )
    };
    RULE.errs(&[&resource("subnet.s", ""), &rules("")], "azapi_resource.a subnet.s");
    RULE.quiet(&[&resource("subnet.s", r#"service_endpoints = ["Microsoft.Storage"]"#), &rules("")]);
    RULE.quiet(&[
        &resource("subnet.s", ""),
        &rules("ignoreMissingVnetServiceEndpoint = true").replace("Storage/storageAccounts", "KeyVault/vaults"),
    ]);
}
