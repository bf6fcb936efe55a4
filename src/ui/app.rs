//! All that the page knows. Its methods are in the modules named for what they do.

use std::sync::Arc;

use leptos::prelude::*;

use super::address::Options;
use super::changes::{Checkpoint, Origin};
use super::client::Client;
use super::dialogs::Modal;
use super::editor::Editor;
use super::graph::Answer;
use super::preview::Offer;
use super::selection::Spotlight;
use crate::diagram::{Diagram, View};
use crate::report::{Finding, Place, Report};
use crate::worker::Project;

/// The state lives as long as the page, so a handle to it is one pointer.
pub type App = &'static State;

pub struct State {
    pub options: Options,
    pub readonly: RwSignal<bool>,
    pub dark: RwSignal<bool>,
    pub panes: RwSignal<Panes>,

    /// Notifies when files or settings change, but not on typing.
    pub project: RwSignal<Project>,
    /// Counts every change to the project, typing included.
    pub revision: RwSignal<usize>,
    pub origin: RwSignal<Origin>,
    /// The index of the file in the editor.
    pub open: RwSignal<usize>,
    pub history: StoredValue<Vec<Checkpoint>>,

    pub verdict: RwSignal<Verdict>,
    /// The project has changed since the verdict was given.
    pub stale: RwSignal<bool>,
    pub diagram: RwSignal<Arc<Diagram>>,
    pub view: RwSignal<View>,
    pub answer: RwSignal<Option<Answer>>,

    pub finding: RwSignal<Option<usize>>,
    pub address: RwSignal<Option<String>>,
    pub spotlight: RwSignal<Spotlight>,

    pub offer: RwSignal<Option<Arc<Offer>>>,
    pub drawer: RwSignal<Option<Drawer>>,
    pub modal: RwSignal<Option<Modal>>,
    pub notice: RwSignal<Option<Notice>>,

    pub editor: StoredValue<Option<Editor>, LocalStorage>,
    pub client: StoredValue<Client, LocalStorage>,
}

#[derive(Clone, Default)]
pub enum Verdict {
    #[default]
    Pending,
    Ready(Arc<Report>),
    /// Why there is no result.
    Refused(String),
}

/// Which of the editor and the graph to show. A narrow page has room for only one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Panes {
    Both,
    Code,
    Graph,
}

/// What is open under the editor.
#[derive(Clone, PartialEq)]
pub enum Drawer {
    Assumptions,
    References(Vec<Place>),
}

/// A message over the page. In its text, backticks mark code.
#[derive(Clone, PartialEq)]
pub enum Notice {
    /// Goes by itself.
    Done(String),
    /// Stays until it is dismissed.
    Problem(String),
    /// With how many of how many, where that is known.
    Working(&'static str, Option<(usize, usize)>),
}

impl State {
    pub fn create() -> App {
        let options = Options::read();
        let app = Box::leak(Box::new(Self {
            readonly: RwSignal::new(options.readonly),
            dark: RwSignal::new(options.is_dark()),
            panes: RwSignal::new(Panes::Both),
            options,
            project: RwSignal::default(),
            revision: RwSignal::default(),
            origin: RwSignal::new(Origin::Example),
            open: RwSignal::default(),
            history: StoredValue::default(),
            verdict: RwSignal::default(),
            stale: RwSignal::new(true),
            diagram: RwSignal::default(),
            view: RwSignal::default(),
            answer: RwSignal::default(),
            finding: RwSignal::default(),
            address: RwSignal::default(),
            spotlight: RwSignal::default(),
            offer: RwSignal::default(),
            drawer: RwSignal::default(),
            modal: RwSignal::default(),
            notice: RwSignal::default(),
            editor: StoredValue::new_local(None),
            client: StoredValue::new_local(Client::default()),
        }));
        app.create_editor();
        app
    }

    /// The latest report, tracked.
    pub fn report(&self) -> Option<Arc<Report>> {
        match self.verdict.get() {
            Verdict::Ready(report) => Some(report),
            _ => None,
        }
    }

    /// Whether the report's places and indexes still fit the text.
    pub fn is_current(&self) -> bool {
        !self.stale.get_untracked()
    }

    /// One finding of the latest report, tracked.
    pub fn finding_at(&self, index: usize) -> Option<Finding> {
        self.report()?.findings.get(index).cloned()
    }

    /// A file's path, tracked.
    pub fn path(&self, file: usize) -> String {
        self.project.read().documents.get(file).map(|document| document.path.clone()).unwrap_or_default()
    }

    /// `main.tf:12`.
    pub fn location(&self, place: Place) -> String {
        format!("{}:{}", self.path(place.file as usize), place.line)
    }

    /// The line on which a place starts.
    pub fn excerpt(&self, place: Place) -> String {
        let project = self.project.read_untracked();
        project.documents.get(place.file as usize).map(|document| document.line_at(place.start)).unwrap_or_default()
    }

    pub fn done(&self, text: impl Into<String>) {
        self.notice.set(Some(Notice::Done(text.into())));
    }

    pub fn problem(&self, text: impl Into<String>) {
        self.notice.set(Some(Notice::Problem(text.into())));
    }

    pub fn working(&self, text: &'static str, progress: Option<(usize, usize)>) {
        self.notice.set(Some(Notice::Working(text, progress)));
    }

    pub fn stop_working(&self) {
        self.notice.maybe_update(|notice| notice.take_if(|notice| matches!(notice, Notice::Working(..))).is_some());
    }

    /// Brings the editor forward, if the graph hides it.
    pub fn show_code(&self) {
        self.panes.update(|panes| *panes = if *panes == Panes::Graph { Panes::Code } else { *panes });
    }
}

/// Sets a signal, and wakes its readers only if that changes it.
pub fn assign<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}
