//! The JSON in a `#v1=` link.
//!
//! These types are frozen: people keep links in tickets and wikis for years. A field may be added if
//! its default means what its absence meant. Any other change is a new version beside this one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Shared;
use crate::{diagram, source};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Link {
    files: Vec<File>,
    #[serde(skip_serializing_if = "is_default")]
    project: bool,
    #[serde(skip_serializing_if = "is_default")]
    root: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    var_files: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    variables: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    azurerm: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    view: View,
}

#[derive(Serialize, Deserialize)]
struct File {
    path: String,
    text: String,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct View {
    apply_order: bool,
    everything: bool,
    implied_edges: bool,
    hub_edges: bool,
    /// Whether modules start out open. Absent, that depends on their size.
    open: Option<bool>,
    modules: BTreeMap<String, bool>,
    focus: Option<Focus>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Focus {
    address: String,
    before: bool,
    after: bool,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Link {
    pub fn new(workspace: source::Workspace, view: diagram::View) -> Self {
        let source::Settings { root, var_files, variables, provider_version } = workspace.settings;
        Self {
            files: workspace.files.into_iter().map(|source::File { path, text }| File { path, text }).collect(),
            project: workspace.kind == source::Kind::Project,
            root,
            var_files,
            variables,
            azurerm: provider_version,
            view: View::new(view),
        }
    }

    pub fn open(self) -> Shared {
        let Self { files, project, root, var_files, variables, azurerm, view } = self;
        let workspace = source::Workspace {
            kind: if project { source::Kind::Project } else { source::Kind::Paste },
            files: files.into_iter().map(|File { path, text }| source::File { path, text }).collect(),
            settings: source::Settings { root, var_files, variables, provider_version: azurerm },
        };
        Shared { workspace, view: view.open() }
    }
}

impl View {
    fn new(view: diagram::View) -> Self {
        Self {
            apply_order: view.mode == diagram::Mode::ApplyOrder,
            everything: view.everything,
            implied_edges: view.implied_edges,
            hub_edges: view.hub_edges,
            open: (view.folding != diagram::Folding::Auto).then_some(view.folding == diagram::Folding::Open),
            modules: view.modules,
            focus: view.focus.map(|diagram::Focus { address, reach }| Focus {
                address,
                before: reach != diagram::Reach::After,
                after: reach != diagram::Reach::Before,
            }),
        }
    }

    fn open(self) -> diagram::View {
        diagram::View {
            mode: if self.apply_order { diagram::Mode::ApplyOrder } else { diagram::Mode::Graph },
            everything: self.everything,
            implied_edges: self.implied_edges,
            hub_edges: self.hub_edges,
            folding: match self.open {
                None => diagram::Folding::Auto,
                Some(true) => diagram::Folding::Open,
                Some(false) => diagram::Folding::Closed,
            },
            modules: self.modules,
            focus: self.focus.map(|Focus { address, before, after }| diagram::Focus {
                address,
                reach: match (before, after) {
                    (true, false) => diagram::Reach::Before,
                    (false, true) => diagram::Reach::After,
                    _ => diagram::Reach::Both,
                },
            }),
        }
    }
}
