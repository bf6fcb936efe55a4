//! Who serves, grants and needs what.
//!
//! [`facts`] holds what the azurerm provider and Azure do, as tables keyed by provider version: a new
//! resource type or release is a new row. The [`Estate`] applies them to one configuration, instance by
//! instance, through modules, variables and data sources. What is out of view is never "missing".
//!
//! Names and IDs that are spelled out are understood for other providers too.

mod acls;
mod answers;
mod choice;
mod conflicts;
mod dns;
mod endpoints;
mod estate;
pub mod facts;
mod grants;
mod hosts;
mod ids;
mod mentions;
mod needs;
mod order;
mod parents;
mod places;

pub use acls::AclEntry;
pub use choice::{Choice, blockers};
pub use conflicts::Conflict;
pub use dns::Dns;
pub use endpoints::Endpoint;
pub use estate::{Estate, Thing};
pub use grants::{Grant, Grants, Principal};
pub use hosts::{Acl, Host, Reach};
pub use mentions::{Form, Mention};
pub use needs::{AccessNeed, NetworkNeed};
pub use parents::Parentage;
