//! Draws edges. Plain ones share a few long paths, since a path apiece is too slow by the thousand.

use super::markup::Data;
use super::{Level, MOST_CARDS, Painter};
use crate::diagram::{Edge, EdgeKind, Point, Rect};

/// Browsers fill one huge path far more slowly than several smaller ones.
const BATCH: usize = 200;
/// How many plain edges a distant view draws.
const MOST_DISTANT: usize = 10_000;

impl Painter<'_> {
    /// Draws the edges in view, the faintest first.
    pub(super) fn edges(&mut self) {
        let (diagram, palette) = (self.diagram, self.palette);
        let [mut quiet, mut plain, mut chosen, mut marked] = [const { Vec::new() }; 4];
        // From the greatest distance, the edges of hubs would be mere haze.
        let is_wanted = |edge: &&Edge| self.level != Level::Merged || !edge.quiet || self.is_chosen(edge);
        for edge in diagram.edges.iter().filter(is_wanted).filter(|edge| self.sees_route(&edge.route)) {
            match edge {
                _ if self.stands_out(edge.severity, &edge.findings) => marked.push(edge),
                _ if !edge.kind.is_written() => {}
                _ if self.is_chosen(edge) => chosen.push(edge),
                _ if edge.quiet => quiet.push(edge),
                _ => plain.push(edge),
            }
        }
        if self.level != Level::Full {
            for (edges, most) in [(&mut quiet, MOST_DISTANT), (&mut plain, MOST_DISTANT), (&mut marked, MOST_CARDS)] {
                // An even sample looks the same from here.
                *edges = edges.iter().copied().step_by(edges.len() / most + 1).collect();
            }
        }
        let class = self.class("edges", &[], false);
        self.out.raw("<g").attr("class", &class).raw(">");
        quiet.chunks(BATCH).for_each(|batch| self.lines(batch, palette.quiet, "1.2"));
        plain.chunks(BATCH).for_each(|batch| self.lines(batch, palette.edge, "1.3"));
        self.out.raw("</g>");
        if !chosen.is_empty() {
            self.out.raw("<g class=\"edges chosen\">");
            chosen.chunks(BATCH).for_each(|batch| self.lines(batch, palette.accent, "1.8"));
            self.out.raw("</g>");
        }
        marked.into_iter().for_each(|edge| self.marked(edge));
    }

    /// Whether an edge joins two nodes of the chain or, with no finding to compete with, touches the selected node.
    fn is_chosen(&self, edge: &Edge) -> bool {
        let mut ends = [edge.from, edge.to].into_iter().map(|end| end as usize);
        match self.chain {
            [] => self.finding.is_none() && ends.any(|end| self.node == Some(end)),
            chain => ends.all(|end| chain.contains(&end)),
        }
    }

    fn sees_route(&self, route: &[Point]) -> bool {
        route.windows(2).any(|step| Rect::spanning(step[0], step[1]).grown(8).overlaps(self.window))
    }

    fn marked(&mut self, edge: &Edge) {
        let (Some(severity), Some(&first)) = (edge.severity, edge.findings.first()) else { return };
        let (strong, tint) = (self.palette.strong(severity), self.palette.tint(severity));
        let kind = match edge.kind {
            EdgeKind::Reference | EdgeKind::DependsOn => "written",
            EdgeKind::Loop => "loop",
            EdgeKind::Missing => "missing",
        };
        let class = self.class("mark", &edge.findings, false);
        self.out.raw("<g").attr("class", &class).attr("data-link", kind).number("data-finding", first as i32).raw(">");
        self.lines(&[edge], strong, "2");
        if let Some(label) = edge.label.as_ref().filter(|_| self.level == Level::Full) {
            let slack = (label.rect.width - super::markup::width(&label.text, 11) - 24).max(0) / 2;
            let pill = Rect { x: label.rect.x + slack, width: label.rect.width - 2 * slack, ..label.rect };
            self.out.rect(pill, 11, tint).attr("stroke", strong).raw("/>");
            let style = " font-size=\"11\" font-weight=\"600\" text-anchor=\"middle\"";
            self.out.label(pill.centre().x, pill.y + 15, strong, style, &label.text);
        }
        self.out.raw("</g>");
    }

    /// Draws edges of one colour. The first decides whether they are dashed.
    pub(super) fn lines(&mut self, edges: &[&Edge], colour: &str, width: &str) {
        let [mut lines, mut hollow, mut solid] = <[Data; 3]>::default();
        for edge in edges {
            let size = if edge.severity.is_some() { 10 } else { 7 };
            let heads = if edge.kind == EdgeKind::DependsOn { &mut hollow } else { &mut solid };
            trace(edge, if self.level == Level::Full { size } else { 0 }, &mut lines, heads);
        }
        self.out.path(&lines, "none", colour).attr("stroke-width", width);
        match edges[0].kind {
            EdgeKind::Loop => self.out.raw(" stroke-dasharray=\"7 6\"/>"),
            EdgeKind::Missing => self.out.raw(" stroke-dasharray=\"1 5\"/>"),
            EdgeKind::Reference | EdgeKind::DependsOn => self.out.raw("/>"),
        };
        for (heads, fill) in [(hollow, self.palette.background), (solid, colour)] {
            if !heads.is_empty() {
                self.out.path(&heads, fill, colour).raw("/>");
            }
        }
    }
}

