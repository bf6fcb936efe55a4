use unknot::report::{LinkKind, Severity};

use crate::check::{Rule, Text, project};
use crate::parts::*;

const RULE: Rule = Rule("endpoint-cycle");
const OF_VAULT: &str = "key_vault.v private_endpoint.e";
const OF_ACCOUNT: &str = "storage_account.a private_endpoint.e";
const PLACED: &str = "resource_group_name = var.group; location = var.location";
const WARNING: Option<Severity> = Some(Severity::Warning);
const NOTE: Option<Severity> = Some(Severity::Note);

#[track_caller]
fn check(text: Text<'_>, severity: Option<Severity>, addresses: &str) {
    match severity {
        Some(severity) => _ = RULE.finds(&project(text), severity, addresses),
        None => RULE.quiet(text),
    }
}

fn flag(value: &str) -> String {
    format!(r#"provider "azurerm" {{ features {{ storage {{ data_plane_available = {value} }} }} }}"#)
}

#[test]
fn a_vault_by_version() {
    let deny = r#"network_acls { default_action = "Deny"; bypass = "None" }"#;
    for (version, settings, severity) in [
        ("1.3.0", "", None),
        ("1.44.0", deny, WARNING),
        ("2.99.0", "", WARNING),
        ("3.92.0", CLOSED, WARNING),
        ("3.93.0", CLOSED, None),
        ("3.103.1", CLOSED, None),
        ("3.104.0", CLOSED, NOTE),
        ("5.2.0", CLOSED, NOTE),
        ("3.93.0", deny, WARNING),
        ("5.2.0", "", WARNING),
        ("4.20.0", "public_network_access_enabled = var.public", NOTE),
        ("3.100.0", r#"public_network_access_enabled = false; contact { email = "a@example.com" }"#, WARNING),
    ] {
        check(
            &[
                &pin(version),
                &vault(&format!("{PLACED}; tenant_id = var.t; sku_name = \"standard\"; {settings}")),
                &endpoint(VAULT, "vault", ZONE_GROUP),
            ],
            severity,
            OF_VAULT,
        );
    }
}

#[test]
fn an_account_by_version() {
    let website = r#"static_website { index_document = "index.html" }"#;
    for (version, settings, severity) in [
        ("1.31.0", "", None),
        ("2.36.0", "", NOTE),
        ("2.37.0", "", WARNING),
        ("3.117.1", "", WARNING),
        ("4.14.0", CLOSED, WARNING),
        ("4.15.0", CLOSED, NOTE),
        ("4.81.0", website, WARNING),
        ("5.0.0", CLOSED, None),
        ("3.100.0", r#"account_kind = "FileStorage"; account_tier = "Premium""#, None),
    ] {
        let text = [
            &pin(version),
            r#"provider "azurerm" { features {} }"#,
            &account(&format!("{PLACED}; {settings}")),
            &endpoint(ACCOUNT, "blob", ZONE_GROUP),
        ];
        check(&text, severity, OF_ACCOUNT);
    }
}

#[test]
fn only_the_services_that_an_account_calls() {
    RULE.warns(&[CALM, &account(""), &endpoint(ACCOUNT, "queue", ZONE_GROUP)], OF_ACCOUNT);
    RULE.quiet(&[CALM, &account(""), &endpoint(ACCOUNT, "file", ZONE_GROUP)]);
}

#[test]
fn the_flag_belongs_to_one_provider_configuration() {
    let (version, way) = (pin("4.10.0"), endpoint(ACCOUNT, "blob", ZONE_GROUP));
    RULE.quiet(&[&version, &flag("false"), &account(""), &way]);
    RULE.notes(&[&version, &flag("var.available"), &account(""), &way], OF_ACCOUNT);
    let other = r#"provider "azurerm" { alias = "b"; features {} }"#;
    RULE.warns(&[&version, &flag("false"), other, &account("provider = azurerm.b"), &way], OF_ACCOUNT);
}

#[test]
fn what_makes_no_call_or_has_no_endpoint_is_quiet() {
    let old = pin("3.73.0");
    RULE.quiet(&[&old, &vault(CLOSED)]);
    RULE.quiet(&[&old, &vault(""), &endpoint(VAULT, "vault", "count = 0")]);
    RULE.quiet(&[&old, &azapi("v", "KeyVault/vaults", ""), &endpoint("azapi_resource.v.id", "vault", ZONE_GROUP)]);
    RULE.quiet(&[
        &old,
        &data("key_vault.v", r#"name = "kv""#),
        &endpoint("data.azurerm_key_vault.v.id", "vault", ZONE_GROUP),
    ]);
}

#[test]
fn the_target_in_each_spelling() {
    for target in [
        "azurerm_key_vault.v[0].id",
        "one(azurerm_key_vault.v[*].id)",
        "one(azurerm_key_vault.v).id",
        r#""${element(azurerm_key_vault.v.*.id, 0)}""#,
        r#"join("", azurerm_key_vault.v[*].id)"#,
        "try(azurerm_key_vault.v[0].id, null)",
        "coalesce(azurerm_key_vault.v[0].id, var.other)",
    ] {
        for count in ["count = 1", "count = var.on ? 1 : 0"] {
            RULE.warns(&[&pin("3.73.0"), &vault(count), &endpoint(target, "vault", count)], OF_VAULT);
        }
    }
}

#[test]
fn across_modules_and_drawn_as_a_loop() {
    let text = [
        &pin("3.73.0"),
        r#"module "v" { source = "./v" }; module "e" { source = "./e"; for_each = { a = module.v.id }; id = each.value }"#,
        "--- v/main.tf",
        &vault(""),
        r#"output "id" { value = azurerm_key_vault.v.id }"#,
        "--- e/main.tf",
        r#"variable "id" {}"#,
        &endpoint("var.id", "vault", ZONE_GROUP),
    ];
    let finding = RULE.warns(&text, "module.v.key_vault.v module.e.private_endpoint.e");
    assert!(finding.links.iter().any(|link| link.kind == LinkKind::Loop && link.from == finding.addresses[0]));
}
