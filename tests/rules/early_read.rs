use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("early-read");
const PAIR: &str = "module.m.data.resource_group.g resource_group.g";

fn looked_up_in_module(name: &str, call: &str) -> String {
    let call = format!(r#"module "m" {{ source = "./m"; name = azurerm_resource_group.g.name; {call} }}"#);
    let group = resource("resource_group.g", &format!("name = {name}"));
    [&group, &call, "--- m/main.tf", r#"variable "name" {}"#, &data("resource_group.g", "name = var.name")].join("\n")
}

#[test]
fn a_known_name_through_a_module_input() {
    RULE.warns(&[&looked_up_in_module(r#""rg""#, "")], PAIR);
    RULE.quiet(&[&looked_up_in_module(r#""rg""#, "depends_on = [azurerm_resource_group.g]")]);
}

#[test]
fn a_name_known_only_at_the_apply_defers_the_read() {
    RULE.quiet(&[r#"resource "random_pet" "p" {}"#, &looked_up_in_module(r#""rg-${random_pet.p.id}""#, "")]);
}

#[test]
fn a_name_from_a_module_out_of_view_may_defer_it() {
    RULE.notes(
        &[r#"module "naming" { source = "Azure/naming/azurerm" }"#, &looked_up_in_module("module.naming.name", "")],
        PAIR,
    );
}

#[test]
fn a_local_defers_nothing_and_a_direct_reference_does() {
    let local = "locals { name = azurerm_key_vault.v.name }";
    RULE.warns(&[&vault(""), local, &data("key_vault.v", "name = local.name")], "data.key_vault.v key_vault.v");
    RULE.quiet(&[&vault(""), &data("key_vault.v", "name = azurerm_key_vault.v.name")]);
}

#[test]
fn a_deferred_read_defers_its_readers() {
    RULE.quiet(&[
        &vault(""),
        &secret(""),
        &data("key_vault.v", r#"name = "kv"; depends_on = [azurerm_key_vault_secret.s]"#),
        &data("key_vault_secret.s", r#"name = "s"; key_vault_id = data.azurerm_key_vault.v.id"#),
    ]);
}
