//! The bar at the top: ways in, ways out, and the theme.

use leptos::html;
use leptos::prelude::*;

use super::app::{App, Panes};
use super::changes::{Incoming, Origin};
use super::dialogs::Modal;
use super::widgets::{flag, icon, icon_button, icons, item, menu};
use super::{examples, share};
use crate::diagram::View;
use crate::worker::Project;

#[component]
pub fn Header(app: App) -> impl IntoView {
    let toggle_theme = move || {
        app.dark.update(|dark| *dark = !*dark);
        app.options.remember_theme(if app.dark.get_untracked() { "dark" } else { "light" });
    };
    let ways_in = move || (!app.readonly.get()).then(|| view! { <ExampleMenu app /> <OpenMenu app /> });
    view! {
        <header class="header">
            <h1><img src="icon.svg" alt="" width="24" height="24" /><span>"Unknot"</span></h1>
            <p class="tagline">"Finds what makes a Terraform apply fail"</p>
            {ways_in}
            <span class="spacer"></span>
            <p class="promise">{icon(icons::LOCK)}"Your text never leaves this browser"</p>
            <ExportMenu app />
            {share::opener(app)}
            {icon_button(icons::THEME, "Switch between light and dark", toggle_theme)}
            {icon_button(icons::HELP, "Help", move || app.modal.set(Some(Modal::Help)))}
        </header>
    }
}

/// Chooses between the editor and the graph, where there is room for only one.
#[component]
pub fn PaneSwitch(app: App) -> impl IntoView {
    let choice = move |class: &'static str, label: &'static str, panes: Panes| {
        let is_chosen = move || flag(app.panes.get() == panes);
        view! {
            <button type="button" class=class aria-pressed=is_chosen on:click=move |_| app.panes.set(panes)>
                {label}
            </button>
        }
    };
    view! {
        <nav class="pane-switch" aria-label="Panes">
            {choice("both", "Side by side", Panes::Both)}
            {choice("code", "Code", Panes::Code)}
            {choice("picture", "Graph", Panes::Graph)}
            {app.options.embed.then(|| share::opener(app))}
        </nav>
    }
}

#[component]
fn ExampleMenu(app: App) -> impl IntoView {
    let entry = move |example: &'static examples::Example| {
        item(example.title, example.symptom, move || {
            app.forget_source();
            app.open_example(example);
        })
    };
    menu("Examples", move || examples::ALL.iter().map(entry).collect())
}

#[component]
fn OpenMenu(app: App) -> impl IntoView {
    let picker = move |is_folder: bool| {
        let input = NodeRef::<html::Input>::new();
        input.on_load(move |input| input.set_webkitdirectory(is_folder));
        let chosen = move |_| {
            let Some(input) = input.get_untracked() else { return };
            app.forget_source();
            input.files().iter().for_each(|files| app.import_chosen(files, is_folder));
            // Else choosing the same file again would not count as a change.
            input.set_value("");
        };
        let pick = move || _ = input.get_untracked().map(|input| input.click());
        (pick, view! { <input type="file" multiple hidden node_ref=input on:change=chosen /> })
    };
    let ((pick_files, files), (pick_folder, folder)) = (picker(false), picker(true));
    let clear = move || {
        app.forget_source();
        let (project, view) = (Project::default(), View::default());
        app.offer_project(Incoming { label: "an empty page", project, view, origin: Origin::Example, can_join: false });
        request_animation_frame(move || app.editor().focus());
    };
    let items = move || {
        vec![
            item("Files or a zip…", "Or drop them anywhere on the page", pick_files),
            item("A folder…", "With its modules, variables and lock file", pick_folder),
            item("An empty page", "To paste into", clear),
        ]
    };
    (menu("Open", items), files, folder)
}

#[component]
pub fn ExportMenu(app: App) -> impl IntoView {
    menu("Export", move || {
        let what = if app.project.read().documents.len() == 1 { "Download the file" } else { "Download all files" };
        let mut items = vec![
            item(what, "With line endings as they came", move || app.download_files()),
            item("Copy this file", "", move || app.copy_file()),
        ];
        if app.before_rewrites().is_some() {
            items.push(item("Download a patch", "The rewrites just applied, for git apply", move || {
                app.download_patch()
            }));
        }
        if app.report().is_some() {
            items.push(item("Copy findings as Markdown", "For a pull request", move || app.copy_findings()));
            items.push(item("Download findings as Markdown", "", move || app.download_findings()));
        }
        items
    })
}
