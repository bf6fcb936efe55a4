//! What an analysis took for granted, and what else the user could choose.

use serde::{Deserialize, Serialize};

use super::Place;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    /// The folder read as the root module, `""` for the top.
    pub root: String,
    /// Every folder that could be the root, likeliest first.
    pub roots: Vec<String>,
    /// Variable files that were read, weakest first.
    pub var_files: Vec<String>,
    /// Variable files that Terraform reads only when they are named.
    pub other_var_files: Vec<String>,
    pub variables: Vec<Variable>,
    /// Absent where nothing uses azurerm.
    pub provider: Option<Provider>,
}

/// A variable of the root module.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// As HCL, shortened. Absent where it is unknown or sensitive.
    pub value: Option<String>,
    /// Such as "default", "terraform.tfvars", "your choice" or "not set".
    pub origin: String,
    pub place: Place,
}

/// The azurerm version that the rules were judged for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provider {
    pub version: String,
    /// Ends the sentence "azurerm 3.62.1, ...".
    pub reason: String,
    /// The releases at which some rule's verdict changes, oldest first.
    pub milestones: Vec<String>,
}
