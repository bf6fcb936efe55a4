//! Intentions into edits: minimal, routed across modules, and verified.
//!
//! A [`plan::Plan`] turns a remedy into operations on blocks, `writer` turns those into byte-range edits
//! in the file's own style, and `verify` analyses the result. Text is spliced, never reprinted.
//! Nothing leaves this module unverified.

mod azapi;
mod endpoints;
mod format;
mod lift;
mod lookup;
mod mend;
mod move_out;
mod ops;
mod plan;
mod records;
mod route;
mod text;
mod verify;
mod versions;
mod writer;

pub use mend::{Goal, fix_all, mend};

/// Why a remedy cannot be written, as a sentence.
type Refused = String;
