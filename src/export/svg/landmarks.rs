//! Names for a distant view, as on a map: a few, at a size that can be read.

use super::Painter;
use super::markup::{fit, width};
use crate::diagram::{Form, Point, Rect};

/// The patch of screen that gets at most one name.
const PATCH: Point = Point { x: 150, y: 64 };

#[derive(Clone, Copy)]
enum Landmark {
    Wave(usize),
    Frame(usize),
    Node(usize),
}

impl Painter<'_> {
    /// `taken` is the room that badges need.
    pub(super) fn landmarks(&mut self, seen: &[usize], mut taken: Vec<Rect>) {
        let (diagram, window, scale) = (self.diagram, self.window, self.magnify);
        let mut weights = vec![0u32; diagram.nodes.len()];
        diagram.edges.iter().flat_map(|edge| [edge.from, edge.to]).for_each(|end| weights[end as usize] += 1);
        self.node.into_iter().for_each(|node| weights[node] = u32::MAX);

        let below = |rect: Rect| Point { x: rect.centre().x, y: rect.bottom() + 9 * scale };
        let waves = diagram.waves.iter().enumerate().map(|(index, wave)| {
            (
                (1 << 20) + wave.rect.height as u32,
                Point { x: wave.rect.x - 24 * scale, y: wave.rect.y + 38 },
                Landmark::Wave(index),
            )
        });
        let frames = diagram.frames.iter().enumerate().map(|(index, frame)| {
            (
                (1 << 20) + frame.rect.width as u32,
                Point { y: frame.rect.y, ..frame.rect.centre() },
                Landmark::Frame(index),
            )
        });
        let nodes = seen.iter().filter(|&&node| diagram.waves.is_empty() || self.node == Some(node));
        let nodes = nodes.map(|&node| (weights[node], below(diagram.nodes[node].rect), Landmark::Node(node)));

        // Patches are fixed to the picture, so that panning changes no name.
        let patch = |point: Point| (point.x.div_euclid(PATCH.x * scale), point.y.div_euclid(PATCH.y * scale));
        let mut best: Vec<(u32, Point, Landmark)> = Vec::new();
        let mut patches = Vec::new();
        for candidate in waves.chain(frames).chain(nodes).filter(|(_, at, _)| window.contains(Rect::spanning(*at, *at)))
        {
            let own = patch(candidate.1);
            match patches.iter().rposition(|&other| other == own) {
                Some(index) if best[index].0 < candidate.0 => best[index] = candidate,
                Some(_) => {}
                None => {
                    patches.push(own);
                    best.push(candidate);
                }
            }
        }

        while let Some(heaviest) = (0..best.len()).max_by_key(|&index| best[index].0) {
            let (weight, at, landmark) = best.swap_remove(heaviest);
            let name = match landmark {
                Landmark::Wave(index) => diagram.waves[index].title(),
                Landmark::Frame(index) => diagram.frames[index].name.clone(),
                Landmark::Node(index) => self.landmark_name(index),
            };
            let name = fit(&name, 11, PATCH.x);
            let half = width(&name, 11) / 2 + 5;
            let plate = Rect { x: -half, y: -8, width: 2 * half, height: 16 };
            let room =
                Rect { x: at.x - half * scale, y: at.y - 8 * scale, width: plate.width * scale, height: 16 * scale };
            if weight == u32::MAX || !taken.iter().any(|other| other.overlaps(room)) {
                taken.push(room.grown(12 * scale));
                self.out.raw("<g class=\"landmark\"").moved(at.x, at.y, scale).raw(">");
                self.out.rect(plate, 5, self.palette.background).raw(" fill-opacity=\"0.85\"/>");
                self.out.label(0, 4, self.palette.text, " font-size=\"11\" text-anchor=\"middle\"", &name).raw("</g>");
            }
        }
    }

    /// A resource's name says little without its type, as so many are called `main` or `this`.
    fn landmark_name(&self, index: usize) -> String {
        let node = &self.diagram.nodes[index];
        match node.form {
            Form::Closed(_) => node.name.clone(),
            Form::Single(_) => [&node.name, " ", node.type_name.rsplit('_').next().unwrap_or_default()].concat(),
        }
    }
}
