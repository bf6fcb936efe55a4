//! What waits for what.

use serde::{Deserialize, Serialize};

use super::Place;

/// Which declarations are nodes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Detail {
    /// Resources, data sources and placeholders, with edges collapsed through all else.
    #[default]
    Resources,
    /// Variables, locals, outputs and provider configurations too.
    Everything,
}

/// May hold cycles and self-edges. No two edges share both ends and kind.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Module calls whose source is in view. A parent comes before its children.
    pub modules: Vec<Module>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    Resource,
    Data,
    Ephemeral,
    /// Out of view: a module whose source is absent, an undeclared name, a resource that only a log names.
    Placeholder,
    Variable,
    Local,
    Output,
    Provider,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// In full, without instance keys: `module.kv.data.azurerm_client_config.current`.
    pub address: String,
    pub kind: NodeKind,
    /// A resource type, or `module`, `var`, `local`, `output` or `provider`.
    pub type_name: String,
    pub name: String,
    /// An index into [`Graph::modules`]; `None` in the root.
    pub module: Option<u32>,
    /// How many instances it has in all; `None` where that is unknown.
    pub instances: Option<u32>,
    /// The whole declaration or, for what is undeclared, its first mention.
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// `module.a.module.b`.
    pub address: String,
    pub name: String,
    pub parent: Option<u32>,
    pub instances: Option<u32>,
    /// The `module` block.
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EdgeKind {
    Reference,
    DependsOn,
    /// A need that Terraform does not know: a finding's link that is not [`Written`](super::LinkKind::Written).
    Hidden,
}

/// `from` waits for `to`. Both index [`Graph::nodes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub kind: EdgeKind,
}

/// One link in the answer to "why does A wait for B?".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub from: String,
    pub to: String,
    /// The text that makes this edge.
    pub place: Place,
    /// That text's line, trimmed.
    pub line: String,
}
