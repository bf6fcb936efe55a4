//! Unknot compares the order in which Terraform may create things with the order that Azure needs.
//!
//! The modules are layers, and each uses only those declared before it. [`engine::Session`] is the
//! way in; `docs/architecture.md` has the tour.

pub mod sorting;

pub mod source;

pub mod syntax;

pub mod config;

pub mod graph;

pub mod eval;

pub mod azure;

pub mod manual;

pub mod report;

pub mod rules;

pub mod fix;

pub mod engine;

pub mod diagram;

pub mod export;

pub mod worker;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;

#[cfg(all(feature = "worker", target_arch = "wasm32"))]
pub mod port;

#[cfg(all(feature = "web", target_arch = "wasm32"))]
pub mod ui;
