//! The file tree. Only the rows in view are in the document, so 20,000 files cost no more than 50.

use leptos::html;
use leptos::prelude::*;

use super::app::App;
use super::dialogs::Modal;
use super::widgets::{flag, icon, icon_button, icons};
use crate::export::text::{counted, visible};
use crate::worker::tree::{self, Row};

/// In pixels, as `styles/code.css` has it.
const ROW: usize = 26;
/// Rows drawn above the first in view, and in all.
const LEAD: usize = 20;
const WINDOW: usize = 120;

#[component]
pub fn FileTree(app: App) -> impl IntoView {
    let paths =
        Memo::new(move |_| app.project.read().documents.iter().map(|file| file.path.clone()).collect::<Vec<_>>());
    // A small project opens whole.
    let all = paths.read_untracked();
    let folders = all.iter().filter(|_| all.len() <= 30).flat_map(|path| tree::folders(path)).map(str::to_owned);
    let open = RwSignal::new(folders.collect::<Vec<_>>());
    drop(all);
    let rows = Memo::new(move |_| tree::rows(&paths.read(), &open.read()));
    let first = RwSignal::new(0_usize);
    let scroller = NodeRef::<html::Div>::new();

    Effect::new(move || {
        let path = app.path(app.open.get());
        let closed: Vec<_> =
            tree::folders(&path).map(str::to_owned).filter(|it| !open.read_untracked().contains(it)).collect();
        open.write().extend(closed);
        let top = (rows.read_untracked().iter().position(|row| row.path == path).unwrap_or(0) * ROW) as i32;
        request_animation_frame(move || {
            let Some(Some(list)) = scroller.try_get_untracked() else { return };
            if !(list.scroll_top()..list.scroll_top() + list.client_height() - ROW as i32).contains(&top) {
                list.set_scroll_top(top - list.client_height() / 2);
            }
        });
    });

    let loud = Memo::new(move |_| {
        let report = app.report().unwrap_or_default();
        report
            .findings
            .iter()
            .filter(|finding| finding.is_loud())
            .map(|finding| finding.place().file as usize)
            .collect::<Vec<_>>()
    });
    let show = move |(index, row): (usize, Row)| {
        let (name, path, file) = (visible(row.name()).into_owned(), StoredValue::new(row.path), row.file);
        let is_open = move || open.read().contains(&path.read_value());
        let choose = move |_| match file {
            Some(file) => app.open_file(file),
            None if untrack(is_open) => open.write().retain(|folder| *folder != *path.read_value()),
            None => open.write().push(path.get_value()),
        };
        let badge = move || {
            let (paths, path) = (paths.read(), path.read_value());
            let holds = |&&other: &&usize| {
                file.map_or_else(|| paths.get(other).is_some_and(|it| it.starts_with(&*path)), |it| it == other)
            };
            let count = loud.read().iter().filter(holds).count();
            let shows = count > 0 && (file.is_some() || !is_open());
            shows.then(|| view! { <span class="count" title=counted(count, "finding")>{count.to_string()}</span> })
        };
        view! {
            <button
                type="button"
                class="row"
                style=format!("top:{}px;--depth:{}", index * ROW, row.depth)
                title=path.get_value()
                aria-expanded=move || file.is_none().then(|| flag(is_open()))
                aria-current=move || (file == Some(app.open.get())).then_some("true")
                on:click=choose
            >
                {icon(if file.is_some() { icons::FILE } else { icons::CHEVRON })}
                <span>{name}</span>
                {badge}
            </button>
        }
    };
    let in_view = move || {
        let rows = rows.read();
        rows.iter()
            .enumerate()
            .skip(first.get())
            .take(WINDOW)
            .map(|(index, row)| (index, row.clone()))
            .collect::<Vec<_>>()
    };
    let on_scroll = move |_| {
        let top = scroller.get_untracked().map_or(0, |list| list.scroll_top().max(0));
        super::app::assign(first, (top as usize / ROW).saturating_sub(LEAD));
    };
    let add = move || icon_button(icons::ADD, "New file", move || app.modal.set(Some(Modal::NewFile)));
    view! {
        <nav class="tree" aria-label="Files">
            <div class="tree-title">
                <span>{move || counted(paths.read().len(), "file")}</span>
                {move || (!app.readonly.get()).then(add)}
            </div>
            <div class="rows" node_ref=scroller on:scroll=on_scroll>
                <div style=move || format!("height:{}px", rows.read().len() * ROW)>
                    <For each=in_view key=Clone::clone children=show />
                </div>
            </div>
        </nav>
    }
}
