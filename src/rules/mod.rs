//! The rules: one file for each, asking questions of the layers below and proposing remedies.

mod analysis;
mod finding;
mod remedy;

pub use analysis::{Analysis, Results};
pub use finding::{Finding, Party};
pub use remedy::{Intent, Referent, Remedy};
