//! Which glyph and colour a resource type gets.
//!
//! The choice rests on words in the type's name, so it serves any provider. It is decoration only.

use serde::{Deserialize, Serialize};

use crate::report::NodeKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Family {
    Group,
    Network,
    Endpoint,
    Dns,
    Vault,
    Secret,
    Access,
    Storage,
    Database,
    Compute,
    Monitoring,
    Other,
    Module,
    /// A variable, local, output or provider.
    Value,
    OutOfView,
}

/// The first family with a word that starts a word of the type's name wins.
const WORDS: [(Family, &str); 11] = [
    (Family::Endpoint, "private_endpoint private_link vpc_endpoint"),
    (Family::Dns, "dns route53"),
    (Family::Access, "role access_policy identity iam client_config service_principal azuread service_account"),
    (Family::Secret, "secret vault_key certificate managed_key password private_key kms_key"),
    (Family::Vault, "key_vault kms"),
    (Family::Group, "resource_group management_group subscription"),
    (Family::Monitoring, "monitor log_analytics insights cloudwatch diagnostic"),
    (Family::Database, "sql mssql mysql postgres mariadb cosmosdb redis database db_ rds dynamodb kusto synapse"),
    (Family::Storage, "storage s3 bucket disk managed_disk netapp container_registry"),
    (Family::Network, "network subnet vpc public_ip firewall gateway route lb bastion security_group frontdoor"),
    (Family::Compute, "virtual_machine kubernetes container app function service_plan instance lambda eks ecs"),
];

impl Family {
    pub const ALL: [Self; 15] = [
        Self::Group,
        Self::Network,
        Self::Endpoint,
        Self::Dns,
        Self::Vault,
        Self::Secret,
        Self::Access,
        Self::Storage,
        Self::Database,
        Self::Compute,
        Self::Monitoring,
        Self::Other,
        Self::Module,
        Self::Value,
        Self::OutOfView,
    ];

    pub fn of(kind: NodeKind, type_name: &str) -> Self {
        match kind {
            NodeKind::Placeholder => Self::OutOfView,
            NodeKind::Variable | NodeKind::Local | NodeKind::Output | NodeKind::Provider => Self::Value,
            NodeKind::Resource | NodeKind::Data | NodeKind::Ephemeral => {
                let tails = || std::iter::successors(Some(type_name), |tail| Some(tail.split_once('_')?.1));
                let names = |words: &str| words.split(' ').any(|word| tails().any(|tail| tail.starts_with(word)));
                WORDS.iter().find(|(_, words)| names(words)).map_or(Self::Other, |(family, _)| *family)
            }
        }
    }
}
