//! The picture: what is in it, where it goes, and how it is exported.

mod content;
mod exports;
mod layout;
mod sketch;
