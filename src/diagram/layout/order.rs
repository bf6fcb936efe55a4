//! In which order do the cells of each row cross the fewest wires?
//!
//! Barycentre sweeps with swaps of neighbours, from several starts. The starts are pseudo-random
//! from a fixed seed, so the result depends on the grid alone.

use super::grid::{DOWN, Grid, Pin, UP};
use crate::diagram::digraph::{sort, sorted};

/// The span of sort keys that one cell takes, so that its ports sort within it.
const SLOT: i64 = 1 << 10;
/// Weighing a swap takes the product of two cells' steps. Past this it is not worth the time.
const DEAREST_SWAP: usize = 256;

pub fn untangle(grid: &mut Grid, thorough: bool) {
    let mut order = Order { rows: std::mem::take(&mut grid.rows), position: vec![0; grid.cells.len()], grid, seed: 1 };
    order.renumber();
    let mut best = (order.crossings(), order.rows.clone());
    let starts = if thorough { (6000 / order.grid.steps.len().max(1)).clamp(2, 40) } else { 2 };
    // A huge tangle stays one however long it is worked on.
    let sweeps = (200_000 / order.grid.steps.len().max(1)).min(12);
    for start in 0..starts {
        if best.0 == 0 || (start > 0 && order.grid.steps.len() > 2000) {
            break;
        }
        order.restart(start);
        if sweeps == 0 {
            order.sweep(UP);
            best.1 = std::mem::take(&mut order.rows);
        }
        let (mut least, mut idle) = (u64::MAX, 0);
        for sweep in 0..sweeps {
            order.sweep((start + sweep) % 2);
            order.swap_neighbours(sweep % 4 >= 2);
            let crossings = order.crossings();
            if crossings < best.0 {
                best = (crossings, order.rows.clone());
            }
            idle = if crossings < least { 0 } else { idle + 1 };
            least = least.min(crossings);
            if least == 0 || idle > if thorough { 3 } else { 1 } {
                break;
            }
        }
    }
    grid.rows = best.1;
}

struct Order<'a> {
    grid: &'a Grid,
    rows: Vec<Vec<u32>>,
    position: Vec<u32>,
    seed: u32,
}

