use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("reference-cycle");

#[test]
fn a_depends_on_against_a_reference() {
    let way = endpoint(VAULT, "vault", ZONE_GROUP);
    let finding = RULE.errs(
        &[CALM, &vault(&format!("{CLOSED}; depends_on = [azurerm_private_endpoint.e]")), &way],
        "key_vault.v private_endpoint.e",
    );
    assert!(finding.fixes[0].title.starts_with("Drop the `depends_on`"));
    RULE.quiet(&[CALM, &vault(CLOSED), &way]);
}

#[test]
fn an_inline_policy_for_an_app_that_reads_the_vault() {
    let app = resource("linux_web_app.w", "app_settings = { VAULT = azurerm_key_vault.v.vault_uri }");
    let principal = "azurerm_linux_web_app.w.identity[0].principal_id";
    let finding = RULE
        .errs(&[&vault(&format!("access_policy {{ object_id = {principal} }}")), &app], "key_vault.v linux_web_app.w");
    assert!(finding.fixes[0].title.contains("azurerm_key_vault_access_policy"));
    RULE.quiet(&[&vault(""), &app, &policy(principal, "")]);
}

#[test]
fn any_provider_gets_the_edge_to_cut() {
    let group = |own: &str, other: &str| {
        format!(
            r#"resource "aws_security_group" "{own}" {{ ingress {{ security_groups = [aws_security_group.{other}.id] }} }}"#
        )
    };
    let finding = RULE.errs(&[&group("a", "b"), &group("b", "a")], "aws_security_group.a aws_security_group.b");
    assert!(finding.fixes.is_empty() && finding.advice[0].starts_with("Cut the edge"));
}

#[test]
fn modules_may_feed_each_other() {
    let module = r#"--- m/main.tf
variable "in" {}; resource "terraform_data" "made" {}; resource "terraform_data" "uses" { input = var.in }
output "out" { value = terraform_data.made.id }"#;
    let calls = |more: &str| {
        format!(
            r#"module "a" {{ source = "./m"; in = module.b.out }}; module "b" {{ source = "./m"; in = module.a.out; {more} }}"#
        )
    };
    RULE.quiet(&[&calls(""), module]);
    RULE.errs(&[&calls("depends_on = [module.a]"), module], "module.a.var.in module.b.output.out");
}

#[test]
fn a_resource_that_mentions_itself() {
    RULE.errs(&[&vault("tags = { id = azurerm_key_vault.v.id }")], "key_vault.v");
}

#[test]
fn terraform_drops_a_depends_on_to_itself() {
    RULE.quiet(&[&vault("depends_on = [azurerm_key_vault.v]")]);
}
