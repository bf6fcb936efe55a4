//! What an expression is worth, as far as the text alone can tell.
//!
//! A value is known, or symbolic: an unset variable or a computed attribute is a symbol that equals
//! itself and nothing else. What cannot be known is never guessed. Evaluation is lazy, remembers
//! which root variables it leaned on, and has a work budget past which every value is unknown.
//!
//! Nothing here knows the graph or Azure.

mod assumed;
mod compare;
mod convert;
mod evaluator;
mod expr;
mod functions;
mod instances;
mod object;
mod operators;
mod probe;
mod render;
mod unify;
mod value;

pub use assumed::Assumed;
pub use compare::Likeness;
pub use evaluator::{Env, Evaluator, Origin};
pub use instances::{Instance, InstanceId};
pub use object::{Arg, Object};
pub use render::quote;
pub use value::{Term, Value};
