//! The line and column at which each piece of evidence starts and ends.
//!
//! Each file is swept once, so many findings on one enormous line cost no more than that line.

use std::collections::BTreeMap;

use crate::report::{Place, Report};
use crate::sorting::gather;
use crate::source::Workspace;

/// Both count from 1. A column counts characters, and a byte-order mark is not one.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub line: usize,
    pub column: usize,
}

/// By file and byte offset.
pub(super) struct Positions(BTreeMap<(u32, u32), Position>);

impl Positions {
    pub fn of(workspace: &Workspace, report: &Report) -> Self {
        const TOP: Position = Position { line: 1, column: 1 };
        let ends = (report.findings.iter())
            .flat_map(|finding| &finding.evidence)
            .flat_map(|evidence| [evidence.place.start, evidence.place.end].map(|at| ((evidence.place.file, at), TOP)));
        let mut positions: BTreeMap<(u32, u32), Position> = gather(ends);
        let (mut current, mut swept, mut here) = (None, 0, TOP);
        for (&(file, offset), position) in &mut positions {
            let text = &workspace.files[file as usize].text;
            if current.replace(file) != Some(file) {
                (swept, here) = (if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }, TOP);
            }
            let mut passed = text.get(swept..offset as usize).unwrap_or_default();
            swept += passed.len();
            if let Some(last) = passed.rfind('\n') {
                here = Position { line: here.line + memchr::memchr_iter(b'\n', passed.as_bytes()).count(), column: 1 };
                passed = &passed[last + 1..];
            }
            here.column += passed.chars().count();
            *position = here;
        }
        Self(positions)
    }

    pub fn start(&self, place: Place) -> Position {
        self.0[&(place.file, place.start)]
    }

    pub fn end(&self, place: Place) -> Position {
        self.0[&(place.file, place.end)]
    }
}
