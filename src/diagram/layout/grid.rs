//! A scope as rows of cells, with every wire cut into steps from one row to the next.

use rustc_hash::FxHashMap;

use super::LABEL;
use super::rows::Rows;
use super::scope::{End, Scope};
use crate::diagram::digraph::Lists;

/// A wire that would cross more rows than this goes round by the margin, which keeps the work linear.
const LONGEST: u32 = 32;

/// An item, a port, a label, or the place where a bundle crosses a row. Items come first, in their own order.
pub struct Cell {
    pub row: u32,
    /// Zero for a port or a crossing.
    pub width: i32,
    pub height: i32,
}

/// One end of a step: a cell, and a distance from its middle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pin {
    pub cell: u32,
    pub offset: i32,
}

pub struct Step {
    /// The upper end, then the lower.
    pub pins: [Pin; 2],
    /// How strongly it draws its ends into line.
    pub pull: i64,
}

/// The cells that a wire passes, from top to bottom.
pub struct Track {
    pub pins: Vec<Pin>,
    /// It has only its two ends, and runs between them along the channels and the margin.
    pub is_bus: bool,
}

pub struct Grid {
    pub cells: Vec<Cell>,
    pub steps: Vec<Step>,
    /// For each cell, the steps that lead up from it, and those that lead down.
    pub sides: [Lists; 2],
    /// Left to right.
    pub rows: Vec<Vec<u32>>,
    pub tracks: Vec<Track>,
}

pub const UP: usize = 0;
pub const DOWN: usize = 1;

impl Grid {
    pub fn new(scope: &Scope, rows: &Rows) -> Self {
        let items = scope.items.iter().zip(&rows.of_item);
        let mut cells: Vec<_> =
            items.map(|(item, &row)| Cell { row, width: item.width, height: item.height }).collect();
        let first_ports = [UP, DOWN].map(|side| {
            let (first, row) = (cells.len() as u32, if side == UP { 0 } else { rows.count() - 1 });
            cells.extend((0..scope.ports[side]).map(|_| Cell { row, width: 0, height: 0 }));
            first
        });
        let pin = |end: End, side: usize| match end {
            End::Item { item, port } => Pin { cell: item, offset: port.unwrap_or(0) },
            End::Port(port) => Pin { cell: first_ports[side] + port, offset: 0 },
        };

        let (mut steps, mut tracks) = (Vec::new(), Vec::new());
        // By trunk and row.
        let mut crossings: FxHashMap<(u32, u32), u32> = FxHashMap::default();
        let mut known = rustc_hash::FxHashSet::default();
        for (wire, number) in scope.wires.iter().zip(0..) {
            let trunk = if scope.trunks { wire.bundle } else { number };
            let (upper, lower) = (pin(wire.upper, UP), pin(wire.lower, DOWN));
            let (top, bottom) = (cells[upper.cell as usize].row, cells[lower.cell as usize].row);
            let is_bus = (wire.quiet && rows.wrapped) || bottom - top > LONGEST;
            let mut pins = vec![upper];
            for row in (top + 1..bottom).take_while(|_| !is_bus) {
                let cell = *crossings.entry((trunk, row)).or_insert_with(|| {
                    let (width, height) = if wire.labelled && row + 1 == bottom { (LABEL.x, LABEL.y) } else { (0, 0) };
                    cells.push(Cell { row, width, height });
                    cells.len() as u32 - 1
                });
                pins.push(Pin { cell, offset: 0 });
            }
            pins.push(lower);
            if !is_bus {
                let pull = if wire.labelled {
                    512
                } else if wire.quiet {
                    16
                } else {
                    64
                };
                let fresh = pins.windows(2).map(|pair| [pair[0], pair[1]]).filter(|&pins| known.insert(pins));
                steps.extend(fresh.map(|pins| Step { pins, pull }));
            }
            tracks.push(Track { pins, is_bus });
        }

        let side = |end: usize| {
            Lists::new(
                cells.len(),
                steps.iter().zip(0..).map(|(step, number): (&Step, _)| (step.pins[end].cell, number)),
            )
        };
        let sides = [side(DOWN), side(UP)];
        let mut by_row = vec![Vec::new(); rows.count() as usize];
        cells.iter().zip(0..).for_each(|(cell, number)| by_row[cell.row as usize].push(number));
        Self { cells, steps, sides, rows: by_row, tracks }
    }

    /// The steps on one side of a cell. `step.pins[side]` is the far end of each.
    pub fn steps_of(&self, cell: u32, side: usize) -> impl Iterator<Item = &Step> + Clone {
        self.sides[side].of(cell).iter().map(|&step| &self.steps[step as usize])
    }
}
