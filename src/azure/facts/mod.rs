//! What the provider and Azure do. Resource types are written without `azurerm_`.
//!
//! The rows come from the provider's source, changelog and documentation, and from Microsoft's.

pub mod calls;
pub mod conflicts;
pub mod ids;
pub mod keys;
pub mod links;
pub mod names;
pub mod objects;
pub mod releases;
pub mod renames;
pub mod roles;

/// An azurerm type without its prefix; nothing for another provider's.
pub fn short(type_name: &str) -> &str {
    type_name.strip_prefix("azurerm_").unwrap_or_default()
}
