//! Operations on the user's text, and whether two remedies' operations can be made at once.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::source::Span;

/// A `block` is named by any span that starts where it does. Text is indented when it is written.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Replace {
        at: Span,
        text: String,
    },
    /// Take out an argument or a block with its lines. `keep` is written in its place.
    Remove {
        at: Span,
        keep: Vec<String>,
    },
    /// Take an element out of a list.
    RemoveItem {
        item: Span,
    },
    AddItem {
        after: Span,
        item: String,
    },
    Set {
        block: Span,
        path: String,
        value: String,
    },
    Append {
        block: Span,
        path: String,
        item: String,
    },
    Nested {
        block: Span,
        text: String,
    },
    /// A top-level block, after the one that holds a position.
    After {
        anchor: Span,
        text: String,
    },
    /// A top-level block, before the one that holds a position.
    Before {
        anchor: Span,
        text: String,
    },
}

impl Op {
    /// The text that it needs to be left alone: all that it replaces, or the point that it adds to.
    pub fn footprint(&self) -> Span {
        match self {
            Self::Replace { at, .. } | Self::Remove { at, .. } | Self::RemoveItem { item: at } => *at,
            Self::AddItem { after: at, .. }
            | Self::Set { block: at, .. }
            | Self::Append { block: at, .. }
            | Self::Nested { block: at, .. } => at.until(at.start),
            Self::After { anchor, .. } | Self::Before { anchor, .. } => anchor.until(anchor.start),
        }
    }
}

/// The operations of several remedies.
#[derive(Default)]
pub(super) struct Batch {
    pub ops: Vec<Op>,
    seen: FxHashSet<Op>,
    /// The furthest end of the footprints that start at each position.
    taken: BTreeMap<(u32, u32), u32>,
}

impl Batch {
    /// Adds a remedy's operations, unless one would disturb another remedy's. The same operation is made once.
    pub fn admit(&mut self, ops: &[Op]) -> bool {
        let disturbs = |op: &Op| {
            let Span { file, start, end } = op.footprint();
            let before =
                self.taken.range((file, 0)..=(file, start)).next_back().is_some_and(|(_, &other)| other > start);
            before || self.taken.range((file, start)..(file, end)).next().is_some()
        };
        if ops.iter().any(|op| !self.seen.contains(op) && disturbs(op)) {
            return false;
        }
        for op in ops {
            if self.seen.insert(op.clone()) {
                let Span { file, start, end } = op.footprint();
                self.taken.entry((file, start)).and_modify(|other| *other = end.max(*other)).or_insert(end);
                self.ops.push(op.clone());
            }
        }
        true
    }
}
