//! Where each azurerm argument goes in an ARM body, and what each exported attribute becomes.
//!
//! An argument that is not listed has no mapping, and the rewrite is declined.

use crate::azure::facts::releases::{ALL, Versions, versions};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Same,
    Bool,
    /// A boolean, written `"Enabled"` or `"Disabled"`.
    Switch,
    /// Azure takes `true` or nothing.
    TrueOrAbsent,
    /// A list, which may be null.
    List,
    /// A list of strings, each wrapped in an object under this key.
    Wrapped(&'static str),
    /// A list of strings, joined by commas; `"None"` if it is empty.
    Joined,
    /// This expression, with the argument's in place of `@`.
    Formula(&'static str),
    /// A nested block, as an object.
    Block(&'static [Field]),
    /// Nested blocks, as a list of objects.
    Blocks(&'static [Field]),
    /// It is written elsewhere, or has no effect in Azure.
    Elsewhere,
}

pub(super) struct Field {
    /// Empty for a constant.
    pub argument: &'static str,
    /// Dotted, from the enclosing object.
    pub path: &'static str,
    pub shape: Shape,
    /// azurerm's default, by version, where it must be written out because Azure's differs or an update would reset it.
    pub defaults: &'static [(Versions, &'static str)],
}

const fn field(argument: &'static str, path: &'static str, shape: Shape) -> Field {
    Field { argument, path, shape, defaults: &[] }
}

const fn same(argument: &'static str, path: &'static str) -> Field {
    field(argument, path, Shape::Same)
}

macro_rules! defaulted {
    ($argument:literal, $path:literal, $shape:expr, $default:literal) => {
        defaulted!($argument, $path, $shape, [(ALL, $default)])
    };
    ($argument:literal, $path:literal, $shape:expr, $defaults:expr) => {
        Field { argument: $argument, path: $path, shape: $shape, defaults: const { &$defaults } }
    };
}

pub(super) struct Target {
    pub azurerm: &'static str,
    pub arm_type: &'static str,
    pub fields: &'static [Field],
    /// Blocks that other hands may own when none is written: the path, and what a new resource starts with.
    /// An update sends the whole body, so each is written out and then ignored.
    pub shared: &'static [(&'static str, &'static str, &'static str)],
    /// Computed attributes, and their path in Azure's answer.
    pub exports: &'static [(&'static str, &'static str)],
}

const POLICY: &[Field] = &[
    same("tenant_id", "tenantId"),
    same("object_id", "objectId"),
    same("application_id", "applicationId"),
    field("certificate_permissions", "permissions.certificates", Shape::List),
    field("key_permissions", "permissions.keys", Shape::List),
    defaulted!("secret_permissions", "permissions.secrets", Shape::List, "[]"),
    field("storage_permissions", "permissions.storage", Shape::List),
];

const VAULT_ACL: &[Field] = &[
    same("bypass", "bypass"),
    same("default_action", "defaultAction"),
    defaulted!("ip_rules", "ipRules", Shape::Wrapped("value"), "[]"),
    defaulted!("virtual_network_subnet_ids", "virtualNetworkRules", Shape::Wrapped("id"), "[]"),
];

const OPEN_ACL: &str =
    "{\nbypass = \"AzureServices\"\ndefaultAction = \"Allow\"\nipRules = []\nvirtualNetworkRules = []\n}";

const VAULT: Target = Target {
    azurerm: "azurerm_key_vault",
    arm_type: "Microsoft.KeyVault/vaults@2023-07-01",
    fields: &[
        same("tenant_id", "properties.tenantId"),
        defaulted!("", "properties.sku.family", Shape::Same, "\"A\""),
        same("sku_name", "properties.sku.name"),
        field("sku", "properties.sku", Shape::Block(&[same("name", "name")])),
        field("enable_rbac_authorization", "properties.enableRbacAuthorization", Shape::Bool),
        defaulted!("rbac_authorization_enabled", "properties.enableRbacAuthorization", Shape::Bool, "false"),
        defaulted!("public_network_access_enabled", "properties.publicNetworkAccess", Shape::Switch, "true"),
        field("soft_delete_enabled", "", Shape::Elsewhere),
        defaulted!("soft_delete_retention_days", "properties.softDeleteRetentionInDays", Shape::Same, "90"),
        field("purge_protection_enabled", "properties.enablePurgeProtection", Shape::TrueOrAbsent),
        defaulted!("enabled_for_deployment", "properties.enabledForDeployment", Shape::Bool, "false"),
        defaulted!("enabled_for_disk_encryption", "properties.enabledForDiskEncryption", Shape::Bool, "false"),
        defaulted!("enabled_for_template_deployment", "properties.enabledForTemplateDeployment", Shape::Bool, "false"),
        field("network_acls", "properties.networkAcls", Shape::Block(VAULT_ACL)),
        field("access_policy", "properties.accessPolicies", Shape::Blocks(POLICY)),
    ],
    shared: &[
        ("network_acls", "properties.networkAcls", OPEN_ACL),
        ("access_policy", "properties.accessPolicies", "[]"),
    ],
    exports: &[("vault_uri", "properties.vaultUri")],
};

