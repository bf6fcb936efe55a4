//! How far across does each cell stand?
//!
//! Each row in turn moves as near to its neighbours as its order and spacing allow. Empty strips are
//! then closed, and wires are pulled straight where there is room.

use super::grid::{Cell, DOWN, Grid, Pin, UP};
use super::{LABEL, NODE};
use crate::diagram::digraph::{Sets, sorted};

/// The middle of each cell. The leftmost border of any is at zero.
pub fn place(grid: &Grid, wrapped: bool) -> Vec<i32> {
    let mut x = vec![0; grid.cells.len()];
    for row in &grid.rows {
        let offsets = offsets(grid, row);
        // Wrapped rows start flush left, so that they form columns.
        let start = row.first().map_or(0, |&first| grid.cells[first as usize].width / 2);
        let start = if wrapped { start } else { -offsets.last().unwrap_or(&0) / 2 };
        row.iter().zip(offsets).for_each(|(&cell, offset)| x[cell as usize] = start + offset);
    }
    if !grid.steps.is_empty() {
        // Unchecked, a wrapped scope would spread until wrapping had gained nothing.
        let bounds = wrapped.then(|| extent(grid, &x));
        let count = grid.rows.len();
        for pass in 0..if grid.steps.len() > 100_000 { 2 } else { 12 } {
            let sides: &[usize] = if pass < 4 { &[pass % 2] } else { &[UP, DOWN] };
            for row in (0..count).map(|row| if pass % 2 == UP { row } else { count - 1 - row }) {
                settle(grid, &grid.rows[row], sides, bounds, &mut x);
            }
        }
        close_strips(grid, &mut x);
        straighten(grid, &mut x);
    }
    let (left, _) = extent(grid, &x);
    x.iter().map(|x| x - left).collect()
}

/// The left border of the leftmost cell, and the right border of the rightmost.
pub fn extent(grid: &Grid, x: &[i32]) -> (i32, i32) {
    let borders = grid.cells.iter().zip(x).map(|(cell, x)| (x - cell.width / 2, x - cell.width / 2 + cell.width));
    borders.fold((i32::MAX, i32::MIN), |(left, right), cell| (left.min(cell.0), right.max(cell.1)))
}

/// The least distance between the middles of two neighbours.
fn spacing(a: &Cell, b: &Cell) -> i32 {
    let gap = match (a.width.min(b.width), a.height.max(b.height)) {
        (0, 0) => 12,
        (0, _) => 20,
        (_, height) if height > NODE.y => 56,
        _ => 28,
    };
    (a.width + b.width + 1) / 2 + gap
}

/// How far each cell of a tightly packed row is from the first.
fn offsets(grid: &Grid, row: &[u32]) -> Vec<i32> {
    let mut offsets = vec![0; row.len()];
    for index in 1..row.len() {
        offsets[index] =
            offsets[index - 1] + spacing(&grid.cells[row[index - 1] as usize], &grid.cells[row[index] as usize]);
    }
    offsets
}

fn settle(grid: &Grid, row: &[u32], sides: &[usize], bounds: Option<(i32, i32)>, x: &mut [i32]) {
    let (Some(&first), Some(&last)) = (row.first(), row.last()) else { return };
    let offsets = offsets(grid, row);
    let wishes = row.iter().zip(&offsets).map(|(&cell, &offset)| {
        let (mut sum, mut weight) = (i64::from(x[cell as usize]), 1);
        for &side in sides {
            for step in grid.steps_of(cell, side) {
                let (far, near) = (step.pins[side], step.pins[1 - side]);
                let is_thin = |cell: u32| grid.cells[cell as usize].width == 0;
                let pull = step.pull << (2 * u8::from(is_thin(cell) && is_thin(far.cell)));
                sum += pull * i64::from(x[far.cell as usize] + far.offset - near.offset);
                weight += pull;
            }
        }
        (sum - weight * i64::from(offset), weight)
    });
    let (low, high) = bounds.map_or((i32::MIN, i32::MAX), |(left, right)| {
        let half = |cell: u32| grid.cells[cell as usize].width / 2;
        (left + half(first), right - half(last) - offsets[row.len() - 1])
    });
    for ((&cell, offset), start) in row.iter().zip(&offsets).zip(ascending(wishes)) {
        x[cell as usize] = start.min(high).max(low) + offset;
    }
}

