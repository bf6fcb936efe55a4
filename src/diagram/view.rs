//! What the user has chosen to see.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::report::Detail;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub mode: Mode,
    /// Show variables, locals, outputs and providers too.
    pub everything: bool,
    /// Show the edges that others imply.
    pub implied_edges: bool,
    /// Draw the edges of hubs at full strength.
    pub hub_edges: bool,
    /// How modules start out.
    pub folding: Folding,
    /// Modules that the user opened (`true`) or closed (`false`), by address. These override `folding`.
    pub modules: BTreeMap<String, bool>,
    pub focus: Option<Focus>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Graph,
    /// The waves in which Terraform may create things.
    ApplyOrder,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Folding {
    /// Open as many levels as stay readable.
    #[default]
    Auto,
    Open,
    Closed,
}

/// Only one node or module, and what is ordered against it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Focus {
    pub address: String,
    pub reach: Reach,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    #[default]
    Both,
    /// What it waits for.
    Before,
    /// What waits for it.
    After,
}

impl View {
    /// The graph that drawing this view needs.
    pub fn detail(&self) -> Detail {
        if self.everything && self.mode == Mode::Graph { Detail::Everything } else { Detail::Resources }
    }

    /// Opens every module around an address.
    pub fn reveal(&mut self, address: &str) {
        for module in enclosing_modules(address) {
            self.modules.insert(module.to_owned(), true);
        }
    }
}

/// The addresses of the modules around an address, outermost first.
pub fn enclosing_modules(address: &str) -> impl Iterator<Item = &str> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let name = address[end..].strip_prefix("module.")?.find('.')?;
        end += "module.".len() + name + 1;
        Some(&address[..end - 1])
    })
}
