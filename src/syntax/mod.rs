//! Text into trees.
//!
//! Each top-level block is parsed alone by hcl-edit and lowered to a small tree of our own. Parsing
//! always yields a tree: what cannot be read becomes an error beside it. The tree is never printed;
//! edits splice the text by its spans.

mod apart;
mod cache;
mod files;
mod json;
mod lower;
mod mask;
mod parse;
mod tree;

pub use cache::Cache;
pub use files::{Parsed, Unit};
pub use hcl_edit::expr::{BinaryOperator, UnaryOperator};
pub use parse::{Chunk, SyntaxError, parse_expression};
pub use tree::{Attribute, Block, Body, Call, Expr, ExprKind, For, Label, Name, Step, StepKind};
