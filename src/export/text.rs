//! Small pieces of wording that several formats share.

use std::borrow::Cow;

use crate::report::{Fix, Report, Severity};

/// Bytes shown of a sentence, which may quote a name of any length.
pub(super) const SENTENCE: usize = 2_000;

/// The text with a visible stand-in for each character that would steer a terminal or reorder a line.
///
/// Line breaks are among those; tabs are not.
pub fn visible(text: &str) -> Cow<'_, str> {
    fn stand_in(character: char) -> Option<char> {
        match character {
            '\t' => None,
            '\0'..='\u{1f}' => char::from_u32(0x2400 + character as u32),
            '\u{7f}' => Some('␡'),
            '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{ffff}' => Some('\u{fffd}'),
            _ => None,
        }
    }
    // No early exit, so that it compiles to vector instructions.
    let is_printable = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if !is_printable && text.chars().any(|character| stand_in(character).is_some()) {
        text.chars().map(|character| stand_in(character).unwrap_or(character)).collect()
    } else {
        text.into()
    }
}

/// The text if it has at most `bytes` bytes, else its start and an ellipsis.
pub(super) fn clipped(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]).into() }
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// "1 error, 2 notes in 14 resources."
pub(super) fn verdict(report: &Report) -> String {
    let counts: Vec<String> = [Severity::Error, Severity::Warning, Severity::Note]
        .into_iter()
        .filter_map(|level| {
            let count = report.findings.iter().filter(|finding| finding.severity == level).count();
            (count > 0).then(|| counted(count, severity(level)))
        })
        .collect();
    let found = if counts.is_empty() { "No findings".to_owned() } else { counts.join(", ") };
    format!("{found} in {}.", counted(report.resources as usize, "resource"))
}

/// "Judged for azurerm 3.62.1, the newest that the constraints allow."
pub(super) fn provider(report: &Report) -> Option<String> {
    let provider = report.basis.provider.as_ref()?;
    Some(format!("Judged for azurerm {}, {}.", provider.version, provider.reason.trim_end_matches('.')))
}

/// A fix's title, and its cost if it has one.
pub fn fix(fix: &Fix) -> String {
    let title = fix.title.trim_end_matches('.');
    if fix.cost.is_empty() { title.to_owned() } else { format!("{title}. {}", fix.cost) }
}
