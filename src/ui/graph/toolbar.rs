//! The controls above the picture: the view, search and export.

use leptos::prelude::*;

use super::download::{self, Format};
use super::finder::finder;
use super::{Pane, switch};
use crate::diagram::{Folding, Form, Mode, View};
use crate::ui::browser;
use crate::ui::widgets::{flag, icon, icons, item, menu};

pub fn toolbar(pane: Pane) -> AnyView {
    let mode = |label, mode| {
        switch(label, move || pane.view.read().mode == mode, move || pane.change_view(&|view| view.mode = mode))
    };
    let found = |pane: Pane, address: String| {
        pane.reveal(std::slice::from_ref(&address));
        pane.select(Some(address));
        browser::focus_soon(".graph-stage");
    };
    let export = move |title, detail, format| item(title, detail, move || download::save(pane, format));
    let exports = move || {
        vec![
            export("SVG", "Survives a docs portal's sanitiser", Format::Svg),
            export("PNG", "For chat and slides", Format::Png),
            export("Mermaid", "For Markdown on GitHub or GitLab", Format::Mermaid),
            export("DOT", "For Graphviz", Format::Dot),
        ]
    };
    view! {
        <div class="toolbar graph-toolbar">
            <div class="graph-switches" role="group" aria-label="Arrangement">
                {mode("Dependencies", Mode::Graph)}
                {mode("Apply order", Mode::ApplyOrder)}
            </div>
            {finder(pane, "graph-search", "Search the graph", found)}
            <div class="graph-menus">
                {switch("Outline", move || pane.outlined.get(), move || pane.outlined.set(!pane.outlined.get_untracked()))}
                {menu("Show", move || options(pane))}
                {menu("Save graph", exports)}
            </div>
        </div>
    }
    .into_any()
}

fn options(pane: Pane) -> Vec<AnyView> {
    let toggle = |title: &'static str, detail: &'static str, field: fn(&mut View) -> &mut bool| {
        let is_on = *field(&mut pane.view.get());
        view! {
            <button type="button" class="item graph-check" aria-pressed=flag(is_on) on:click=move |_| pane.change_view(&|view| *field(view) = !is_on)>
                {icon(icons::CHECK)}
                <span>{title}</span>
                <small>{detail}</small>
            </button>
        }
        .into_any()
    };
    let fold = |title, folding| {
        item(title, "", move || {
            pane.change_view(&|view| {
                view.folding = folding;
                view.modules.clear();
            });
        })
    };
    let mut items = vec![
        toggle("Implied edges", "A to C, where A already waits through B", |view| &mut view.implied_edges),
        toggle("Edges of hubs", "At full strength, as into a resource group", |view| &mut view.hub_edges),
    ];
    let diagram = pane.diagram.get();
    if diagram.mode == Mode::Graph {
        items.push(toggle("Variables, locals and outputs", "And provider configurations", |view| &mut view.everything));
    }
    if !diagram.frames.is_empty() || diagram.nodes.iter().any(|node| matches!(node.form, Form::Closed(_))) {
        items.extend([fold("Open all modules", Folding::Open), fold("Close all modules", Folding::Closed)]);
    }
    items
}
