//! Every way in which the project changes, and how a change is undone.
//!
//! The editor undoes typing. A change to whole files, such as a rewrite, leaves a checkpoint, which
//! can be undone whenever the text is as that change left it. So undoing never discards typing.

use std::sync::Arc;

use leptos::prelude::*;

use super::app::{App, Drawer, State, Verdict, assign};
use super::dialogs::Modal;
use super::selection::Spotlight;
use crate::diagram::View;
use crate::source::Settings;
use crate::worker::{Outbox, Project, Splice};

const CHECKPOINTS: usize = 30;

/// What would be lost with the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Nothing: it is one of ours, perhaps rewritten.
    Example,
    /// The user has it elsewhere too.
    Saved,
    Unsaved,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Rewrite,
    Files,
    /// Another project altogether.
    Open(Origin),
}

pub struct Checkpoint {
    /// Ends the phrase "Undo ...".
    label: String,
    change: Change,
    before: Project,
    after: Project,
    open: usize,
    origin: Origin,
}

/// A project on its way in.
#[derive(Clone)]
pub struct Incoming {
    /// Such as "the example".
    pub label: &'static str,
    pub project: Project,
    pub view: View,
    pub origin: Origin,
    /// Its files may join the present ones.
    pub can_join: bool,
}

impl State {
    /// The editor changed the open file.
    pub fn edit(self: App, from: u32, to: u32, insert: &str) {
        let file = self.open.get_untracked();
        let (range, text) = self.project.write_untracked().documents[file].edit(from, to, insert);
        let splice = Splice { file: file as u32, start: range.start as u32, end: range.end as u32, text };
        self.tell(|outbox| outbox.edited(Some(splice)));
        if from == 0 && to > 0 {
            // Most likely a paste over everything, in which the same address means something else.
            assign(self.address, None);
            assign(self.finding, None);
        }
        assign(self.origin, Origin::Unsaved);
        self.forget_source();
        self.changed();
    }

    pub fn configure(self: App, change: impl FnOnce(&mut Settings)) {
        change(&mut self.project.write().settings);
        self.tell(|outbox| outbox.edited(None));
        self.forget_source();
        self.changed();
    }

    /// Takes on `after`, with one of its files in the editor, in a way that can be undone.
    pub fn change(self: App, label: String, change: Change, after: Project, file: usize) {
        let (before, open, origin) = untrack(|| (self.project.get(), self.open.get(), self.origin.get()));
        if !matches!(change, Change::Open(_)) || self.would_lose_text_to(&after) {
            let history = &mut *self.history.write_value();
            history.drain(..history.len().saturating_sub(CHECKPOINTS - 1));
            history.push(Checkpoint { label, change, before, after: after.clone(), open, origin });
        }
        self.origin.set(match change {
            Change::Open(origin) => origin,
            Change::Rewrite if origin == Origin::Example => origin,
            Change::Rewrite | Change::Files => Origin::Unsaved,
        });
        if !matches!(change, Change::Open(_)) {
            self.forget_source();
        }
        self.install(after, file, change);
    }

    /// What "undo" would undo, tracked.
    pub fn undoable(&self) -> Option<String> {
        self.revision.track();
        let history = self.history.read_value();
        let last = history.last().filter(|last| last.after.has_same_files(&self.project.read_untracked()))?;
        (!self.readonly.get()).then(|| last.label.clone())
    }

    /// Returns whether there was a checkpoint to go back to.
    pub fn undo(self: App) -> bool {
        let Some(last) = untrack(|| self.undoable()).and_then(|_| self.history.write_value().pop()) else {
            return false;
        };
        self.origin.set(if last.origin == Origin::Example { last.origin } else { Origin::Unsaved });
        self.forget_source();
        self.install(last.before, last.open, last.change);
        self.done(format!("Undid {}.", last.label));
        true
    }

    /// The project before the unbroken run of rewrites that led to the present text, tracked.
    pub fn before_rewrites(&self) -> Option<Project> {
        self.revision.track();
        let (history, project) = (self.history.read_value(), self.project.read_untracked());
        let mut earliest = None;
        for checkpoint in history.iter().rev() {
            if checkpoint.change != Change::Rewrite || !checkpoint.after.has_same_files(earliest.unwrap_or(&*project)) {
                break;
            }
            earliest = Some(&checkpoint.before);
        }
        earliest.cloned()
    }

    /// Opens a project, asking first if that would replace text of the user's.
    pub fn offer_project(self: App, incoming: Incoming) {
        if self.would_lose_text_to(&incoming.project) {
            self.modal.set(Some(Modal::Replace(Arc::new(incoming))))
        } else {
            self.replace(incoming)
        }
    }

    pub fn replace(self: App, Incoming { label, mut project, view, origin, can_join }: Incoming) {
        if can_join {
            project.unwrap_folder();
        }
        assign(self.view, view);
        let file = project.likeliest();
        self.change(format!("opening {label}"), Change::Open(origin), project, file);
    }

    pub fn join(self: App, incoming: Incoming) {
        let mut project = self.project.get_untracked();
        let count = incoming.project.documents.len();
        project.merge(incoming.project.documents);
        let first = project.documents.len() - count;
        self.change("adding the files".into(), Change::Files, project, first);
    }

    /// Makes a file of each part of a paste.
    pub fn split(self: App) {
        let Some(report) = untrack(|| self.report().filter(|_| self.is_current())) else { return };
        let mut project = self.project.get_untracked();
        match project.split(&report.parts) {
            Ok(()) => {
                let file = project.likeliest();
                self.change("splitting the paste".into(), Change::Files, project, file);
            }
            Err(refusal) => self.problem(refusal.0),
        }
    }

    pub fn install(self: App, project: Project, file: usize, change: Change) {
        // A report names files by index, so it survives only a change that keeps them in place.
        if change != Change::Rewrite {
            self.verdict.set(Verdict::Pending);
            self.finding.set(None);
        }
        if matches!(change, Change::Open(_)) {
            self.diagram.set(Arc::default());
            self.address.set(None);
        }
        let history = self.history.read_value();
        let projects = history.iter().map(|checkpoint| &checkpoint.before).chain([&project]);
        let ids: Vec<u32> = projects.flat_map(|project| &project.documents).map(|document| document.id).collect();
        self.project.set(project);
        self.tell(Outbox::replaced);
        self.changed();
        self.open_file(file);
        self.editor().keep(&ids);
    }

    fn would_lose_text_to(&self, other: &Project) -> bool {
        let project = self.project.read_untracked();
        self.origin.get_untracked() != Origin::Example && !project.is_blank() && !project.has_same_files(other)
    }

    /// Drops all that rested on the old text.
    fn changed(self: App) {
        *self.revision.write() += 1;
        assign(self.stale, true);
        assign(self.spotlight, Spotlight::None);
        assign(self.answer, None);
        self.stop_working();
        self.offer.maybe_update(|offer| offer.take().is_some());
        self.drawer.maybe_update(|drawer| drawer.take_if(|drawer| matches!(drawer, Drawer::References(_))).is_some());
    }
}
