//! A verified change to the user's files.

use serde::{Deserialize, Serialize};

use super::{Fix, Step};

/// Which findings "fix all" mends.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixOptions {
    /// Take fixes that need review, too.
    pub review: bool,
    /// Mend only this rule's findings, notes included.
    pub rule: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    /// The fixes that went into it, in order.
    pub applied: Vec<Fix>,
    /// A sentence for each fix that was tried and failed its check.
    pub declined: Vec<String>,
    /// Only files that differ. A rewrite never adds, renames or deletes a file.
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// An index into the workspace's files.
    pub file: u32,
    /// The file's whole new text.
    pub text: String,
}

/// Why a rewrite is not offered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declined {
    pub reason: String,
    /// The existing chain that the new edge would close into a cycle, if that is the reason.
    pub cycle: Vec<Step>,
}

impl From<String> for Declined {
    fn from(reason: String) -> Self {
        Self { reason, cycle: Vec::new() }
    }
}
