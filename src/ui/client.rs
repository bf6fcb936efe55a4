//! The line to the worker: starts it, carries messages, and replaces it when it dies or hangs.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::Worker;

use super::app::{App, State, Verdict, assign};
use super::browser;
use crate::port::bytes_of;
use crate::worker::{Analysis, Outbox, Received, Request, Response};

/// Milliseconds after which a silent worker counts as hung. Input at the limits takes a few seconds.
const PATIENCE: u32 = 20_000;

#[wasm_bindgen(raw_module = "unknot:assets")]
extern "C" {
    #[wasm_bindgen(js_name = startWorker, catch)]
    async fn start_worker() -> Result<JsValue, JsValue>;
}

#[derive(Default)]
pub struct Client {
    outbox: Outbox<Box<dyn FnOnce(Response)>>,
    worker: Option<(Worker, [EventListener; 2])>,
    watchdog: Option<Timeout>,
    /// Why no worker could be started.
    failure: Option<String>,
}

impl State {
    pub fn start_worker(self: App) {
        spawn_local(async move {
            match start_worker().await {
                Ok(worker) => {
                    let worker: Worker = worker.unchecked_into();
                    let listeners = [
                        EventListener::new(&worker, "message", move |event| self.receive(&bytes_of(event))),
                        EventListener::new(&worker, "error", move |_| self.restart("stopped unexpectedly")),
                    ];
                    self.client.write_value().worker = Some((worker, listeners));
                }
                Err(error) => {
                    let reason = browser::reason(&error);
                    self.client.write_value().failure =
                        Some(format!("The engine could not start: {reason}. Reload to try again."));
                }
            }
            self.send();
        });
    }

    /// Asks the worker. `then` is dropped uncalled if the text changes first, or the worker dies.
    pub fn ask(self: App, request: Request, then: impl FnOnce(Response) + 'static) {
        self.client.write_value().outbox.ask(request, Box::new(then));
        self.send();
    }

    /// Tells the outbox of a change, and sends whatever is due.
    pub fn tell(self: App, change: impl FnOnce(&mut Outbox<Box<dyn FnOnce(Response)>>)) {
        change(&mut self.client.write_value().outbox);
        // Changes that are made together should travel together.
        queue_microtask(move || self.send());
    }

    /// Sends whatever is due, unless the worker is busy.
    pub fn send(self: App) {
        let client = &mut *self.client.write_value();
        if let Some(failure) = &client.failure {
            return self.give_up(failure);
        }
        let Some((worker, _)) = &client.worker else { return };
        let previewing = self.offer.read_untracked().is_some();
        let Some(message) = client.outbox.next(&self.project.read_untracked(), &self.view.read_untracked(), previewing)
        else {
            return;
        };
        let message = Uint8Array::from(&*message);
        worker.post_message_with_transfer(&message, &Array::of1(&message.buffer())).unwrap_throw();
        client.watchdog = Some(Timeout::new(PATIENCE, move || self.restart("stopped answering")));
    }

    fn receive(self: App, message: &[u8]) {
        let Some(received) = self.client.write_value().outbox.receive(message) else { return };
        self.client.write_value().watchdog = None;
        match received {
            Received::Analysis(analysis) => self.show(*analysis),
            Received::Answer(then, response) => then(response),
            Received::Stale => {}
        }
        self.send();
    }

    fn show(self: App, Analysis { report, diagram }: Analysis) {
        if let Some(diagram) = diagram {
            self.diagram.set(diagram);
        }
        if let Some(report) = report {
            let selected = untrack(|| self.finding_at(self.finding.get()?));
            self.verdict.set(report.map_or_else(|why| Verdict::Refused(why.0), Verdict::Ready));
            self.keep_selection(selected);
        }
        assign(self.stale, false);
        browser::mark_after_paint("unknot:drawn");
    }

    fn give_up(&self, reason: &str) {
        self.stop_working();
        self.verdict.set(Verdict::Refused(reason.into()));
        self.stale.set(false);
    }

    fn restart(self: App, what_happened: &str) {
        let has_given_up = {
            let client = &mut *self.client.write_value();
            let Some((worker, _)) = client.worker.take() else { return };
            worker.terminate();
            client.watchdog = None;
            client.outbox.lost();
            client.outbox.has_given_up()
        };
        self.offer.set(None);
        self.problem(format!("The engine {what_happened} and was restarted. Your text is intact."));
        if has_given_up {
            let reason =
                "The engine stopped twice on this text, which is a fault in Unknot. It tries again when you edit.";
            self.give_up(reason);
        }
        self.start_worker();
    }
}
