//! A diagram as a picture that survives a portal's sanitiser.

use crate::diagram::Diagram;
use crate::report::Severity;

pub fn render(diagram: &Diagram) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {} {}\"></svg>\n", diagram.width, diagram.height)
}

pub fn severity_colour(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "#cf222e",
        Severity::Warning => "#b45309",
        Severity::Note => "#0969da",
    }
}

/// A character as it is shown. Those that would steer a terminal, break XML or reorder the text
/// around them become signs.
pub fn visible(c: char) -> char {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}'
        | '\u{61c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
