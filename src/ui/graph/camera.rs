//! Which part of the picture is on screen.

use crate::diagram::{Point, Rect};

/// Below this scale, names cannot be read.
const LEGIBLE: f64 = 0.5;
const CLOSEST: f64 = 2.5;
/// On a stage narrower than this, the bar of the selection takes two lines.
const NARROW: f64 = 600.0;

/// A point `p` of the picture is at `p * scale + (x, y)` on the stage.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
    /// The size of the stage.
    pub width: f64,
    pub height: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, scale: 1.0, width: 0.0, height: 0.0 }
    }
}

impl Camera {
    /// The part of the picture on the stage, and `margin` pixels beyond.
    pub fn sees(self, margin: f64) -> Rect {
        Rect::spanning(self.point(-margin, -margin), self.point(self.width + margin, self.height + margin))
    }

    pub fn point(self, x: f64, y: f64) -> Point {
        Point { x: ((x - self.x) / self.scale) as i32, y: ((y - self.y) / self.scale) as i32 }
    }

    pub fn fitting(self, rect: Rect) -> Self {
        Self { scale: self.scale_for(rect).min(1.0), ..self }.centred(rect.centre())
    }

    /// Moves only if the rectangle is off the stage, or too small to read.
    pub fn showing(self, rect: Rect) -> Self {
        let room = self.scale_for(rect.grown(40));
        let scale = if self.scale < LEGIBLE { room.min(0.85) } else { room.min(self.scale) };
        let clear = Self { height: self.clear_height(), ..self }.sees(0.0);
        if clear.contains(rect) && scale < self.scale * 1.25 {
            self
        } else {
            Self { scale, ..self }.centred(rect.centre())
        }
    }

    pub fn centred(self, point: Point) -> Self {
        let (x, y) = (f64::from(point.x) * self.scale, f64::from(point.y) * self.scale);
        Self { x: (self.width / 2.0 - x).round(), y: (self.clear_height() / 2.0 - y).round(), ..self }
    }

    pub fn panned(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }

    /// Zooms about a point of the stage, no further out than half of what shows all `bounds`.
    pub fn zoomed(self, factor: f64, x: f64, y: f64, bounds: Rect) -> Self {
        let farthest = (self.scale_for(bounds).min(1.0) / 2.0).min(self.scale);
        let scale = (self.scale * factor).min(CLOSEST).max(farthest);
        let factor = scale / self.scale;
        Self { x: x - (x - self.x) * factor, y: y - (y - self.y) * factor, scale, ..self }
    }

    /// Keeps a corner of `bounds` on the stage, so that the picture cannot be lost.
    pub fn tethered(self, bounds: Rect) -> Self {
        let hold = |at: f64, length: i32, stage: f64| at.min(stage - 80.0).max(80.0 - f64::from(length) * self.scale);
        Self { x: hold(self.x, bounds.width, self.width), y: hold(self.y, bounds.height, self.height), ..self }
    }

    /// The height of the stage above the legend or the bar of the selection.
    fn clear_height(self) -> f64 {
        self.height - if self.width > NARROW { 36.0 } else { 56.0 }
    }

    fn scale_for(self, rect: Rect) -> f64 {
        // Clear of the zoom buttons, where there is room to spare.
        let width = if self.width > NARROW { self.width - 64.0 } else { self.width };
        (width.max(50.0) / f64::from(rect.width.max(1)))
            .min(self.clear_height().max(50.0) / f64::from(rect.height.max(1)))
    }
}
