//! What a vault's access policies and roles allow.

use super::releases::{Versions, versions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Secret,
    Key,
    Certificate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    /// What a service does with a customer-managed key.
    Wrap,
    Contacts,
    Issuers,
}

impl Class {
    /// The access policy's argument.
    pub fn argument(self) -> &'static str {
        match self {
            Self::Secret => "secret_permissions",
            Self::Key => "key_permissions",
            Self::Certificate => "certificate_permissions",
        }
    }
}

impl Access {
    /// A policy that holds any of these is the one meant to allow it.
    pub fn permissions(self) -> &'static [&'static str] {
        match self {
            Self::Read => &["Get", "GetIssuers"],
            Self::Write => &["Set", "Create", "Import"],
            Self::Wrap => &["WrapKey", "UnwrapKey", "Encrypt", "Decrypt"],
            Self::Contacts => &["ManageContacts"],
            Self::Issuers => &["SetIssuers", "ManageIssuers"],
        }
    }
}

pub struct Role {
    pub name: &'static str,
    pub id: &'static str,
    /// `None` for all three.
    pub class: Option<Class>,
    /// Empty for everything.
    pub allows: &'static [Access],
}

const fn role(name: &'static str, id: &'static str, class: Option<Class>, allows: &'static [Access]) -> Role {
    Role { name, id, class, allows }
}

pub const ROLES: &[Role] = &[
    role("Key Vault Administrator", "00482a5a-887f-4fb3-b363-3b7fe8e74483", None, &[]),
    role("Key Vault Secrets Officer", "b86a8fe4-44ce-4948-aee5-eccb2c155cd7", Some(Class::Secret), &[]),
    role("Key Vault Crypto Officer", "14b46e9e-c2b7-41b4-b07b-48a6ebf60603", Some(Class::Key), &[]),
    role("Key Vault Certificates Officer", "a4417e6f-fecd-4de8-b567-7b0420556985", Some(Class::Certificate), &[]),
    role("Key Vault Secrets User", "4633458b-17de-408a-b874-0445c86b69e6", Some(Class::Secret), &[Access::Read]),
    role("Key Vault Certificate User", "db79e9a7-68ee-4b58-9aeb-b90e7c24fcba", None, &[Access::Read]),
    role(
        "Key Vault Crypto User",
        "12338af0-0e69-4776-bea7-57ae8d297424",
        Some(Class::Key),
        &[Access::Read, Access::Wrap],
    ),
    role(
        "Key Vault Crypto Service Encryption User",
        "e147488a-f6f5-4113-8e2d-b22465e65bf6",
        Some(Class::Key),
        &[Access::Read, Access::Wrap],
    ),
    role("Key Vault Reader", "21090545-7ca7-4776-b22c-e363652d74d2", Some(Class::Key), &[Access::Read]),
];

/// Where creating a key also reads its rotation policy, even if it has none.
pub const READS_ROTATION_POLICY: Versions = versions!((3, 46)..);

/// Where a permission must be spelled in exactly this case.
pub const EXACT_PERMISSIONS: Versions = versions!((3, 0)..);

#[rustfmt::skip]
pub const PERMISSIONS: &[&str] = &[
    "Backup", "Create", "Decrypt", "Delete", "DeleteIssuers", "DeleteSAS", "Encrypt", "Get", "GetIssuers", "GetRotationPolicy",
    "GetSAS", "Import", "List", "ListIssuers", "ListSAS", "ManageContacts", "ManageIssuers", "Purge", "Recover", "RegenerateKey",
    "Release", "Restore", "Rotate", "Set", "SetIssuers", "SetRotationPolicy", "SetSAS", "Sign", "UnwrapKey", "Update", "Verify",
    "WrapKey",
];

/// The right spelling of a permission that is written in the wrong case.
pub fn respelled(permission: &str) -> Option<&'static str> {
    PERMISSIONS.iter().copied().find(|right| right.eq_ignore_ascii_case(permission) && *right != permission)
}
