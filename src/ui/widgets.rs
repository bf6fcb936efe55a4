//! Small parts that several panes use.
//!
//! They are plain functions that take no generic children, so each is compiled once.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent, Node};

use super::app::App;
use super::browser;
use crate::export::text;
use crate::report::{Place, Severity};

/// Outlines on a grid of 16.
pub mod icons {
    pub const ADD: &str = "M8 3v10M3 8h10";
    pub const CHECK: &str = "M3 8.5l3.2 3.2L13 4.5";
    pub const CHEVRON: &str = "M4.5 6.5L8 10l3.5-3.5";
    pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
    pub const ERROR: &str = "M5.3 1.8h5.4l3.5 3.5v5.4l-3.5 3.5H5.3l-3.5-3.5V5.3zM6 6l4 4M10 6l-4 4";
    pub const FILE: &str = "M3.5 1.8h5.7l3.3 3.3v9.1h-9zM9 2v3.3h3.3";
    pub const HELP: &str =
        "M8 1.7a6.3 6.3 0 100 12.6A6.3 6.3 0 008 1.7M6.2 6.4a1.8 1.8 0 112.6 1.6c-.5.3-.8.6-.8 1.1M8 11.3v.1";
    pub const LOCK: &str = "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 015 0v2";
    pub const NOTE: &str = "M8 1.7a6.3 6.3 0 100 12.6A6.3 6.3 0 008 1.7M8 7.5V11M8 5v.1";
    pub const SIDEBAR: &str = "M2 3h12v10H2zM6 3v10";
    pub const SLIDERS: &str = "M2 5h7m3 0h2M2 11h2m3 0h7M10.5 3.2v3.6M5.5 9.2v3.6";
    pub const THEME: &str = "M13.6 9.6A6 6 0 016.4 2.4a6 6 0 107.2 7.2z";
    pub const UNDO: &str = "M5.5 3L2.5 6l3 3M2.8 6h7a3.5 3.5 0 010 7H7";
    pub const WARNING: &str = "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1";
}

pub fn icon(path: &'static str) -> AnyView {
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=path /></svg> }.into_any()
}

pub fn severity_icon(severity: Severity) -> AnyView {
    icon(match severity {
        Severity::Error => icons::ERROR,
        Severity::Warning => icons::WARNING,
        Severity::Note => icons::NOTE,
    })
}

/// Prose in which backticks mark code.
pub fn prose(prose: &str) -> AnyView {
    let piece = |(index, piece): (usize, &str)| {
        let piece = text::visible(piece).into_owned();
        let class = piece.starts_with('-').then_some("flag");
        if index % 2 == 1 { view! { <code class=class>{piece}</code> }.into_any() } else { piece.into_any() }
    };
    prose.split('`').enumerate().map(piece).collect_view().into_any()
}

pub fn button(class: &'static str, label: impl IntoAny, action: impl Fn() + 'static) -> AnyView {
    labelled(class, None, label.into_any(), Box::new(action))
}

/// A button that shows only an icon.
pub fn icon_button(path: &'static str, name: &'static str, action: impl Fn() + 'static) -> AnyView {
    labelled("button quiet square", Some(name), icon(path), Box::new(action))
}

fn labelled(class: &'static str, name: Option<&'static str>, label: AnyView, action: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class aria-label=name title=name on:click=move |_| action()>{label}</button> }
        .into_any()
}

/// A path that loses its start, not its name, where there is no room for all of it.
pub fn tail(path: &str) -> AnyView {
    let path = text::visible(path).into_owned();
    let title = path.clone();
    view! { <span class="tail" title=title><bdi>{path}</bdi></span> }.into_any()
}

/// One line of the user's text, with where it is. Choosing it shows it in the editor.
pub fn excerpt(app: App, place: Place, label: &str) -> AnyView {
    let content = view! {
        <span class="location">{tail(&app.location(place))}</span>
        <code>{text::visible(&app.excerpt(place)).into_owned()}</code>
        <span class="label">{prose(label)}</span>
    };
    view! { <li>{button("excerpt", content, move || app.visit(place))}</li> }.into_any()
}

/// An entry of a [`menu`], with a line about it or its key.
pub fn item(title: &'static str, detail: &'static str, action: impl Fn() + 'static) -> AnyView {
    button("item", view! { <span>{title}</span><small>{detail}</small> }, action)
}

/// A button that opens a list of [`item`]s, which is built each time.
pub fn menu(label: &'static str, items: impl Fn() -> Vec<AnyView> + Send + 'static) -> AnyView {
    menu_of(label, Box::new(items))
}

fn menu_of(label: &'static str, items: Box<dyn Fn() -> Vec<AnyView> + Send>) -> AnyView {
    let is_open = RwSignal::new(false);
    let (root, opener) = (NodeRef::<html::Div>::new(), NodeRef::<html::Button>::new());
    let close = move || {
        is_open.set(false);
        let _ = opener.get_untracked().map(|opener| opener.focus());
    };
    let close_if_outside = move |event: &web_sys::Event| {
        let target = event.target().and_then(|target| target.dyn_into::<Node>().ok());
        if is_open.get_untracked() && !root.get_untracked().is_some_and(|root| root.contains(target.as_ref())) {
            is_open.set(false);
        }
    };
    let listeners = [
        window_event_listener(ev::pointerdown, move |event| close_if_outside(&event)),
        window_event_listener(ev::focusin, move |event| close_if_outside(&event)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let on_key = move |event: KeyboardEvent| {
        let item = browser::closest(&event, ".item");
        let next = match event.key().as_str() {
            "Escape" if is_open.get_untracked() => {
                event.stop_propagation();
                return close();
            }
            "ArrowDown" => {
                item.map_or_else(|| browser::find(".menu .item").map(Into::into), |item| item.next_element_sibling())
            }
            "ArrowUp" => item.and_then(|item| item.previous_element_sibling()),
            _ => return,
        };
        event.prevent_default();
        let _ = next.map(|next| next.unchecked_into::<HtmlElement>().focus());
    };
    let list =
        move || is_open.get().then(|| view! { <div class="items" on:click=move |_| close()>{untrack(&items)}</div> });
    view! {
        <div class="menu" node_ref=root on:keydown=on_key>
            <button
                type="button"
                class="button quiet"
                node_ref=opener
                aria-expanded=move || flag(is_open.get())
                on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
            >
                {label}
                {icon(icons::CHEVRON)}
            </button>
            {list}
        </div>
    }
    .into_any()
}

/// A list whose rows are known by their positions, so that it only ever grows or shrinks at its end.
pub fn numbered(
    count: impl Fn() -> usize + Send + Sync + 'static,
    row: impl Fn(usize) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn list(count: Box<dyn Fn() -> usize + Send>, row: Arc<dyn Fn(usize) -> AnyView + Send + Sync>) -> AnyView {
        view! { <For each=move || 0..count() key=|index| *index children=move |index| row(index) /> }.into_any()
    }
    list(Box::new(count), Arc::new(row))
}

/// A truth value as ARIA spells it.
pub fn flag(value: bool) -> &'static str {
    if value { "true" } else { "false" }
}
