//! Results as text, for files, terminals and other tools.
//!
//! Whatever the format, the user's text stays text.

pub mod dot;
pub mod json;
pub mod link;
pub mod markdown;
pub mod mermaid;
pub mod outline;
pub mod patch;
mod position;
pub mod redact;
pub mod sarif;
pub mod svg;
#[cfg(not(target_arch = "wasm32"))]
pub mod terminal;
pub mod text;
