//! Customer-managed keys: where each service names its key, and whose identity must be granted it.

use super::releases::{Versions, versions};

/// Whose identity uses the key when no argument names one.
#[derive(Debug, Clone, Copy)]
pub enum Fallback {
    /// None that can be granted beforehand.
    Nobody,
    /// An attribute of the resource that an argument names.
    Parent(&'static str, &'static str),
    /// The resource's own user-assigned identity. Its system-assigned one exists only afterwards.
    OwnAssigned,
}

pub struct KeyUse {
    pub type_name: &'static str,
    /// Paths that hold the ID of the key, or of its vault.
    pub keys: &'static [&'static str],
    /// Paths that hold an identity's ID, client ID or principal ID.
    pub identities: &'static [&'static str],
    pub fallback: Fallback,
}

const fn standalone(
    type_name: &'static str,
    parent: &'static str,
    keys: &'static [&'static str],
    identities: &'static [&'static str],
) -> KeyUse {
    KeyUse { type_name, keys, identities, fallback: Fallback::Parent(parent, "identity") }
}

const fn inline(type_name: &'static str, keys: &'static [&'static str], identities: &'static [&'static str]) -> KeyUse {
    KeyUse {
        type_name,
        keys,
        identities,
        fallback: if identities.is_empty() { Fallback::OwnAssigned } else { Fallback::Nobody },
    }
}

const KEY: &[&str] = &["key_vault_key_id"];
const USER: &[&str] = &["user_assigned_identity_id"];
const CMK: &[&str] = &["customer_managed_key.key_vault_key_id"];
const CMK_USER: &[&str] = &["customer_managed_key.user_assigned_identity_id"];
const CMK_CLIENT: &[&str] = &["customer_managed_key.identity_client_id"];
const CMK_PRIMARY: &[&str] = &["customer_managed_key.primary_user_assigned_identity_id"];
const GEO: &[&str] = &["customer_managed_key.geo_backup_key_vault_key_id"];
const GEO_USER: &[&str] = &["customer_managed_key.geo_backup_user_assigned_identity_id"];
const ENCRYPTION: &[&str] =
    &["encryption.key_vault_key_id", "encryption.key_id", "encryption.key_vault_key_identifier"];
const ENCRYPTION_USER: &[&str] = &["encryption.user_assigned_identity_id", "encryption.identity_client_id"];
const TDE: &[&str] = &["transparent_data_encryption_key_vault_key_id"];
const DBFS: Fallback = Fallback::Parent("workspace_id", "storage_account_identity");
const DISK: &[&str] = &["disk_encryption.key_vault_key_id"];
const DISK_USER: &[&str] = &["disk_encryption.key_vault_managed_identity_id"];

pub const KEY_USES: &[KeyUse] = &[
    standalone(
        "storage_account_customer_managed_key",
        "storage_account_id",
        &["key_vault_key_id", "key_vault_id", "key_vault_uri"],
        USER,
    ),
    standalone("cognitive_account_customer_managed_key", "cognitive_account_id", KEY, &["identity_client_id"]),
    standalone("eventhub_namespace_customer_managed_key", "eventhub_namespace_id", &["key_vault_key_ids"], USER),
    standalone("servicebus_namespace_customer_managed_key", "namespace_id", KEY, &[]),
    standalone("data_factory_customer_managed_key", "data_factory_id", &["customer_managed_key_id"], USER),
    standalone("kusto_cluster_customer_managed_key", "cluster_id", &["key_vault_id"], &["user_identity"]),
    standalone("log_analytics_cluster_customer_managed_key", "log_analytics_cluster_id", KEY, &[]),
    standalone("data_protection_backup_vault_customer_managed_key", "data_protection_backup_vault_id", KEY, &[]),
    KeyUse {
        type_name: "databricks_workspace_root_dbfs_customer_managed_key",
        keys: KEY,
        identities: &[],
        fallback: DBFS,
    },
    KeyUse { type_name: "databricks_workspace_customer_managed_key", keys: KEY, identities: &[], fallback: DBFS },
    standalone("mssql_server_transparent_data_encryption", "server_id", KEY, &[]),
    standalone("mssql_managed_instance_transparent_data_encryption", "managed_instance_id", KEY, &[]),
    standalone("postgresql_server_key", "server_id", KEY, &[]),
    standalone("mysql_server_key", "server_id", KEY, &[]),
    standalone("synapse_workspace_key", "synapse_workspace_id", &["customer_managed_key_versionless_id"], &[]),
    standalone("storage_encryption_scope", "storage_account_id", KEY, &[]),
    standalone(
        "netapp_account_encryption",
        "netapp_account_id",
        &["encryption_key"],
        &["user_assigned_identity_id", "system_assigned_identity_principal_id"],
    ),
    inline("storage_account", CMK, CMK_USER),
    inline("fluid_relay_server", CMK, CMK_USER),
    inline("managed_redis", CMK, CMK_USER),
    inline("mongo_cluster", CMK, CMK_USER),
    inline("cognitive_account", CMK, CMK_CLIENT),
    inline("ai_services", CMK, CMK_CLIENT),
    inline("servicebus_namespace", CMK, &["customer_managed_key.identity_id"]),
    inline("postgresql_flexible_server", CMK, CMK_PRIMARY),
    inline("postgresql_flexible_server", GEO, GEO_USER),
    inline("mysql_flexible_server", CMK, CMK_PRIMARY),
    inline("mysql_flexible_server", GEO, GEO_USER),
    inline("synapse_workspace", &["customer_managed_key.key_versionless_id"], CMK_USER),
    inline("container_registry", ENCRYPTION, ENCRYPTION_USER),
    inline("app_configuration", ENCRYPTION, ENCRYPTION_USER),
    inline("automation_account", ENCRYPTION, ENCRYPTION_USER),
    inline("elastic_san_volume_group", ENCRYPTION, ENCRYPTION_USER),
    inline("machine_learning_workspace", ENCRYPTION, ENCRYPTION_USER),
    inline("ai_foundry", ENCRYPTION, ENCRYPTION_USER),
    inline("recovery_services_vault", ENCRYPTION, ENCRYPTION_USER),
    inline("batch_account", ENCRYPTION, &[]),
    inline("load_test", &["encryption.key_url"], &["encryption.identity.identity_id"]),
    inline("managed_lustre_file_system", &["encryption_key.key_url"], &[]),
    inline("data_factory", &["customer_managed_key_id"], &["customer_managed_key_identity_id"]),
    inline("mssql_server", TDE, &["primary_user_assigned_identity_id"]),
    inline("mssql_database", TDE, &[]),
    inline("cosmosdb_account", KEY, &["default_identity_type"]),
    inline("container_group", KEY, &["key_vault_user_assigned_identity_id"]),
    inline("disk_encryption_set", KEY, &[]),
    inline("hpc_cache", KEY, &[]),
    inline("kubernetes_cluster", &["key_management_service.key_vault_key_id"], &[]),
    inline("hdinsight_hadoop_cluster", DISK, DISK_USER),
    inline("hdinsight_hbase_cluster", DISK, DISK_USER),
    inline("hdinsight_interactive_query_cluster", DISK, DISK_USER),
    inline("hdinsight_kafka_cluster", DISK, DISK_USER),
    inline("hdinsight_spark_cluster", DISK, DISK_USER),
];

/// Where a disk names its encryption set, whose identity is granted the key after the set and before the disk.
pub const DISKS: &[(&str, &str)] = &[
    ("managed_disk", "disk_encryption_set_id"),
    ("kubernetes_cluster", "disk_encryption_set_id"),
    ("linux_virtual_machine", "os_disk.disk_encryption_set_id"),
    ("windows_virtual_machine", "os_disk.disk_encryption_set_id"),
    ("linux_virtual_machine_scale_set", "os_disk.disk_encryption_set_id"),
    ("windows_virtual_machine_scale_set", "os_disk.disk_encryption_set_id"),
];

/// Where the standalone cognitive key sends an empty client ID if none is given.
pub const SENDS_EMPTY_CLIENT_ID: Versions = versions!((2, 75)..(3, 85));
