//! Both ends of the conversation between the page and its worker, without the browser.
//!
//! The page holds the user's text in a [`Project`], so that the worker can die at any moment and
//! lose nothing. Its [`Outbox`] decides what to send next, and the worker's [`Server`] answers.
//! Only `Server` reaches the engine, which therefore stays out of the page's download.

pub mod archive;
pub mod diff;
mod document;
pub mod manual;
mod outbox;
mod project;
mod protocol;
mod server;
pub mod tree;

pub use document::Document;
pub use outbox::{Outbox, Received};
pub use project::{Project, clean_path, decode_file, is_wanted};
pub use protocol::{Analysis, Preview, Request, Response, Splice, Update, Wish};
pub use server::Server;
