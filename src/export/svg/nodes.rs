//! Draws nodes, module boxes and waves.

use super::markup::{Data, fit, width};
use super::style::{badge, look};
use super::{Level, Painter};
use crate::diagram::{Family, Form, Frame, HEADER, Node, Point, Rect, times};
use crate::report::{NodeKind, Severity};

impl Painter<'_> {
    pub(super) fn waves(&mut self) {
        for wave in self.diagram.waves.iter().filter(|wave| wave.rect.overlaps(self.window)) {
            self.out
                .raw("<g")
                .number("data-wave", wave.number as i32)
                .raw(">")
                .rect(wave.rect, 12, self.palette.frame)
                .raw("/>");
            let style = " font-size=\"12\" font-weight=\"600\"";
            self.out.label(wave.rect.x + 14, wave.rect.y + 42, self.palette.muted, style, &wave.title()).raw("</g>");
        }
    }

    pub(super) fn frame(&mut self, frame: &Frame) {
        let stroke = if self.frame == Some(&frame.address) { self.palette.accent } else { self.palette.border };
        self.out.rect(frame.rect, 12, self.palette.frame).attr("stroke", stroke).raw(" class=\"frame\"/>");
    }

    /// Drawn after the edges, so that none runs over it.
    pub(super) fn frame_title(&mut self, frame: &Frame) {
        let title = fit(&frame.title(), 12, frame.rect.width - 52);
        let inset = if self.interactive { 30 } else { 10 };
        let plate =
            Rect { x: frame.rect.x + 4, y: frame.rect.y + 4, width: width(&title, 12) + inset + 8, height: HEADER - 4 };
        self.out
            .raw("<g class=\"title\"")
            .attr("data-module", &frame.address)
            .raw(">")
            .rect(plate, 8, self.palette.frame)
            .raw("/>");
        self.out.label(
            plate.x + inset,
            plate.y + 17,
            self.palette.muted,
            " font-size=\"12\" font-weight=\"600\"",
            &title,
        );
        self.toggle(Point { x: plate.x + 5, y: plate.y + 4 }, "M5 9h8");
        self.out.raw("</g>");
    }

    /// The button that opens or closes a module.
    fn toggle(&mut self, at: Point, sign: &'static str) {
        if self.interactive {
            self.out.raw("<g data-toggle=\"\"").moved(at.x, at.y, 1).raw(">");
            self.out
                .rect(Rect { x: 0, y: 0, width: 18, height: 18 }, 5, self.palette.surface)
                .attr("stroke", self.palette.border);
            self.out.raw("/>").shape(sign, "none", self.palette.muted).raw(" stroke-width=\"1.5\"/></g>");
        }
    }

    pub(super) fn nodes(&mut self, seen: &[usize]) {
        let nodes = &self.diagram.nodes;
        let mut merged = <[Data; Family::ALL.len()]>::default();
        let mut apart = 0;
        for &index in seen {
            let (node, selected) = (&nodes[index], self.node == Some(index) || self.chain.contains(&index));
            let class = self.class("node", &node.findings, selected);
            match self.level {
                Level::Full => self.card(node, &class, selected),
                Level::Merged
                    if !selected
                        && (!self.stands_out(node.severity, &node.findings) || apart > super::MOST_CARDS * 2) =>
                {
                    let data = &mut merged[node.family as usize];
                    data.add(b'M', &[node.rect.x, node.rect.y]);
                    data.add(b'h', &[node.rect.width]);
                    data.add(b'v', &[node.rect.height]);
                    data.add(b'h', &[-node.rect.width]);
                }
                Level::Tiles | Level::Merged => {
                    apart += 1;
                    self.out
                        .rect(node.rect, 9, look(node.family).colour)
                        .attr("class", &class)
                        .attr("data-address", &node.address)
                        .raw("/>");
                }
            }
        }
        for (data, family) in merged.iter().zip(Family::ALL).filter(|(data, _)| !data.is_empty()) {
            let class = self.class("nodes", &[], false);
            self.out.path(data, look(family).colour, "none").attr("class", &class).raw("/>");
        }
        if self.level != Level::Full {
            // From afar a finding is one badge, large enough to see, on its first node.
            let mut shown = vec![false; self.diagram.involved.len()];
            let mut is_first = |node: &&Node| {
                node.findings.first().is_some_and(|&finding| !std::mem::replace(&mut shown[finding as usize], true))
            };
            let flagged =
                seen.iter().map(|&index| &nodes[index]).filter(|node| self.stands_out(node.severity, &node.findings));
            let flagged: Vec<_> = flagged.filter(&mut is_first).collect();
            let badges = flagged.iter().step_by(flagged.len() / (2 * super::MOST_CARDS) + 1);
            let (corner, scale) =
                (|node: &Node| Point { x: node.rect.right(), y: node.rect.y }, (self.magnify * 2 / 3).max(1));
            self.landmarks(
                seen,
                badges.clone().map(|node| Rect::spanning(corner(node), corner(node)).grown(8 * scale)).collect(),
            );
            badges.for_each(|node| self.node_badge(node, corner(node), scale));
        }
    }

    fn card(&mut self, node: &Node, class: &str, selected: bool) {
        let palette = self.palette;
        let card = Rect { x: 0, y: 0, ..node.rect };
        let stroke = node.severity.map_or(palette.border, |severity| palette.strong(severity));
        self.out.raw("<g").attr("class", class).attr("data-address", &node.address).moved(node.rect.x, node.rect.y, 1);
        self.out.raw("><title>").text(&node.address).raw("</title>");
        if selected {
            self.out.rect(card.grown(4), 13, "none").attr("stroke", palette.accent).raw(" stroke-width=\"2.5\"/>");
        }
        let count = times(node.instances);
        if count.is_some() && node.instances != Some(0) {
            self.out.rect(Rect { x: 4, y: 4, ..card }, 9, palette.surface).attr("stroke", palette.border).raw("/>");
        }
        self.out.rect(card, 9, palette.surface).attr("stroke", stroke).raw(" class=\"card\"");
        if node.form == Form::Single(NodeKind::Placeholder) {
            self.out.raw(" stroke-dasharray=\"5 4\"");
        }
        self.out.raw(if node.severity.is_some() { " stroke-width=\"1.5\"/>" } else { "/>" });
        let made = matches!(node.form, Form::Single(NodeKind::Resource) | Form::Closed(_));
        self.glyph(node.family, made, Point { x: 9, y: 9 });
        match self.large_print {
            Some(size) => {
                self.out.raw("<g").number("font-size", size).raw(">");
                let name = fit(telling_name(node), size, card.width - 48);
                self.out.label(46, 24 + size / 3, palette.text, "", &name).raw("</g>");
            }
            None => self.small_print(node, count),
        }
        self.node_badge(node, Point { x: card.width - 4, y: 0 }, if self.large_print.is_some() { 2 } else { 1 });
        self.out.raw("</g>");
    }

    fn small_print(&mut self, node: &Node, count: Option<String>) {
        let (palette, card) = (self.palette, node.rect);
        let closed = matches!(node.form, Form::Closed(_));
        let right = card.width - if closed && self.interactive { 34 } else { 9 };
        let count_width = count.as_ref().map_or(0, |count| width(count, 11) + 8);
        // The count takes its room from the line that can spare it.
        let (count_y, name_room, subtitle_room) = if closed {
            (37, right - 48, right - 44 - count_width)
        } else {
            (21, right - 48 - count_width, right - 44)
        };
        // Bold letters are a little wider.
        let name = fit(&node.short_name(), 14, name_room);
        self.out.label(48, 21, palette.text, " font-size=\"13\" font-weight=\"600\"", &name);
        self.out.label(48, 37, palette.muted, " font-size=\"11\"", &subtitle(node, subtitle_room));
        if let Some(count) = count {
            self.out.label(
                right,
                count_y,
                palette.muted,
                " font-size=\"11\" font-weight=\"600\" text-anchor=\"end\"",
                &count,
            );
        }
        if closed {
            self.toggle(Point { x: card.width - 28, y: 15 }, "M5 9h8M9 5v8");
        }
    }

    /// What Terraform makes is a filled tile, and what it only reads is an outline.
    pub(super) fn glyph(&mut self, family: Family, filled: bool, at: Point) {
        let look = look(family);
        let tile = Rect { x: at.x, y: at.y, width: 30, height: 30 };
        self.out.rect(tile, 7, if filled { look.colour } else { "none" }).attr("stroke", look.colour).raw("/>");
        self.out
            .shape(look.glyph, "none", if filled { "#fff" } else { look.colour })
            .moved(at.x, at.y, 1)
            .raw(" stroke-width=\"1.5\"/>");
    }

    fn node_badge(&mut self, node: &Node, at: Point, scale: i32) {
        let (Some(severity), Some(&first)) = (node.severity, node.findings.first()) else { return };
        self.out.raw("<g class=\"badge\"").number("data-finding", first as i32).moved(at.x, at.y, scale).raw(">");
        if node.findings.len() > 1 && self.level == Level::Full {
            let (count, strong) = (node.findings.len().to_string(), self.palette.strong(severity));
            let length = width(&count, 11) + 20;
            let pill = Rect { x: -length, y: -8, width: length, height: 16 };
            self.out.rect(pill, 8, self.palette.tint(severity)).attr("stroke", strong).raw("/>");
            self.out.label(6 - length, 4, strong, " font-size=\"11\" font-weight=\"600\"", &count);
        }
        self.badge(severity);
        self.out.raw("</g>");
    }

    pub(super) fn badge(&mut self, severity: Severity) {
        let (outline, sign) = badge(severity);
        self.out.shape(outline, self.palette.strong(severity), self.palette.background).raw(" stroke-width=\"1.5\"/>");
        self.out.shape(sign, "none", self.palette.background).raw(" stroke-width=\"2\"/>");
    }
}

/// Its name, or the last word of its type where the name is one that everybody uses.
fn telling_name(node: &Node) -> &str {
    match node.name.as_str() {
        "this" | "main" | "example" | "default" | "current" => node.type_name.rsplit('_').next().unwrap_or_default(),
        name => name,
    }
}

/// A type that is too long loses its provider's prefix before it loses its middle.
fn subtitle(node: &Node, room: i32) -> String {
    let mut subtitle = node.subtitle();
    if let Some((provider, _)) = node.type_name.split_once('_').filter(|_| width(&subtitle, 11) > room) {
        let start = subtitle.len().saturating_sub(node.type_name.len());
        subtitle.replace_range(start..=start + provider.len(), "");
    }
    fit(&subtitle, 11, room)
}
