use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("endpoint-dns");
const RIGHT: &str = "vaultcore.azure.net";
const PAIR: &str = "private_endpoint.e private_dns_zone.z";

#[test]
fn each_service_has_its_zone() {
    for (type_name, subresource, right, wrong) in [
        ("key_vault", "vault", RIGHT, "vault.azure.net"),
        ("key_vault", "Vault", "vaultcore.usgovcloudapi.net", "vault.usgovcloudapi.net"),
        ("storage_account", "dfs", "dfs.core.chinacloudapi.cn", "blob.core.windows.net"),
        ("mssql_server", "sqlServer", "database.windows.net", "sql.azure.com"),
        ("cosmosdb_account", "SqlDedicated", "sqlx.cosmos.azure.com", "mongo.cosmos.azure.com"),
        ("cognitive_account", "account", "openai.azure.com", "openai.com"),
        ("kubernetes_cluster", "management", "westeurope.azmk8s.io", "aks.io"),
        ("container_registry", "registry", "azurecr.us", "azurecr.com"),
    ] {
        let target = resource(&format!("{type_name}.t"), &format!(r#"custom_subdomain_name = "t"; {CLOSED}"#));
        let text =
            [&pin("5.0.0"), &target, &endpoint(&format!("azurerm_{type_name}.t.id"), subresource, IN_ZONE), &link("")]
                .map(String::as_str)
                .join("\n");
        RULE.warns(&[&text, &zone(wrong)], PAIR);
        RULE.quiet(&[&text, &zone(right)]);
    }
}

#[test]
fn a_wrong_zone_that_is_looked_up_or_given_by_id() {
    let looked_up = zone("vault.azure.net").replacen("resource", "data", 1);
    RULE.warns(
        &[&looked_up, &endpoint("var.id", "vault", &IN_ZONE.replace("[azurerm", "[data.azurerm"))],
        "private_endpoint.e",
    );
    let by_id = |name: &str| {
        let id = format!(
            r#""/subscriptions/${{var.hub}}/resourceGroups/dns/providers/Microsoft.Network/privateDnsZones/privatelink.{name}""#
        );
        endpoint("var.id", "vault", &ZONE_GROUP.replace("var.zone", &id))
    };
    RULE.warns(&[&by_id("vault.azure.net")], "private_endpoint.e");
    RULE.quiet(&[&by_id(RIGHT)]);
}

#[test]
fn zones_and_links_made_from_one_map() {
    let zones = resource(
        "private_dns_zone.z",
        r#"for_each = { vault = "vaultcore.azure.net", blob = "blob.core.windows.net" }; name = "privatelink.${each.value}""#,
    );
    let links = resource(
        "private_dns_zone_virtual_network_link.l",
        "for_each = azurerm_private_dns_zone.z; private_dns_zone_name = each.value.name",
    );
    let way = |ids: &str| endpoint(VAULT, "vault", &ZONE_GROUP.replace("[var.zone]", ids));
    RULE.warns(&[&vault(CLOSED), &zones, &links, &way(r#"[azurerm_private_dns_zone.z["blob"].id]"#)], PAIR);
    RULE.quiet(&[&vault(CLOSED), &zones, &links, &way(r#"[azurerm_private_dns_zone.z["vault"].id]"#)]);
    RULE.quiet(&[&vault(CLOSED), &zones, &links, &way("values(azurerm_private_dns_zone.z)[*].id")]);
}

#[test]
fn no_record() {
    let (made, bare) = ([zone(RIGHT), link("")].join("\n"), endpoint(VAULT, "vault", ""));
    RULE.warns(&[&vault(CLOSED), &made, &bare], PAIR);
    RULE.warns(&[&vault(r#"network_acls { default_action = "Deny"; ip_rules = [var.office] }"#), &made, &bare], PAIR);
    RULE.notes(&[&vault(""), &made, &bare], PAIR);
    RULE.notes(&[&vault(CLOSED), &bare], "private_endpoint.e");
    RULE.notes(
        &[&vault(CLOSED), &made, &endpoint(VAULT, "vault", "lifecycle { ignore_changes = [private_dns_zone_group] }")],
        PAIR,
    );
}

#[test]
fn a_record_that_something_else_may_add() {
    for other in [
        resource(
            "resource_group_policy_assignment.p",
            "parameters = jsonencode({ zone = azurerm_private_dns_zone.z.id })",
        ),
        azapi("g", "Network/privateEndpoints/privateDnsZoneGroups", "privateDnsZoneId = azurerm_private_dns_zone.z.id"),
        r#"module "dns" { source = "acme/dns/azurerm"; zone = azurerm_private_dns_zone.z.name }"#.to_owned(),
        record(r#""10.0.0.4""#),
    ] {
        RULE.notes(&[&vault(CLOSED), &zone(RIGHT), &link(""), &endpoint(VAULT, "vault", ""), &other], PAIR);
    }
}

#[test]
fn no_link() {
    let text = [vault(CLOSED), zone(RIGHT), endpoint(VAULT, "vault", IN_ZONE)].join("\n");
    RULE.warns(&[&text], "private_dns_zone.z private_endpoint.e");
    RULE.notes(&[&text, &link("count = 0")], "private_dns_zone.z");
    RULE.notes(&[&text, &link("count = var.link ? 1 : 0")], "private_dns_zone_virtual_network_link.l");
    RULE.quiet(&[&text, &link("")]);
    RULE.quiet(&[
        &text,
        &resource("private_dns_zone_virtual_network_link.l", "private_dns_zone_id = azurerm_private_dns_zone.z.id"),
    ]);
}

#[test]
fn a_record_made_by_hand() {
    let text = [vault(CLOSED), zone(RIGHT), link(""), endpoint(VAULT, "vault", "")].join("\n");
    RULE.notes(&[&text, &record(ADDRESS)], "private_dns_a_record.r private_endpoint.e");
    let lookup = data("private_endpoint_connection.c", "name = azurerm_private_endpoint.e.name");
    let address = ADDRESS.replace("azurerm_private_endpoint.e", "data.azurerm_private_endpoint_connection.c");
    RULE.notes(&[&text, &lookup, &record(&address)], "private_dns_a_record.r private_endpoint.e");
}
