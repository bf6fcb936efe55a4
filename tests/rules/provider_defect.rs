use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("provider-defect");
const FLAG: &str = r#"provider "azurerm" { features { storage { data_plane_available = false } } }"#;
const PLAIN: &str = r#"provider "azurerm" { features {} }"#;

#[test]
fn the_cognitive_keys_empty_client_id() {
    let key = |more| resource("cognitive_account_customer_managed_key.k", more);
    RULE.warns(&[&pin("3.84.0"), &key("")], "cognitive_account_customer_managed_key.k");
    RULE.quiet(&[&pin("3.85.0"), &key("")]);
    RULE.quiet(&[&pin("3.84.0"), &key("identity_client_id = var.id")]);
}

#[test]
fn a_cognitive_account_and_its_endpoint() {
    let way = endpoint("azurerm_cognitive_account.c.id", "account", ZONE_GROUP);
    RULE.errs(&[&resource("cognitive_account.c", ""), &way], "cognitive_account.c private_endpoint.e");
    let named = resource(
        "cognitive_account.c",
        r#"custom_subdomain_name = "c"; lifecycle { ignore_changes = [customer_managed_key] }"#,
    );
    let key = |more: &str| {
        resource(
            "cognitive_account_customer_managed_key.k",
            &format!("cognitive_account_id = azurerm_cognitive_account.c.id; {more}"),
        )
    };
    RULE.notes(&[&named, &way, &key("")], "cognitive_account_customer_managed_key.k private_endpoint.e");
    RULE.quiet(&[&named, &way, &key("depends_on = [azurerm_private_endpoint.e]")]);
}

#[test]
fn a_contact_on_a_new_vault() {
    let contact = r#"contact { email = "a@example.com" }"#;
    RULE.warns(&[&pin("4.0.0"), &vault(contact)], "key_vault.v");
    RULE.warns(&[CALM, &vault(&format!("{contact}; {CLOSED}"))], "key_vault.v");
    RULE.quiet(&[CALM, &vault(contact)]);
}

#[test]
fn the_data_plane_flag() {
    RULE.errs(&[&pin("4.8.0"), FLAG, &account("")], "storage_account.a");
    RULE.notes(&[&pin("4.46.0"), FLAG, &account("")], "storage_account.a");
    RULE.quiet(&[&pin("4.47.0"), FLAG, &account("")]);
    RULE.errs(&[&pin("4.47.0"), FLAG, &account(r#"static_website { index_document = "i" }"#)], "storage_account.a");
}

#[test]
fn accounts_without_keys_make_one_finding() {
    let keyless = account("shared_access_key_enabled = false");
    let another = keyless.replace(r#""a""#, r#""b""#);
    RULE.warns(&[CALM, PLAIN, &keyless, &another], "storage_account.a storage_account.b");
    RULE.quiet(&[CALM, r#"provider "azurerm" { storage_use_azuread = true }"#, &keyless]);
    RULE.quiet(&[&pin("4.47.0"), FLAG, &keyless]);
    RULE.quiet(&[&pin("5.0.0"), PLAIN, &keyless]);
    RULE.quiet(&[CALM, &keyless]);
}

#[test]
fn a_storage_key_without_purge_protection() {
    let key = resource("key_vault_key.k", &format!("key_vault_id = {VAULT}"));
    let user = account("customer_managed_key { key_vault_key_id = azurerm_key_vault_key.k.id }");
    RULE.errs(&[&vault(""), &key, &user], "storage_account.a key_vault.v");
    RULE.quiet(&[&vault("purge_protection_enabled = var.protect"), &key, &user]);
}

#[test]
fn permissions_in_lower_case() {
    let lax = [vault(""), policy("var.app", r#"secret_permissions = ["get"]"#)].join("\n");
    RULE.errs(&[CALM, &lax], "key_vault_access_policy.g");
    RULE.quiet(&[&pin("2.99.0"), &lax]);
    RULE.quiet(&[&lax]);
}

#[test]
fn an_argument_that_the_version_lacks_is_noted_once() {
    let old = |name: &str| resource(&format!("subnet.{name}"), r#"address_prefix = "10.0.0.0/24""#);
    RULE.notes(&[CALM, &old("a"), &old("b")], "subnet.a");
    RULE.quiet(&[&old("a")]);
}
