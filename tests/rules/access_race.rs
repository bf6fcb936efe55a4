use crate::check::Rule;
use crate::parts::*;

const RULE: Rule = Rule("access-race");
const BY_POLICY: &str = "key_vault_secret.s key_vault_access_policy.g";
const BY_ROLE: &str = "key_vault_secret.s role_assignment.g";
const OFFICER: &str = "Key Vault Secrets Officer";
const SET: &str = r#"secret_permissions = ["Get", "Set"]"#;
const AFTER_ROLE: &str = "depends_on = [azurerm_role_assignment.g]";

#[test]
fn a_policy_standalone_and_inline() {
    RULE.warns(&[CLIENT, &vault(""), &policy(ME, SET), &secret("")], BY_POLICY);
    RULE.quiet(&[CLIENT, &vault(""), &policy(ME, SET), &secret("depends_on = [azurerm_key_vault_access_policy.g]")]);
    RULE.quiet(&[CLIENT, &vault(&format!("access_policy {{ object_id = {ME}; {SET} }}")), &secret("")]);
    let through_policy = secret("").replace(VAULT, "azurerm_key_vault_access_policy.g.key_vault_id");
    RULE.quiet(&[CLIENT, &vault(""), &policy(ME, SET), &through_policy]);
}

#[test]
fn a_role_at_each_scope() {
    let base = [
        CLIENT,
        &resource("resource_group.g", r#"name = "rg""#),
        &data("subscription.s", ""),
        &vault(&format!("{RBAC}; resource_group_name = azurerm_resource_group.g.name")),
    ]
    .join("\n");
    for scope in
        [VAULT, "azurerm_resource_group.g.id", "data.azurerm_subscription.s.id", r#""/subscriptions/${var.id}""#]
    {
        RULE.warns(&[&base, &role(scope, OFFICER, ME), &secret("")], BY_ROLE);
        RULE.quiet(&[&base, &role(scope, OFFICER, ME), &secret(AFTER_ROLE)]);
    }
}

#[test]
fn the_deployer_in_each_spelling() {
    for principal in [
        format!(r#""${{{ME}}}""#),
        format!("coalesce(null, {ME})"),
        format!("try({ME}, null)"),
        format!("each.value; for_each = {{ me = {ME}, app = var.app }}"),
        format!("each.value; for_each = toset([{ME}, var.app])"),
        format!("each.key; for_each = toset(concat(var.admins, [{ME}]))"),
        "data.azuread_client_config.me.object_id".to_owned(),
    ] {
        let directory = r#"data "azuread_client_config" "me" {}"#;
        RULE.warns(&[CLIENT, directory, &vault(RBAC), &role(VAULT, OFFICER, &principal), &secret("")], BY_ROLE);
    }
}

#[test]
fn a_grant_that_is_not_plainly_the_one_is_a_note() {
    RULE.notes(&[&vault(RBAC), &role(VAULT, OFFICER, "var.someone"), &secret("")], BY_ROLE);
    for grant in
        [role(VAULT, "Key Vault Secrets User", ME), role(VAULT, "Contributor", ME), policy(ME, SET), String::new()]
    {
        RULE.notes(&[CLIENT, &vault(RBAC), &grant, &secret("")], "key_vault_secret.s key_vault.v");
    }
}

#[test]
fn the_only_policy_of_a_new_vault_whatever_it_holds() {
    RULE.warns(&[CLIENT, &vault(""), &policy(ME, "secret_permissions = var.list"), &secret("")], BY_POLICY);
    RULE.notes(
        &[CLIENT, &vault(""), &policy(ME, r#"key_permissions = ["Get"]"#), &secret("")],
        "key_vault_secret.s key_vault.v",
    );
}

#[test]
fn a_role_assigned_through_azapi() {
    let properties =
        format!(r#"principalId = {ME}; roleDefinitionId = "${{var.roles}}/00482a5a-887f-4fb3-b363-3b7fe8e74483""#);
    let grant =
        azapi("g", "Authorization/roleAssignments", &properties).replace("body", &format!("parent_id = {VAULT}; body"));
    RULE.warns(&[CLIENT, &vault(RBAC), &grant, &secret("")], "key_vault_secret.s azapi_resource.g");
    RULE.quiet(&[CLIENT, &vault(RBAC), &grant, &secret("depends_on = [azapi_resource.g]")]);
}

#[test]
fn a_role_on_the_key_alone() {
    let key = resource("key_vault_key.k", r#"name = "k"; key_vault_id = var.vault"#);
    let grant = role(
        "azurerm_key_vault_key.k.resource_versionless_id",
        "Key Vault Crypto User",
        "azurerm_user_assigned_identity.i.principal_id",
    );
    let text = [key, grant, resource("user_assigned_identity.i", "")].join("\n");
    let settings = "key_vault_id = var.vault; key_name = azurerm_key_vault_key.k.name; user_assigned_identity_id = azurerm_user_assigned_identity.i.id";
    let address = "storage_account_customer_managed_key.u";
    RULE.warns(&[&text, &resource(address, settings)], &format!("{address} role_assignment.g"));
    RULE.quiet(&[&text, &resource(address, &format!("{settings}; {AFTER_ROLE}"))]);
}

#[test]
fn such_a_note_is_made_once_for_a_vault() {
    RULE.notes(&[&vault(RBAC), &secret(""), &secret("").replace(r#""s""#, r#""t""#)], "key_vault_secret.s key_vault.v");
}

#[test]
fn waiting_for_another_identitys_grant() {
    let app = role(VAULT, OFFICER, "azurerm_user_assigned_identity.i.principal_id").replace(r#""g""#, r#""app""#);
    let text = [
        CLIENT,
        &resource("user_assigned_identity.i", ""),
        &vault(RBAC),
        &app,
        &role(VAULT, OFFICER, ME),
        &secret("depends_on = [azurerm_role_assignment.app]"),
    ];
    RULE.warns(&text, BY_ROLE);
}

#[test]
fn a_vault_that_is_there_already() {
    let looked_up = |text: String| text.replace(VAULT, "data.azurerm_key_vault.v.id");
    let existing = data("key_vault.v", r#"name = "kv""#);
    RULE.warns(&[CLIENT, &existing, &looked_up(policy(ME, SET)), &looked_up(secret(""))], BY_POLICY);
    RULE.quiet(&[&existing, &looked_up(secret(""))]);
    RULE.quiet(&[
        &existing,
        &looked_up(policy("var.app", SET)),
        &looked_up(secret("")).replacen("resource", "data", 1),
    ]);
}

#[test]
fn keys_certificates_and_azapi_vaults() {
    let host = azapi("v", "KeyVault/vaults", "enableRbacAuthorization = true");
    for (type_name, name) in
        [("key_vault_key", "Key Vault Crypto Officer"), ("key_vault_certificate", "Key Vault Administrator")]
    {
        let object = resource(&format!("{type_name}.o"), "key_vault_id = azapi_resource.v.id");
        RULE.warns(
            &[CLIENT, &host, &role("azapi_resource.v.id", name, ME), &object],
            &format!("{type_name}.o role_assignment.g"),
        );
    }
}

#[test]
fn a_key_policy_without_the_rotation_read() {
    let key = resource(
        "key_vault_key.k",
        &format!("key_vault_id = {VAULT}; depends_on = [azurerm_key_vault_access_policy.g]"),
    );
    let text = [CLIENT, &vault(""), &policy(ME, r#"key_permissions = ["Get", "Create"]"#), &key].join("\n");
    RULE.notes(&[&pin("3.46.0"), &text], "key_vault_key.k");
    RULE.quiet(&[&pin("3.45.0"), &text]);
}

fn key_for(principal: &str) -> String {
    let key = data("key_vault_key.k", r#"name = "k"; key_vault_id = var.vault"#);
    let grant = role("var.vault", "Key Vault Crypto Service Encryption User", principal);
    [key, grant, resource("user_assigned_identity.i", "")].join("\n")
}

#[test]
fn inline_customer_managed_keys() {
    for (type_name, settings) in [
        ("storage_account", "customer_managed_key { key_vault_key_id = KEY; user_assigned_identity_id = WHO.id }"),
        ("container_registry", "encryption { key_vault_key_id = KEY; identity_client_id = WHO.client_id }"),
        (
            "postgresql_flexible_server",
            "customer_managed_key { key_vault_key_id = KEY; primary_user_assigned_identity_id = WHO.id }",
        ),
        (
            "mssql_server",
            "transparent_data_encryption_key_vault_key_id = KEY; primary_user_assigned_identity_id = WHO.id",
        ),
        ("cosmosdb_account", r#"key_vault_key_id = KEY; default_identity_type = "UserAssignedIdentity=${WHO.id}""#),
        (
            "cosmosdb_account",
            r#"key_vault_key_id = KEY; default_identity_type = join("=", ["UserAssignedIdentity", WHO.id])"#,
        ),
        ("disk_encryption_set", "key_vault_key_id = KEY; identity { identity_ids = [WHO.id] }"),
    ] {
        let settings = settings
            .replace("KEY", "data.azurerm_key_vault_key.k.versionless_id")
            .replace("WHO", "azurerm_user_assigned_identity.i");
        let (key, address) = (key_for("azurerm_user_assigned_identity.i.principal_id"), format!("{type_name}.u"));
        RULE.warns(&[&key, &resource(&address, &settings)], &format!("{address} role_assignment.g"));
        RULE.quiet(&[&key, &resource(&address, &format!("{settings}; {AFTER_ROLE}"))]);
    }
}

#[test]
fn a_standalone_key_with_its_parents_own_identity() {
    let parent =
        account(r#"identity { type = "SystemAssigned" }; lifecycle { ignore_changes = [customer_managed_key] }"#);
    let key = |more: &str| {
        resource(
            "storage_account_customer_managed_key.u",
            &format!(r#"storage_account_id = {ACCOUNT}; key_vault_id = var.vault; key_name = "k"; {more}"#),
        )
    };
    for principal in [
        "azurerm_storage_account.a.identity[0].principal_id",
        "azurerm_storage_account.a.identity.0.principal_id",
        "one(azurerm_storage_account.a.identity).principal_id",
        "one(azurerm_storage_account.a.identity[*].principal_id)",
        r#"lookup(azurerm_storage_account.a.identity[0], "principal_id")"#,
    ] {
        RULE.warns(
            &[&parent, &key_for(principal), &key("")],
            "storage_account_customer_managed_key.u role_assignment.g",
        );
        RULE.quiet(&[&parent, &key_for(principal), &key(AFTER_ROLE)]);
    }
}

#[test]
fn an_encryption_set_is_granted_after_itself_and_before_its_disks() {
    let set = resource(
        "disk_encryption_set.d",
        r#"key_vault_key_id = data.azurerm_key_vault_key.k.id; identity { type = "SystemAssigned" }"#,
    );
    let key = key_for("azurerm_disk_encryption_set.d.identity[0].principal_id");
    RULE.quiet(&[&key, &set]);
    RULE.warns(
        &[&key, &set, &resource("managed_disk.m", "disk_encryption_set_id = azurerm_disk_encryption_set.d.id")],
        "managed_disk.m role_assignment.g",
    );
}
