//! The data-plane calls that a vault or a storage account makes for itself.

use super::releases::{Versions, versions};
use crate::config::Version;

/// What comes of a call that gets no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Fails,
    /// The error is dropped, but only after a wait, or only if it is of a common kind.
    Stalls,
}

pub struct Calls {
    pub versions: Versions,
    /// The value of `public_network_access_enabled` that it applies to; `None` for either.
    pub public: Option<bool>,
    pub outcome: Outcome,
    /// Ends the sentence "On azurerm X, ...".
    pub story: &'static str,
}

/// `resourceKeyVaultCreate` and `resourceKeyVaultRead`. `network_acls` has no bearing on them.
pub const VAULT: &[Calls] = &[
    Calls {
        versions: versions!((1, 4)..(2, 34)),
        public: None,
        outcome: Outcome::Fails,
        story: "creating a vault does not finish until the vault's own address answers",
    },
    Calls {
        versions: versions!((2, 34)..(3, 93)),
        public: None,
        outcome: Outcome::Fails,
        story: "creating a vault waits for the vault's own address to answer, and every refresh reads its certificate contacts from there, whether or not public access is on",
    },
    Calls {
        versions: versions!((3, 93)..),
        public: Some(true),
        outcome: Outcome::Fails,
        story: "a vault with public access on is probed at its own address when it is created, and every refresh reads its certificate contacts from there. A `Deny` ACL does not stop either call",
    },
    Calls {
        versions: versions!((3, 104)..),
        public: Some(false),
        outcome: Outcome::Stalls,
        story: "every refresh asks the vault's own address for its certificate contacts. With public access off an error is dropped, but only after the read timeout, five minutes by default",
    },
];

/// `resourceStorageAccountCreate` and `resourceStorageAccountRead`.
pub const ACCOUNT: &[Calls] = &[
    Calls {
        versions: versions!((1, 32)..(2, 37)),
        public: None,
        outcome: Outcome::Stalls,
        story: "every refresh of an account reads service properties from its data plane. A connection error is ignored, after retries",
    },
    Calls {
        versions: versions!((2, 37)..(3, 117), (4, 0)..(4, 9)),
        public: None,
        outcome: Outcome::Fails,
        story: "creating or refreshing an account reads its queue and static-website properties from the data plane, whether or not those blocks are written",
    },
    Calls {
        versions: versions!((3, 117)..(4, 0), (4, 9)..(4, 15)),
        public: None,
        outcome: Outcome::Fails,
        story: "creating or refreshing an account calls its data plane. A time-out is ignored, but a failed DNS lookup is still fatal",
    },
    Calls {
        versions: versions!((4, 15)..(5, 0)),
        public: None,
        outcome: Outcome::Stalls,
        story: "creating or refreshing an account calls its data plane. Plain connection errors are ignored, but a call that hangs, as behind a proxy or a firewall that drops packets, is still fatal",
    },
];

/// Where `features.storage.data_plane_available` exists.
pub const DATA_PLANE_FLAG: Versions = versions!((3, 117)..(4, 0), (4, 9)..);

/// Where turning that flag off also refuses accounts that already exist.
pub const FLAG_REFUSES_EXISTING: Versions = versions!((3, 117)..(4, 0), (4, 9)..(4, 47));

/// The nested blocks that an account writes through its data plane, and the service that each needs.
pub const ACCOUNT_BLOCKS: [(&str, &str); 2] = [("static_website", "blob"), ("queue_properties", "queue")];

/// The services that an account calls. An unknown kind or tier is taken for the usual one.
pub fn account_services(version: Version, kind: Option<&str>, tier: Option<&str>) -> Vec<&'static str> {
    let kind = kind.unwrap_or(if version.0 < 2 { "Storage" } else { "StorageV2" });
    let standard = tier.is_none_or(|tier| tier.eq_ignore_ascii_case("Standard"));
    let general = kind == "StorageV2" || kind == "Storage" && !versions!((3, 28)..(3, 99)).has(version);
    let queue = versions!((1, 32)..(1, 41)).has(version) || standard && general;
    let blob = match kind {
        "StorageV2" => versions!((2, 0)..),
        "BlockBlobStorage" => versions!((2, 23)..),
        "FileStorage" => super::releases::NONE,
        _ => versions!((3, 113)..),
    };
    let table = queue && versions!((4, 81)..(5, 0)).has(version);
    [(blob.has(version), "blob"), (queue, "queue"), (table, "table")]
        .into_iter()
        .filter_map(|(called, service)| called.then_some(service))
        .collect()
}
