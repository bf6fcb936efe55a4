//! What Unknot reads: projects, pastes, values and bad input, and an editor's questions about them.

#![cfg(not(target_arch = "wasm32"))]

mod bad_input;
mod fixture;
mod navigation;
mod pastes;
mod projects;
mod properties;
mod rename;
mod values;
