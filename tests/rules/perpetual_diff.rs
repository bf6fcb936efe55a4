use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("perpetual-diff");

#[test]
fn a_vault_acl_that_restates_the_defaults() {
    let open = vault(r#"network_acls { default_action = "Allow"; bypass = "AzureServices" }"#);
    RULE.warns(&[&pin("1.39.0"), &open], "key_vault.v");
    RULE.quiet(&[&pin("1.40.0"), &open]);
    RULE.quiet(&[&pin("1.39.0"), &open.replace("Allow", "Deny")]);
}

#[test]
fn a_vault_address_without_a_mask() {
    let rule =
        |address: &str| vault(&format!(r#"network_acls {{ default_action = "Deny"; ip_rules = ["{address}"] }}"#));
    RULE.warns(&[&pin("2.44.0"), &rule("203.0.113.7")], "key_vault.v");
    RULE.quiet(&[&pin("2.44.0"), &rule("203.0.113.7/32")]);
    RULE.quiet(&[&pin("2.45.0"), &rule("203.0.113.7")]);
}

#[test]
fn account_rules_that_are_read_back_as_absent() {
    let rules = |more: &str| account(&format!(r#"network_rules {{ default_action = "Allow"; {more} }}"#));
    RULE.warns(&[&pin("3.113.0"), &rules(r#"bypass = ["AzureServices"]; ip_rules = []"#)], "storage_account.a");
    RULE.quiet(&[&pin("3.112.0"), &rules("")]);
    RULE.quiet(&[&pin("4.0.0"), &rules(r#"bypass = ["Logging"]"#)]);
    RULE.quiet(&[&pin("4.0.0"), &rules("ip_rules = var.addresses")]);
    RULE.warns(&[&pin("1.39.0"), &rules(r#"bypass = ["Logging"]"#)], "storage_account.a");
}

#[test]
fn ranges_that_an_account_refuses() {
    let rule = |address: &str| format!(r#"default_action = "Deny"; ip_rules = ["{address}"]"#);
    for address in ["203.0.113.7/32", "203.0.113.6/31", "10.0.0.0/8"] {
        RULE.errs(&[&account(&format!("network_rules {{ {} }}", rule(address)))], "storage_account.a");
        RULE.errs(&[&resource("storage_account_network_rules.n", &rule(address))], "storage_account_network_rules.n");
    }
    RULE.errs(
        &[&resource("storage_account_network_rules.n", &rule("${var.runner}/32"))],
        "storage_account_network_rules.n",
    );
    for address in ["203.0.113.7", "203.0.113.4/30", "172.32.0.0/16", "${var.runner}"] {
        RULE.quiet(&[&resource("storage_account_network_rules.n", &rule(address))]);
    }
}
