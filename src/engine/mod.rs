//! The way in: analyse a workspace, then ask questions about it.

mod graph;
mod navigate;
mod places;
mod report;
mod rewrite;

use std::cell::RefCell;
use std::sync::Arc;

use places::Lines;

use crate::graph::Collapser;
use crate::report::{Place, Report};
use crate::rules::Analysis;
use crate::source::{Refusal, Span, Workspace};
use crate::{config, syntax};

/// What is kept between analyses, since an edit changes little of it.
#[derive(Default)]
pub struct Cache {
    blocks: syntax::Cache,
    collapser: Collapser,
}

impl Cache {
    /// The module folders that a workspace's files refer to, whether or not it holds them.
    ///
    /// A workspace that is past a limit refers to none; analysing it gives the refusal.
    pub fn wanted_folders(&mut self, workspace: &Workspace) -> Vec<String> {
        let Ok(parsed) = syntax::Parsed::new(workspace, std::mem::take(&mut self.blocks)) else { return Vec::new() };
        self.blocks = syntax::Cache::of(&parsed);
        config::wanted_folders(&parsed)
    }
}

/// One analysed workspace. Positions are a file's index and a byte offset.
pub struct Session {
    analysis: Analysis,
    lines: Lines,
    collapser: RefCell<Collapser>,
    /// For each reported finding, the analysis's findings that it stands for.
    groups: Vec<Vec<usize>>,
    report: Arc<Report>,
}

impl Session {
    /// Analyses a workspace.
    pub fn new(workspace: Workspace) -> Result<Self, Refusal> {
        Self::with_cache(workspace, Cache::default())
    }

    /// Analyses a workspace that resembles the one that `cache` came from.
    pub fn with_cache(workspace: Workspace, cache: Cache) -> Result<Self, Refusal> {
        let lines = Lines::new(&workspace);
        let analysis = Analysis::new(workspace, cache.blocks)?;
        let groups = report::group(analysis.results());
        let mut session = Self { analysis, lines, collapser: cache.collapser.into(), groups, report: Arc::default() };
        session.report = session.make_report().into();
        Ok(session)
    }

    /// Ends the session, keeping what the next analysis can use.
    pub fn into_cache(self) -> Cache {
        Cache { blocks: self.analysis.cache(), collapser: self.collapser.into_inner() }
    }

    pub fn workspace(&self) -> &Workspace {
        self.analysis.workspace()
    }

    pub fn report(&self) -> &Arc<Report> {
        &self.report
    }

    fn place(&self, span: Span) -> Place {
        self.lines.place(self.workspace(), span)
    }
}
