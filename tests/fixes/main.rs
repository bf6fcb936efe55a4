//! Rewrites: what they write, what they leave alone, and what they refuse.

mod azapi;
mod many;
mod modules;
mod moves;
mod properties;
mod style;
mod support;
mod verification;
mod versions;
