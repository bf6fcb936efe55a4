//! The picture's colours and glyphs.

use crate::diagram::Family;
use crate::report::Severity;

/// Each is a CSS colour.
pub struct Palette {
    pub background: &'static str,
    pub surface: &'static str,
    pub frame: &'static str,
    pub border: &'static str,
    pub text: &'static str,
    pub muted: &'static str,
    pub edge: &'static str,
    pub quiet: &'static str,
    pub accent: &'static str,
    /// For errors, warnings and notes: a strong colour, and a tint to stand behind it.
    pub severities: [(&'static str, &'static str); 3],
}

pub const LIGHT: Palette = Palette {
    background: "#ffffff",
    surface: "#ffffff",
    frame: "#f3f5f9",
    border: "#c2c8d4",
    text: "#1b2030",
    muted: "#576074",
    edge: "#737d93",
    quiet: "#d0d5df",
    accent: "#4a43d1",
    severities: [("#bd1f2d", "#fdeeee"), ("#a85a00", "#fff4e0"), ("#14609f", "#eaf3fc")],
};

impl Palette {
    pub fn strong(&self, severity: Severity) -> &'static str {
        self.severities[severity as usize].0
    }

    pub fn tint(&self, severity: Severity) -> &'static str {
        self.severities[severity as usize].1
    }
}

pub struct Look {
    pub name: &'static str,
    /// Stands out from both themes' backgrounds, and white stands out from it.
    pub colour: &'static str,
    /// Path data to stroke, in a square of 30.
    pub glyph: &'static str,
}

pub fn look(family: Family) -> Look {
    let (name, colour, glyph) = match family {
        Family::Group => ("Resource group", "#6b7a94", "M11 8H8v14h3M19 8h3v14h-3M13 13h4v4h-4z"),
        Family::Network => ("Network", "#2a7de1", "M13 7h4v4h-4zM7 19h4v4H7zM19 19h4v4h-4zM15 11v4M9 19v-4h12v4"),
        Family::Endpoint => {
            ("Private endpoint", "#0b9488", "M12 7v4M18 7v4M9.5 11h11v3a5.5 5.5 0 0 1-11 0zM15 19.5V24")
        }
        Family::Dns => {
            ("DNS", "#0e8fb5", "M7 15a8 8 0 0 0 16 0 8 8 0 0 0-16 0h16M15 7c-4.5 4-4.5 12 0 16 4.5-4 4.5-12 0-16")
        }
        Family::Vault => ("Vault", "#7c55e0", "M9 14h12v9H9zM11.5 14v-3.5a3.5 3.5 0 0 1 7 0V14M15 17.5v2"),
        Family::Secret => ("Secret, key or certificate", "#b84bc4", "M14 16a3.8 3.8 0 1 0 .01.01L22 8M19 11l3 3"),
        Family::Access => ("Identity or access", "#d1497f", "M15 8a3.2 3.2 0 1 0 .01 0M8.5 22.5c.5-6.5 12.5-6.5 13 0"),
        Family::Storage => ("Storage", "#2f9450", "M7.5 9h15v4h-15zM9 13v9h12v-9M13 16.5h4"),
        Family::Database => (
            "Database",
            "#4f63d8",
            "M9 10c0-3.5 12-3.5 12 0s-12 3.5-12 0v10c0 3.5 12 3.5 12 0V10M9 15c0 3.5 12 3.5 12 0",
        ),
        Family::Compute => {
            ("Compute", "#d1642a", "M10 10h10v10H10zM13 7v3M17 7v3M13 20v3M17 20v3M7 13h3M7 17h3M20 13h3M20 17h3")
        }
        Family::Monitoring => ("Monitoring", "#7a8f1e", "M7 15h4l2.5-6 3.5 12 2-6h4"),
        Family::Other => ("Other resource", "#7c7f8c", "M15 7l7 4v8l-7 4-7-4v-8zM8 11l7 4 7-4M15 15v8"),
        Family::Module => ("Closed module", "#5560a8", "M15 8l8 4-8 4-8-4zM7 15.5l8 4 8-4M7 19l8 4 8-4"),
        Family::Value => ("Variable, local, output or provider", "#8c7a62", "M9 12.5h12M9 17.5h12"),
        Family::OutOfView => ("Out of view", "#7c7f8c", "M11.5 12c0-5 7-5 7-.5 0 2.5-3.5 2.5-3.5 6M15 21.5v.01"),
    };
    Look { name, colour, glyph }
}

/// The outline of a badge around the origin, and the sign to stroke on it. No two severities share a shape.
pub fn badge(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("M-4-10h8l6 6v8l-6 6h-8l-6-6v-8z", "M-3-3l6 6M3-3l-6 6"),
        Severity::Warning => ("M0-12L12 9h-24z", "M0-3v4M0 5v.01"),
        Severity::Note => ("M0-10a10 10 0 1 0 .01 0z", "M0 0v4M0-4v.01"),
    }
}
