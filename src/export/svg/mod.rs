//! A diagram as SVG: the whole of it for a file, or the part in view for the page.
//!
//! Portals strip `<style>`, `<use>` and `<foreignObject>`, so none is used, nor any marker or id:
//! every shape carries its own attributes.

mod edges;
mod landmarks;
mod legend;
mod markup;
mod nodes;
mod style;

pub use legend::Key;
pub use style::{LIGHT, Palette};

use crate::diagram::{Diagram, Point, Rect};
use crate::report::Severity;
use markup::{Data, Markup};

/// How many nodes a browser can take in one short task as cards, and as bare tiles.
const MOST_CARDS: usize = 160;
const MOST_TILES: usize = 700;
/// Among more findings than this, a distant view leaves out the notes.
const FEW_FINDINGS: usize = 20;
/// Below this scale a card's two lines cannot be read, so it shows only a larger name.
const SMALL_PRINT: f64 = 0.42;
/// Below this the name is larger again.
const LARGE_PRINT: f64 = 0.28;
/// Below this a card is only a smudge.
const FAINT: f64 = 0.17;

const STROKES: &str = " stroke-linecap=\"round\" stroke-linejoin=\"round\"";

/// A standalone picture with its legend, in the light theme.
pub fn render(diagram: &Diagram) -> String {
    let mut painter = Painter::new(diagram, &LIGHT);
    let Point { x: width, y: height } = size(diagram);
    let out = &mut painter.out;
    out.raw("<svg xmlns=\"http://www.w3.org/2000/svg\"").number("width", width).number("height", height);
    out.attr("viewBox", &format!("0 0 {width} {height}")).raw(STROKES);
    out.raw(" role=\"img\" font-family=\"Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif\">");
    out.raw("<title>Terraform dependency graph</title>")
        .rect(Rect { x: 0, y: 0, width, height }, 0, LIGHT.background)
        .raw("/>");
    painter.paint(&(0..diagram.nodes.len()).collect::<Vec<_>>());

    for (key, index) in Key::lines(diagram).into_iter().zip(0..) {
        painter.out.raw("<g").moved(24 + index * KEY_WIDTH, diagram.height - 6, 1).raw(">");
        painter.key(key);
        painter.out.label(38, 19, LIGHT.muted, " font-size=\"11\"", key.meaning()).raw("</g>");
    }
    if let Some(caveat) = &diagram.caveat {
        painter.out.label(24, height - 14, LIGHT.muted, " font-size=\"11\"", caveat);
    }
    painter.out.raw("</svg>\n");
    painter.out.finish()
}

const KEY_WIDTH: i32 = 126;

/// The size of the picture that [`render`] gives.
pub fn size(diagram: &Diagram) -> Point {
    let caveat = diagram.caveat.as_ref().map_or(0, |caveat| markup::width(caveat, 11));
    let footer = caveat.max(Key::lines(diagram).len() as i32 * KEY_WIDTH) + 48;
    Point { x: diagram.width.max(footer), y: diagram.height + if caveat > 0 { 56 } else { 36 } }
}

/// What the page has in view.
#[derive(Clone, Copy)]
pub struct Viewing<'a> {
    pub window: Rect,
    /// How many pixels of the screen a pixel of the picture takes.
    pub scale: f64,
    pub selected: Option<&'a str>,
    pub finding: Option<usize>,
    /// The nodes of a chain to bring out, in place of the finding.
    pub chain: &'a [usize],
}

/// If a diagram is cheap to draw whole at a scale, the scale to draw it for, which a small zoom does not change.
pub fn steady_scale(diagram: &Diagram, scale: f64) -> Option<f64> {
    let is_light = diagram.nodes.len() <= MOST_CARDS && diagram.edges.len() <= 5 * MOST_CARDS;
    [SMALL_PRINT, LARGE_PRINT, FAINT].into_iter().find(|&step| is_light && scale >= step)
}

