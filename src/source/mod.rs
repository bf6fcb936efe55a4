//! The user's text, and places in it.

mod workspace;

pub use workspace::{File, Kind, Refusal, Settings, Workspace, limits};
