//! Arguments and types that only some versions have. What is written tells which versions can be meant.

use super::releases::{Versions, versions};

pub struct Spelling {
    pub type_name: &'static str,
    /// A top-level argument or nested block; nothing for the type itself.
    pub argument: &'static str,
    pub versions: Versions,
    /// What other versions call it, or nothing.
    pub otherwise: &'static str,
}

const fn row(type_name: &'static str, argument: &'static str, versions: Versions, otherwise: &'static str) -> Spelling {
    Spelling { type_name, argument, versions, otherwise }
}

const ONE: Versions = versions!(..(2, 0));
const TO_TWO: Versions = versions!(..(3, 0));
const TO_THREE: Versions = versions!(..(4, 0));
const TO_FOUR: Versions = versions!(..(5, 0));
const FIVE: Versions = versions!((5, 0)..);
const SPLIT_OUT: Versions = versions!((3, 117)..(4, 0), (4, 9)..);

pub const SPELLINGS: &[Spelling] = &[
    row("key_vault_access_policy", "vault_name", ONE, "key_vault_id"),
    row("key_vault_access_policy", "key_vault_id", versions!((1, 22)..), "vault_name"),
    row("key_vault_secret", "vault_uri", ONE, "key_vault_id"),
    row("key_vault_key", "vault_uri", ONE, "key_vault_id"),
    row("key_vault_certificate", "vault_uri", ONE, "key_vault_id"),
    row("key_vault", "sku", ONE, "sku_name"),
    row("key_vault", "sku_name", versions!((1, 31)..), "sku"),
    row("key_vault", "soft_delete_enabled", TO_TWO, ""),
    row("key_vault", "contact", versions!((2, 34)..(5, 0)), "azurerm_key_vault_certificate_contacts"),
    row("key_vault", "enable_rbac_authorization", versions!((2, 30)..(5, 0)), "rbac_authorization_enabled"),
    row("key_vault", "rbac_authorization_enabled", versions!((4, 42)..), "enable_rbac_authorization"),
    row("key_vault", "public_network_access_enabled", versions!((3, 19)..), ""),
    row("key_vault_certificate_contacts", "", versions!((3, 37)..), ""),
    row("private_link_endpoint", "", ONE, "azurerm_private_endpoint"),
    row("private_endpoint", "private_dns_zone_group", versions!((2, 15)..), ""),
    row("storage_account", "allow_blob_public_access", TO_TWO, "allow_nested_items_to_be_public"),
    row("storage_account", "allow_nested_items_to_be_public", versions!((3, 0)..), "allow_blob_public_access"),
    row("storage_account", "enable_https_traffic_only", TO_THREE, "https_traffic_only_enabled"),
    row("storage_account", "https_traffic_only_enabled", versions!((3, 114)..), "enable_https_traffic_only"),
    row("storage_account", "public_network_access_enabled", versions!((3, 21)..), ""),
    row("storage_account", "static_website", TO_FOUR, "azurerm_storage_account_static_website"),
    row("storage_account", "queue_properties", TO_FOUR, "azurerm_storage_account_queue_properties"),
    row("storage_account_static_website", "", SPLIT_OUT, ""),
    row("storage_account_queue_properties", "", SPLIT_OUT, ""),
    row("storage_account_network_rules", "storage_account_name", TO_TWO, "storage_account_id"),
    row("storage_account_network_rules", "storage_account_id", versions!((2, 78)..), "storage_account_name"),
    row("storage_account_customer_managed_key", "key_name", TO_FOUR, "key_vault_key_id"),
    row("storage_account_customer_managed_key", "key_vault_key_id", versions!((4, 58)..), "key_name"),
    row("storage_container", "resource_group_name", ONE, ""),
    row("storage_container", "storage_account_name", TO_FOUR, "storage_account_id"),
    row("storage_container", "storage_account_id", versions!((4, 9)..), "storage_account_name"),
    row("storage_share", "storage_account_name", TO_FOUR, "storage_account_id"),
    row("storage_share", "storage_account_id", versions!((4, 9)..), "storage_account_name"),
    row("storage_queue", "storage_account_name", TO_FOUR, "storage_account_id"),
    row("storage_queue", "storage_account_id", versions!((4, 46)..), "storage_account_name"),
    row("storage_table", "storage_account_name", TO_FOUR, "storage_account_id"),
    row("storage_table", "storage_account_id", versions!((4, 77)..), "storage_account_name"),
    row("storage_blob", "storage_account_name", TO_FOUR, "storage_container_id"),
    row("storage_blob", "storage_container_id", versions!((4, 77)..), "storage_container_name"),
    row("storage_share_directory", "share_name", TO_THREE, "storage_share_id"),
    row("storage_share_directory", "storage_share_id", versions!((3, 96)..(5, 0)), "storage_share_url"),
    row("storage_share_directory", "storage_share_url", versions!((4, 54)..), "storage_share_id"),
    row("storage_share_file", "storage_share_id", TO_FOUR, "storage_share_url"),
    row("storage_share_file", "storage_share_url", versions!((4, 54)..), "storage_share_id"),
    row("storage_table_entity", "table_name", TO_THREE, "storage_table_id"),
    row("private_dns_a_record", "zone_name", TO_FOUR, "private_dns_zone_id"),
    row("private_dns_a_record", "private_dns_zone_id", FIVE, "zone_name"),
    row("private_dns_cname_record", "zone_name", TO_FOUR, "private_dns_zone_id"),
    row("private_dns_cname_record", "private_dns_zone_id", FIVE, "zone_name"),
    row("private_dns_zone_virtual_network_link", "private_dns_zone_name", TO_FOUR, "private_dns_zone_id"),
    row("private_dns_zone_virtual_network_link", "private_dns_zone_id", FIVE, "private_dns_zone_name"),
    row("subnet", "service_endpoints", TO_FOUR, "service_endpoint"),
    row("subnet", "service_endpoint", FIVE, "service_endpoints"),
    row("subnet", "address_prefix", TO_TWO, "address_prefixes"),
    row("subnet", "address_prefixes", versions!((2, 8)..), "address_prefix"),
    row("subnet", "enforce_private_link_endpoint_network_policies", TO_THREE, "private_endpoint_network_policies"),
    row(
        "subnet",
        "private_endpoint_network_policies_enabled",
        versions!((3, 18)..(4, 0)),
        "private_endpoint_network_policies",
    ),
    row(
        "subnet",
        "private_endpoint_network_policies",
        versions!((3, 103)..),
        "private_endpoint_network_policies_enabled",
    ),
    row("ai_services", "", TO_FOUR, "azurerm_cognitive_account"),
];
