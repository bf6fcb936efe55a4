//! The loops that Terraform refuses.

use super::{Cause, Edge, Graph};
use crate::sorting::Arrange;

/// Edges looked at while searching one tangle for a shorter loop than the first found.
const EFFORT: usize = 2_000_000;

impl Graph {
    /// The shortest loop of each tangle. A loop that needs a module out of view to close is none.
    pub fn cycles(&self) -> Vec<Vec<&Edge>> {
        let mut cycles = Vec::new();
        for tangle in &self.tangles {
            let mut starts = tangle.clone();
            starts.arrange();
            let spent = std::cell::Cell::new(0);
            let certain = |edge: &Edge| {
                spent.set(spent.get() + 1);
                edge.cause != Cause::Possible
            };
            let loops = starts
                .into_iter()
                .take_while(|_| spent.get() < EFFORT)
                .filter_map(|start| self.chain_by(start, start, certain));
            cycles.extend(loops.min_by_key(Vec::len));
        }
        cycles
    }

    /// How many nodes lie on some loop, those through modules out of view included.
    pub fn tangled(&self) -> usize {
        self.tangles.iter().map(Vec::len).sum()
    }
}
