use unknot::report::Severity;

use crate::check::{Rule, paste, project, shown, summary};
use crate::parts::*;

const RULE: Rule = Rule("error-log");
const REFUSED: &str = "keyvault.BaseClient#GetSecret: Failure responding to request: StatusCode=403 -- Original Error: autorest/azure: Service returned an error. Status=403 Code=\"Forbidden\"";

/// As Terraform frames an error.
fn log(error: &str, address: &str) -> String {
    format!("╷\n│ Error: {}\n│ \n│   with azurerm_{address},\n│   on main.tf line 1:\n╵\n", error.replace('\n', "\n│ "))
}

/// Alone, the error gives its cause. With the configuration, it also makes the rule's finding an error, and offers its fixes.
#[track_caller]
fn check(error: &str, address: &str, because: &str, text: &[&str], rule: &str) {
    let log = log(error, address);
    let alone = RULE.finds(&paste(&log), Severity::Error, address);
    assert!(alone.message.contains(because), "{}", alone.message);
    let code = project(text).workspace().files[0].text.clone();
    for text in [format!("{code}\n{log}"), format!("{log}\n{code}")] {
        let session = paste(&text);
        let finding = RULE.finds(&session, Severity::Error, address);
        let cause = session.report().findings.iter().find(|it| it.rule == rule && it.severity == Severity::Error);
        assert_eq!(cause.map(|it| &it.fixes), Some(&finding.fixes), "{}", shown(&session));
    }
}

#[test]
fn the_vaults_own_calls() {
    for error in [
        "retrieving `contact` for KeyVault: keyvault.BaseClient#GetCertificateContacts: Failure sending request: StatusCode=0 -- Original Error: context deadline exceeded",
        "waiting for Key Vault (Subscription: \"0\"\nResource Group Name: \"rg\"\nKey Vault Name: \"kv\") to become available: connecting to \"https://kv.vault.azure.net/\": Get \"https://kv.vault.azure.net/\": dial tcp 20.0.0.1:443: i/o timeout",
    ] {
        check(
            error,
            "key_vault.v",
            "vault's own address",
            &[&pin("3.73.0"), &vault(CLOSED), &endpoint(VAULT, "vault", ZONE_GROUP)],
            "endpoint-cycle",
        );
        Rule("endpoint-cycle").finds(&paste(&log(error, "key_vault.v")), Severity::Error, "key_vault.v");
    }
}

#[test]
fn the_accounts_own_calls() {
    for error in [
        "reading static website for AzureRM Storage Account \"st\": accounts.Client#GetServiceProperties: Failure sending request: StatusCode=0 -- Original Error: context deadline exceeded",
        "retrieving queue properties for Storage Account (Subscription: \"0\"\nStorage Account Name: \"st\"): executing request: Get \"https://st.queue.core.windows.net/?comp=properties&restype=service\": dial tcp: lookup st.queue.core.windows.net on 127.0.0.53:53: no such host",
        "waiting for the Data Plane for Storage Account (Subscription: \"0\") to become available: waiting for the Blob Service to become available: polling failed: context deadline exceeded",
        "retrieving static website properties for Storage Account (Subscription: \"0\"): executing request: unexpected status 404 (404 The specified resource does not exist.) with ResourceNotFound: The specified resource does not exist.",
    ] {
        check(
            error,
            "storage_account.a",
            "data plane",
            &[&pin("4.50.0"), &account(CLOSED), &endpoint(ACCOUNT, "blob", ZONE_GROUP)],
            "endpoint-cycle",
        );
    }
}

#[test]
fn a_403_from_the_network() {
    let text = [CALM, &vault(CLOSED), &endpoint(VAULT, "vault", ZONE_GROUP), &secret("")];
    for detail in [
        r#"Message="Public network access is disabled and request is not from a trusted service nor via an approved private link." InnerError={"code":"ForbiddenByConnection"}"#,
        r#"Message="Client address is not authorized and caller is not a trusted service." InnerError={"code":"ForbiddenByFirewall"}"#,
    ] {
        check(
            &format!("checking for presence of existing Secret \"s\": {REFUSED} {detail}"),
            "key_vault_secret.s",
            "firewall",
            &text,
            "endpoint-race",
        );
    }
    let error = "checking for existing https://st.queue.core.windows.net/q: executing request: unexpected status 403 (403 This request is not authorized to perform this operation.) with AuthorizationFailure: This request is not authorized to perform this operation.";
    let queue = resource("storage_queue.q", "storage_account_name = azurerm_storage_account.a.name");
    check(
        error,
        "storage_queue.q",
        "firewall",
        &[&account(CLOSED), &endpoint(ACCOUNT, "blob", ZONE_GROUP), &queue],
        "endpoint-subresource",
    );
}

