use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("endpoint-race");
const PAIR: &str = "key_vault_secret.s private_endpoint.e";
const WAIT: &str = "depends_on = [azurerm_private_endpoint.e]";
const LINK: &str = "private_dns_zone_virtual_network_link.l";

fn way() -> String {
    endpoint(VAULT, "vault", ZONE_GROUP)
}

#[test]
fn how_closed_the_vault_is() {
    let acl = |more: &str| vault(&format!(r#"network_acls {{ default_action = "Deny"; {more} }}"#));
    RULE.warns(&[&vault(CLOSED), &way(), &secret("")], PAIR);
    RULE.warns(&[&acl("ip_rules = []"), &way(), &secret("")], PAIR);
    RULE.notes(&[&acl("ip_rules = [var.runner]"), &way(), &secret("")], PAIR);
    RULE.leaves(&[&vault(""), &way(), &secret("")], "endpoint-cycle");
    RULE.quiet(&[&vault(CLOSED), &way(), &secret(WAIT)]);
}

#[test]
fn the_record_and_the_link_are_part_of_the_way_in() {
    let base = [vault(CLOSED), zone("vaultcore.azure.net"), link("")].join("\n");
    RULE.warns(&[&base, &endpoint(VAULT, "vault", IN_ZONE), &secret(WAIT)], &format!("key_vault_secret.s {LINK}"));
    let linked = format!("depends_on = [azurerm_{LINK}]");
    RULE.quiet(&[&base, &endpoint(VAULT, "vault", &format!("{IN_ZONE}; {linked}")), &secret(WAIT)]);
    let by_hand = [base, endpoint(VAULT, "vault", &linked), record(ADDRESS)].join("\n");
    RULE.warns(&[&by_hand, &secret(WAIT)], "key_vault_secret.s private_dns_a_record.r");
    RULE.quiet(&[&by_hand, &secret("depends_on = [azurerm_private_dns_a_record.r]")]);
}

#[test]
fn any_link_of_a_shared_zone_will_do_and_the_endpoints_own_is_asked_for() {
    let spoke = |name: &str| {
        let link = format!(
            "private_dns_zone_name = azurerm_private_dns_zone.z.name; virtual_network_id = azurerm_virtual_network.{name}.id"
        );
        resource(&format!("virtual_network.{name}"), &format!("name = {name:?}"))
            + "\n"
            + &resource(&format!("private_dns_zone_virtual_network_link.{name}"), &link)
    };
    let subnet = resource("subnet.own", "virtual_network_name = azurerm_virtual_network.b.name");
    let way = format!(
        "subnet_id = azurerm_subnet.own.id; private_service_connection {{ private_connection_resource_id = azurerm_key_vault.v.id; subresource_names = [\"vault\"] }}; {IN_ZONE}"
    );
    let base = [
        vault(CLOSED),
        zone("vaultcore.azure.net"),
        spoke("a"),
        spoke("b"),
        spoke("c"),
        subnet,
        resource("private_endpoint.e", &way),
    ]
    .join("\n");
    RULE.warns(&[&base, &secret(WAIT)], "key_vault_secret.s private_dns_zone_virtual_network_link.b");
    RULE.quiet(&[
        &base,
        &secret("depends_on = [azurerm_private_endpoint.e, azurerm_private_dns_zone_virtual_network_link.c]"),
    ]);
}

#[test]
fn another_services_zone_is_no_part_of_it() {
    let both = "private_dns_zone_group { private_dns_zone_ids = [var.zone, azurerm_private_dns_zone.z.id] }";
    RULE.quiet(&[
        &vault(CLOSED),
        &zone("blob.core.windows.net"),
        &link(""),
        &endpoint(VAULT, "vault", both),
        &secret(WAIT),
    ]);
}

#[test]
fn each_storage_object_needs_its_own_service() {
    let (by_name, by_id) =
        ("storage_account_name = azurerm_storage_account.a.name", format!("storage_account_id = {ACCOUNT}"));
    for (type_name, parent, service) in [
        ("storage_container", by_name, "blob"),
        ("storage_blob", by_name, "blob"),
        ("storage_share", by_name, "file"),
        ("storage_queue", by_name, "queue"),
        ("storage_table", &by_id, "table"),
        ("storage_data_lake_gen2_filesystem", &by_id, "dfs"),
        ("storage_account_static_website", &by_id, "blob"),
    ] {
        let (address, host) =
            (format!("{type_name}.o"), [account(CLOSED), endpoint(ACCOUNT, service, ZONE_GROUP)].join("\n"));
        RULE.warns(&[&host, &resource(&address, parent)], &format!("{address} private_endpoint.e"));
        RULE.quiet(&[&host, &resource(&address, &format!("{parent}; {WAIT}"))]);
    }
}

#[test]
fn the_management_plane_needs_no_endpoint() {
    let host = [account(CLOSED), endpoint(ACCOUNT, "blob", ZONE_GROUP)].join("\n");
    let container = resource("storage_container.c", &format!("storage_account_id = {ACCOUNT}"));
    RULE.quiet(&[&host, &container]);
    let blob = resource("storage_blob.b", "storage_container_id = azurerm_storage_container.c.id");
    RULE.warns(&[&host, &container, &blob], "storage_blob.b private_endpoint.e");
}

#[test]
fn waiting_for_the_wrong_instance() {
    let ways = endpoint(ACCOUNT, "${each.key}", &format!(r#"for_each = toset(["blob", "file"]); {ZONE_GROUP}"#));
    let share = |key: &str| {
        resource(
            "storage_share.s",
            &format!(
                "storage_account_name = azurerm_storage_account.a.name; depends_on = [azurerm_private_endpoint.e{key}]"
            ),
        )
    };
    RULE.warns(&[&account(CLOSED), &ways, &share(r#"["blob"]"#)], "storage_share.s private_endpoint.e");
    RULE.quiet(&[&account(CLOSED), &ways, &share(r#"["file"]"#)]);
    RULE.quiet(&[&account(CLOSED), &ways, &share("")]);
}

#[test]
fn a_firewall_raised_afterwards() {
    let host = [account(""), endpoint(ACCOUNT, "file", ZONE_GROUP)].join("\n");
    let share = resource("storage_share.s", "storage_account_name = azurerm_storage_account.a.name");
    let rules = |more: &str| {
        resource(
            "storage_account_network_rules.n",
            &format!(r#"storage_account_id = {ACCOUNT}; default_action = "Deny"; {more}"#),
        )
    };
    RULE.warns(&[&host, &share, &rules("")], "storage_share.s private_endpoint.e");
    RULE.quiet(&[&host, &share, &rules("depends_on = [azurerm_storage_share.s]")]);
}

#[test]
fn azapi_hosts_and_endpoints() {
    let host = azapi("v", "KeyVault/vaults", r#"publicNetworkAccess = "Disabled""#);
    let own = |text: String| text.replace(VAULT, "azapi_resource.v.id");
    RULE.warns(&[&host, &own(way()), &own(secret(""))], PAIR);
    RULE.quiet(&[&host.replace("Disabled", "Enabled"), &own(way()), &own(secret(""))]);
    let connection = format!(
        r#"privateLinkServiceConnections = [{{ properties = {{ privateLinkServiceId = {VAULT}; groupIds = ["vault"] }} }}]"#
    );
    RULE.warns(
        &[&vault(CLOSED), &azapi("e", "Network/privateEndpoints", &connection), &secret("")],
        "key_vault_secret.s azapi_resource.e",
    );
}

#[test]
fn other_data_planes_and_reads() {
    let store = resource("app_configuration.c", r#"public_network_access = "Disabled""#);
    let key = resource("app_configuration_key.k", "configuration_store_id = azurerm_app_configuration.c.id");
    let door = endpoint("azurerm_app_configuration.c.id", "configurationStores", ZONE_GROUP);
    RULE.warns(&[&store, &door, &key], "app_configuration_key.k private_endpoint.e");
    let read = |more| secret(more).replacen("resource", "data", 1);
    RULE.warns(&[&vault(CLOSED), &way(), &read("")], "data.key_vault_secret.s private_endpoint.e");
    RULE.quiet(&[&vault(CLOSED), &way(), &read(WAIT)]);
}

#[test]
fn a_module_output_that_waits() {
    let root = [
        r#"module "m" { source = "./m" }"#,
        &secret("").replace(VAULT, "module.m.id"),
        "--- m/main.tf",
        &vault(CLOSED),
        &way(),
    ]
    .join("\n");
    let output = |more: &str| format!(r#"output "id" {{ value = {VAULT}; {more} }}"#);
    RULE.warns(&[&root, &output("")], "key_vault_secret.s module.m.private_endpoint.e");
    RULE.quiet(&[&root, &output(WAIT)]);
}

#[test]
fn each_vault_of_a_map_is_judged_alone() {
    let stages = r#"locals { stages = { dev = { open = true }, prod = { open = false } } }"#;
    let vaults = resource(
        "key_vault.v",
        "for_each = local.stages; name = each.key; public_network_access_enabled = each.value.open",
    );
    let ways = endpoint(
        "azurerm_key_vault.v[each.key].id",
        "vault",
        &format!("for_each = {{ for k, v in local.stages : k => v if !v.open }}; {ZONE_GROUP}"),
    );
    let in_stage = |stage: &str| secret("").replace(VAULT, &format!(r#"azurerm_key_vault.v["{stage}"].id"#));
    RULE.warns(&[stages, &vaults, &ways, &in_stage("prod")], PAIR);
    RULE.quiet(&[stages, &vaults, &ways, &in_stage("dev")]);
}
