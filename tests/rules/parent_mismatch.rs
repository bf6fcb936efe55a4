use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("parent-mismatch");
const PAIR: &str = "subnet.s virtual_network.n";

fn network(own: &str, childs: &str) -> String {
    let child = format!("virtual_network_name = azurerm_virtual_network.n.name; resource_group_name = {childs}");
    [
        resource("virtual_network.n", &format!(r#"name = "n"; resource_group_name = {own}"#)),
        resource("subnet.s", &child),
    ]
    .join("\n")
}

#[test]
fn how_surely_the_groups_differ() {
    RULE.errs(&[&network(r#""${var.p}-net""#, r#""${var.p}-app""#)], PAIR);
    RULE.warns(&[r#"variable "g" { default = "app" }"#, &network(r#""net""#, "var.g")], PAIR);
    let groups =
        [resource("resource_group.a", "name = var.a"), resource("resource_group.b", "name = var.b")].join("\n");
    RULE.notes(&[&groups, &network("azurerm_resource_group.a.name", "azurerm_resource_group.b.name")], PAIR);
    RULE.quiet(&[&network(r#""net""#, r#""NET""#)]);
    RULE.quiet(&[&network("var.a", "var.b")]);
}

#[test]
fn a_parent_that_is_looked_up() {
    let hub = zone("vaultcore.azure.net").replacen("resource", "data", 1);
    let child =
        |group: &str| link(&format!(r#"resource_group_name = "{group}""#)).replace("= azurerm", "= data.azurerm");
    RULE.errs(&[&hub, &child("app")], "private_dns_zone_virtual_network_link.l data.private_dns_zone.z");
    RULE.quiet(&[&hub, &child("dns")]);
}

#[test]
fn a_neighbour_is_no_parent() {
    let app = resource(
        "linux_function_app.f",
        r#"storage_account_name = azurerm_storage_account.a.name; resource_group_name = "app""#,
    );
    RULE.quiet(&[&account(r#"resource_group_name = "data""#), &app]);
}
