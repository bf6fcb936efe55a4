//! What the page does when the editor calls: the `Host` of `host.ts`.

use js_sys::{Array, Function};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::export::text::severity;
use crate::report::Completion;
use crate::ui::app::{App, Drawer, State};
use crate::ui::browser::{focus_soon, object, strings};
use crate::ui::dialogs::Modal;
use crate::worker::{Request, Response, Wish};

/// Something to do about the name at a position.
#[derive(Clone, Copy)]
pub enum Command {
    Definition,
    References,
    Rename,
}

/// Settles one of the editor's promises when dropped, so that a question that goes stale still ends.
struct Promised {
    resolve: Function,
    value: JsValue,
}

impl Drop for Promised {
    fn drop(&mut self) {
        let _ = self.resolve.call1(&JsValue::NULL, &self.value);
    }
}

pub fn host(app: App) -> JsValue {
    let edited = Closure::<dyn Fn(u32, u32, String)>::new(move |from, to, insert: String| app.edit(from, to, &insert));
    let moved = Closure::<dyn Fn(u32)>::new(move |offset| {
        let (file, offset) = app.position(offset);
        app.select_position(file, offset);
    });
    let command = Closure::<dyn Fn(String, u32) -> bool>::new(move |name: String, offset| {
        let command = match name.as_str() {
            "definition" => Command::Definition,
            "references" => Command::References,
            "rename" => Command::Rename,
            _ => return app.undo(),
        };
        app.run(command, offset);
        true
    });
    let asking = |request: fn(u32, u32) -> Request| {
        let ask = Closure::<dyn Fn(u32, Function)>::new(move |offset, resolve| {
            let (file, offset) = app.position(offset);
            let promised = Promised { resolve, value: JsValue::UNDEFINED };
            app.ask(request(file, offset), move |response| {
                let mut promised = promised;
                promised.value = app.for_editor(file, response).unwrap_or_default();
            });
        });
        ask.into_js_value()
    };
    let fix = Closure::<dyn Fn(usize, usize)>::new(move |finding, fix| app.preview(Wish::Fix { finding, fix }));
    let describe = Closure::<dyn Fn(usize) -> JsValue>::new(move |index| {
        let (source, message, fixes) = untrack(|| app.finding_at(index)).map_or_else(Default::default, |finding| {
            let titles: Vec<String> = finding.fixes.into_iter().map(|fix| fix.title).collect();
            (format!("{}: {}", severity(finding.severity), finding.rule), finding.message, titles)
        });
        object(&[("source", source.into()), ("message", message.into()), ("fixes", strings(&fixes))])
    });
    object(&[
        ("describe", describe.into_js_value()),
        ("edited", edited.into_js_value()),
        ("analyse", Closure::<dyn Fn()>::new(move || app.send()).into_js_value()),
        ("moved", moved.into_js_value()),
        ("command", command.into_js_value()),
        ("hover", asking(|file, offset| Request::Hover { file, offset })),
        ("complete", asking(|file, offset| Request::Complete { file, offset })),
        ("fix", fix.into_js_value()),
    ])
}

impl State {
    /// Carries out a command at one of the editor's offsets.
    pub fn run(self: App, command: Command, offset: u32) {
        let (file, offset) = self.position(offset);
        let request = match command {
            Command::Definition => Request::Definition { file, offset },
            Command::References => Request::References { file, offset },
            Command::Rename if self.readonly.get_untracked() => return,
            Command::Rename => return self.modal.set(Some(Modal::RenameResource { file, offset })),
        };
        self.ask(request, move |response| match response {
            Response::Place(Some(place)) => self.visit(place),
            Response::Places(places) if !places.is_empty() => {
                self.drawer.set(Some(Drawer::References(places)));
                focus_soon(".drawer .excerpt");
            }
            Response::Places(_) => self.done("Nothing refers to what is at the cursor."),
            _ => self.done("Nothing at the cursor has a declaration in view."),
        });
    }

    /// The open file, and the byte in it at one of the editor's offsets.
    fn position(&self, offset: u32) -> (u32, u32) {
        let file = self.open.get_untracked();
        (file as u32, self.project.read_untracked().documents[file].byte(offset) as u32)
    }

    /// An answer about a file, in the shape that `host.ts` declares.
    fn for_editor(&self, file: u32, response: Response) -> Option<JsValue> {
        let project = self.project.read_untracked();
        let document = project.documents.get(file as usize).filter(|_| file as usize == self.open.get_untracked())?;
        match response {
            Response::Hover(Some(hover)) => {
                let range = document.offsets(&[hover.place.start, hover.place.end]);
                Some(object(&[
                    ("from", range[0].into()),
                    ("to", range[1].into()),
                    ("values", strings(&hover.values)),
                    ("assumptions", strings(&hover.assumptions)),
                ]))
            }
            Response::Completions(completions) => {
                let option =
                    |Completion { label, detail }| object(&[("label", label.into()), ("detail", detail.into())]);
                let options: Array = completions.options.into_iter().map(option).collect();
                Some(object(&[("from", document.offsets(&[completions.from])[0].into()), ("options", options.into())]))
            }
            _ => None,
        }
    }
}
