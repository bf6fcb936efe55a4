//! What the page's address asks for, and so what the page opens with.

use gloo::events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, MediaQueryList, RequestInit, RequestMode, Storage, Url};

use super::app::{App, State};
use super::changes::{Incoming, Origin};
use super::{browser, examples};
use crate::export::link::{self, Shared};
use crate::source::Refusal;
use crate::worker::{Request, Response};

const THEME: &str = "unknot.theme";

pub struct Options {
    /// The compact view.
    pub embed: bool,
    /// Embedded, or inside any frame. Such a page touches no storage.
    pub guest: bool,
    pub readonly: bool,
    theme: Option<String>,
    pub src: Option<String>,
}

fn address() -> Option<Url> {
    Url::new(&location().href().ok()?).ok()
}

fn system_is_dark() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

impl Options {
    pub fn read() -> Self {
        let query = address().map(|address| address.search_params());
        let get = |name| query.as_ref()?.get(name);
        let is_on = |name| get(name).is_some_and(|value| value != "false" && value != "0");
        let framed = !matches!(window().parent(), Ok(Some(parent)) if parent == window());
        let embed = is_on("embed");
        let theme = get("theme").filter(|theme| theme == "light" || theme == "dark");
        Self { embed, guest: embed || framed, readonly: is_on("readonly"), theme, src: get("src") }
    }

    /// The address decides, then the user's last choice, then the system.
    pub fn is_dark(&self) -> bool {
        match self.theme.clone().or_else(|| self.preferences()?.get_item(THEME).ok()?) {
            Some(theme) => theme == "dark",
            None => system_is_dark().is_some_and(|query| query.matches()),
        }
    }

    pub fn remember_theme(&self, theme: &str) {
        let _ = self.preferences().map(|storage| storage.set_item(THEME, theme));
    }

    fn preferences(&self) -> Option<Storage> {
        if self.guest { None } else { window().local_storage().ok()? }
    }
}

impl State {
    /// Keeps the document's theme in step with the page's, and the page's with the system's.
    pub fn follow_theme(self: App) {
        Effect::new(move || {
            let theme = if self.dark.get() { "dark" } else { "light" };
            let _ = document().document_element().map(|root| root.set_attribute("data-theme", theme));
        });
        if let Some(query) = system_is_dark().filter(|_| self.options.theme.is_none()) {
            EventListener::new(&query, "change", move |_| self.dark.set(self.options.is_dark())).forget();
        }
    }

    /// Opens the draft, then offers what the address names. With neither, the worked example shows.
    pub fn open_first(self: App) {
        let has_draft = self.keep_draft();
        let has_link = self.open_link();
        match &self.options.src {
            _ if has_link => {}
            Some(src) => spawn_local(async move {
                match fetch(src).await {
                    Ok(file) => self.import(vec![file], false).await,
                    Err(refusal) => self.problem(refusal.0),
                }
            }),
            None if has_draft || self.options.embed => {}
            None => self.open_example(&examples::ALL[0]),
        }
        EventListener::new(&window(), "hashchange", move |_| _ = self.open_link()).forget();
    }

    /// Returns whether the address holds a link.
    fn open_link(self: App) -> bool {
        let Some(fragment) = location().hash().ok().filter(|fragment| link::is_link(fragment)) else { return false };
        self.ask(Request::OpenLink(fragment), move |response| match response {
            Response::Shared(shared) => {
                let Shared { workspace, view } = *shared;
                self.offer_project(Incoming {
                    label: "the link",
                    project: workspace.into(),
                    view,
                    origin: Origin::Saved,
                    can_join: false,
                });
            }
            Response::Refused(refusal) => self.problem(refusal.0),
            _ => {}
        });
        true
    }

    /// Takes the link or `src` out of the address once the text is no longer theirs, so that a reload keeps the work.
    pub fn forget_source(&self) {
        let Some(address) = (!self.options.guest).then(address).flatten() else { return };
        if address.search_params().has("src") || !address.hash().is_empty() {
            address.search_params().delete("src");
            address.set_hash("");
            let _ = window()
                .history()
                .map(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&address.href())));
        }
    }
}

/// A file of the page's own origin, with its name.
async fn fetch(src: &str) -> Result<(String, Blob), Refusal> {
    let refuse = |why: &str| Refusal(format!("`{src}` was not loaded: {why}."));
    let failed = |error: JsValue| refuse(&browser::reason(&error));
    let url = Url::new_with_base(src, &location().href().map_err(failed)?).map_err(failed)?;
    if url.origin() != location().origin().map_err(failed)? {
        return Err(refuse("`?src=` takes only files from this page's own origin"));
    }
    let init = RequestInit::new();
    init.set_mode(RequestMode::SameOrigin);
    let response = JsFuture::from(window().fetch_with_str_and_init(&url.href(), &init)).await.map_err(failed)?;
    let response: web_sys::Response = response.unchecked_into();
    if !response.ok() {
        return Err(refuse(&format!("the server answered {}", response.status())));
    }
    let blob = JsFuture::from(response.blob().map_err(failed)?).await.map_err(failed)?;
    let path = js_sys::decode_uri_component(&url.pathname()).map_or_else(|_| url.pathname(), String::from);
    let name = path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("main.tf");
    Ok((name.to_owned(), blob.unchecked_into()))
}
