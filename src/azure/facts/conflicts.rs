//! Settings that can be written both inline and as resources of their own.

use super::releases::{ALL, NONE, Versions, versions};

pub struct TwoForms {
    pub parent: &'static str,
    /// The parent's nested block or argument.
    pub inline: &'static str,
    pub standalone: &'static str,
    /// The standalone resource's arguments that can name the parent.
    pub links: &'static [&'static str],
    /// Where the parent undoes the standalone resource even if nothing is written inline.
    pub when_omitted: Versions,
    /// Undoing it can replace the parent.
    pub replaces: bool,
}

const fn row(
    parent: &'static str,
    inline: &'static str,
    standalone: &'static str,
    links: &'static [&'static str],
) -> TwoForms {
    TwoForms { parent, inline, standalone, links, when_omitted: NONE, replaces: false }
}

const CMK: &str = "customer_managed_key";

pub const TWO_FORMS: &[TwoForms] = &[
    row("key_vault", "access_policy", "key_vault_access_policy", &["key_vault_id", "vault_name"]),
    row("virtual_network", "subnet", "subnet", &["virtual_network_name"]),
    row("virtual_network", "dns_servers", "virtual_network_dns_servers", &["virtual_network_id"]),
    row("network_security_group", "security_rule", "network_security_rule", &["network_security_group_name"]),
    row("route_table", "route", "route", &["route_table_name"]),
    row(
        "storage_account",
        "network_rules",
        "storage_account_network_rules",
        &["storage_account_id", "storage_account_name"],
    ),
    TwoForms {
        when_omitted: versions!((3, 0)..),
        ..row("storage_account", CMK, "storage_account_customer_managed_key", &["storage_account_id"])
    },
    TwoForms {
        when_omitted: versions!((3, 24)..),
        ..row("cognitive_account", CMK, "cognitive_account_customer_managed_key", &["cognitive_account_id"])
    },
    TwoForms {
        when_omitted: ALL,
        replaces: true,
        ..row("servicebus_namespace", CMK, "servicebus_namespace_customer_managed_key", &["namespace_id"])
    },
    TwoForms {
        when_omitted: versions!((3, 37)..),
        ..row(
            "mssql_server",
            "transparent_data_encryption_key_vault_key_id",
            "mssql_server_transparent_data_encryption",
            &["server_id"],
        )
    },
];

/// Where Azure's answer differs from what is written, so that every plan shows a change.
pub const VAULT_DROPS_DEFAULT_ACL: Versions = versions!((1, 17)..(1, 40));
pub const VAULT_ADDS_MASK: Versions = versions!((1, 17)..(2, 45));
pub const ACCOUNT_DROPS_EMPTY_RULES: Versions = versions!((1, 10)..(1, 40));
pub const ACCOUNT_DROPS_DEFAULT_RULES: Versions = versions!((3, 113)..);
