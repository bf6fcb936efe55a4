//! In which row does each item of a scope stand?

use super::NODE;
use super::scope::{End, Scope, Wire};
use crate::diagram::digraph::{Lists, Sets, positions, sequence, sorted};

/// A rank narrower than this is never wrapped.
const WIDE: i64 = 2700;
/// About how much room an item needs beside it, and below it.
const GAP: i64 = 48;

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
        let items = Items::new(scope);
        let count = scope.items.len();
        let ranks = items.ranks();

        let area: i64 = (0..count).map(|item| items.width(item) * (i64::from(scope.items[item].height) + GAP)).sum();
        let limit = (area * 7 / 4).isqrt().max(1000);
        let mut widths = vec![0; count];
        (0..count).for_each(|item| widths[ranks[item] as usize] += items.width(item));
        let widest = widths.into_iter().max().unwrap_or(0);

        // Wrapping suits what hangs loosely together. Where it would stretch many wires, wider rows read better.
        let order = if widest > WIDE { items.shelving_order(&ranks) } else { Vec::new() };
        let limits = [limit, limit * 3 / 2, limit * 5 / 2].into_iter().filter(|limit| widest > WIDE.max(limit * 3 / 2));
        let mut wrappings = limits.map(|width| (width, items.shelve(&order, width)));
        let bearable = |shelves: &[u32]| items.length(shelves) <= items.length(&ranks) + count as u64 / 2;
        let wrapping = wrappings.find(|(width, shelves)| {
            bearable(shelves) || scope.items[0].wave.is_some() || (*width > limit * 2 && widest > 5 * WIDE / 2)
        });
        let wrapped = wrapping.is_some();
        let shelves = wrapping.map_or(ranks, |(_, shelves)| shelves);

        // For each shelf in use, whether a label stands above it.
        let mut labelled = vec![None; count];
        shelves.iter().for_each(|&shelf| labelled[shelf as usize] = Some(false));
        for wire in scope.wires.iter().filter(|wire| wire.labelled) {
            if let End::Item { item, .. } = wire.lower {
                labelled[shelves[item as usize] as usize] = Some(true);
            }
        }
        let (mut for_labels, mut row_of_shelf) = (vec![false], Vec::new());
        for labelled in labelled {
            for_labels.extend(labelled.filter(|&labelled| labelled));
            row_of_shelf.push(for_labels.len() as u32);
            for_labels.extend(labelled.map(|_| false));
        }
        for_labels.push(false);
        Self { of_item: shelves.iter().map(|&shelf| row_of_shelf[shelf as usize]).collect(), for_labels, wrapped }
    }

    pub fn count(&self) -> u32 {
        self.for_labels.len() as u32
    }
}

struct Items<'a> {
    scope: &'a Scope,
    /// The wires between items, as `(lower, upper)`.
    wires: Vec<(u32, u32)>,
    above: Lists,
    /// How strongly an item's wires pull it down rather than up.
    pull: Vec<i32>,
    /// Items that are joined other than through a hub.
    kin: Sets,
}

impl<'a> Items<'a> {
    fn new(scope: &'a Scope) -> Self {
        let count = scope.items.len();
        let (mut wires, mut pull, mut kin) = (Vec::new(), vec![0; count], Sets::new(count));
        for wire in &scope.wires {
            let End::Item { item: lower, .. } = wire.lower else { continue };
            let strength = if wire.quiet { 1 } else { 16 };
            pull[lower as usize] -= strength;
            if let End::Item { item: upper, .. } = wire.upper {
                pull[upper as usize] += strength;
                wires.push((lower, upper));
                if !wire.quiet {
                    kin.join(upper, lower);
                }
            }
        }
        Self { scope, above: Lists::new(count, wires.iter().copied()), wires, pull, kin }
    }

    fn width(&self, item: usize) -> i64 {
        i64::from(self.scope.items[item].width) + GAP
    }

