//! One selection in three places: choosing a finding, a node or a line chooses the other two.

use leptos::prelude::*;

use super::app::{App, State, assign};
use crate::report::{Finding, Place, Report};
use crate::worker::{Request, Response};

/// Lines that the editor marks, besides the selected finding's evidence.
#[derive(Clone, Default, PartialEq)]
pub enum Spotlight {
    #[default]
    None,
    Declaration(Place),
    /// Each a file and a line in it.
    Rewritten(Vec<(u32, u32)>),
}

impl State {
    pub fn select_finding(self: App, index: usize) {
        let Some(finding) = untrack(|| self.finding_at(index)) else { return };
        self.finding.set(Some(index));
        assign(self.address, finding.addresses.first().cloned());
        assign(self.spotlight, Spotlight::None);
        self.go_to(finding.place());
    }

    pub fn select_node(self: App, address: Option<String>) {
        assign(self.address, address.clone());
        // The graph of a preview has places in text that the editor does not hold.
        if self.offer.read_untracked().is_some() {
            return;
        }
        assign(self.spotlight, Spotlight::None);
        assign(self.finding, address.as_deref().and_then(|address| self.finding_about(address)));
        let Some(address) = address else { return };
        self.ask(Request::Locate(address), move |response| {
            if let Response::Place(Some(place)) = response {
                self.spotlight.set(Spotlight::Declaration(place));
                self.go_to(place);
            }
        });
    }

    /// The user put the cursor at a byte of the open file.
    pub fn select_position(self: App, file: u32, offset: u32) {
        self.ask(Request::NodeAt { file, offset }, move |response| {
            let Response::Node(address) = response else { return };
            let here = untrack(|| finding_near(&*self.report()?, self.finding.get(), file, offset));
            assign(self.finding, here.or_else(|| self.finding_about(address.as_deref()?)));
            assign(self.address, address);
            assign(self.spotlight, Spotlight::None);
        });
    }

    /// Finds, in a new report, the finding that was selected in the old one.
    pub fn keep_selection(&self, old: Option<Finding>) {
        let index = untrack(|| {
            let (old, report) = (old?, self.report()?);
            let is_same = |finding: &Finding| finding.rule == old.rule && finding.addresses == old.addresses;
            preferring(&report, self.finding.get(), &is_same)
        });
        assign(self.finding, index);
    }

    /// Shows a place in the editor.
    pub fn go_to(self: App, place: Place) {
        self.close_preview();
        let file = place.file as usize;
        let Some(offsets) = self.project.read_untracked().documents.get(file).map(|file| file.offsets(&[place.start]))
        else {
            return;
        };
        if file != self.open.get_untracked() {
            self.open_file(file);
        }
        self.editor().reveal(offsets[0]);
    }

    /// Shows a place in the editor, marks it, and puts the focus there.
    pub fn visit(self: App, place: Place) {
        self.show_code();
        self.spotlight.set(Spotlight::Declaration(place));
        self.go_to(place);
        request_animation_frame(move || self.editor().focus());
    }

    /// The selected finding if it involves the address, else one about it, else one that involves it.
    fn finding_about(&self, address: &str) -> Option<usize> {
        let report = untrack(|| self.report())?;
        let involves = |finding: &Finding| finding.addresses.iter().any(|involved| involved == address);
        let is_about = |finding: &Finding| finding.addresses.first().is_some_and(|subject| subject == address);
        let selected = self.finding.get_untracked().filter(|&index| report.findings.get(index).is_some_and(involves));
        selected.or_else(|| preferring(&report, None, &is_about)).or_else(|| preferring(&report, None, &involves))
    }
}

/// The finding that is reported at a position or, failing that, has evidence there.
fn finding_near(report: &Report, selected: Option<usize>, file: u32, offset: u32) -> Option<usize> {
    let holds = |place: Place| place.file == file && (place.start..=place.end).contains(&offset);
    preferring(report, selected, &|finding| holds(finding.place()))
        .or_else(|| preferring(report, selected, &|finding| finding.evidence.iter().any(|item| holds(item.place))))
}

/// The first finding that passes a test, unless the selected one does too.
fn preferring(report: &Report, selected: Option<usize>, test: &dyn Fn(&Finding) -> bool) -> Option<usize> {
    selected
        .filter(|&index| report.findings.get(index).is_some_and(test))
        .or_else(|| report.findings.iter().position(test))
}
