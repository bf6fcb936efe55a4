//! Questions that need an answer before anything else.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use web_sys::SubmitEvent;

use super::app::App;
use super::changes::{Change, Incoming, Origin};
use super::share::ShareDialog;
use super::widgets::{button, icon_button, icons, prose};
use crate::export::text::counted;
use crate::source::Refusal;
use crate::worker::{Document, Request, Response, Wish};

#[derive(Clone)]
pub enum Modal {
    Replace(Arc<Incoming>),
    NewFile,
    RenameFile,
    DeleteFile,
    RenameResource {
        file: u32,
        offset: u32,
    },
    /// A rule's entry in the manual.
    Manual(String),
    Share,
    Help,
}

const KEYS: [(&str, &str); 10] = [
    ("F8", "Next finding in this file"),
    ("Ctrl+Shift+M", "This file's findings, with their fixes"),
    ("F12 or Ctrl+click", "Go to definition"),
    ("Shift+F12", "Find references"),
    ("F2", "Rename a resource, with its moved block"),
    ("Ctrl+I", "Show the value at the cursor"),
    ("Ctrl+Space", "Complete an address"),
    ("Ctrl+F", "Search this file"),
    ("Ctrl+Z", "Undo, a rewrite of several files too"),
    ("Esc", "Close a preview"),
];

#[component]
pub fn Dialogs(app: App) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    // After a frame, so that the content is there to take the focus, and a menu has given it back.
    Effect::new(move || {
        app.modal.track();
        request_animation_frame(move || {
            let Some(dialog) = dialog.get_untracked() else { return };
            if app.modal.read_untracked().is_some() { _ = dialog.show_modal() } else { dialog.close() }
        });
    });
    let dismiss = move || {
        if matches!(*app.modal.read_untracked(), Some(Modal::Replace(_))) {
            app.forget_source();
        }
        app.modal.set(None);
    };
    let on_cancel = move |_: web_sys::Event| dismiss();
    let show = move |modal| {
        let (title, content) = untrack(|| content(app, modal, dismiss));
        view! {
            <div class="title"><h2 id="dialog-title">{title}</h2>{icon_button(icons::CLOSE, "Close", dismiss)}</div>
            {content}
        }
    };
    view! {
        <dialog class="dialog" aria-labelledby="dialog-title" node_ref=dialog on:cancel=on_cancel>
            {move || app.modal.get().map(show)}
        </dialog>
    }
}

