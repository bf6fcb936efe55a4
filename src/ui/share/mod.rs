//! The share dialog: a link, what was taken out of it, and the snippets that embed it.
//!
//! The worker makes the link when the dialog opens, and at no other time. It never enters the address bar.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{FocusEvent, HtmlInputElement};

use super::app::App;
use super::browser;
use super::dialogs::Modal;
use super::widgets::{button, flag, prose};
use crate::export::redact::Replacement;
use crate::export::text;
use crate::worker::{Request, Response};

/// Characters past which chat and mail programs are apt to cut a link.
const LONG: usize = 8_000;
/// Replacements listed; the rest are counted.
const LISTED: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Link,
    Frame,
    Element,
}

const FORMS: [(Form, &str, &str); 3] = [
    (
        Form::Link,
        "Link",
        "Your files are in the link itself, after the `#`, which browsers send to no server. Anyone who has it can read them.",
    ),
    (Form::Frame, "Iframe", "For Backstage TechDocs, Confluence and other portals that strip scripts."),
    (
        Form::Element,
        "Element",
        "For MkDocs, Docusaurus and other sites that run scripts. It sizes itself and follows their theme.",
    ),
];

struct Made {
    fragment: String,
    replacements: Vec<Replacement>,
}

/// The button that opens the dialog.
pub fn opener(app: App) -> AnyView {
    button("button quiet share-opener", "Share", move || app.modal.set(Some(Modal::Share)))
}

/// The dialog's content.
#[component]
pub fn ShareDialog(app: App) -> impl IntoView {
    let redacts = RwSignal::new(true);
    let form = RwSignal::new(Form::Link);
    let made = RwSignal::new(None::<Result<Arc<Made>, String>>);
    Effect::new(move || {
        let redact = redacts.get();
        made.set(None);
        app.ask(Request::MakeLink { view: app.view.get_untracked(), redact }, move |response| {
            // The dialog may have closed, or the box changed. A link with secrets must never pass for one without.
            if redacts.try_get_untracked() == Some(redact) {
                made.set(match response {
                    Response::Link(fragment, replacements) => Some(Ok(Arc::new(Made { fragment, replacements }))),
                    Response::Refused(refusal) => Some(Err(refusal.0)),
                    _ => None,
                });
            }
        });
    });
    let choices = FORMS.map(|(choice, label, _)| {
        view! {
            <button type="button" aria-pressed=move || flag(form.get() == choice) on:click=move |_| form.set(choice)>
                {label}
            </button>
        }
    });
    let result = move || match made.get() {
        None => view! { <p class="muted" role="status">"Making the link…"</p> }.into_any(),
        Some(Err(reason)) => view! { <p class="refusal" role="alert">{prose(&reason)}</p> }.into_any(),
        Some(Ok(made)) => snippet(form.get(), &made.fragment),
    };
    let secrets = move || match made.get() {
        _ if !redacts.get() => {
            Some(view! { <p class="caution">"Any secret in your files is in this link."</p> }.into_any())
        }
        made => Some(replaced(&made?.ok()?.replacements)),
    };
    view! {
        <div class="share">
            <div class="forms" role="group" aria-label="Share as">{Vec::from(choices)}</div>
            {result}
            <label class="redact">
                <input type="checkbox" checked on:change=move |event| redacts.set(event_target_checked(&event)) />
                "Replace secrets"
            </label>
            {secrets}
        </div>
    }
}

fn snippet(form: Form, fragment: &str) -> AnyView {
    let page = [location().origin(), location().pathname()].map(Result::unwrap_or_default).concat();
    let folder = &page[..page.rfind('/').map_or(0, |slash| slash + 1)];
    let text = match form {
        Form::Link => format!("{page}{fragment}"),
        Form::Frame => format!(
            r#"<iframe src="{page}?embed{fragment}" title="Terraform dependency graph and findings" width="100%" height="620" loading="lazy"></iframe>"#
        ),
        Form::Element => {
            format!(r#"<script src="{folder}embed.js"></script><unknot-viewer link="{fragment}"></unknot-viewer>"#)
        }
    };
    let (_, label, about) = FORMS[form as usize];
    let outcome = RwSignal::new("");
    let copied = text.clone();
    let copy = move || {
        let text = copied.clone();
        spawn_local(async move {
            let is_denied = browser::copy(&text).await.is_err();
            if is_denied {
                browser::focus_soon(".share .snippet input");
            }
            outcome.try_set(if is_denied {
                "This browser denied the clipboard. The text is selected: copy it with Ctrl+C."
            } else {
                "Copied."
            });
        });
    };
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let open = (form == Form::Link)
        .then(|| view! { <a class="button" href=text.clone() target="_blank" rel="noopener">"Open"</a> });
    let caution = (form == Form::Link && text.len() > LONG).then(|| {
        let words = format!("It has {} characters, and some chat and mail programs cut a link that long.", text.len());
        view! { <p class="caution">{words}</p> }
    });
    view! {
        <div class="snippet">
            <input type="text" readonly aria-label=label prop:value=text on:focus=select />
            {open}
            {button("button primary", "Copy", copy)}
        </div>
        <p class="muted">{prose(about)}" "<strong role="status">{move || outcome.get()}</strong></p>
        {caution}
    }
    .into_any()
}

fn replaced(replacements: &[Replacement]) -> AnyView {
    let count = match replacements.len() {
        0 => "None was found.".to_owned(),
        count => format!("Replaced {} in the link; your own text is unchanged.", text::counted(count, "value")),
    };
    let row = |Replacement { place, name, placeholder }: &Replacement| {
        let cells = [place, name, placeholder].map(|cell| view! { <td>{text::visible(cell).into_owned()}</td> });
        view! { <tr>{Vec::from(cells)}</tr> }
    };
    let list = (!replacements.is_empty()).then(|| {
        let more = (replacements.len() > LISTED).then(|| format!("And {} more.", replacements.len() - LISTED));
        view! {
            <div class="replaced" tabindex="0" role="region" aria-label="What was replaced">
                <table>
                    <thead><tr><th>"Where"</th><th>"What"</th><th>"Now"</th></tr></thead>
                    <tbody>{replacements.iter().take(LISTED).map(row).collect_view()}</tbody>
                </table>
                {more}
            </div>
        }
    });
    view! {
        <p class="muted">{count}" Names, IDs and addresses stay, and so does a secret that nothing marks as one."</p>
        {list}
    }
    .into_any()
}
