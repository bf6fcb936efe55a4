//! The Rust side of the CodeMirror binding, and the only place where bytes become UTF-16 offsets.

mod commands;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::Element;

pub use commands::Command;

use super::app::{App, State};
use super::selection::Spotlight;
use crate::report::Place;

#[wasm_bindgen(raw_module = "unknot:editor")]
extern "C" {
    #[derive(Clone)]
    pub type Editor;
    #[wasm_bindgen(constructor)]
    fn new(host: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn attach(this: &Editor, parent: &Element);
    #[wasm_bindgen(method)]
    fn has(this: &Editor, id: u32) -> bool;
    #[wasm_bindgen(method)]
    fn show(this: &Editor, id: u32, text: Option<&str>);
    #[wasm_bindgen(method)]
    pub fn keep(this: &Editor, ids: &[u32]);
    #[wasm_bindgen(method)]
    fn lock(this: &Editor, readonly: bool);
    #[wasm_bindgen(method)]
    pub fn cursor(this: &Editor) -> u32;
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, offset: u32);
    #[wasm_bindgen(method, js_name = showVerdict)]
    fn show_verdict(this: &Editor, findings: &[u32], skipped: &[u32]);
    #[wasm_bindgen(method)]
    fn highlights(this: &Editor) -> Highlights;
    #[wasm_bindgen(method, js_name = showHighlights)]
    fn show_highlights(this: &Editor, highlights: &Highlights);

    type Highlights;
    #[wasm_bindgen(method)]
    fn evidence(this: &Highlights, from: u32, to: u32, label: &str);
    #[wasm_bindgen(method)]
    fn declaration(this: &Highlights, from: u32, to: u32);
    #[wasm_bindgen(method)]
    fn rewritten(this: &Highlights, line: u32);
}

impl State {
    pub fn create_editor(self: App) {
        self.editor.set_value(Some(Editor::new(&commands::host(self))));
        self.open_file(0);
        Effect::new(move || self.editor().lock(self.readonly.get()));
        Effect::new(move || self.mark_verdict());
        Effect::new(move || self.mark_selection());
    }

    pub fn editor(&self) -> Editor {
        self.editor.get_value().expect("the editor is made with the state")
    }

    pub fn open_file(&self, file: usize) {
        let (editor, project) = (self.editor(), self.project.read_untracked());
        let file = file.min(project.documents.len() - 1);
        let document = &project.documents[file];
        editor.show(document.id, (!editor.has(document.id)).then(|| document.body()));
        self.open.set(file);
    }

    /// The editor's offsets for the start and end of each place, all of which are in the open file.
    fn ranges(&self, places: impl Iterator<Item = Place>) -> Vec<[u32; 2]> {
        let bytes: Vec<u32> = places.flat_map(|place| [place.start, place.end]).collect();
        let offsets = self.project.read_untracked().documents[self.open.get_untracked()].offsets(&bytes);
        offsets.as_chunks().0.to_vec()
    }

    fn mark_verdict(&self) {
        let (file, report) = (self.open.get() as u32, self.report().filter(|_| self.is_current()).unwrap_or_default());
        let findings = report.findings.iter().enumerate().filter(|(_, finding)| finding.place().file == file);
        let skipped = report.skipped.iter().copied().filter(|place| place.file == file);
        let mut ranges = self.ranges(findings.clone().map(|(_, finding)| finding.place()).chain(skipped)).into_iter();

        let mut marks = Vec::new();
        for ((index, finding), [from, to]) in findings.zip(&mut ranges) {
            marks.extend([from, to, index as u32, finding.severity as u32]);
        }
        self.editor().show_verdict(&marks, ranges.as_slice().as_flattened());
    }

    fn mark_selection(&self) {
        let (file, highlights) = (self.open.get() as u32, self.editor().highlights());
        if let Some(finding) = self.finding.get().and_then(|index| self.finding_at(index)).filter(|_| self.is_current())
        {
            let evidence = finding.evidence.iter().filter(|evidence| evidence.place.file == file);
            for (evidence, [from, to]) in evidence.clone().zip(self.ranges(evidence.map(|evidence| evidence.place))) {
                highlights.evidence(from, to, &evidence.label);
            }
        }
        match &*self.spotlight.read() {
            Spotlight::Declaration(place) if place.file == file => {
                let [from, to] = self.ranges([*place].into_iter())[0];
                highlights.declaration(from, to);
            }
            Spotlight::Rewritten(lines) => {
                lines.iter().filter(|line| line.0 == file).for_each(|line| highlights.rewritten(line.1));
            }
            _ => {}
        }
        self.editor().show_highlights(&highlights);
    }
}
