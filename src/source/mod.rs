//! The user's text, and places in it: which parts are code, which prose, and which a pasted log.
//!
//! Nothing here parses HCL. It only finds where blocks begin and end, so that each can be parsed
//! alone and one bad block cannot hide the rest.

pub mod lexer;
pub mod log;
mod paste;
pub mod path;
pub mod secrets;
mod sniff;
mod span;
mod workspace;

pub use paste::{Header, Piece, PieceKind, Split, header, split};
pub use sniff::not_terraform;
pub use span::{LineIndex, Span, line_around};
pub use workspace::{File, Kind, Refusal, Settings, Workspace, limits};