const ACCOUNT_ACL: &[Field] = &[
    defaulted!("bypass", "bypass", Shape::Joined, "[\"AzureServices\"]"),
    same("default_action", "defaultAction"),
    defaulted!("ip_rules", "ipRules", Shape::Wrapped("value"), "[]"),
    defaulted!("virtual_network_subnet_ids", "virtualNetworkRules", Shape::Wrapped("id"), "[]"),
    field(
        "private_link_access",
        "resourceAccessRules",
        Shape::Blocks(&[same("endpoint_resource_id", "resourceId"), same("endpoint_tenant_id", "tenantId")]),
    ),
];

const CUSTOMER_KEY: &[Field] = &[
    defaulted!("", "keySource", Shape::Same, "\"Microsoft.Keyvault\""),
    field(
        "key_vault_key_id",
        "keyvaultproperties.keyvaulturi",
        Shape::Formula("join(\"/\", slice(split(\"/\", @), 0, 3))"),
    ),
    field("key_vault_key_id", "keyvaultproperties.keyname", Shape::Formula("split(\"/\", @)[4]")),
    field("key_vault_key_id", "keyvaultproperties.keyversion", Shape::Formula("try(split(\"/\", @)[5], \"\")")),
    same("user_assigned_identity_id", "identity.userAssignedIdentity"),
];

const DIRECTORY: &[Field] = &[
    same("domain_name", "domainName"),
    same("domain_guid", "domainGuid"),
    same("domain_sid", "domainSid"),
    same("storage_sid", "azureStorageSid"),
    same("forest_name", "forestName"),
    same("netbios_domain_name", "netBiosDomainName"),
];

const FILES_AUTHENTICATION: &[Field] = &[
    same("directory_type", "directoryServiceOptions"),
    same("default_share_level_permission", "defaultSharePermission"),
    field("active_directory", "activeDirectoryProperties", Shape::Block(DIRECTORY)),
];

const ROUTING: &[Field] = &[
    defaulted!("choice", "routingChoice", Shape::Same, "\"MicrosoftRouting\""),
    field("publish_internet_endpoints", "publishInternetEndpoints", Shape::Bool),
    field("publish_microsoft_endpoints", "publishMicrosoftEndpoints", Shape::Bool),
];

const IMMUTABILITY: &[Field] = &[
    defaulted!("", "enabled", Shape::Bool, "true"),
    field("allow_protected_append_writes", "immutabilityPolicy.allowProtectedAppendWrites", Shape::Bool),
    same("state", "immutabilityPolicy.state"),
    same("period_since_creation_in_days", "immutabilityPolicy.immutabilityPeriodSinceCreationInDays"),
];

const SAS_POLICY: &[Field] = &[
    same("expiration_period", "sasExpirationPeriod"),
    defaulted!("expiration_action", "expirationAction", Shape::Same, "\"Log\""),
];

