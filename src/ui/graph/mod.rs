//! The graph pane: the picture, and the ways to move through it and question it.
//!
//! It lays nothing out and analyses nothing. It changes the [`View`], and is given a [`Diagram`].

mod camera;
mod download;
mod finder;
mod follow;
mod input;
mod inspector;
mod outline;
mod overlays;
mod stage;
mod toolbar;

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::widgets::flag;
use crate::diagram::{Diagram, View};
use crate::export::svg::Palette;
use crate::export::text::visible;
use crate::report::{Declined, Place, Step};
use camera::Camera;

const PALETTE: Palette = Palette {
    background: "var(--bg)",
    surface: "var(--bg-raised)",
    frame: "var(--graph-frame)",
    border: "var(--border-strong)",
    text: "var(--text)",
    muted: "var(--text-muted)",
    edge: "var(--graph-edge)",
    quiet: "var(--graph-quiet)",
    accent: "var(--accent)",
    severities: [
        ("var(--error)", "var(--error-bg)"),
        ("var(--warning)", "var(--warning-bg)"),
        ("var(--note)", "var(--note-bg)"),
    ],
};

/// What the pane asks of the engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    /// Why does `from` wait for `to`? Answered with [`Answer::Chain`].
    Why { from: String, to: String },
    /// Make `from` wait for `to`. The page offers the rewrite, or answers with [`Answer::Refused`].
    WaitFor { from: String, to: String },
}

/// The engine's answer to the latest [`Question`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// `None` where the one does not wait for the other.
    Chain(Option<Vec<Step>>),
    Refused(Declined),
}

/// The graph with its controls. It fills its parent, and makes the SVG, PNG, Mermaid and DOT exports itself.
#[component]
pub fn GraphPane(
    #[prop(into)] diagram: Signal<Arc<Diagram>>,
    /// The pane changes it, and expects a new `diagram` in return.
    view: RwSignal<View>,
    /// The address of a node or module.
    #[prop(into)]
    selected: Signal<Option<String>>,
    /// An index into the findings that `diagram` was drawn with.
    #[prop(into)]
    selected_finding: Signal<Option<usize>>,
    /// The user chose a node or module, or cleared the selection.
    on_select: Callback<Option<String>>,
    /// The user chose a badge or a marked edge.
    on_select_finding: Callback<usize>,
    /// The user chose a line of a chain, to see it in the editor.
    on_show: Callback<Place>,
    /// Names a place, as `main.tf:12`.
    locate: Callback<Place, String>,
    /// Something failed, and the user should be told this sentence.
    on_problem: Callback<String>,
    on_ask: Callback<Question>,
    /// The pane clears it when it asks again or the user dismisses it.
    answer: RwSignal<Option<Answer>>,
    /// Inside another page: a plain wheel or one finger scrolls that page.
    #[prop(into, optional)]
    embedded: Signal<bool>,
    /// The text cannot be edited, so "make A wait for B" is not offered.
    #[prop(into, optional)]
    readonly: Signal<bool>,
) -> impl IntoView {
    let pane: Pane = Box::leak(Box::new(State {
        diagram,
        view,
        selected,
        selected_finding,
        on_select,
        on_select_finding,
        on_show,
        locate,
        on_problem,
        on_ask,
        answer,
        embedded,
        readonly,
        stage: NodeRef::new(),
        camera: RwSignal::default(),
        fitted: StoredValue::new(true),
        gliding: StoredValue::default(),
        gesture: StoredValue::default(),
        clicked: StoredValue::default(),
        awaited: StoredValue::default(),
        question: RwSignal::default(),
        outlined: RwSignal::default(),
    }));
    follow::follow(pane);
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !event.default_prevented() && untrack(|| pane.dismiss()) {
            event.prevent_default();
        }
    };
    view! {
        <div class=move || if embedded.get() { "graph embedded" } else { "graph" } on:keydown=on_key>
            {toolbar::toolbar(pane)}
            {overlays::notices(pane)}
            <div class="graph-body">
                {stage::stage(pane)}
                {move || pane.outlined.get().then(|| outline::outline(pane))}
                {inspector::inspector(pane)}
                {overlays::legend(pane)}
                {overlays::navigator(pane)}
            </div>
        </div>
    }
}

/// The pane lives as long as the page, so a handle to it is one pointer.
type Pane = &'static State;

/// The props, then the pane's own state. Its methods are in the modules named for what they do.
struct State {
    diagram: Signal<Arc<Diagram>>,
    view: RwSignal<View>,
    selected: Signal<Option<String>>,
    selected_finding: Signal<Option<usize>>,
    on_select: Callback<Option<String>>,
    on_select_finding: Callback<usize>,
    on_show: Callback<Place>,
    locate: Callback<Place, String>,
    on_problem: Callback<String>,
    on_ask: Callback<Question>,
    answer: RwSignal<Option<Answer>>,
    embedded: Signal<bool>,
    readonly: Signal<bool>,

    stage: NodeRef<html::Div>,
    camera: RwSignal<Camera>,
    /// The camera has not moved since it last showed the whole picture.
    fitted: StoredValue<bool>,
    /// The camera's latest move is animated.
    gliding: StoredValue<bool>,
    gesture: StoredValue<input::Gesture>,
    /// The address that a click in the picture has just selected.
    clicked: StoredValue<Option<String>>,
    /// Addresses to bring into view when the next diagram comes.
    awaited: StoredValue<Vec<String>>,
    /// Its `to` is empty while the user is choosing.
    question: RwSignal<Option<Question>>,
    outlined: RwSignal<bool>,
}

/// A button that is on or off.
fn switch(label: &'static str, is_on: impl Fn() -> bool + Send + 'static, action: impl Fn() + 'static) -> AnyView {
    fn build(label: &'static str, is_on: Box<dyn Fn() -> bool + Send>, action: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class="button quiet" aria-pressed=move || flag(is_on()) on:click=move |_| action()>{label}</button> }.into_any()
    }
    build(label, Box::new(is_on), Box::new(action))
}

/// The user's text, with its control characters as signs.
fn shown(text: &str) -> String {
    visible(text).into_owned()
}
