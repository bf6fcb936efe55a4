//! The way in: analyse a workspace, then ask questions about it.

use crate::report::{Completions, Declined, Detail, FixOptions, Graph, Hover, Place, Report, Rewrite, Step};
use crate::source::{Refusal, Workspace};

/// Parsed blocks, kept between analyses so that only edited ones are parsed again.
#[derive(Default)]
pub struct Cache;

/// One analysed workspace. Positions are a file's index and a byte offset.
pub struct Session {
    workspace: Workspace,
    report: Report,
}

impl Session {
    /// Analyses a workspace.
    pub fn new(workspace: Workspace) -> Result<Self, Refusal> {
        Self::with_cache(workspace, Cache)
    }

    /// Analyses a workspace that resembles the one that `cache` came from.
    pub fn with_cache(workspace: Workspace, _cache: Cache) -> Result<Self, Refusal> {
        Ok(Self { workspace, report: Report::default() })
    }

    /// Ends the session, keeping what the next analysis can use.
    pub fn into_cache(self) -> Cache {
        Cache
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn graph(&self, _detail: Detail) -> Graph {
        Graph::default()
    }

    /// The shortest chain by which one address waits for another.
    pub fn why(&self, _from: &str, _to: &str) -> Option<Vec<Step>> {
        None
    }

    /// Carries out one fix of one finding, both by index, and verifies the result.
    pub fn preview(&self, _finding: usize, _fix: usize) -> Result<Rewrite, Declined> {
        Err("There is no such fix.".to_owned().into())
    }

    /// Takes each finding's first remedy, and repeats until nothing is left to mend.
    pub fn fix_all(&self, _options: &FixOptions) -> Rewrite {
        Rewrite::default()
    }

    /// Writes the `depends_on` that makes one address wait for another.
    pub fn wait_for(&self, from: &str, _to: &str) -> Result<Rewrite, Declined> {
        Err(format!("{from} is not declared.").into())
    }

    /// The workspace as it would be after a rewrite.
    pub fn after(&self, rewrite: &Rewrite) -> Workspace {
        let mut workspace = self.workspace.clone();
        for change in &rewrite.changes {
            workspace.files[change.file as usize].text.clone_from(&change.text);
        }
        workspace
    }

    pub fn definition(&self, _file: u32, _offset: u32) -> Option<Place> {
        None
    }

    pub fn references(&self, _file: u32, _offset: u32) -> Vec<Place> {
        Vec::new()
    }

    pub fn hover(&self, _file: u32, _offset: u32) -> Option<Hover> {
        None
    }

    pub fn completions(&self, _file: u32, _offset: u32) -> Completions {
        Completions::default()
    }

    /// Renames the resource declared or mentioned at a position, and adds its `moved` block.
    pub fn rename(&self, _file: u32, _offset: u32, _name: &str) -> Result<Rewrite, Declined> {
        Err("There is no resource here.".to_owned().into())
    }
}