    /// How many rows the wires span in all, those of hubs aside.
    fn length(&self, shelves: &[u32]) -> u64 {
        let span = |wire: &Wire| match (wire.upper, wire.lower) {
            (End::Item { item: upper, .. }, End::Item { item: lower, .. }) if !wire.quiet => {
                u64::from(shelves[lower as usize] - shelves[upper as usize])
            }
            _ => 0,
        };
        self.scope.wires.iter().map(span).sum()
    }

    /// Each item below all that it hangs from, and no further from its neighbours than it need be.
    fn ranks(&self) -> Vec<u32> {
        let count = self.scope.items.len();
        let mut ranks = self.shelve(&(0..count as u32).collect::<Vec<_>>(), i64::MAX);
        let below = Lists::new(count, self.wires.iter().map(|&(lower, upper)| (upper, lower)));
        for item in (0..count).rev().filter(|&item| self.pull[item] >= 0 && self.scope.items[item].wave.is_none()) {
            ranks[item] =
                below.of(item as u32).iter().map(|&lower| ranks[lower as usize] - 1).min().unwrap_or(ranks[item]);
        }
        if self.scope.thorough {
            self.tuck_in_loners(&below, &mut ranks);
        }
        ranks
    }

    /// Moves each item with no wire to the narrowest rank, where it widens the picture least.
    fn tuck_in_loners(&self, below: &Lists, ranks: &mut [u32]) {
        let is_loner = |item: usize| {
            self.pull[item] == 0 && below.of(item as u32).is_empty() && self.scope.items[item].wave.is_none()
        };
        let mut widths = vec![0; ranks.iter().max().map_or(0, |&deepest| deepest as usize + 1)];
        (0..ranks.len())
            .filter(|&item| !is_loner(item))
            .for_each(|item| widths[ranks[item] as usize] += self.width(item));
        for (item, rank) in ranks.iter_mut().enumerate().filter(|(item, _)| is_loner(*item)) {
            let narrowest = (0..widths.len()).min_by_key(|&rank| widths[rank]).unwrap_or(0);
            widths[narrowest] += self.width(item);
            *rank = narrowest as u32;
        }
    }

    /// An order that keeps wires short: kin together or, within a wave, near the wave that their wires lead to.
    fn shelving_order(&self, ranks: &[u32]) -> Vec<u32> {
        let count = ranks.len();
        let mut eldest = vec![0; count];
        (0..count as u32).rev().for_each(|item| eldest[self.kin.find(item) as usize] = item);
        let wished = sorted(count, &|item| {
            let rank = i64::from(ranks[item as usize]);
            match self.scope.items[item as usize].wave {
                Some(_) => rank * 3 + i64::from(self.pull[item as usize].signum()),
                None => i64::from(eldest[self.kin.find(item) as usize]) << 32 | rank,
            }
        });
        let place = positions(&wished);
        let wires: Vec<_> =
            self.wires.iter().map(|&(lower, upper)| (place[lower as usize], place[upper as usize])).collect();
        sequence(count, &wires).iter().map(|&place| wished[place as usize]).collect()
    }

    /// Puts each item in turn on the first shelf with room that is below all it hangs from, and below every earlier wave.
    fn shelve(&self, order: &[u32], limit: i64) -> Vec<u32> {
        let mut shelves = vec![0; order.len()];
        let mut used: Vec<i64> = Vec::new();
        let (mut floor, mut wave) = (0, None);
        for item in order.iter().map(|&item| item as usize) {
            if std::mem::replace(&mut wave, self.scope.items[item].wave) != wave {
                floor = used.len();
            }
            let is_full = |shelf: usize, width: i64| used.get(shelf).is_some_and(|used| used + width / 2 > limit);
            while is_full(floor, NODE.x.into()) {
                floor += 1;
            }
            let mut shelf = self
                .above
                .of(item as u32)
                .iter()
                .map(|&upper| shelves[upper as usize] as usize + 1)
                .fold(floor, usize::max);
            while is_full(shelf, self.width(item)) {
                shelf += 1;
            }
            used.resize(used.len().max(shelf + 1), 0);
            used[shelf] += self.width(item);
            shelves[item] = shelf as u32;
        }
        shelves
    }
}
