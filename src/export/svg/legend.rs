//! What the lines, badges and glyphs of one diagram mean.

use super::style::look;
use super::{Painter, Palette};
use crate::diagram::{Diagram, Edge, EdgeKind, Family, Form, Point};
use crate::report::{NodeKind, Severity};

/// One thing that a legend explains.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Line(EdgeKind, Option<Severity>),
    HubLine,
    Badge(Severity),
    Glyph(Family),
    DataGlyph,
}

impl Key {
    /// The kinds of edge that a diagram has.
    pub fn lines(diagram: &Diagram) -> Vec<Self> {
        let line = |kind: EdgeKind| {
            let edge = diagram.edges.iter().find(|edge| edge.kind == kind)?;
            Some(Self::Line(kind, edge.severity.filter(|_| !kind.is_written())))
        };
        let kinds = [EdgeKind::Reference, EdgeKind::DependsOn, EdgeKind::Loop, EdgeKind::Missing];
        kinds
            .into_iter()
            .filter_map(line)
            .chain(diagram.edges.iter().any(|edge| edge.quiet).then_some(Self::HubLine))
            .collect()
    }

    /// The badges and glyphs that a diagram has.
    pub fn signs(diagram: &Diagram) -> Vec<Self> {
        let nodes = || diagram.nodes.iter();
        let severities = [Severity::Error, Severity::Warning, Severity::Note].into_iter();
        let badges =
            severities.filter(|&severity| nodes().any(|node| node.severity == Some(severity))).map(Self::Badge);
        let glyphs =
            Family::ALL.into_iter().filter(|&family| nodes().any(|node| node.family == family)).map(Self::Glyph);
        badges
            .chain(glyphs)
            .chain(nodes().any(|node| node.form == Form::Single(NodeKind::Data)).then_some(Self::DataGlyph))
            .collect()
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Line(EdgeKind::Reference, _) => "waits for",
            Self::Line(EdgeKind::DependsOn, _) => "depends_on",
            Self::Line(EdgeKind::Loop, _) => "hidden need",
            Self::Line(EdgeKind::Missing, _) => "absent edge",
            Self::HubLine => "edge of a hub",
            Self::Badge(Severity::Error) => "Error",
            Self::Badge(Severity::Warning) => "Warning",
            Self::Badge(Severity::Note) => "Note",
            Self::Glyph(family) => look(family).name,
            Self::DataGlyph => "Outlined: read, not created",
        }
    }

    /// A whole `svg` element that shows it.
    pub fn swatch(self, palette: &Palette) -> String {
        let diagram = Diagram::default();
        let mut painter = Painter::new(&diagram, palette);
        painter.out.raw("<svg viewBox=\"-2 -2 34 34\" aria-hidden=\"true\"").raw(super::STROKES).raw(">");
        painter.key(self);
        painter.out.raw("</svg>");
        painter.out.finish()
    }
}

impl Painter<'_> {
    /// Draws a sample in a square of 30.
    pub(super) fn key(&mut self, key: Key) {
        let palette = self.palette;
        let mut line = |kind, severity: Option<Severity>, colour| {
            let route = vec![Point { x: 0, y: 15 }, Point { x: 31, y: 15 }];
            let edge = Edge { from: 0, to: 0, kind, quiet: false, findings: Vec::new(), severity, label: None, route };
            self.lines(&[&edge], severity.map_or(colour, |severity| self.palette.strong(severity)), "1.8");
        };
        match key {
            Key::Line(kind, severity) => line(kind, severity, palette.edge),
            Key::HubLine => line(EdgeKind::Reference, None, palette.quiet),
            Key::Badge(severity) => {
                self.out.raw("<g transform=\"translate(15 16) scale(1.3)\">");
                self.badge(severity);
                self.out.raw("</g>");
            }
            Key::Glyph(family) => {
                self.glyph(family, !matches!(family, Family::Value | Family::OutOfView), Point::default())
            }
            Key::DataGlyph => self.glyph(Family::Other, false, Point::default()),
        }
    }
}
