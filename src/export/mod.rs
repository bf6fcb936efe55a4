//! Results as text, for files, terminals and other tools.
//!
//! Whatever the format, the user's text stays text.

pub mod dot;
pub mod mermaid;
pub mod outline;
pub mod svg;