fn content(app: App, modal: Modal, dismiss: impl Fn() + Copy + 'static) -> (String, AnyView) {
    let (open, mut project) = (app.open.get(), app.project.get());
    let path = app.path(open);
    let confirm = move |class, label: &str, action: Box<dyn Fn()>| {
        button(class, label.to_owned(), move || {
            action();
            app.modal.set(None);
        })
    };
    let question = move |text: &str, choices: Vec<AnyView>| {
        view! { <p>{prose(text)}</p><div class="actions">{button("button", "Cancel", dismiss)}{choices}</div> }
            .into_any()
    };
    match modal {
        Modal::Replace(incoming) => {
            let warning =
                if app.origin.get() == Origin::Unsaved { " It has changes that you have not exported." } else { "" };
            let text = format!("Opening {} replaces the text that is here.{warning}", incoming.label);
            let mut choices = Vec::new();
            if incoming.can_join {
                let (incoming, apart) = (incoming.clone(), project.documents.len() + incoming.project.documents.len());
                project.merge(incoming.project.documents.clone());
                let label = match apart - project.documents.len() {
                    0 => "Add to my files".into(),
                    clashes => format!("Add, overwriting {}", counted(clashes, "file")),
                };
                choices.push(confirm("button", &label, Box::new(move || app.join((*incoming).clone()))));
            }
            choices.push(confirm("button primary", "Replace", Box::new(move || app.replace((*incoming).clone()))));
            ("Replace your text?".into(), question(&text, choices))
        }
        Modal::DeleteFile => {
            let text = format!("`{path}` leaves this page. Nothing on your disk changes.");
            project.remove(open);
            let delete = move || {
                app.change(format!("deleting `{path}`"), Change::Files, project.clone(), open.saturating_sub(1))
            };
            ("Delete this file?".into(), question(&text, vec![confirm("button primary", "Delete", Box::new(delete))]))
        }
        Modal::NewFile => {
            let folder = path[..path.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
            let add = move |path: &str| {
                let mut project = project.clone();
                let (path, last) = (project.vacant(path)?, project.documents.len());
                project.documents.push(Document::new(path.clone(), String::new()));
                app.change(format!("adding `{path}`"), Change::Files, project, last);
                Ok(())
            };
            ("New file".into(), naming(app, "Path, such as modules/vault/main.tf", folder, "Add", Box::new(add)))
        }
        Modal::RenameFile => {
            let rename = move |path: &str| {
                let mut project = project.clone();
                project.rename(open, &project.vacant(path)?);
                app.change("renaming the file".into(), Change::Files, project, open);
                Ok(())
            };
            ("Rename this file".into(), naming(app, "Path", path, "Rename", Box::new(rename)))
        }
        Modal::RenameResource { file, offset } => {
            let rename = move |name: &str| {
                app.preview(Wish::Rename { file, offset, name: name.trim().to_owned() });
                Ok(())
            };
            ("Rename the resource".into(), naming(app, "New name", String::new(), "Preview", Box::new(rename)))
        }
        Modal::Manual(rule) => (rule.clone(), manual(app, rule)),
        Modal::Share => ("Share".into(), view! { <ShareDialog app /> }.into_any()),
        Modal::Help => ("About Unknot".into(), help()),
    }
}

type Accept = Box<dyn Fn(&str) -> Result<(), Refusal>>;

/// A form with one field, which stays open while `accept` refuses.
fn naming(app: App, label: &'static str, value: String, verb: &'static str, accept: Accept) -> AnyView {
    let (input, problem) = (NodeRef::<html::Input>::new(), RwSignal::new(String::new()));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match accept(&input.get_untracked().map(|input| input.value()).unwrap_or_default()) {
            Ok(()) => app.modal.set(None),
            Err(refusal) => problem.set(refusal.0),
        }
    };
    view! {
        <form on:submit=submit>
            <label>
                {label}
                <input type="text" required autofocus autocomplete="off" node_ref=input prop:value=value />
            </label>
            <p class="refusal" role="alert">{move || prose(&problem.get())}</p>
            <div class="actions">
                {button("button", "Cancel", move || app.modal.set(None))}
                <button type="submit" class="button primary">{verb}</button>
            </div>
        </form>
    }
    .into_any()
}

/// The markup comes from our own manual, and holds nothing of the user's.
fn manual(app: App, rule: String) -> AnyView {
    let html = RwSignal::new(String::new());
    app.ask(Request::Manual(rule), move |response| {
        if let Response::Text(text) = response {
            html.try_set(text);
        }
    });
    view! { <div class="manual" inner_html=move || html.get()></div> }.into_any()
}

fn help() -> AnyView {
    let keys =
        KEYS.map(|(key, meaning)| view! { <dt><kbd>{key}</kbd></dt><dd>{meaning}</dd> }).into_iter().collect_view();
    view! {
        <p>
            "Terraform orders resources by their references and nothing else. Azure needs more: a vault must be "
            "reachable, and a grant in place, before a secret is written. Unknot works out both orders, shows where "
            "they disagree, and offers the rewrite."
        </p>
        <p>
            "It all runs in this tab. The page's content security policy lets it connect only to the site that it came "
            "from, and it sends nothing there. Your draft is kept until the tab closes."
        </p>
        <h3>"Keys in the editor"</h3>
        <dl class="keys">{keys}</dl>
        <p class="muted">"On a Mac, use ⌘ for Ctrl, but for Ctrl+Space."</p>
    }
    .into_any()
}