impl Order<'_> {
    fn renumber(&mut self) {
        (0..self.rows.len()).for_each(|row| self.renumber_row(row));
    }

    fn renumber_row(&mut self, row: usize) {
        self.rows[row].iter().zip(0..).for_each(|(&cell, position)| self.position[cell as usize] = position);
    }

    fn key(&self, pin: Pin) -> i64 {
        let middle = i64::from(self.position[pin.cell as usize]) * SLOT + SLOT / 2;
        match pin.offset {
            0 => middle,
            offset => middle + i64::from(offset) * (SLOT - 2) / i64::from(self.grid.cells[pin.cell as usize].width),
        }
    }

    fn random(&mut self) -> usize {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.seed >> 8) as usize
    }

    /// Fills the rows in the order of a depth-first walk, which keeps connected cells together.
    /// The first walk follows the text; later ones take random turns.
    fn restart(&mut self, start: usize) {
        let grid = self.grid;
        self.rows.iter_mut().for_each(Vec::clear);
        let mut seen = vec![false; grid.cells.len()];
        let mut pending: Vec<u32> = (0..grid.cells.len() as u32).rev().collect();
        let mut fresh = 0;
        loop {
            if start > 0 && fresh < pending.len() {
                let (pick, last) = (fresh + self.random() % (pending.len() - fresh), pending.len() - 1);
                pending.swap(pick, last);
            }
            let Some(cell) = pending.pop() else { break };
            fresh = pending.len();
            if !std::mem::replace(&mut seen[cell as usize], true) {
                self.rows[grid.cells[cell as usize].row as usize].push(cell);
                for side in [UP, DOWN] {
                    pending.extend(
                        grid.steps_of(cell, side).map(|step| step.pins[side].cell).filter(|&far| !seen[far as usize]),
                    );
                }
                pending[fresh..].reverse();
            }
        }
        self.renumber();
    }

    /// Sorts each row by where its neighbours on one side stand. A cell with none keeps its place.
    fn sweep(&mut self, side: usize) {
        let count = self.rows.len();
        for row in (1..count).map(|row| if side == UP { row } else { count - 1 - row }) {
            let degree = |cell: u32| self.grid.sides[side].of(cell).len() as i64;
            let mut movers: Vec<u32> = self.rows[row].iter().copied().filter(|&cell| degree(cell) > 0).collect();
            sort(&mut movers, &|cell| {
                self.grid.steps_of(cell, side).map(|step| self.key(step.pins[side])).sum::<i64>() / degree(cell)
            });
            self.rows[row]
                .iter_mut()
                .filter(|cell| degree(**cell) > 0)
                .zip(movers)
                .for_each(|(slot, cell)| *slot = cell);
            self.renumber_row(row);
        }
    }

    /// Swaps neighbours while that helps. Swapping on a tie too can lead out of a dead end.
    fn swap_neighbours(&mut self, on_ties: bool) {
        for _ in 0..4 {
            let mut helped = false;
            for row in 0..self.rows.len() {
                for right in 1..self.rows[row].len() {
                    let (a, b) = (self.rows[row][right - 1], self.rows[row][right]);
                    let (now, swapped) = self.pair_crossings(a, b);
                    if swapped < now || (on_ties && now > 0 && swapped == now) {
                        helped |= swapped < now;
                        self.rows[row].swap(right - 1, right);
                        self.position.swap(a as usize, b as usize);
                    }
                }
            }
            if !helped {
                break;
            }
        }
    }

    /// Crossings between the steps of two cells with `a` on the left, and with `a` on the right.
    fn pair_crossings(&self, a: u32, b: u32) -> (u32, u32) {
        let (mut now, mut swapped) = (0, 0);
        for side in [UP, DOWN] {
            if self.grid.sides[side].of(a).len() * self.grid.sides[side].of(b).len() > DEAREST_SWAP {
                return (0, 0);
            }
            for left in self.grid.steps_of(a, side).map(|step| self.key(step.pins[side])) {
                for right in self.grid.steps_of(b, side).map(|step| self.key(step.pins[side])) {
                    now += u32::from(left > right);
                    swapped += u32::from(left < right);
                }
            }
        }
        (now, swapped)
    }

    /// Counts, in each channel, the pairs of steps whose ends are in opposite orders.
    fn crossings(&self) -> u64 {
        let mut total = 0;
        let mut ends = Vec::new();
        for row in &self.rows {
            ends.clear();
            let steps = row.iter().flat_map(|&cell| self.grid.steps_of(cell, DOWN));
            ends.extend(steps.map(|step| step.pins.map(|pin| self.key(pin))));
            let mut lower: Vec<i64> =
                sorted(ends.len(), &|step| ends[step as usize][UP] << 32 | ends[step as usize][DOWN])
                    .iter()
                    .map(|&step| ends[step as usize][DOWN])
                    .collect();
            total += inversions(&mut lower, &mut Vec::new());
        }
        total
    }
}

/// Sorts by merging, and counts the pairs that were out of order.
fn inversions(keys: &mut [i64], spare: &mut Vec<i64>) -> u64 {
    if keys.is_sorted() {
        return 0;
    }
    let middle = keys.len() / 2;
    let mut count = inversions(&mut keys[..middle], spare) + inversions(&mut keys[middle..], spare);
    spare.clear();
    spare.extend_from_slice(&keys[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let slot = left + right - middle;
        if right < keys.len() && keys[right] < spare[left] {
            keys[slot] = keys[right];
            right += 1;
            count += (middle - left) as u64;
        } else {
            keys[slot] = spare[left];
            left += 1;
        }
    }
    count
}
