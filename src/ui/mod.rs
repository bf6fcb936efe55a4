//! The page.

pub mod graph;