/// Adds a route to `lines`, and its arrowhead to `heads`. With no head, it is for a distant view, and has no curves either.
fn trace(edge: &Edge, head: i32, lines: &mut Data, heads: &mut Data) {
    let route = &edge.route[..];
    let [start, .., tip] = *route else { return };
    lines.add(b'M', &[start.x, start.y]);

    // An edge that bows out round its label is one arc, so that the two halves of a loop make a ring.
    if let [_, enter, leave, _] = *route
        && edge.label.is_some()
        && head > 0
        && [start, tip].iter().all(|end| (12..90).contains(&((enter.x - end.x) * (enter.x - start.x).signum())))
    {
        let bend = |end: Point, side: Point| Point { x: side.x, y: end.y + (side.y - end.y) * 11 / 20 };
        let (first, last) = (bend(start, enter), bend(tip, leave));
        let base = arrowhead(last, tip, head, heads);
        lines.add(b'Q', &[first.x, first.y, enter.x, enter.y]);
        lines.add(b'L', &[leave.x, leave.y]);
        return lines.add(b'Q', &[last.x, last.y, base.x, base.y]);
    }

    let before = route[route.len() - 2];
    let base = arrowhead(if before.y == tip.y { before } else { Point { x: tip.x, ..before } }, tip, head, heads);
    let point = |index: usize| if index + 1 == route.len() { base } else { route[index] };
    let toward = |from: Point, to: Point, by: i32| Point {
        x: from.x + (to.x - from.x).signum() * by,
        y: from.y + (to.y - from.y).signum() * by,
    };
    let length = |a: Point, b: Point| (a.x - b.x).abs() + (a.y - b.y).abs();
    for index in 1..route.len() {
        let (from, to) = (point(index - 1), point(index));
        let next = (index + 1 < route.len()).then(|| point(index + 1));
        if head > 0 && from.x != to.x && from.y != to.y {
            let middle = i32::midpoint(from.y, to.y);
            lines.add(b'C', &[from.x, middle, to.x, middle, to.x, to.y]);
        } else if let Some(next) = next.filter(|next| head > 0 && (from.y == to.y) != (to.y == next.y)) {
            let radius = (length(from, to).min(length(to, next)) / 2).min(8);
            let (enter, leave) = (toward(to, from, radius), toward(to, next, radius));
            lines.add(b'L', &[enter.x, enter.y]);
            lines.add(b'Q', &[to.x, to.y, leave.x, leave.y]);
        } else {
            lines.add(b'L', &[to.x, to.y]);
        }
    }
}

/// Adds a head that points from `tail` to `tip`, and returns where the line should meet it.
fn arrowhead(tail: Point, tip: Point, size: i32, heads: &mut Data) -> Point {
    if size == 0 {
        return tip;
    }
    let (dx, dy) = (f64::from(tip.x - tail.x), f64::from(tip.y - tail.y));
    let length = (dx * dx + dy * dy).sqrt().max(1.0);
    let at = |back: i32, aside: i32| {
        let (back, aside) = (f64::from(back) / length, f64::from(aside) / length);
        Point { x: tip.x + (dy * aside - dx * back).round() as i32, y: tip.y - (dy * back + dx * aside).round() as i32 }
    };
    let [point, left, right] = [at(1, 0), at(size + 1, size / 2), at(size + 1, -size / 2)];
    heads.add(b'M', &[point.x, point.y, left.x, left.y, right.x, right.y]);
    heads.add(b'z', &[]);
    at(size + 1, 0)
}