const ACCOUNT: Target = Target {
    azurerm: "azurerm_storage_account",
    arm_type: "Microsoft.Storage/storageAccounts@2023-05-01",
    fields: &[
        defaulted!("account_kind", "kind", Shape::Same, [(versions!(..(2, 0)), "\"Storage\""), (ALL, "\"StorageV2\"")]),
        // Together they are `sku.name`.
        field("account_tier", "", Shape::Elsewhere),
        field("account_replication_type", "", Shape::Elsewhere),
        field("blob_properties", "", Shape::Elsewhere),
        field("share_properties", "", Shape::Elsewhere),
        same("access_tier", "properties.accessTier"),
        defaulted!("public_network_access_enabled", "properties.publicNetworkAccess", Shape::Switch, "true"),
        field("enable_https_traffic_only", "properties.supportsHttpsTrafficOnly", Shape::Bool),
        defaulted!("https_traffic_only_enabled", "properties.supportsHttpsTrafficOnly", Shape::Bool, "true"),
        defaulted!(
            "min_tls_version",
            "properties.minimumTlsVersion",
            Shape::Same,
            [(versions!(..(3, 0)), "\"TLS1_0\""), (ALL, "\"TLS1_2\"")]
        ),
        field("allow_blob_public_access", "properties.allowBlobPublicAccess", Shape::Bool),
        defaulted!(
            "allow_nested_items_to_be_public",
            "properties.allowBlobPublicAccess",
            Shape::Bool,
            [(versions!((3, 0)..(5, 0)), "true"), (ALL, "false")]
        ),
        defaulted!("shared_access_key_enabled", "properties.allowSharedKeyAccess", Shape::Bool, "true"),
        defaulted!(
            "cross_tenant_replication_enabled",
            "properties.allowCrossTenantReplication",
            Shape::Bool,
            [(versions!(..(4, 0)), "true"), (ALL, "false")]
        ),
        field("default_to_oauth_authentication", "properties.defaultToOAuthAuthentication", Shape::Bool),
        defaulted!("is_hns_enabled", "properties.isHnsEnabled", Shape::Bool, "false"),
        field("nfsv3_enabled", "properties.isNfsV3Enabled", Shape::Bool),
        field("sftp_enabled", "properties.isSftpEnabled", Shape::Bool),
        field("local_user_enabled", "properties.isLocalUserEnabled", Shape::Bool),
        field("large_file_share_enabled", "properties.largeFileSharesState", Shape::Switch),
        same("allowed_copy_scope", "properties.allowedCopyScope"),
        same("dns_endpoint_type", "properties.dnsEndpointType"),
        field("network_rules", "properties.networkAcls", Shape::Block(ACCOUNT_ACL)),
        field("customer_managed_key", "properties.encryption", Shape::Block(CUSTOMER_KEY)),
        field(
            "infrastructure_encryption_enabled",
            "properties.encryption.requireInfrastructureEncryption",
            Shape::Bool,
        ),
        same("queue_encryption_key_type", "properties.encryption.services.queue.keyType"),
        same("table_encryption_key_type", "properties.encryption.services.table.keyType"),
        field(
            "custom_domain",
            "properties.customDomain",
            Shape::Block(&[same("name", "name"), field("use_subdomain", "useSubDomainName", Shape::Bool)]),
        ),
        field(
            "azure_files_authentication",
            "properties.azureFilesIdentityBasedAuthentication",
            Shape::Block(FILES_AUTHENTICATION),
        ),
        field("routing", "properties.routingPreference", Shape::Block(ROUTING)),
        field("immutability_policy", "properties.immutableStorageWithVersioning", Shape::Block(IMMUTABILITY)),
        field("sas_policy", "properties.sasPolicy", Shape::Block(SAS_POLICY)),
    ],
    shared: &[("network_rules", "properties.networkAcls", OPEN_ACL)],
    exports: &[
        ("primary_location", "properties.primaryLocation"),
        ("primary_blob_endpoint", "properties.primaryEndpoints.blob"),
        ("primary_dfs_endpoint", "properties.primaryEndpoints.dfs"),
        ("primary_file_endpoint", "properties.primaryEndpoints.file"),
        ("primary_queue_endpoint", "properties.primaryEndpoints.queue"),
        ("primary_table_endpoint", "properties.primaryEndpoints.table"),
        ("primary_web_endpoint", "properties.primaryEndpoints.web"),
    ],
};

pub(super) const TARGETS: [Target; 2] = [VAULT, ACCOUNT];

const CORS: &[Field] = &[
    same("allowed_headers", "allowedHeaders"),
    same("allowed_methods", "allowedMethods"),
    same("allowed_origins", "allowedOrigins"),
    same("exposed_headers", "exposedHeaders"),
    same("max_age_in_seconds", "maxAgeInSeconds"),
];

const RETENTION: &[Field] = &[
    defaulted!("", "enabled", Shape::Bool, "true"),
    defaulted!("days", "days", Shape::Same, "7"),
    field("permanent_delete_enabled", "allowPermanentDelete", Shape::Bool),
];

const SEMICOLONS: Shape = Shape::Formula("join(\";\", @)");

const SMB: &[Field] = &[
    field("versions", "versions", SEMICOLONS),
    field("authentication_types", "authenticationMethods", SEMICOLONS),
    field("kerberos_ticket_encryption_type", "kerberosTicketEncryption", SEMICOLONS),
    field("channel_encryption_type", "channelEncryption", SEMICOLONS),
    field("multichannel_enabled", "multichannel.enabled", Shape::Bool),
];

/// An account's blocks that are settings of a child named `default`: the block, the child's type, and its fields.
pub(super) const SERVICES: [(&str, &str, &[Field]); 2] = [
    (
        "blob_properties",
        "Microsoft.Storage/storageAccounts/blobServices@2023-05-01",
        &[
            defaulted!("versioning_enabled", "properties.isVersioningEnabled", Shape::Bool, "false"),
            defaulted!("change_feed_enabled", "properties.changeFeed.enabled", Shape::Bool, "false"),
            same("change_feed_retention_in_days", "properties.changeFeed.retentionInDays"),
            same("default_service_version", "properties.defaultServiceVersion"),
            field("last_access_time_enabled", "properties.lastAccessTimeTrackingPolicy.enable", Shape::Bool),
            field("delete_retention_policy", "properties.deleteRetentionPolicy", Shape::Block(RETENTION)),
            field(
                "container_delete_retention_policy",
                "properties.containerDeleteRetentionPolicy",
                Shape::Block(RETENTION),
            ),
            field("restore_policy", "properties.restorePolicy", Shape::Block(RETENTION)),
            field("cors_rule", "properties.cors.corsRules", Shape::Blocks(CORS)),
        ],
    ),
    (
        "share_properties",
        "Microsoft.Storage/storageAccounts/fileServices@2023-05-01",
        &[
            field("retention_policy", "properties.shareDeleteRetentionPolicy", Shape::Block(RETENTION)),
            field("smb", "properties.protocolSettings.smb", Shape::Block(SMB)),
            field("cors_rule", "properties.cors.corsRules", Shape::Blocks(CORS)),
        ],
    ),
];