#[test]
fn a_403_for_want_of_a_grant() {
    let by_role = format!(
        r#"{REFUSED} Message="Caller is not authorized to perform action on resource." InnerError={{"code":"ForbiddenByRbac"}}"#
    );
    check(
        &by_role,
        "key_vault_secret.s",
        "policy or role",
        &[CLIENT, &vault(RBAC), &role(VAULT, "Key Vault Administrator", ME), &secret("")],
        "access-race",
    );
    let by_policy = format!(
        r#"{REFUSED} Message="The user, group or application 'appid=0' does not have secrets get permission on key vault 'kv'." InnerError={{"code":"AccessDenied"}}"#
    );
    check(
        &by_policy,
        "key_vault_secret.s",
        "policy or role",
        &[CLIENT, &vault(""), &policy(ME, r#"secret_permissions = ["Set"]"#), &secret("")],
        "access-race",
    );
    let storage = "retrieving queue properties: unexpected status 403 (403 This request is not authorized to perform this operation using this permission.) with AuthorizationPermissionMismatch";
    assert!(
        RULE.finds(&paste(&log(storage, "storage_account.a")), Severity::Error, "storage_account.a")
            .message
            .contains("policy or role")
    );
}

#[test]
fn a_name_that_does_not_resolve() {
    let error = "checking for presence of existing Secret \"s\": Get \"https://kv.vault.azure.net/secrets/s/\": dial tcp: lookup kv.vault.azure.net: no such host";
    let text = [
        CALM,
        &vault(CLOSED),
        &zone("vaultcore.azure.net"),
        &link(""),
        &endpoint(VAULT, "vault", ""),
        &secret("depends_on = [azurerm_private_endpoint.e]"),
    ];
    check(error, "key_vault_secret.s", "did not resolve", &text, "endpoint-dns");
}

#[test]
fn something_that_is_not_found() {
    let group = "creating Key Vault: unexpected status 404 (404 Not Found) with error: ResourceGroupNotFound: Resource group 'rg' could not be found.";
    let made = resource("resource_group.g", r#"name = "rg""#);
    check(
        group,
        "key_vault.v",
        "resource group",
        &[&made, &vault(r#"resource_group_name = "rg""#)],
        "missing-reference",
    );
    let parent = r#"StatusCode=404 -- Original Error: Code="ParentResourceNotFound" Message="Can not perform requested operation on nested resource. Parent resource 'kv' not found.""#;
    let child = resource("key_vault_access_policy.g", r#"vault_name = "kv""#);
    check(parent, "key_vault_access_policy.g", "parent", &[&vault(""), &child], "missing-reference");
    let elsewhere = link(r#"resource_group_name = "app""#);
    check(
        parent,
        "private_dns_zone_virtual_network_link.l",
        "parent",
        &[&zone("x.net"), &elsewhere],
        "parent-mismatch",
    );
}

#[test]
fn a_name_that_something_else_orders_explains_nothing() {
    let code = project(&[
        &resource("resource_group.g", r#"name = "rg""#),
        &vault(r#"resource_group_name = "rg"; depends_on = [azurerm_resource_group.g]"#),
    ]);
    let session = paste(&(log("ResourceGroupNotFound", "key_vault.v") + &code.workspace().files[0].text));
    assert_eq!(summary(&session, |it| it.is_loud()), ["Error error-log key_vault.v"]);
}

#[test]
fn a_subnet_without_its_service_endpoint() {
    let error = r#"Code="NetworkAclsValidationFailure" Message="Validation of network acls failure: SubnetsHaveNoServiceEndpointsConfigured:Subnets s of virtual network n do not have ServiceEndpoints for Microsoft.Storage resources configured.""#;
    let text = [
        &resource("subnet.s", "") as &str,
        &account("network_rules { virtual_network_subnet_ids = [azurerm_subnet.s.id] }"),
    ];
    check(error, "storage_account.a", "service endpoint", &text, "missing-service-endpoint");
}

#[test]
fn present_but_now_absent() {
    let address = "cognitive_account_customer_managed_key.k";
    let error = format!(
        "Provider produced inconsistent result after apply\n\nWhen applying changes to azurerm_{address}, provider \"provider[\\\"registry.terraform.io/hashicorp/azurerm\\\"]\" produced an unexpected new value: Root resource was present, but now absent."
    );
    check(&error, address, "attached the key", &[&pin("3.73.0"), &resource(address, "")], "provider-defect");
}

#[test]
fn keys_that_are_turned_off() {
    let error = "waiting for the Data Plane to become available: unexpected status 403 (403 Key based authentication is not permitted on this storage account.) with KeyBasedAuthenticationNotPermitted";
    check(
        error,
        "storage_account.a",
        "account key",
        &[CALM, r#"provider "azurerm" {}"#, &account("shared_access_key_enabled = false")],
        "provider-defect",
    );
}

#[test]
fn a_cycle() {
    let error = "Error: Cycle: module.m.var.id (expand), azurerm_private_endpoint.e, azurerm_key_vault.v\n";
    assert!(RULE.finds(&paste(error), Severity::Error, "private_endpoint.e").message.contains("loop"));
    let code = project(&[&vault("depends_on = [azurerm_private_endpoint.e]"), &endpoint(VAULT, "vault", "")]);
    let finding = RULE.finds(
        &paste(&format!("{error}\n{}", code.workspace().files[0].text)),
        Severity::Error,
        "private_endpoint.e key_vault.v",
    );
    assert!(finding.fixes[0].title.starts_with("Drop"));
}

#[test]
fn an_error_that_names_its_resource_only_by_its_azure_name() {
    let error = "Error: reading queue properties for AzureRM Storage Account \"st\": queues.Client#GetServiceProperties: Failure sending request: StatusCode=0 -- Original Error: context deadline exceeded\n";
    let code = project(&[&pin("4.50.0"), &account(CLOSED), &endpoint(ACCOUNT, "blob", ZONE_GROUP)]);
    let session = paste(&format!("{error}\n{}", code.workspace().files[0].text));
    RULE.finds(&session, Severity::Error, "storage_account.a");
    Rule("endpoint-cycle").finds(&session, Severity::Error, "storage_account.a");
}

#[test]
fn any_other_error_is_a_note() {
    for error in ["creating Subnet: QuotaExceeded", "applying the lifecycle: rule is invalid"] {
        RULE.finds(&paste(&log(error, "subnet.s")), Severity::Note, "subnet.s");
    }
}
