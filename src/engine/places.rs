//! Spans into places, which know their line.

use std::cell::OnceCell;

use crate::report::Place;
use crate::source::{LineIndex, Span, Workspace};

/// Each file's lines, counted when first asked for.
pub(super) struct Lines(Vec<OnceCell<LineIndex>>);

impl Lines {
    pub fn new(workspace: &Workspace) -> Self {
        Self(workspace.files.iter().map(|_| OnceCell::new()).collect())
    }

    pub fn place(&self, workspace: &Workspace, span: Span) -> Place {
        let file = span.file as usize;
        let line = self.0[file].get_or_init(|| LineIndex::new(&workspace.files[file].text)).line(span.start);
        Place { file: span.file, start: span.start, end: span.end, line }
    }
}
