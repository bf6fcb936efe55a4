//! Keeps the work across a reload.
//!
//! Configurations hold secrets and a Pages origin is shared, so the draft is in `sessionStorage`,
//! which ends with the tab. A page that is framed or embedded never touches it.
//!
//! The stored form is JSON. Version 1 must open in every later release:
//!
//! ```json
//! {"version": 1, "kind": "paste", "origin": "unsaved", "open": 0, "files": [["main.tf", "..."]],
//!  "root": null, "varFiles": [], "variables": [["stage", "prod"]], "providerVersion": null}
//! ```

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use js_sys::{Array, JSON};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::Storage;

use super::app::{App, State};
use super::browser::{field, object, strings};
use super::changes::{Change, Origin};
use crate::source::{File, Kind, Settings, Workspace};
use crate::worker::Project;

/// Milliseconds without a change before the draft is written. Leaving the page writes it at once.
const PAUSE: usize = 700;
/// The pause is a millisecond longer for each this many bytes, since writing holds up typing.
const BYTES_PER_PAUSE: usize = 500;
/// No browser stores more than about five million characters, and finding that out takes long.
const LARGEST: usize = 5_200_000;

const NOT_STORED: &str = "This browser would not store the draft, so a reload would lose it. Export it to keep it.";

const ORIGINS: [(Origin, &str); 3] =
    [(Origin::Example, "example"), (Origin::Saved, "saved"), (Origin::Unsaved, "unsaved")];

/// Deployments that share an origin keep separate drafts.
fn key() -> String {
    format!("unknot.draft:{}", location().pathname().unwrap_or_default().trim_end_matches("index.html"))
}

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

impl State {
    /// Opens this tab's draft, and keeps it up to date from now on. Returns whether there was one.
    pub fn keep_draft(self: App) -> bool {
        // A locked page shows what its address names, and has no work of its own to keep.
        if self.options.guest || self.options.readonly {
            return false;
        }
        let draft = storage().and_then(|storage| read(&storage.get_item(&key()).ok()??));
        let draft = draft.filter(|(project, _, origin)| *origin != Origin::Example || !project.is_blank());
        let found = draft.is_some();
        if let Some((project, open, origin)) = draft {
            self.origin.set(origin);
            self.install(project, open, Change::Open(origin));
        }

        let is_due = Rc::new(Cell::new(false));
        let was_at_risk = Rc::new(Cell::new(false));
        let due = is_due.clone();
        let flush = move || {
            if due.take() {
                let is_at_risk = untrack(|| self.write_draft().is_none() && self.origin.get() == Origin::Unsaved);
                if !was_at_risk.replace(is_at_risk) && is_at_risk {
                    self.problem(NOT_STORED);
                }
            }
        };
        for (target, event) in
            [(window().into(), "pagehide"), (web_sys::EventTarget::from(document()), "visibilitychange")]
        {
            let flush = flush.clone();
            EventListener::new(&target, event, move |_| flush()).forget();
        }
        Effect::new(move |_: Option<Timeout>| {
            let _ = (self.revision.get(), self.origin.get(), self.open.get());
            is_due.set(true);
            let pause = PAUSE + self.project.read_untracked().bytes().min(LARGEST) / BYTES_PER_PAUSE;
            Timeout::new(pause as u32, flush.clone())
        });

        let cancelable = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), "beforeunload", cancelable, move |event| {
            if untrack(|| self.origin.get() == Origin::Unsaved && !self.project.read().is_blank()) {
                event.prevent_default();
            }
        })
        .forget();
        found
    }

    fn write_draft(&self) -> Option<()> {
        let (storage, project) = (storage()?, self.project.read());
        // If this one does not fit, an older draft must not come back in its place.
        storage.remove_item(&key()).ok()?;
        if project.bytes() > LARGEST {
            return None;
        }
        let pair = |a: &str, b: &str| Array::of2(&a.into(), &b.into());
        let files: Array = project.documents.iter().map(|document| pair(&document.path, document.text())).collect();
        let Settings { root, var_files, variables, provider_version } = &project.settings;
        let draft = object(&[
            ("version", 1.into()),
            ("kind", if project.kind == Kind::Project { "project" } else { "paste" }.into()),
            ("origin", ORIGINS.iter().find(|(origin, _)| *origin == self.origin.get())?.1.into()),
            ("open", self.open.get().into()),
            ("files", files.into()),
            ("root", root.as_deref().into()),
            ("varFiles", strings(var_files)),
            ("variables", variables.iter().map(|(name, value)| pair(name, value)).collect::<Array>().into()),
            ("providerVersion", provider_version.as_deref().into()),
        ]);
        set_item(&key(), &JSON::stringify(&draft).ok()?.into()).ok()
    }
}

#[wasm_bindgen]
extern "C" {
    /// Takes the string as JavaScript holds it, which saves two copies of the whole text.
    #[wasm_bindgen(js_namespace = sessionStorage, js_name = setItem, catch)]
    fn set_item(key: &str, value: &JsValue) -> Result<(), JsValue>;
}

fn read(stored: &str) -> Option<(Project, usize, Origin)> {
    let draft = JSON::parse(stored).ok().filter(|draft| field(draft, "version") == 1)?;
    let text = |name| field(&draft, name).as_string();
    let list = |name| field(&draft, name).dyn_into::<Array>().ok();
    let pair = |pair: JsValue| Some((field(&pair, "0").as_string()?, field(&pair, "1").as_string()?));

    let files = list("files")?;
    let files = files.iter().map(|file| pair(file).map(|(path, text)| File { path, text }));
    let mut settings =
        Settings { root: text("root"), provider_version: text("providerVersion"), ..Settings::default() };
    settings.var_files = list("varFiles")?.iter().filter_map(|path| path.as_string()).collect();
    settings.variables.extend(list("variables")?.iter().filter_map(pair));
    let kind = if text("kind")? == "project" { Kind::Project } else { Kind::Paste };
    let workspace = Workspace { kind, files: files.collect::<Option<_>>()?, settings };

    let stored_origin = text("origin")?;
    let (origin, _) = ORIGINS.into_iter().find(|(_, name)| *name == stored_origin)?;
    Some((workspace.into(), field(&draft, "open").as_f64()? as usize, origin))
}
