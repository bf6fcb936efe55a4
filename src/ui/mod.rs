//! The page.
//!
//! [`app::App`] is the one shared state. Components read its signals and call its methods, and
//! never analyse: the worker does. The user's text reaches the document only as text.

mod address;
mod app;
mod assumptions;
mod browser;
mod changes;
mod client;
mod code;
mod dialogs;
mod draft;
mod editor;
mod embed;
mod examples;
mod exports;
mod finding;
mod findings;
pub mod graph;
mod header;
mod import;
mod layout;
mod preview;
mod selection;
mod share;
mod tree;
mod widgets;

use leptos::prelude::*;

/// Shows the page.
pub fn start() {
    crate::port::log_panics();
    mount_to_body(|| {
        let app = app::State::create();
        app.start_worker();
        app.follow_theme();
        app.open_first();
        embed::connect(app);
        view! { <layout::Page app /> }
    });
}
