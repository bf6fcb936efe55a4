//! Resources and data sources that live behind a data plane.

use super::releases::{NONE, Versions, versions};
use super::roles::{Access, Class};

pub struct DataObject {
    pub type_name: &'static str,
    /// The arguments that can name its parent, which may itself be such an object.
    pub parents: &'static [&'static str],
    /// The private endpoint subresource that serves it.
    pub service: &'static str,
    /// Where `storage_account_id` moves it to the management plane, and where it can switch to that in place.
    pub management: (Versions, Versions),
    /// What writing it takes in a vault.
    pub access: Option<(Class, Access)>,
}

const fn plain(type_name: &'static str, parents: &'static [&'static str], service: &'static str) -> DataObject {
    DataObject { type_name, parents, service, management: (NONE, NONE), access: None }
}

const fn vault(type_name: &'static str, class: Class, access: Access) -> DataObject {
    DataObject { access: Some((class, access)), ..plain(type_name, &["key_vault_id", "vault_uri"], "vault") }
}

const fn storage(type_name: &'static str, service: &'static str, management: (Versions, Versions)) -> DataObject {
    DataObject { management, ..plain(type_name, ACCOUNT, service) }
}

const ACCOUNT: &[&str] = &["storage_account_id", "storage_account_name"];
const HSM: &[&str] = &["managed_hsm_id", "managed_hsm_key_id"];
const SHARE: &[&str] = &["storage_share_url", "storage_share_id", "storage_account_name"];
const TABLE: &[&str] = &["storage_table_id", "storage_account_name"];
const STORE: &[&str] = &["configuration_store_id"];
const SYNAPSE: &[&str] = &["synapse_workspace_id"];

pub const OBJECTS: &[DataObject] = &[
    vault("key_vault_secret", Class::Secret, Access::Write),
    vault("key_vault_secrets", Class::Secret, Access::Read),
    vault("key_vault_key", Class::Key, Access::Write),
    vault("key_vault_certificate", Class::Certificate, Access::Write),
    vault("key_vault_certificates", Class::Certificate, Access::Read),
    vault("key_vault_certificate_data", Class::Certificate, Access::Read),
    vault("key_vault_certificate_issuer", Class::Certificate, Access::Issuers),
    vault("key_vault_certificate_contacts", Class::Certificate, Access::Contacts),
    plain("key_vault_managed_storage_account", &["key_vault_id"], "vault"),
    plain("key_vault_managed_storage_account_sas_token_definition", &["managed_storage_account_id"], "vault"),
    plain("key_vault_encrypted_value", &["key_vault_key_id"], "vault"),
    plain("key_vault_managed_hardware_security_module_key", HSM, "managedhsm"),
    plain("key_vault_managed_hardware_security_module_key_rotation_policy", HSM, "managedhsm"),
    plain("key_vault_managed_hardware_security_module_role_definition", HSM, "managedhsm"),
    plain("key_vault_managed_hardware_security_module_role_assignment", HSM, "managedhsm"),
    storage("storage_container", "blob", (versions!((4, 9)..), versions!((4, 20)..))),
    storage("storage_share", "file", (versions!((4, 9)..), versions!((4, 20)..))),
    storage("storage_queue", "queue", (versions!((4, 46)..), versions!((4, 49)..))),
    plain("storage_table", ACCOUNT, "table"),
    plain("storage_table_entity", TABLE, "table"),
    plain("storage_table_entities", TABLE, "table"),
    plain("storage_blob", &["storage_account_name", "storage_container_id"], "blob"),
    plain("storage_share_directory", SHARE, "file"),
    plain("storage_share_file", SHARE, "file"),
    plain("storage_data_lake_gen2_filesystem", ACCOUNT, "dfs"),
    plain("storage_data_lake_gen2_path", ACCOUNT, "dfs"),
    plain("storage_account_static_website", ACCOUNT, "blob"),
    plain("storage_account_queue_properties", ACCOUNT, "queue"),
    plain("storage_account_table_properties", ACCOUNT, "table"),
    plain("app_configuration_key", STORE, "configurationStores"),
    plain("app_configuration_keys", STORE, "configurationStores"),
    plain("app_configuration_feature", STORE, "configurationStores"),
    plain("synapse_role_assignment", SYNAPSE, "Dev"),
    plain("synapse_linked_service", SYNAPSE, "Dev"),
    plain("synapse_managed_private_endpoint", SYNAPSE, "Dev"),
    plain("batch_job", &["batch_pool_id"], "batchAccount"),
    plain("iotcentral_organization", &["iotcentral_application_id"], "iotApp"),
];

/// Management-plane resources that stand between an object and its host: the argument that names the host, and its type.
pub const BETWEEN: &[(&str, &str, &str)] = &[("batch_pool", "account_name", "azurerm_batch_account")];

pub fn object(type_name: &str) -> Option<&'static DataObject> {
    OBJECTS.iter().find(|object| object.type_name == super::short(type_name))
}
