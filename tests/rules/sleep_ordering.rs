use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("sleep-ordering");

fn granted() -> String {
    [CLIENT, &role(VAULT, "Key Vault Administrator", ME)].join("\n")
}

fn sleep(after: &str) -> String {
    format!(r#"resource "time_sleep" "t" {{ depends_on = [{after}] }}; {}"#, secret("depends_on = [time_sleep.t]"))
}

#[test]
fn a_sleep_beside_the_grant() {
    RULE.notes(&[&vault(RBAC), &granted(), &sleep("azurerm_key_vault.v")], "time_sleep.t role_assignment.g");
    RULE.quiet(&[&vault(RBAC), &granted(), &sleep("azurerm_role_assignment.g")]);
}

#[test]
fn a_provisioner_that_sleeps() {
    let script = |command: &str| {
        format!(r#"resource "null_resource" "t" {{ provisioner "local-exec" {{ command = "{command}" }} }}"#)
    };
    let text = [vault(RBAC), granted(), secret("depends_on = [null_resource.t]")].join("\n");
    RULE.notes(&[&text, &script("Start-Sleep 60")], "null_resource.t");
    RULE.leaves(&[&text, &script("./seed.sh")], "access-race");
}

#[test]
fn a_sleep_after_a_grant_is_not_blamed_for_the_endpoint() {
    let closed = [vault(&format!("{RBAC}; {CLOSED}")), endpoint(VAULT, "vault", ZONE_GROUP)].join("\n");
    RULE.leaves(&[&closed, &granted(), &sleep("azurerm_role_assignment.g")], "endpoint-race");
}
