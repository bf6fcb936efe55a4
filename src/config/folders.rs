//! Which folders are modules, which of them could be the root, and where a `source` leads.

use std::collections::{BTreeMap, BTreeSet};

use crate::sorting::{Arrange, gather};
use crate::source::path::{self, Role};
use crate::syntax::{Block, Expr, Parsed, Unit};

/// The files of each folder, by name.
pub(super) struct Folders<'a>(BTreeMap<&'a str, Vec<&'a Unit>>);

/// The folder that a `module` block names, if its source is a local path.
pub(super) fn local_source(folder: &str, call: &Block) -> Option<String> {
    let source = call.body.get("source")?.as_str()?;
    let local =
        ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start)) || source == "." || source == "..";
    local.then(|| path::join(folder, source))
}

fn top_level<'a>(unit: &'a Unit, kind: &'a str) -> impl Iterator<Item = &'a Block> {
    unit.chunks.iter().flat_map(move |chunk| chunk.body.nested(kind))
}

/// The folders that a file's `module` blocks name.
fn called_by(unit: &Unit) -> impl Iterator<Item = String> {
    top_level(unit, "module").filter_map(|call| local_source(path::folder(&unit.path), call))
}

/// What `terraform init` recorded: each call's dotted path, and the folder that holds its module.
fn installed(unit: &Unit) -> impl Iterator<Item = (&str, String)> {
    let root = unit.path.strip_suffix(".terraform/modules/modules.json").filter(|_| unit.role == Role::Manifest);
    let records = unit.chunks.iter().filter_map(|chunk| chunk.body.get("Modules")).flat_map(Expr::items);
    records.filter_map(move |record| {
        Some((record.field("Key")?.as_str()?, path::join(root?, record.field("Dir")?.as_str()?)))
    })
}

/// Every folder that the files so far refer to, for a caller that reads a project from disk a folder at a time.
pub fn wanted_folders(parsed: &Parsed) -> Vec<String> {
    let named = parsed.units.iter().flat_map(|unit| called_by(unit).chain(installed(unit).map(|(_, folder)| folder)));
    Vec::from_iter(gather::<_, BTreeSet<_>>(named))
}

impl<'a> Folders<'a> {
    pub fn new(parsed: &'a Parsed, sorted: bool) -> Self {
        let mut folders: BTreeMap<&str, Vec<&Unit>> = BTreeMap::new();
        for unit in &parsed.units {
            folders.entry(path::folder(&unit.path)).or_default().push(unit);
        }
        if sorted {
            folders.values_mut().for_each(|units| units.arrange_by(|a, b| a.path.cmp(&b.path)));
        }
        Self(folders)
    }

    pub fn units(&self, folder: &str) -> &[&'a Unit] {
        self.0.get(folder).map_or(&[], Vec::as_slice)
    }

    /// The folder's name with the lifetime of the text, if it holds configuration.
    pub fn module(&self, folder: &str) -> Option<&'a str> {
        let (folder, units) = self.0.get_key_value(folder)?;
        units
            .iter()
            .any(|unit| matches!(unit.role, Role::Config | Role::Override) && !unit.chunks.is_empty())
            .then_some(*folder)
    }

    /// People head pasted files with paths from wherever they stood, so the ends of the two paths are compared.
    pub fn module_like(&self, folder: &str) -> Option<&'a str> {
        const MOST_FOLDERS: usize = 100;
        if self.0.len() > MOST_FOLDERS {
            return None;
        }
        let tail = |path: &str| format!("/{}", path.trim_start_matches(['.', '/']));
        let wanted = tail(folder);
        let like = |other: &&&str| {
            wanted.len() > 1 && !other.is_empty() && (wanted.ends_with(&tail(other)) || tail(other).ends_with(&wanted))
        };
        let mut found = self.0.keys().filter(like).filter_map(|other| self.module(other));
        found.next().filter(|_| found.next().is_none())
    }

    /// The installed modules of a root, by the dotted path of their call.
    pub fn installed(&self, root: &str) -> BTreeMap<&'a str, String> {
        gather(self.units(&path::join(root, ".terraform/modules")).iter().flat_map(|unit| installed(unit)))
    }

    /// The folders that could be the root module, likeliest first.
    pub fn roots(&self) -> Vec<&'a str> {
        let mut called = BTreeSet::new();
        for (folder, units) in self.0.iter().filter(|_| self.0.len() > 1) {
            // A module's own examples call it, and do not make it less of a root.
            let outside =
                |target: &String| !target.is_empty() && !format!("{folder}/").starts_with(&format!("{target}/"));
            called.extend(units.iter().flat_map(|unit| called_by(unit)).filter(outside));
        }
        let mut roots: Vec<&str> = self
            .0
            .keys()
            .filter_map(|folder| self.module(folder))
            .filter(|folder| !path::is_downloaded(folder))
            .collect();
        if roots.iter().any(|folder| !called.contains(*folder)) {
            roots.retain(|folder| !called.contains(*folder));
        }
        let has = |folder: &str, kind| self.units(folder).iter().any(|unit| top_level(unit, kind).next().is_some());
        roots.arrange_by_key(|folder| {
            (folder.split_terminator('/').count(), !has(folder, "provider"), !has(folder, "module"))
        });
        roots
    }
}
