//! Ways to take the work out of the page. The graph pane exports its own picture.

use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::app::{App, State};
use super::browser;
use super::changes::Origin;
use crate::worker::{Request, Response};

impl State {
    /// Downloads the one file, or a zip of them all.
    pub fn download_files(self: App) {
        let (mut files, revision) = untrack(|| (self.project.read().workspace().files, self.revision.get()));
        if let [file] = &mut files[..] {
            let name = file.path.rsplit('/').next().unwrap_or_default();
            return self.exported(self.download(name, &file.text.as_str().into()), revision);
        }
        self.ask(Request::Zip(files), move |response| match response {
            Response::Bytes(zip) => self.exported(self.download("terraform.zip", &Uint8Array::from(&*zip)), revision),
            Response::Refused(refusal) => self.problem(refusal.0),
            _ => {}
        });
    }

    pub fn copy_file(self: App) {
        let project = self.project.read_untracked();
        let (document, revision) = untrack(|| (&project.documents[self.open.get()], self.revision.get()));
        let (text, what) = (document.body().to_owned(), format!("`{}`", document.path));
        let is_all = project.documents.len() == 1;
        spawn_local(async move { self.exported(self.copy(&text, &what).await && is_all, revision) });
    }

    pub fn download_patch(self: App) {
        let Some(before) = untrack(|| self.before_rewrites()) else { return };
        self.ask_for_text(Request::Patch(before.workspace()), move |patch| {
            _ = self.download("unknot.patch", &patch.into())
        });
    }

    pub fn download_findings(self: App) {
        self.ask_for_text(Request::Markdown, move |text| _ = self.download("findings.md", &text.into()));
    }

    pub fn copy_findings(self: App) {
        self.ask_for_text(Request::Markdown, move |text| {
            spawn_local(async move { _ = self.copy(&text, "the findings as Markdown").await });
        });
    }

    /// Says how it went, and returns whether it did.
    pub async fn copy(&self, text: &str, what: &str) -> bool {
        let copied = browser::copy(text).await.is_ok();
        if copied {
            self.done(format!("Copied {what}."));
        } else {
            self.problem("The browser denied the clipboard to this page. Download it instead.");
        }
        copied
    }

    pub fn download(&self, name: &str, content: &JsValue) -> bool {
        let report = |error: &JsValue| self.problem(format!("The download failed: {}.", browser::reason(error)));
        browser::download(name, content).inspect_err(report).is_ok()
    }

    fn ask_for_text(self: App, request: Request, then: impl FnOnce(String) + 'static) {
        self.ask(request, move |response| match response {
            Response::Text(text) => then(text),
            Response::Refused(refusal) => self.problem(refusal.0),
            _ => {}
        });
    }

    /// Notes that the user has the whole text, unless it has changed since `revision`.
    fn exported(&self, succeeded: bool, revision: usize) {
        if untrack(|| succeeded && self.revision.get() == revision && self.origin.get() == Origin::Unsaved) {
            self.origin.set(Origin::Saved);
        }
    }
}
