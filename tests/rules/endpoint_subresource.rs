use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("endpoint-subresource");

#[test]
fn a_name_that_the_target_lacks() {
    RULE.errs(&[&vault(CLOSED), &endpoint(VAULT, "keyvault", "")], "private_endpoint.e key_vault.v");
    RULE.quiet(&[&vault(CLOSED), &endpoint(VAULT, "Vault", "")]);
    RULE.errs(&[&account(""), &endpoint(ACCOUNT, "files", "")], "private_endpoint.e storage_account.a");
    RULE.quiet(&[&account(""), &endpoint(ACCOUNT, "blob_secondary", "")]);
    RULE.quiet(&[&account(""), &endpoint(ACCOUNT, "${var.service}", "")]);
    RULE.errs(
        &[&azapi("v", "KeyVault/vaults", ""), &endpoint("azapi_resource.v.id", "blob", "")],
        "private_endpoint.e",
    );
    RULE.errs(
        &[&data("key_vault.v", r#"name = "kv""#), &endpoint("data.azurerm_key_vault.v.id", "blob", "")],
        "private_endpoint.e",
    );
}

#[test]
fn other_services_get_a_warning() {
    for (type_name, right, wrong) in [
        ("linux_web_app", "sites-staging", "site"),
        ("mssql_server", "sqlserver", "sql"),
        ("container_app_environment", "managedEnvironment", "environment"),
    ] {
        let (target, id) = (resource(&format!("{type_name}.t"), ""), format!("azurerm_{type_name}.t.id"));
        RULE.warns(&[&target, &endpoint(&id, wrong, "")], "private_endpoint.e");
        RULE.quiet(&[&target, &endpoint(&id, right, "")]);
    }
}

#[test]
fn several_in_one_storage_endpoint() {
    RULE.errs(&[&account(""), &endpoint(ACCOUNT, r#"blob", "file"#, "")], "private_endpoint.e storage_account.a");
    RULE.quiet(&[&account(""), &endpoint(ACCOUNT, "${each.key}", r#"for_each = toset(["blob", "file"])"#)]);
}

#[test]
fn an_object_whose_service_has_no_endpoint() {
    let (queue, blob) = (
        resource("storage_queue.q", "storage_account_name = azurerm_storage_account.a.name"),
        endpoint(ACCOUNT, "blob", ZONE_GROUP),
    );
    let pair = "storage_queue.q storage_account.a";
    RULE.warns(&[&account(CLOSED), &blob, &queue], pair);
    RULE.notes(&[&account(CLOSED), &queue], pair);
    RULE.notes(
        &[&account(r#"network_rules { default_action = "Deny"; ip_rules = [var.runner] }"#), &blob, &queue],
        pair,
    );
    RULE.notes(
        &[
            &account(CLOSED),
            &blob,
            &queue,
            &format!(r#"module "e" {{ source = "acme/endpoint/azurerm"; id = {ACCOUNT} }}"#),
        ],
        pair,
    );
    RULE.quiet(&[&account(""), &blob, &queue]);
    RULE.quiet(&[&account(CLOSED), &blob, &resource("storage_queue.q", &format!("storage_account_id = {ACCOUNT}"))]);
}
