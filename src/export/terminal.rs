//! Findings for a person at a terminal, in the style of rustc.
//!
//! Only a window around each piece of evidence is ever looked at, so a line's length does not matter.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::position::Positions;
use super::text;
use crate::report::{Evidence, Finding, Report, Safety, Severity};
use crate::source::Workspace;

/// Bytes shown on either side of the evidence.
const MARGIN: usize = 120;
/// Evidence longer than this many bytes or lines is marked by its first line.
const MARKED_BYTES: usize = 480;
const MARKED_LINES: usize = 6;
/// The library ends an origin with a column that it counts from the start of the window. So the true one
/// is given as part of the path, and what follows this character, which no visible text has, is cut.
const ORIGIN_END: char = '\u{ffff}';
/// The library lays text out a character at a time. So it gets this in place of each remark, which needs no layout.
const REMARK: &str = "\u{2029}";

/// `paths` names each of the workspace's files as the reader would open it.
pub fn render(workspace: &Workspace, paths: &[String], report: &Report, colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let sources = Sources { workspace, paths, positions: Positions::of(workspace, report) };
    let mut output = String::new();
    for finding in &report.findings {
        let remarks = remarks(finding);
        let rendered = renderer.render(&[sources.describe(finding, &remarks)]);
        let mut gaps = rendered.split(REMARK);
        let parts = gaps.next().unwrap_or_default().split(ORIGIN_END);
        output.extend(parts.map(|part| part.trim_start_matches(|next: char| next == ':' || next.is_ascii_digit())));
        output.extend(remarks.iter().zip(gaps).flat_map(|((_, words), gap)| [words, gap]));
        output += "\n\n";
    }
    for line in summary(report) {
        output += &sentence(&line);
        output.push('\n');
    }
    output
}

/// What follows the evidence, each with the word that it stands under.
fn remarks(finding: &Finding) -> Vec<(&'static str, String)> {
    let prose = [("note", &finding.story), ("assumed", &finding.assumptions), ("help", &finding.advice)];
    let prose = prose.into_iter().flat_map(|(name, all)| all.iter().map(move |words| (name, sentence(words))));
    let fixes = (finding.fixes.iter())
        .map(|fix| (if fix.safety == Safety::Safe { "fix (safe)" } else { "fix (review)" }, sentence(&text::fix(fix))));
    prose.chain(fixes).collect()
}

fn summary(report: &Report) -> Vec<String> {
    let mut lines = vec![text::verdict(report)];
    lines.extend(text::provider(report));
    if !report.basis.var_files.is_empty() {
        lines.push(format!("Variables were read from {}.", report.basis.var_files.join(", ")));
    }
    if !report.basis.other_var_files.is_empty() {
        lines.push(format!("Not read without --var-file: {}.", report.basis.other_var_files.join(", ")));
    }
    let mendable = report.findings.iter().filter(|finding| finding.is_loud() && !finding.fixes.is_empty());
    let (safe, review): (Vec<_>, Vec<_>) = mendable.partition(|finding| finding.fixes[0].safety == Safety::Safe);
    if !safe.is_empty() {
        lines.push(format!("`unknot fix` shows a safe rewrite for {}.", text::counted(safe.len(), "finding")));
    }
    if !review.is_empty() {
        let count = text::counted(review.len(), "finding");
        lines.push(format!("`unknot fix --review` shows a rewrite that has a cost for {count}."));
    }
    if let Some(first) = report.findings.first() {
        lines.push(format!("For more on a rule, run `unknot explain {}`.", first.rule));
    }
    lines
}

struct Sources<'a> {
    workspace: &'a Workspace,
    paths: &'a [String],
    positions: Positions,
}

impl Sources<'_> {
    fn describe(&self, finding: &Finding, remarks: &[(&'static str, String)]) -> Group<'static> {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        Group::with_title(level.primary_title(sentence(&finding.message)).id(finding.rule.clone()))
            .elements(finding.evidence.iter().enumerate().map(|(index, shown)| self.excerpt(shown, index == 0)))
            .elements(remarks.iter().map(|(name, _)| Level::NOTE.with_name(*name).message(REMARK)))
    }

    fn excerpt(&self, evidence: &Evidence, primary: bool) -> Snippet<'static, Annotation<'static>> {
        let place = evidence.place;
        let position = self.positions.start(place);
        let path = sentence(&self.paths[place.file as usize]);
        let window = Window::around(&self.workspace.files[place.file as usize].text, place.start, place.end);
        let kind = if primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        Snippet::source(window.text)
            .path(format!("{path}:{}:{}{ORIGIN_END}", position.line, position.column))
            .line_start(position.line)
            .annotation(kind.span(window.marked).label(sentence(&evidence.label)))
    }
}

/// Evidence and the rest of its lines, shortened and safe to print.
struct Window {
    text: String,
    marked: Range<usize>,
}

impl Window {
    fn around(source: &str, start: u32, end: u32) -> Self {
        let start = start as usize;
        let mut marked = &source[start..end as usize];
        if marked.len() > MARKED_BYTES || marked.lines().count() > MARKED_LINES {
            marked = marked[..marked.floor_char_boundary(MARGIN)].lines().next().unwrap_or_default();
        }
        let marked = marked.trim_end_matches(['\r', '\n']);
        let end = start + marked.len();

        let from = source.ceil_char_boundary(start.saturating_sub(MARGIN));
        let (before, starts_line) = match source[from..start].rsplit_once('\n') {
            Some((_, line)) => (line, true),
            None => (source[from..start].trim_start_matches('\u{feff}'), from == 0),
        };
        let to = source.floor_char_boundary(end + MARGIN);
        let (after, ends_line) = match source[end..to].split_once('\n') {
            Some((line, _)) => (line.trim_end_matches('\r'), true),
            None => (&source[end..to], to == source.len()),
        };

        let ellipsis = |whole: bool| if whole { "" } else { "..." };
        let before = format!("{}{}", ellipsis(starts_line), text::visible(before));
        let marked = marked.lines().map(text::visible).collect::<Vec<_>>().join("\n");
        Self {
            text: format!("{before}{marked}{}{}", text::visible(after), ellipsis(ends_line)),
            marked: before.len()..before.len() + marked.len(),
        }
    }
}

fn sentence(words: &str) -> String {
    text::visible(&text::clipped(words, text::SENTENCE)).into_owned()
}
