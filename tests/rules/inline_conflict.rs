use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("inline-conflict");
const PAIR: &str = "key_vault.v key_vault_access_policy.g";

fn dynamic(over: &str) -> String {
    vault(&format!(
        r#"tenant_id = var.t; dynamic "access_policy" {{ for_each = {over}; content {{ tenant_id = var.t; object_id = access_policy.value }} }}"#
    ))
}

#[test]
fn each_way_of_writing_the_inline_list() {
    let other = policy("var.app", "");
    RULE.warns(&[&vault("access_policy { object_id = var.admin }"), &other], PAIR);
    RULE.warns(&[&vault("access_policy = []"), &other], PAIR);
    RULE.warns(&[&dynamic(r#"["a"]"#), &other], PAIR);
    RULE.notes(&[&dynamic("var.admins"), &other], PAIR);
    RULE.quiet(&[&dynamic("[]"), &other]);
    RULE.quiet(&[&vault("access_policy = null"), &other]);
    RULE.quiet(&[&vault("access_policy = []; lifecycle { ignore_changes = [access_policy] }"), &other]);
    RULE.quiet(&[&vault("access_policy = []"), &policy("var.app", "count = 0")]);
}

#[test]
fn each_pair_of_forms() {
    for (parent, inline, child, argument) in [
        ("virtual_network", r#"subnet { name = "a" }"#, "subnet", "virtual_network_name = P.name"),
        (
            "virtual_network",
            r#"dns_servers = ["10.0.0.4"]"#,
            "virtual_network_dns_servers",
            "virtual_network_id = P.id",
        ),
        (
            "network_security_group",
            r#"security_rule { name = "a" }"#,
            "network_security_rule",
            "network_security_group_name = P.name",
        ),
        ("route_table", r#"route { name = "a" }"#, "route", "route_table_name = P.name"),
        (
            "storage_account",
            r#"network_rules { default_action = "Deny" }"#,
            "storage_account_network_rules",
            "storage_account_id = P.id",
        ),
    ] {
        let standalone = resource(&format!("{child}.c"), &argument.replace('P', &format!("azurerm_{parent}.p")));
        let made = |more: &str| {
            resource(&format!("{parent}.p"), &format!(r#"name = "p"; resource_group_name = "rg"; {more}"#))
        };
        RULE.warns(&[&made(inline), &standalone], &format!("{parent}.p {child}.c"));
        RULE.quiet(&[&made(""), &standalone]);
    }
}

#[test]
fn a_key_conflicts_even_when_omitted() {
    let key = resource("storage_account_customer_managed_key.k", &format!("storage_account_id = {ACCOUNT}"));
    RULE.warns(&[CALM, &account(""), &key], "storage_account.a storage_account_customer_managed_key.k");
    RULE.quiet(&[&pin("2.99.0"), &account(""), &key]);
    RULE.quiet(&[CALM, &account("lifecycle { ignore_changes = all }"), &key]);
}

#[test]
fn both_in_a_module_that_may_not_be_called() {
    let text = [
        r#"module "m" { source = "./m"; count = var.n }"#,
        "--- m/main.tf",
        &vault("access_policy = []"),
        &policy("var.app", ""),
    ];
    RULE.warns(&text, "module.m.key_vault.v module.m.key_vault_access_policy.g");
}
