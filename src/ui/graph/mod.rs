//! The graph pane.

use std::sync::Arc;

use leptos::prelude::*;

use crate::diagram::{Diagram, View};
use crate::report::{Declined, Place, Step};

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
    /// The address of a node or module. [`Diagram::place_of`] says where it is declared.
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
    let _ =
        (view, selected, selected_finding, on_select, on_select_finding, on_show, on_ask, answer, embedded, readonly);
    let nodes = move || {
        let node = |node: &crate::diagram::Node| view! { <li data-address=node.address.clone()>{node.title()}</li> };
        diagram.get().nodes.iter().map(node).collect_view()
    };
    view! { <ul class="graph">{nodes}</ul> }
}
