//! The root variables whose given values a result leans on.

use std::ops::{BitOr, BitOrAssign};

use crate::config::NodeId;

/// The first few; a finding could not usefully list more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Assumed {
    variables: [u32; 5],
    count: u8,
}

impl Assumed {
    pub(super) fn variable(node: NodeId) -> Self {
        Self { variables: [node.0; 5], count: 1 }
    }

    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    pub fn variables(self) -> impl Iterator<Item = NodeId> {
        self.variables.into_iter().take(self.count.into()).map(NodeId)
    }
}

impl BitOrAssign for Assumed {
    fn bitor_assign(&mut self, other: Self) {
        for variable in other.variables() {
            let count = usize::from(self.count);
            if count < self.variables.len() && !self.variables[..count].contains(&variable.0) {
                self.variables[count] = variable.0;
                self.count += 1;
            }
        }
    }
}

impl BitOr for Assumed {
    type Output = Self;

    fn bitor(mut self, other: Self) -> Self {
        self |= other;
        self
    }
}