/// The ascending values nearest to some wishes, each given as a weighted value and its weight.
pub fn ascending(wishes: impl Iterator<Item = (i64, i64)>) -> Vec<i32> {
    let mut pools: Vec<(i64, i64, usize)> = Vec::new();
    for (sum, weight) in wishes {
        let mut pool = (sum, weight, 1);
        while let Some(before) = pools.pop_if(|before| before.0.div_euclid(before.1) > pool.0.div_euclid(pool.1)) {
            pool = (pool.0 + before.0, pool.1 + before.1, pool.2 + before.2);
        }
        pools.push(pool);
    }
    pools
        .into_iter()
        .flat_map(|(sum, weight, count)| std::iter::repeat_n(sum.div_euclid(weight) as i32, count))
        .collect()
}

/// Narrows every vertical strip in which no cell stands.
fn close_strips(grid: &Grid, x: &mut [i32]) {
    let half = |cell: u32| grid.cells[cell as usize].width / 2;
    let (mut reached, mut closed) = (None, 0);
    for cell in sorted(x.len(), &|cell| (x[cell as usize] - half(cell)).into()) {
        let middle = x[cell as usize];
        closed += reached.map_or(0, |reached: i32| (middle - half(cell) - reached - 58).max(0));
        reached = reached.max(Some(middle + half(cell)));
        x[cell as usize] -= closed;
    }
}

/// Joins cells into vertical runs: first the crossings of one wire, then cells that have only each other.
fn straighten(grid: &Grid, x: &mut [i32]) {
    let mut beside = vec![[None; 2]; x.len()];
    for pair in grid.rows.iter().flat_map(|row| row.windows(2)) {
        beside[pair[0] as usize][1] = Some(pair[1] as usize);
        beside[pair[1] as usize][0] = Some(pair[0] as usize);
    }
    let mut runs = Sets::new(x.len());
    let mut joined: Vec<[Option<u32>; 2]> = vec![[None; 2]; x.len()];
    let is_thin = |cell: u32| grid.cells[cell as usize].width == 0;
    let thick_ends = |step: u32| grid.steps[step as usize].pins.iter().filter(|pin| !is_thin(pin.cell)).count();

    for number in sorted(grid.steps.len(), &|step| thick_ends(step) as i64) {
        let pins = grid.steps[number as usize].pins;
        let is_free = |end: usize| {
            let (cell, side) = (pins[end].cell, 1 - end);
            joined[cell as usize][side].is_none() && (is_thin(cell) || grid.sides[side].of(cell).len() == 1)
        };
        // The labels of a loop hold its two halves apart, and stay where they are.
        let beside_label =
            |cell: u32| beside[cell as usize].iter().flatten().any(|&other| grid.cells[other].width == LABEL.x);
        let in_loop = |pin: &Pin| grid.cells[pin.cell as usize].width == LABEL.x && beside_label(pin.cell);
        if !is_free(UP) || !is_free(DOWN) || pins.iter().any(in_loop) {
            continue;
        }
        // The cells that move with one end, and how far they can go towards the other.
        let run = |end: usize| {
            std::iter::successors(Some(pins[end].cell), |&cell| joined[cell as usize][end]).collect::<Vec<_>>()
        };
        let reach = |end: usize, wanted: i32, x: &[i32]| {
            // A long run stays put, so that a chain takes linear time.
            if wanted == 0 || runs.size(pins[end].cell) > 40 {
                return (Vec::new(), 0);
            }
            let cells = run(end);
            let room = cells.iter().filter_map(|&cell| {
                let (cell, other) = (cell as usize, beside[cell as usize][usize::from(wanted > 0)]?);
                Some((x[other] - x[cell]).abs() - spacing(&grid.cells[cell], &grid.cells[other]))
            });
            let distance = room.fold(wanted.abs(), i32::min).max(0);
            (cells, distance * wanted.signum())
        };
        let apart = x[pins[UP].cell as usize] + pins[UP].offset - x[pins[DOWN].cell as usize] - pins[DOWN].offset;
        let (first, sign) = if is_thin(pins[UP].cell) && !is_thin(pins[DOWN].cell) { (UP, -1) } else { (DOWN, 1) };
        let one = reach(first, sign * apart, x);
        let other = reach(1 - first, one.1 - sign * apart, x);
        if one.1 - other.1 == sign * apart && (thick_ends(number) == 0 || apart.abs() <= NODE.x / 2) {
            for (cells, distance) in [one, other] {
                cells.iter().for_each(|&cell| x[cell as usize] += distance);
            }
            joined[pins[UP].cell as usize][DOWN] = Some(pins[DOWN].cell);
            joined[pins[DOWN].cell as usize][UP] = Some(pins[UP].cell);
            runs.join(pins[UP].cell, pins[DOWN].cell);
        }
    }
}
