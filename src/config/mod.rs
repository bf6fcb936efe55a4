//! What a configuration declares, module by module, and what each declaration mentions.
//!
//! A [`Module`] is a folder's text. A [`Scope`] is one place in the call tree where that text is used.
//! A [`NodeId`] is one declaration in one scope: the unit that Terraform orders. Nothing here is
//! evaluated, and what is out of view is declared as a placeholder rather than left out.

mod address;
mod folders;
mod module;
mod overrides;
mod providers;
mod readers;
mod references;
mod tree;
mod version;

pub use folders::wanted_folders;
pub use module::{Decl, DeclKind, Module};
pub use overrides::merge_overrides;
pub use providers::Requirement;
pub use references::Reference;
pub use tree::{Config, NodeId, Scope, ScopeId};
pub use version::{Constraint, Version};
