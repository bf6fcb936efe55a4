//! Lays out one scope: rows, then order, then places, then the route of each wire.

use super::grid::{DOWN, Grid, Pin, Track, UP};
use super::place::{ascending, extent, place};
use super::rows::Rows;
use super::{HEADER, LABEL, NODE, order};
use crate::diagram::digraph::{Lists, sort};
use crate::diagram::{Point, Rect};

/// How many buses run side by side, and how far apart.
const LANES: u32 = 5;
const LANE: i32 = 6;
/// How far from the middle of a node a wire may meet it.
const REACH: i32 = NODE.x / 2 - 20;

/// Items are numbered so that each wire's upper end comes before its lower.
#[derive(PartialEq, Eq, Hash)]
pub struct Scope {
    pub items: Vec<Item>,
    pub wires: Vec<Wire>,
    /// By [`Border`].
    pub ports: [u32; 2],
    /// It is drawn as a box with a title.
    pub framed: bool,
    /// The whole picture is small, so there is time to try for the fewest crossings.
    pub thorough: bool,
    /// The wires of a bundle cross each row as one. That saves room, but costs crossings.
    pub trunks: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Item {
    pub width: i32,
    pub height: i32,
    pub wave: Option<u32>,
}

/// The part of an edge, or of several, that lies in one scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wire {
    pub upper: End,
    pub lower: End,
    /// The wires of a bundle have one end in common.
    pub bundle: u32,
    pub quiet: bool,
    pub labelled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum End {
    /// A node or, with the distance of a port from its middle, an inner scope.
    Item { item: u32, port: Option<i32> },
    /// A port of this scope: on top for an upper end, at the bottom for a lower.
    Port(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Border {
    Top,
    Bottom,
}

/// Measured from the scope's top left corner.
#[derive(Default)]
pub struct Solution {
    pub size: Point,
    pub items: Vec<Rect>,
    /// How far across each port is, by [`Border`].
    pub ports: [Vec<i32>; 2],
    /// For each wire, from top to bottom.
    pub routes: Vec<Vec<Point>>,
    pub labels: Vec<Option<Rect>>,
}

pub fn solve(scope: &Scope) -> Solution {
    let rows = Rows::new(scope);
    let mut grid = Grid::new(scope, &rows);
    order::untangle(&mut grid, scope.thorough);
    let mut x = place(&grid, rows.wrapped);

    let padding = if scope.framed { 20 } else { 0 };
    let margin = padding + if grid.tracks.iter().any(|track| track.is_bus) { 20 + LANES as i32 * LANE } else { 0 };
    x.iter_mut().for_each(|x| *x += margin);
    let bands = bands(scope, &rows, &grid, &x);
    let rect = |cell: u32| {
        let (middle, cell) = (x[cell as usize], &grid.cells[cell as usize]);
        Rect { x: middle - cell.width / 2, y: bands[cell.row as usize].0, width: cell.width, height: cell.height }
    };

    let mut solution = Solution {
        size: Point { x: extent(&grid, &x).1 + padding, y: bands[bands.len() - 1].1 },
        items: (0..scope.items.len() as u32).map(rect).collect(),
        ..Solution::default()
    };
    let (top, bottom) = x[scope.items.len()..].split_at(scope.ports[UP] as usize);
    solution.ports = [top.to_vec(), bottom[..scope.ports[DOWN] as usize].to_vec()];

    let ends = [UP, DOWN].map(|end| attach(scope, &grid, &x, end));
    let (mut lanes, mut buses) = (vec![None; scope.wires.len()], 0);
    for (number, (wire, Track { pins, is_bus })) in scope.wires.iter().zip(&grid.tracks).enumerate() {
        let row = |pin: &Pin| grid.cells[pin.cell as usize].row as usize;
        let (upper, lower) = (&pins[0], &pins[pins.len() - 1]);
        let start = Point { x: ends[UP][number], y: rect(upper.cell).bottom() };
        let finish = Point { x: ends[DOWN][number], y: bands[row(lower)].0 };
        let mut route = vec![start];
        if *is_bus {
            let lane = *lanes[wire.bundle as usize].get_or_insert_with(|| {
                buses += 1;
                ((buses - 1) % LANES) as i32 * LANE
            });
            let (high, low) = (bands[row(upper) + 1].0 - 16 - lane, finish.y - 16 - lane);
            route.push(Point { y: high, ..start });
            if high != low {
                route.extend([high, low].map(|y| Point { x: margin - 20 - lane, y }));
            }
            route.push(Point { y: low, ..finish });
        } else {
            route.push(Point { y: bands[row(upper)].1, ..start });
            for pair in pins[1..].windows(2) {
                let (pin, from) = (&pair[0], route[route.len() - 1].x);
                let to = if pair[1] == *lower { finish.x } else { x[pair[1].cell as usize] };
                // One curve can take in a row of labels, where none is in its way.
                if rows.for_labels[row(pin)] && is_clear(&grid, &x, pin.cell, from.min(to), from.max(to)) {
                    continue;
                }
                let (top, bottom) = bands[row(pin)];
                route.extend([top, bottom].map(|y| Point { x: x[pin.cell as usize], y }));
            }
        }
        route.push(finish);
        solution.routes.push(route);
        // A bus has no cell for its label, but the row above its lower end holds nothing but labels.
        let beside = || Rect { x: finish.x - LABEL.x / 2, y: finish.y - 8 - LABEL.y, width: LABEL.x, height: LABEL.y };
        solution.labels.push(wire.labelled.then(|| if *is_bus { beside() } else { rect(pins[pins.len() - 2].cell) }));
    }
    solution
}

/// Whether a cell is a mere crossing, and its row holds nothing wider between `left` and `right`.
fn is_clear(grid: &Grid, x: &[i32], cell: u32, left: i32, right: i32) -> bool {
    let (row, half) =
        (&grid.rows[grid.cells[cell as usize].row as usize], |cell: u32| grid.cells[cell as usize].width / 2);
    let first = row.partition_point(|&other| x[other as usize] + half(other) < left);
    let mut between = row[first..].iter().take_while(|&&other| x[other as usize] - half(other) <= right);
    half(cell) == 0 && between.by_ref().take(16).all(|&other| half(other) == 0) && between.next().is_none()
}

/// The top and bottom of each row. A channel is taller where wires must go far sideways in it.
fn bands(scope: &Scope, rows: &Rows, grid: &Grid, x: &[i32]) -> Vec<(i32, i32)> {
    let last = grid.rows.len() - 1;
    let has_buses = grid.tracks.iter().any(|track| track.is_bus);
    let mut bands: Vec<(i32, i32)> = vec![(0, 0)];
    for row in 1..=last {
        let across = |pin: Pin| x[pin.cell as usize] + pin.offset;
        let steps = grid.rows[row].iter().flat_map(|&cell| grid.steps_of(cell, UP));
        let widest = steps.map(|step| (across(step.pins[UP]) - across(step.pins[DOWN])).abs()).max();
        let header = if scope.framed && row == 1 { HEADER } else { 0 };
        let channel = if (row == 1 && scope.ports[UP] == 0) || (row == last && scope.ports[DOWN] == 0) {
            if scope.framed { 16 } else { 0 }
        } else if has_buses {
            32 + LANES as i32 * LANE
        } else if row == 1 || row == last {
            24
        } else if rows.for_labels[row] || rows.for_labels[row - 1] {
            34
        } else {
            44
        };
        let top = bands[row - 1].1 + header + channel + (widest.unwrap_or(0) / 16).min(100);
        let height = grid.rows[row].iter().map(|&cell| grid.cells[cell as usize].height).max();
        bands.push((top, top + height.unwrap_or(0)));
    }
    bands
}

/// How far across each wire meets its upper or lower end. The wires at a node spread along its
/// border in the order in which they leave, and those of one bundle meet it together.
fn attach(scope: &Scope, grid: &Grid, x: &[i32], end: usize) -> Vec<i32> {
    let pin = |wire: u32, inward: usize| {
        let pins = &grid.tracks[wire as usize].pins;
        pins[if end == UP { inward } else { pins.len() - 1 - inward }]
    };
    let across = |pin: Pin| x[pin.cell as usize] + pin.offset;
    let mut meets: Vec<i32> = (0..scope.wires.len() as u32).map(|wire| across(pin(wire, 0))).collect();
    let at_nodes = scope.wires.iter().zip(0..).filter_map(|(wire, number)| match [wire.upper, wire.lower][end] {
        End::Item { item, port: None } => Some((item, number)),
        _ => None,
    });
    let at_node = Lists::new(scope.items.len(), at_nodes);

    // By bundle: where its wires head and where they would meet the node, both summed, and how many they are.
    let mut sums = vec![[0i64; 3]; scope.wires.len()];
    let mut meeting = vec![0; scope.wires.len()];
    for node in 0..scope.items.len() as u32 {
        let (middle, wires) = (x[node as usize], at_node.of(node));
        let mut bundles = Vec::new();
        for &number in wires {
            let (bundle, next) = (scope.wires[number as usize].bundle, pin(number, 1));
            let away = if grid.tracks[number as usize].is_bus { 0 } else { across(next) - middle };
            // A wire runs straight if it can: to a fixed point, or half way to a node, which gives way too.
            let wish = match grid.cells[next.cell as usize].width {
                width if width == NODE.x && away.abs() <= 2 * REACH => away / 2,
                width if away.abs() <= if width == LABEL.x { 32 } else { REACH } => away,
                _ => (away / 2).clamp(-64, 64),
            };
            let sum = &mut sums[bundle as usize];
            bundles.extend((sum[2] == 0).then_some(bundle));
            *sum = [sum[0] + i64::from(away), sum[1] + i64::from(wish), sum[2] + 1];
        }
        let mean = |bundle: u32, field: usize| sums[bundle as usize][field] / sums[bundle as usize][2];
        sort(&mut bundles, &|bundle| mean(bundle, 0));

        let gap = (2 * REACH / bundles.len().max(1) as i32).min(20);
        let starts =
            ascending(bundles.iter().zip(0..).map(|(&bundle, index)| (mean(bundle, 1) - index * i64::from(gap), 1)));
        let latest = REACH - gap * (bundles.len() as i32 - 1);
        for ((&bundle, start), index) in bundles.iter().zip(starts).zip(0..) {
            meeting[bundle as usize] = middle + start.min(latest).max(-REACH) + index * gap;
            sums[bundle as usize] = [0; 3];
        }
        wires.iter().for_each(|&wire| meets[wire as usize] = meeting[scope.wires[wire as usize].bundle as usize]);
    }
    meets
}
