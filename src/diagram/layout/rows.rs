//! In which row does each item of a scope stand?

use super::scope::{End, Scope};
use crate::diagram::digraph::{Lists, sort};

/// A rank narrower than this is never wrapped.
const WIDE: i64 = 3400;

pub struct Rows {
    /// The row of each item. Row 0 is the scope's top border, and the last row is its bottom border.
    pub of_item: Vec<u32>,
    /// Whether each row is one that holds only labels.
    pub for_labels: Vec<bool>,
    /// Some rank was too wide for one row.
    pub wrapped: bool,
}

impl Rows {
    pub fn new(scope: &Scope) -> Self {
        let count = scope.items.len();
        // For each item, how strongly its wires pull it down rather than up.
        let (mut pull, mut labelled, mut inner) = (vec![0i32; count], vec![false; count], Vec::new());
        for wire in &scope.wires {
            let strength = if wire.quiet { 1 } else { 16 };
            if let End::Item { item: lower, .. } = wire.lower {
                pull[lower as usize] -= strength;
                labelled[lower as usize] |= wire.labelled;
                if let End::Item { item: upper, .. } = wire.upper {
                    pull[upper as usize] += strength;
                    inner.push((upper, lower));
                }
            }
        }
        let ranks = ranks(scope, &inner, &pull);
        let by_rank = Lists::new(count, ranks.iter().copied().zip(0..));

        let width = |item: u32| i64::from(scope.items[item as usize].width) + 32;
        let height = |item: u32| i64::from(scope.items[item as usize].height) + 56;
        let area: i64 = (0..count as u32).map(|item| width(item) * height(item)).sum();
        let limit = (area * 3 / 2).isqrt().max(1000);

        let mut rows = Self { of_item: vec![0; count], for_labels: vec![false], wrapped: false };
        for mut items in (0..count as u32).map(|rank| by_rank.of(rank).to_vec()).filter(|items| !items.is_empty()) {
            let wraps = items.iter().map(|&item| width(item)).sum::<i64>() > WIDE.max(limit * 3 / 2);
            if wraps {
                rows.wrapped = true;
                // Keep wires short, and shelve items of like height together.
                sort(&mut items, &|item| (i64::from(pull[item as usize] / 12).signum() << 32) + height(item) / 200);
            }
            let mut rest = &items[..];
            while !rest.is_empty() {
                let mut used = 0;
                let fits = |&&item: &&u32| {
                    used += width(item);
                    !wraps || used - width(item) / 2 <= limit
                };
                let row;
                (row, rest) = rest.split_at(rest.iter().take_while(fits).count().max(1));
                if row.iter().any(|&item| labelled[item as usize]) {
                    rows.for_labels.push(true);
                }
                row.iter().for_each(|&item| rows.of_item[item as usize] = rows.for_labels.len() as u32);
                rows.for_labels.push(false);
            }
        }
        rows.for_labels.push(false);
        rows
    }

    pub fn count(&self) -> u32 {
        self.for_labels.len() as u32
    }
}

/// Each item below all that it hangs from, and no further from its neighbours than it need be.
fn ranks(scope: &Scope, wires: &[(u32, u32)], pull: &[i32]) -> Vec<u32> {
    let count = scope.items.len();
    let above = Lists::new(count, wires.iter().map(|&(upper, lower)| (lower, upper)));
    let mut ranks = vec![0; count];
    let (mut floor, mut deepest) = (0, 0);
    for item in 0..count {
        if item > 0 && scope.items[item].wave != scope.items[item - 1].wave {
            floor = deepest + 1;
        }
        ranks[item] = above.of(item as u32).iter().map(|&upper| ranks[upper as usize] + 1).fold(floor, u32::max);
        deepest = deepest.max(ranks[item]);
    }

    let below = Lists::new(count, wires.iter().copied());
    for item in (0..count).rev().filter(|&item| pull[item] >= 0 && scope.items[item].wave.is_none()) {
        ranks[item] = below.of(item as u32).iter().map(|&lower| ranks[lower as usize] - 1).min().unwrap_or(ranks[item]);
    }
    ranks
}
