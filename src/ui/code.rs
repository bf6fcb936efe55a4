//! The editor's pane: its toolbar, the file tree, and what opens over and under it.

use leptos::html;
use leptos::prelude::*;

use super::app::{App, Drawer};
use super::assumptions::Assumptions;
use super::dialogs::Modal;
use super::editor::Command;
use super::header::ExportMenu;
use super::preview::PreviewPane;
use super::tree::FileTree;
use super::widgets::{button, excerpt, flag, icon, icon_button, icons, item, menu, tail};
use crate::export::text::counted;

/// References that are listed. More than this are no use as a list.
const REFERENCES: usize = 300;

#[component]
pub fn CodePane(app: App) -> impl IntoView {
    let host = NodeRef::<html::Div>::new();
    host.on_load(move |host| app.editor().attach(&host));
    let has_many = Memo::new(move |_| app.project.read().documents.len() > 1);
    let is_roomy = window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width >= 1000.0);
    let wants_tree = RwSignal::new(is_roomy);
    let tree_button = move || {
        icon_button(icons::SIDEBAR, "Show or hide the files", move || wants_tree.update(|wants| *wants = !*wants))
    };
    let path = move || tail(&app.path(app.open.get()));
    view! {
        <section class="pane code-pane" aria-label="Code">
            <div class="code" inert=move || app.offer.read().is_some()>
                <div class="toolbar">
                    {move || has_many.get().then(tree_button)}
                    <h2 class="path">{icon(icons::FILE)}{path}</h2>
                    {move || app.readonly.get().then(|| view! { <span class="chip">"Read-only"</span> })}
                    <span class="spacer"></span>
                    <Undo app />
                    <FileMenu app />
                    {app.options.embed.then(|| view! { <ExportMenu app /> })}
                </div>
                <SplitOffer app />
                <div class="files-and-editor">
                    {move || (has_many.get() && wants_tree.get()).then(|| view! { <FileTree app /> })}
                    <div class="editor" node_ref=host></div>
                </div>
                {move || app.drawer.get().map(|drawer| view! { <DrawerPanel app drawer /> })}
                <Basis app />
            </div>
            {move || app.offer.get().map(|offer| view! { <PreviewPane app offer /> })}
        </section>
    }
}

#[component]
fn Undo(app: App) -> impl IntoView {
    let undoable = Memo::new(move |_| app.undoable());
    let undo = move |_| {
        app.undo();
        app.editor().focus();
    };
    move || {
        let title = format!("Undo {}", undoable.get()?.replace('`', ""));
        Some(view! {
            <button type="button" class="button undo" title=title on:click=undo>{icon(icons::UNDO)}"Undo"</button>
        })
    }
}

#[component]
fn FileMenu(app: App) -> impl IntoView {
    menu("Edit", move || {
        let at_cursor = move |command| move || app.run(command, app.editor().cursor());
        let asking = move |modal: Modal| move || app.modal.set(Some(modal.clone()));
        let mut items = vec![
            item("Go to definition", "F12", at_cursor(Command::Definition)),
            item("Find references", "Shift+F12", at_cursor(Command::References)),
        ];
        if !app.readonly.get() {
            items.extend([
                item("Rename the resource…", "F2", at_cursor(Command::Rename)),
                item("New file…", "", asking(Modal::NewFile)),
                item("Rename this file…", "", asking(Modal::RenameFile)),
                item("Delete this file…", "", asking(Modal::DeleteFile)),
            ]);
        }
        items
    })
}

/// Offers to make files of a paste that holds several.
#[component]
fn SplitOffer(app: App) -> impl IntoView {
    let parts = Memo::new(move |_| app.report().filter(|_| !app.readonly.get()).map_or(0, |report| report.parts.len()));
    move || {
        (parts.get() > 1).then(|| {
            view! {
                <div class="banner">
                    <p>{format!("This paste holds {}.", counted(parts.get(), "file"))}</p>
                    {button("button", "Split into files", move || app.split())}
                </div>
            }
        })
    }
}

#[component]
fn DrawerPanel(app: App, drawer: Drawer) -> impl IntoView {
    let (title, content) = match drawer {
        Drawer::Assumptions => ("What the analysis assumed".to_owned(), view! { <Assumptions app /> }.into_any()),
        Drawer::References(places) => {
            let listed = places.iter().take(REFERENCES).map(|&place| excerpt(app, place, "")).collect_view();
            let more =
                if places.len() > REFERENCES { format!(", the first {REFERENCES} listed") } else { String::new() };
            (counted(places.len(), "reference") + &more, view! { <ul class="excerpts">{listed}</ul> }.into_any())
        }
    };
    let close = move || {
        app.drawer.set(None);
        super::browser::focus_soon(".basis");
    };
    view! {
        <section class="drawer" aria-labelledby="drawer-title">
            <div class="toolbar">
                <h2 id="drawer-title">{title}</h2>
                <span class="spacer"></span>
                {icon_button(icons::CLOSE, "Close the panel", close)}
            </div>
            <div class="drawer-content">{content}</div>
        </section>
    }
}

/// The line under the editor: what the verdict rests on, and the way to change it.
#[component]
fn Basis(app: App) -> impl IntoView {
    let is_open = move || *app.drawer.read() == Some(Drawer::Assumptions);
    let summary = Memo::new(move |_| {
        let report = app.report().unwrap_or_default();
        let root = (report.basis.roots.len() > 1).then(|| format!("Root module: ./{}", report.basis.root));
        let provider =
            report.basis.provider.as_ref().map(|it| format!("azurerm {}, {}", it.version, it.reason.replace('`', "")));
        root.into_iter().chain(provider).collect::<Vec<_>>().join(" · ")
    });
    let toggle = move |_| app.drawer.set((!untrack(is_open)).then_some(Drawer::Assumptions));
    view! {
        <button type="button" class="basis" aria-expanded=move || flag(is_open()) on:click=toggle>
            {icon(icons::SLIDERS)}
            <b>"Assumptions"</b>
            <span>{move || summary.get()}</span>
        </button>
    }
}
