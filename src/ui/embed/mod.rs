//! The page's end of its messages with `<unknot-viewer>`, whose end is `loader.ts`.
//!
//! It hears only the parent frame and answers only that. It says that it is ready, and nothing more
//! until the parent has spoken. Portals keep old copies of `embed.js`, so messages may gain fields but
//! never lose one.

use gloo::events::EventListener;
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Window};

use super::app::{App, Panes, Verdict, assign};
use super::browser::{field, object, strings};
use super::changes::{Change, Origin};
use crate::diagram::Mode;
use crate::export::text;
use crate::report::{Finding, Safety};
use crate::source::{File, Refusal, Workspace};
use crate::worker::Project;

/// Pixels: the least and the most to ask for, a line of the editor, and the bars around a pane.
const HEIGHTS: (usize, usize) = (420, 720);
const LINE: usize = 20;
const BARS: usize = 130;

#[derive(Clone, Copy)]
struct Bridge {
    app: App,
    parent: StoredValue<Window, LocalStorage>,
    /// The parent's origin, once it has spoken.
    origin: RwSignal<Option<String>>,
    /// The `view` attribute, which overrides the reader's choice only when it changes.
    view: RwSignal<Option<String>>,
    /// The height follows what is loaded, and then holds still while the reader types.
    wants_height: StoredValue<bool>,
}

/// Starts listening, if the page is embedded in another.
pub fn connect(app: App) {
    // `?src=` reads with this origin's credentials, and what it reads must not reach whoever frames the page.
    let may_talk = app.options.embed && app.options.src.is_none();
    let Some(parent) = window().parent().ok().flatten().filter(|parent| may_talk && *parent != window()) else {
        return;
    };
    let _ = parent.post_message(&object(&[("unknot", "ready".into())]), "*");
    let (origin, view) = Default::default();
    let bridge =
        Bridge { app, parent: StoredValue::new_local(parent), origin, view, wants_height: StoredValue::new(true) };
    EventListener::new(&window(), "message", move |event| bridge.receive(event.unchecked_ref())).forget();
    Effect::new(move || bridge.report_findings());
    Effect::watch(move || app.revision.track(), move |_, _, _| bridge.report_edit(), false);
}

impl Bridge {
    fn receive(self, event: &MessageEvent) {
        if field(event, "source") != JsValue::from(self.parent.get_value()) {
            return;
        }
        let message = event.data();
        match field(&message, "unknot").as_string().as_deref() {
            Some("configure") => self.configure(&message),
            Some("load") => self.load(&field(&message, "files")),
            _ => return,
        }
        assign(self.origin, Some(event.origin()));
    }

    fn send(self, kind: &str, fields: &[(&str, JsValue)]) {
        let Some(origin) = self.origin.get_untracked() else { return };
        let message = object(&[&[("unknot", kind.into())], fields].concat());
        // A parent opened from a file has no origin to name. A frame's parent never changes, so none is needed.
        let _ = self.parent.get_value().post_message(&message, if origin.starts_with("http") { &origin } else { "*" });
    }

    fn configure(self, message: &JsValue) {
        let app = self.app;
        assign(app.readonly, app.options.readonly || field(message, "readonly").is_truthy());
        assign(app.dark, field(message, "theme") == "dark");
        let view = field(message, "view").as_string();
        if view != self.view.get_untracked() {
            let (panes, mode) = match view.as_deref() {
                Some("graph") => (Panes::Graph, Mode::Graph),
                Some("apply-order") => (Panes::Graph, Mode::ApplyOrder),
                Some("code") => (Panes::Code, Mode::Graph),
                _ => (Panes::Both, Mode::Graph),
            };
            app.panes.set(panes);
            app.view.write().mode = mode;
            self.view.set(view);
        }
    }

    fn load(self, files: &JsValue) {
        let app = self.app;
        let project = match project(files) {
            Ok(project) => project,
            Err(Refusal(reason)) => {
                self.send("findings", &[("findings", Array::new().into()), ("refusal", (&reason).into())]);
                return app.problem(reason);
            }
        };
        // The portal owns this text, so there is nothing to ask about and nothing to undo.
        app.history.write_value().clear();
        app.origin.set(Origin::Saved);
        self.wants_height.set_value(true);
        let file = project.likeliest();
        app.install(project, file, Change::Open(Origin::Saved));
    }

    fn report_findings(self) {
        let app = self.app;
        // Until something is loaded there is only the blank page's verdict.
        if self.origin.read().is_none() || app.stale.get() || app.revision.get_untracked() == 0 {
            return;
        }
        let (findings, refusal) = match app.verdict.get() {
            Verdict::Pending => return,
            Verdict::Ready(report) => {
                (untrack(|| report.findings.iter().map(|found| finding(app, found)).collect()), JsValue::NULL)
            }
            Verdict::Refused(reason) => (Array::new(), reason.into()),
        };
        if std::mem::take(&mut *self.wants_height.write_value()) {
            self.send("height", &[("height", untrack(|| height(app)).into())]);
        }
        self.send("findings", &[("findings", findings.into()), ("refusal", refusal)]);
    }

    fn report_edit(self) {
        if self.origin.read_untracked().is_some() && self.app.origin.get_untracked() == Origin::Unsaved {
            let project = self.app.project.read_untracked();
            let files = project.documents.iter();
            let files = files.map(|file| object(&[("path", (&file.path).into()), ("text", file.text().into())]));
            self.send("edit", &[("files", files.collect::<Array>().into())]);
        }
    }
}

fn project(files: &JsValue) -> Result<Project, Refusal> {
    let file =
        |file: JsValue| Some(File { path: field(&file, "path").as_string()?, text: field(&file, "text").as_string()? });
    let files: Option<Vec<File>> = files.dyn_ref::<Array>().and_then(|files| files.iter().map(file).collect());
    let files =
        files.ok_or_else(|| Refusal("`files` must be a list of objects, each with a `path` and a `text`.".into()))?;
    Refusal::check_size(files.len(), files.iter().map(|file| file.text.len()).sum())?;
    Ok(if files.is_empty() { Project::default() } else { Workspace { files, ..Workspace::default() }.into() })
}

fn finding(app: App, finding: &Finding) -> JsValue {
    let fixes = finding.fixes.iter().map(|fix| {
        let safety = if fix.safety == Safety::Safe { "safe" } else { "review" };
        object(&[("title", (&fix.title).into()), ("safety", safety.into()), ("cost", (&fix.cost).into())])
    });
    object(&[
        ("rule", (&finding.rule).into()),
        ("severity", text::severity(finding.severity).into()),
        ("message", (&finding.message).into()),
        ("file", app.path(finding.place().file as usize).into()),
        ("line", finding.place().line.into()),
        ("addresses", strings(&finding.addresses)),
        ("fixes", fixes.collect::<Array>().into()),
    ])
}

/// Room for the open file or for the graph, whichever needs more.
fn height(app: App) -> usize {
    let lines = app.project.read().documents[app.open.get()].text().lines().count();
    let code = if app.panes.get() == Panes::Graph { 0 } else { lines * LINE + BARS };
    // The findings take nearly half of the graph's side.
    let picture = (app.diagram.read().height.max(0) as usize + BARS) * 2;
    code.max(picture).clamp(HEIGHTS.0, HEIGHTS.1)
}
