use unknot::report::Safety;

use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("missing-reference");
const GROUP: &str = r#"resource "azurerm_resource_group" "g" { name = "rg" }"#;
const PAIR: &str = "key_vault.v resource_group.g";

fn in_group(name: &str) -> String {
    vault(&format!("resource_group_name = {name}"))
}

#[test]
fn a_name_in_each_spelling() {
    for (own, spelled) in [
        (r#""rg""#, r#""RG""#),
        ("var.name", r#""${var.name}""#),
        (r#""${var.p}-rg""#, r#"format("%s-rg", var.p)"#),
        (r#"join("-", [var.p, "rg"])"#, r#""${var.p}-rg""#),
        ("random_pet.p.id", "random_pet.p.id"),
        ("module.naming.resource_group.name", "module.naming.resource_group.name"),
        (r#""rg""#, r#"coalesce(null, "rg")"#),
        (r#""rg""#, r#"try(local.names.absent, local.names.group)"#),
        (r#""rg""#, r#"lookup(local.names, "group", "other")"#),
        (r#""rg""#, r#"one(values(local.names))"#),
        (r#"var.on ? "a" : "b""#, r#"var.on ? "a" : "b""#),
    ] {
        let shared = r#"resource "random_pet" "p" {}; locals { names = { group = "rg" } }"#;
        RULE.warns(&[shared, &resource("resource_group.g", &format!("name = {own}")), &in_group(spelled)], PAIR);
    }
}

#[test]
fn a_reference_in_each_spelling_is_quiet() {
    let counted = r#"resource "azurerm_resource_group" "g" { count = 1; name = "rg" }"#;
    for reference in [
        "azurerm_resource_group.g[0].name",
        "azurerm_resource_group.g.0.name",
        r#""${element(azurerm_resource_group.g.*.name, 0)}""#,
        "one(azurerm_resource_group.g[*].name)",
        r#"try(azurerm_resource_group.g[0].name, "rg")"#,
        r#"true ? "rg" : azurerm_resource_group.g[0].name"#,
    ] {
        RULE.quiet(&[counted, &format!("locals {{ group = {reference} }}"), &in_group("local.group")]);
    }
}

#[test]
fn other_names_and_mere_equal_strings_are_quiet() {
    RULE.quiet(&[GROUP, &in_group(r#""rg2""#)]);
    RULE.quiet(&[GROUP, &in_group("var.unknown")]);
    RULE.quiet(&[GROUP, &vault(r#"tags = { resource_group_name = "rg" }; sku_name = "rg""#)]);
    RULE.quiet(&[GROUP, &resource("databricks_workspace.w", r#"managed_resource_group_name = "rg""#)]);
    RULE.quiet(&[&resource("resource_group.g", r#"count = 0; name = "rg""#), &in_group(r#""rg""#)]);
}

#[test]
fn a_fix_that_rests_on_a_default_needs_review() {
    let finding = RULE.warns(&[GROUP, r#"variable "g" { default = "rg" }"#, &in_group("var.g")], PAIR);
    assert_eq!(finding.fixes[0].safety, Safety::Review);
    assert!(finding.assumptions[0].contains("var.g"));
    assert_eq!(RULE.warns(&[GROUP, &in_group(r#""rg""#)], PAIR).fixes[0].safety, Safety::Safe);
}

#[test]
fn ordered_otherwise_or_imported_is_a_note() {
    RULE.notes(&[GROUP, &in_group(r#""rg"; depends_on = [azurerm_resource_group.g]"#)], PAIR);
    RULE.notes(&[GROUP, &in_group(r#""rg""#), r#"import { to = azurerm_resource_group.g; id = "x" }"#], PAIR);
}

#[test]
fn repeated_blocks() {
    let groups = resource("resource_group.g", r#"for_each = toset(["a", "b"]); name = "rg-${each.key}""#);
    RULE.warns(&[&groups, &in_group(r#""rg-${each.key}"; for_each = toset(["a", "b"])"#)], PAIR);
    RULE.warns(&[&groups, &in_group(r#""rg-b"; depends_on = [azurerm_resource_group.g["a"]]"#)], PAIR);
    RULE.quiet(&[&groups, &in_group("each.value.name; for_each = azurerm_resource_group.g")]);
    let unknown = resource("resource_group.g", "for_each = var.sites; name = each.value.group");
    RULE.warns(&[&unknown, &in_group("each.value.group; for_each = var.sites")], PAIR);
    let counted = resource("resource_group.g", "count = length(var.names); name = var.names[count.index]");
    RULE.warns(&[&counted, &in_group("var.names[count.index]; count = length(var.names)")], PAIR);
}

#[test]
fn through_a_module_called_twice() {
    let module = ["--- m/main.tf", r#"variable "group" {}"#, &in_group("var.group")].join("\n");
    let call = |name: &str, group: &str| format!(r#"module "{name}" {{ source = "./m"; group = {group} }}"#);
    let right = call("a", "azurerm_resource_group.g.name");
    RULE.warns(&[GROUP, &right, &call("b", r#""rg""#), &module], "module.b.key_vault.v resource_group.g");
    RULE.quiet(&[GROUP, &right, &call("b", "azurerm_resource_group.g.name"), &module]);
}

#[test]
fn one_of_many_namesakes() {
    let network =
        |at| resource(&format!("virtual_network.n{at}"), &format!(r#"name = "net"; resource_group_name = "rg{at}""#));
    let networks = (0..40).map(network).collect::<Vec<_>>().join("\n");
    let subnet = |group: &str| {
        resource("subnet.s", &format!(r#"virtual_network_name = "net"; resource_group_name = "{group}""#))
    };
    RULE.warns(&[&networks, &subnet("rg33")], "subnet.s virtual_network.n33");
    RULE.quiet(&[&networks, &subnet("rg40")]);
}

#[test]
fn a_namesake_in_another_account() {
    let made = [account(""), resource("storage_share.s", &format!(r#"name = "data"; storage_account_id = {ACCOUNT}"#))]
        .join("\n");
    let group = |account: &str| {
        resource("container_group.c", &format!(r#"volume {{ share_name = "data"; storage_account_name = {account} }}"#))
    };
    RULE.warns(&[&made, &group("azurerm_storage_account.a.name")], "container_group.c storage_share.s");
    RULE.notes(&[&made, &group("var.account")], "container_group.c storage_share.s");
    RULE.quiet(&[&made, &group(r#""other""#)]);
    RULE.quiet(&[&made, &data("storage_share.s", r#"name = "data"; storage_account_name = "other""#)]);
}

#[test]
fn data_sources_that_look_up_no_such_resource() {
    RULE.quiet(&[r#"resource "azurecaf_name" "a" { name = "hub" }; data "azurecaf_name" "b" { name = "hub" }"#]);
    let lookup = |arm_type| azapi("default", arm_type, "").replacen("resource", "data", 1);
    let made = azapi("default", "Storage/storageAccounts/blobServices", "");
    RULE.warns(
        &[&made, &lookup("Storage/storageAccounts/blobServices")],
        "data.azapi_resource.default azapi_resource.default",
    );
    RULE.quiet(&[&made, &lookup("Storage/storageAccounts/fileServices")]);
}

#[test]
fn an_output_that_only_echoes_its_input() {
    let root = [r#"module "m" { source = "./m"; name = "rg" }"#, &in_group("module.m.name")].join("\n");
    let module =
        ["--- m/main.tf", r#"variable "name" {}"#, &resource("resource_group.g", "name = var.name")].join("\n");
    RULE.warns(&[&root, &module, r#"output "name" { value = var.name }"#], "key_vault.v module.m.resource_group.g");
    RULE.quiet(&[&root, &module, r#"output "name" { value = azurerm_resource_group.g.name }"#]);
}

#[test]
fn subscriptions_that_differ() {
    let providers =
        r#"provider "azurerm" { subscription_id = "1" }; provider "azurerm" { alias = "hub"; subscription_id = "2" }"#;
    let elsewhere = in_group(r#""rg"; provider = azurerm.hub"#);
    RULE.quiet(&[providers, GROUP, &elsewhere]);
    RULE.notes(&[&providers.replace(r#""2""#, "var.hub"), GROUP, &elsewhere], PAIR);
    RULE.warns(&[&providers.replace('2', "1"), GROUP, &elsewhere], PAIR);
}

#[test]
fn lookups() {
    let lookup = data("resource_group.g", r#"name = "rg""#);
    RULE.warns(&[GROUP, &lookup], "data.resource_group.g resource_group.g");
    RULE.quiet(&[GROUP, &data("resource_group.g", r#"name = "rg"; depends_on = [azurerm_resource_group.g]"#)]);
    RULE.quiet(&[
        &resource("resource_group.g", r#"count = var.create ? 1 : 0; name = "rg""#),
        &data("resource_group.g", r#"count = var.create ? 0 : 1; name = "rg""#),
    ]);
    RULE.notes(&[GROUP, &data("subnet.s", r#"name = "s"; resource_group_name = "rg""#)], "data.subnet.s");
}

#[test]
fn a_lookup_of_a_common_name_under_another_parent() {
    let own = resource("subnet.s", r#"name = "default"; virtual_network_name = "spoke""#);
    let lookup = |network: &str| data("subnet.hub", &format!(r#"name = "default"; virtual_network_name = {network}"#));
    RULE.warns(&[&own, &lookup(r#""spoke""#)], "data.subnet.hub subnet.s");
    RULE.notes(&[&own, &lookup("var.hub")], "data.subnet.hub subnet.s");
    RULE.quiet(&[&own, &lookup(r#""hub""#)]);
}

#[test]
fn children_that_name_their_parent() {
    for (parent, child, argument) in [
        ("virtual_network", "subnet", "virtual_network_name"),
        ("private_dns_zone", "private_dns_a_record", "zone_name"),
        ("storage_account", "storage_container", "storage_account_name"),
        ("storage_account", "linux_function_app", "storage_account_name"),
        ("network_security_group", "network_security_rule", "network_security_group_name"),
        ("eventhub_namespace", "eventhub", "namespace_name"),
        ("cosmosdb_sql_database", "cosmosdb_sql_container", "database_name"),
        ("role_definition", "role_assignment", "role_definition_name"),
        ("key_vault_key", "storage_account_customer_managed_key", "key_name"),
    ] {
        let made = resource(&format!("{parent}.p"), r#"name = "n""#);
        let user = |name: &str| resource(&format!("{child}.c"), &format!(r#"{argument} = "{name}""#));
        RULE.warns(&[&made, &user("n")], &format!("{child}.c {parent}.p"));
        RULE.quiet(&[&made, &user("other")]);
    }
}

#[test]
fn hand_built_ids() {
    let id = |group: &str| {
        format!(r#""/subscriptions/${{var.sub}}/resourceGroups/{group}/providers/Microsoft.KeyVault/vaults/kv""#)
    };
    let made = in_group(r#""app""#);
    RULE.warns(&[&made, &role(&id("app"), "Reader", "var.p")], "role_assignment.g key_vault.v");
    RULE.quiet(&[&made, &role(&id("other"), "Reader", "var.p")]);
    let body =
        azapi("x", "Network/privateEndpoints", &format!("connections = [{{ privateLinkServiceId = {} }}]", id("app")));
    RULE.warns(&[&made, &body], "azapi_resource.x key_vault.v");
    RULE.warns(
        &[&azapi("kv", "KeyVault/vaults", ""), &role(&id("app"), "Reader", "var.p")],
        "role_assignment.g azapi_resource.kv",
    );
    let group = r#""${data.azurerm_subscription.s.id}/resourceGroups/rg""#;
    RULE.warns(
        &[GROUP, &data("subscription.s", ""), &role(group, "Reader", "var.p")],
        "role_assignment.g resource_group.g",
    );
}

#[test]
fn an_id_inside_a_resource_made_here() {
    let network = resource("virtual_network.n", r#"name = "n"; subnet { name = "s" }"#);
    let user = |name: &str| {
        let id =
            format!("/subscriptions/0/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks/{name}/subnets/s");
        resource("network_interface.i", &format!(r#"ip_configuration {{ subnet_id = "{id}" }}"#))
    };
    RULE.warns(&[&network, &user("n")], "network_interface.i virtual_network.n");
    RULE.quiet(&[&network, &user("hub")]);
}

#[test]
fn an_id_picks_one_of_many_namesakes() {
    let workload = |at| {
        let place = format!(r#"resource_group_name = "g{}"; virtual_network_name = "n{}""#, at / 20, at % 20);
        [
            resource(&format!("subnet.s{at}"), &format!(r#"name = "default"; {place}"#)),
            resource(&format!("key_vault.v{at}"), &format!(r#"name = "v{at}""#)),
            resource(
                &format!("key_vault_secret.x{at}"),
                &format!(r#"name = "x"; key_vault_id = azurerm_key_vault.v{at}.id"#),
            ),
        ]
        .join("\n")
    };
    let estate: String = (0..400).map(|at| workload(at) + "\n").collect();
    let subnet = |group| {
        let id = format!(
            "/subscriptions/0/resourceGroups/{group}/providers/Microsoft.Network/virtualNetworks/n17/subnets/default"
        );
        resource("network_interface.i", &format!(r#"ip_configuration {{ subnet_id = "{id}" }}"#))
    };
    RULE.warns(&[&estate, &subnet("g19")], "network_interface.i subnet.s397");
    RULE.quiet(&[&estate, &subnet("hub")]);
    for id in [
        "${azurerm_key_vault.v390.id}/secrets/x",
        "/subscriptions/0/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v390/secrets/x",
    ] {
        RULE.warns(&[&estate, &role(&format!("{id:?}"), "Reader", "var.p")], "role_assignment.g key_vault_secret.x390");
    }
}

#[test]
fn many_lookups_do_not_hide_the_resource_that_an_id_denotes() {
    let wait = r#"name = "rg"; depends_on = [azurerm_resource_group.g]"#;
    let lookups: String = (0..200).map(|at| data(&format!("resource_group.d{at}"), wait) + "\n").collect();
    let grant = role(r#""/subscriptions/0/resourceGroups/rg""#, "Reader", "var.p");
    RULE.warns(&[&lookups, GROUP, &grant], "role_assignment.g resource_group.g");
}

#[test]
fn a_google_namesake_in_another_location() {
    let cluster = r#"resource "google_container_cluster" "c" { name = "c"; location = "a" }"#;
    let pool =
        |location| format!(r#"resource "google_container_node_pool" "p" {{ cluster = "c"; location = "{location}" }}"#);
    RULE.warns(&[cluster, &pool("a")], "google_container_node_pool.p google_container_cluster.c");
    RULE.quiet(&[cluster, &pool("b")]);
}

#[test]
fn objects_by_their_uri() {
    let object =
        |type_name: &str| resource(&format!("{type_name}.o"), &format!(r#"name = "o"; key_vault_id = {VAULT}"#));
    for (type_name, uri) in [
        ("key_vault_secret", "https://kv.vault.azure.net/secrets/o"),
        ("key_vault_key", "${azurerm_key_vault.v.vault_uri}keys/o"),
        ("key_vault_certificate", "https://${azurerm_key_vault.v.name}.vault.azure.net/secrets/o"),
    ] {
        let user = |uri: &str| {
            resource("application_gateway.u", &format!(r#"ssl_certificate {{ key_vault_secret_id = "{uri}" }}"#))
        };
        RULE.warns(&[&vault(""), &object(type_name), &user(uri)], &format!("application_gateway.u {type_name}.o"));
        RULE.quiet(&[&vault(""), &object(type_name), &user("https://other.vault.azure.net/secrets/o")]);
    }
}

#[test]
fn aliases_that_name_no_other_place() {
    RULE.warns(
        &[
            r#"provider "azurerm" {}; provider "azurerm" { alias = "b" }"#,
            GROUP,
            &in_group(r#""rg"; provider = azurerm.b"#),
        ],
        PAIR,
    );
    let providers =
        r#"provider "aws" { region = "r" }; provider "aws" { alias = "b"; region = "r"; profile = "audit" }"#;
    let text = [
        providers,
        r#"resource "aws_iam_role" "r" { name = "n" }"#,
        r#"resource "aws_iam_role_policy" "p" { provider = aws.b; role = "n" }"#,
    ];
    RULE.notes(&text, "aws_iam_role_policy.p aws_iam_role.r");
}

#[test]
fn an_address_used_at_run_time_is_a_note() {
    let app = resource(
        "linux_web_app.w",
        r#"app_settings = { A = "@Microsoft.KeyVault(SecretUri=https://kv.vault.azure.net/secrets/s)" }"#,
    );
    RULE.notes(&[&vault(""), &secret(""), &app], "linux_web_app.w key_vault_secret.s");
    let bucket = r#"resource "aws_s3_bucket" "b" { bucket = "b" }"#;
    RULE.notes(
        &[bucket, r#"resource "aws_lambda_permission" "p" { source_arn = "arn:aws:s3:::b" }"#],
        "aws_lambda_permission.p",
    );
}

#[test]
fn other_providers() {
    for (parent, identity, child, argument) in [
        ("aws_s3_bucket", "bucket", "aws_s3_bucket_policy", r#"bucket = "NAME""#),
        ("aws_iam_role", "name", "aws_iam_role_policy_attachment", r#"role = "NAME""#),
        ("aws_iam_role", "name", "aws_lambda_function", r#"role = "arn:aws:iam::${var.account}:role/service/NAME""#),
        ("aws_iam_policy", "name", "aws_iam_role_policy_attachment", r#"policy_arn = "arn:aws:iam::1:policy/NAME""#),
        ("aws_lambda_function", "function_name", "aws_lambda_permission", r#"function_name = "NAME""#),
        ("aws_db_subnet_group", "name", "aws_db_instance", r#"db_subnet_group_name = "NAME""#),
        ("aws_ecs_cluster", "name", "aws_ecs_service", r#"cluster = "NAME""#),
        ("aws_key_pair", "key_name", "aws_instance", r#"key_name = "NAME""#),
        ("google_pubsub_topic", "name", "google_pubsub_subscription", r#"topic = "NAME""#),
        ("google_pubsub_topic", "name", "google_pubsub_subscription", r#"topic = "projects/p/topics/NAME""#),
        ("google_storage_bucket", "name", "google_storage_bucket_object", r#"bucket = "NAME""#),
        ("google_compute_network", "name", "google_compute_instance", r#"network_interface { network = "NAME" }"#),
        ("google_sql_database_instance", "name", "google_sql_user", r#"instance = "NAME""#),
        ("google_bigquery_dataset", "dataset_id", "google_bigquery_table", r#"dataset_id = "NAME""#),
        (
            "google_service_account",
            "account_id",
            "google_project_iam_member",
            r#"member = "serviceAccount:NAME@${var.p}.iam.gserviceaccount.com""#,
        ),
    ] {
        let made = format!(r#"resource "{parent}" "p" {{ {identity} = "n" }}"#);
        let user = |name| format!(r#"resource "{child}" "c" {{ {} }}"#, argument.replace("NAME", name));
        RULE.warns(&[&made, &user("n")], &format!("{child}.c {parent}.p"));
        RULE.quiet(&[&made, &user("other")]);
    }
    RULE.quiet(&[
        r#"resource "aws_iam_policy" "p" { name = "ReadOnlyAccess" }"#,
        r#"resource "aws_iam_role_policy_attachment" "c" { policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess" }"#,
    ]);
}

#[test]
fn a_reference_in_quotes() {
    RULE.errs(&[GROUP, &in_group(r#""azurerm_resource_group.g.name""#)], PAIR);
    RULE.quiet(&[GROUP, &vault(r#"tags = { from = "azurerm_resource_group.g.name" }"#)]);
}

#[test]
fn no_fix_closes_a_cycle() {
    let group = resource("resource_group.g", r#"name = "rg"; tags = { vault = azurerm_key_vault.v.id }"#);
    assert_eq!(RULE.warns(&[&group, &in_group(r#""rg""#)], PAIR).fixes, []);
}

#[test]
fn a_finding_assumes_only_the_field_that_it_reads() {
    let settings = r#"variable "g" { default = "rg" }; variable "size" { default = 1 }; locals { s = { g = var.g, size = var.size } }"#;
    let finding = RULE.warns(&[GROUP, settings, &in_group("local.s.g")], PAIR);
    assert_eq!(finding.assumptions, ["`var.g` keeps its default, `\"rg\"`"]);
}

#[test]
fn a_release_that_makes_its_own_namespace_needs_none() {
    let namespace = r#"resource "kubernetes_namespace" "n" { metadata { name = "shop" } }"#;
    let release = |own| format!(r#"resource "helm_release" "r" {{ namespace = "shop"; create_namespace = {own} }}"#);
    RULE.warns(&[namespace, &release(false)], "helm_release.r kubernetes_namespace.n");
    RULE.quiet(&[namespace, &release(true)]);
}

#[test]
fn an_assumed_value_that_is_named_like_a_secret_is_not_shown() {
    for name in ["db_password", "db_passwd", "passphrase", "ConnectionString", "admin_pwd", "token_github", "sshKey"] {
        let variable = format!(r#"variable "{name}" {{ default = "rg" }}"#);
        let finding = RULE.warns(&[GROUP, &variable, &in_group(&format!("var.{name}"))], PAIR);
        assert_eq!(finding.assumptions, [format!("`var.{name}` keeps its default")]);
    }
}
