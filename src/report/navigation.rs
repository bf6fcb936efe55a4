//! Answers to an editor's questions about one position.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    /// The expression that was evaluated.
    pub place: Place,
    /// As HCL, one for each distinct value among the instances. Unknown parts are named, not guessed.
    pub values: Vec<String>,
    pub assumptions: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// The byte offset at which the address being typed starts.
    pub from: u32,
    pub options: Vec<Completion>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// A whole address, such as `azurerm_key_vault.main` or `module.kv.id`.
    pub label: String,
    /// What it is: "resource", "variable" and so on.
    pub detail: String,
}
