//! One fault: what will happen, the evidence, and what can be done.
//!
//! In prose fields, `backticks` mark code.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It will fail.
    Error,
    /// It can fail, depending on timing or the runner's network, or it never converges.
    Warning,
    /// Worth knowing, or it rests on something out of view.
    Note,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// It only adds ordering, and no value that reaches the cloud changes.
    Safe,
    /// It has a cost, which the fix states.
    Review,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    /// One sentence.
    pub message: String,
    /// The subject, then every other resource or data source involved. No instance keys.
    pub addresses: Vec<String>,
    /// Never empty. The first is where the finding is reported.
    pub evidence: Vec<Evidence>,
    /// What happens and when, a sentence or two at a time.
    pub story: Vec<String>,
    /// What the finding rests on, such as "var.public keeps its default".
    pub assumptions: Vec<String>,
    /// What to do where no rewrite is right, and why a rewrite was declined.
    pub advice: Vec<String>,
    /// Alternatives, best first. None is verified until it is previewed.
    pub fixes: Vec<Fix>,
    /// The edges to mark in the graph.
    pub links: Vec<Link>,
}

/// The user's own text, and what it shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub place: Place,
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    /// Empty for a safe fix.
    pub cost: String,
}

/// An edge between two addresses: `from` waits for `to`, or should.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub from: String,
    pub to: String,
    pub kind: LinkKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkKind {
    /// Terraform has this edge.
    Written,
    /// Azure needs this edge, and Terraform cannot have it, since it would close a loop.
    Loop,
    /// Terraform lacks this edge, so the two can start in the wrong order.
    Missing,
}

impl Finding {
    /// Where the finding is reported.
    pub fn place(&self) -> Place {
        self.evidence.first().map(|evidence| evidence.place).unwrap_or_default()
    }

    /// Whether it is an error or a warning.
    pub fn is_loud(&self) -> bool {
        self.severity != Severity::Note
    }
}