/// The elements that lie in a window, in as much detail as their number allows.
pub fn excerpt(diagram: &Diagram, palette: &Palette, viewing: Viewing) -> String {
    let seen: Vec<usize> =
        (0..diagram.nodes.len()).filter(|&node| diagram.nodes[node].rect.grown(16).overlaps(viewing.window)).collect();
    let level = match seen.len() {
        // Where names can be read, the size of the screen is limit enough.
        count if viewing.scale >= if count <= MOST_CARDS { FAINT } else { 0.55 } => Level::Full,
        count if count <= MOST_TILES => Level::Tiles,
        _ => Level::Merged,
    };
    let finding = viewing.finding.filter(|_| viewing.chain.is_empty()).map(|finding| finding as u32);
    let mut painter = Painter {
        window: viewing.window,
        level,
        magnify: (1.0 / viewing.scale).round().clamp(1.0, 1e6) as i32,
        chain: viewing.chain,
        large_print: (viewing.scale < SMALL_PRINT).then_some(if viewing.scale < LARGE_PRINT { 30 } else { 23 }),
        interactive: true,
        node: viewing.selected.and_then(|address| diagram.node_for(address)),
        frame: viewing.selected,
        // A finding that is about no node fades nothing.
        finding: finding.filter(|finding| diagram.nodes.iter().any(|node| node.findings.contains(finding))),
        ..Painter::new(diagram, palette)
    };
    let class = if level == Level::Full { painter.large_print.map_or("near", |_| "far") } else { "far distant" };
    painter.out.raw("<g").attr("class", class).raw(STROKES).raw(">");
    painter.paint(&seen);
    painter.out.raw("</g>");
    painter.out.finish()
}

/// The whole diagram as a few paths: its nodes, and over them those with findings.
pub fn thumbnail(diagram: &Diagram, palette: &Palette) -> String {
    let mut layers = <[Data; 4]>::default();
    // So small a picture has no room for more.
    let stride = diagram.nodes.len() / 3000 + 1;
    for (index, node) in diagram.nodes.iter().enumerate() {
        let severity = node.severity.filter(|&severity| is_notable(diagram, severity));
        if severity.is_none() && index % stride > 0 {
            continue;
        }
        let data = &mut layers[severity.map_or(3, |severity| severity as usize)];
        data.add(b'M', &[node.rect.x + 24, node.rect.centre().y]);
        data.add(b'h', &[node.rect.width - 48]);
    }
    let mut out = Markup::default();
    out.path(&layers[3], "none", palette.edge).raw(" stroke-width=\"48\" stroke-linecap=\"square\"/>");
    for (data, (colour, _)) in layers.iter().zip(palette.severities).rev() {
        out.path(data, "none", colour)
            .raw(" stroke-width=\"4\" stroke-linecap=\"round\" vector-effect=\"non-scaling-stroke\"/>");
    }
    out.finish()
}

fn is_notable(diagram: &Diagram, severity: Severity) -> bool {
    severity != Severity::Note || diagram.involved.len() <= FEW_FINDINGS
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Full,
    /// A node is one coloured rectangle.
    Tiles,
    /// The nodes of one colour are one path.
    Merged,
}

struct Painter<'a> {
    out: Markup,
    diagram: &'a Diagram,
    palette: &'a Palette,
    window: Rect,
    level: Level,
    /// How much larger than life the badges and names of a distant view are.
    magnify: i32,
    /// The font size of a card that shows only its name.
    large_print: Option<i32>,
    /// Modules have buttons.
    interactive: bool,
    /// What is selected.
    node: Option<usize>,
    frame: Option<&'a str>,
    finding: Option<u32>,
    chain: &'a [usize],
}

impl<'a> Painter<'a> {
    fn new(diagram: &'a Diagram, palette: &'a Palette) -> Self {
        let (out, window) = (Markup::default(), diagram.bounds());
        Self {
            out,
            diagram,
            palette,
            window,
            level: Level::Full,
            magnify: 1,
            large_print: None,
            interactive: false,
            node: None,
            frame: None,
            finding: None,
            chain: &[],
        }
    }

    fn paint(&mut self, nodes: &[usize]) {
        let frames: Vec<_> = self.diagram.frames.iter().filter(|frame| frame.rect.overlaps(self.window)).collect();
        self.waves();
        frames.iter().take(if self.interactive { MOST_TILES } else { usize::MAX }).for_each(|frame| self.frame(frame));
        self.edges();
        if self.level == Level::Full {
            frames.iter().for_each(|frame| self.frame_title(frame));
        }
        self.nodes(nodes);
    }

    /// Whether findings are marked on something. From afar, a crowd of notes would hide the errors and warnings.
    fn stands_out(&self, severity: Option<Severity>, findings: &[u32]) -> bool {
        let is_selected = || self.finding.is_some_and(|finding| findings.contains(&finding));
        severity
            .is_some_and(|severity| self.level == Level::Full || is_notable(self.diagram, severity) || is_selected())
    }

    /// The classes by which the page's style sheet brings out what is selected.
    fn class(&self, base: &str, findings: &[u32], selected: bool) -> String {
        let state = match self.finding {
            _ if selected => " selected",
            Some(finding) if findings.contains(&finding) => " involved",
            Some(_) => " faded",
            None if !self.chain.is_empty() => " faded",
            None => "",
        };
        [base, state].concat()
    }
}
