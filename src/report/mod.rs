//! Plain data: all that the page, the command and the exports see of an analysis.
//!
//! Every string here may hold the user's text. Whoever shows one escapes it.

mod basis;
mod finding;
mod graph;
mod navigation;
mod rewrite;

use serde::{Deserialize, Serialize};

pub use basis::{Basis, Provider, Variable};
pub use finding::{Evidence, Finding, Fix, Link, LinkKind, Safety, Severity};
pub use graph::{Detail, Edge, EdgeKind, Graph, Module, Node, NodeKind, Step};
pub use navigation::{Completion, Completions, Hover};
pub use rewrite::{Change, Declined, FixOptions, Rewrite};

/// A stretch of one file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// An index into the workspace's files.
    pub file: u32,
    /// Byte offsets, on character boundaries.
    pub start: u32,
    pub end: u32,
    /// The line of `start`, from 1.
    pub line: u32,
}

/// One file of a paste that holds several, each headed by a comment such as `# modules/vault/main.tf`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub path: String,
    pub place: Place,
}

/// The verdict on a workspace. The graph is asked for separately, since `check` has no use for it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Errors, then warnings, then notes; within each, in the order of the text.
    pub findings: Vec<Finding>,
    /// Prose, elisions and other text that was not read as Terraform.
    pub skipped: Vec<Place>,
    /// Empty unless a paste holds several files.
    pub parts: Vec<Part>,
    pub basis: Basis,
    /// Resources and data sources, counted once for each module call that holds them.
    pub resources: u32,
}
