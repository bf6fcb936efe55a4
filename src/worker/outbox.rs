//! The page's end: what to send next, and which replies still count.
//!
//! One request is out at a time, and the next goes when it is answered. Edits made meanwhile travel
//! together, so the pace follows the engine's speed and no timer is needed. An analysis always goes
//! before a question about it, which is therefore answered about the text that the user sees.

use std::collections::VecDeque;
use std::mem;

use super::Project;
use super::protocol::{self, Analysis, Request, Response, Splice, Update};
use crate::diagram::View;

/// `T` is whatever the asker wants back with an answer. It is dropped if the question goes stale.
pub struct Outbox<T> {
    number: u32,
    unsent: Unsent,
    questions: VecDeque<(Request, T)>,
    out: Option<Out<T>>,
    /// Results that were overtaken. The worker will not send their unchanged parts again.
    unshown: Analysis,
    /// Workers in a row that died analysing the present text.
    deaths: u8,
}

enum Unsent {
    Nothing,
    View,
    Edits(Vec<Splice>),
    Everything,
}

enum Out<T> {
    Analysis,
    Question { asker: T, is_about_analysis: bool },
    Stale,
}

pub enum Received<T> {
    Analysis(Box<Analysis>),
    Answer(T, Response),
    Stale,
}

impl<T> Default for Outbox<T> {
    fn default() -> Self {
        let (questions, unshown) = Default::default();
        Self { number: 0, unsent: Unsent::Everything, questions, out: None, unshown, deaths: 0 }
    }
}

impl<T> Outbox<T> {
    /// The text was edited or, with no splice, a setting changed.
    pub fn edited(&mut self, splice: Option<Splice>) {
        match &mut self.unsent {
            Unsent::Nothing | Unsent::View => self.unsent = Unsent::Edits(splice.into_iter().collect()),
            Unsent::Edits(splices) => splices.extend(splice),
            Unsent::Everything => {}
        }
        self.deaths = 0;
        self.drop_stale_questions();
    }

    pub fn replaced(&mut self) {
        self.unsent = Unsent::Everything;
        self.edited(None);
    }

    pub fn redraw(&mut self) {
        if matches!(self.unsent, Unsent::Nothing) {
            self.unsent = Unsent::View;
        }
    }

    pub fn ask(&mut self, request: Request, asker: T) {
        if !(self.has_given_up() && request.is_about_analysis()) {
            self.questions.push_back((request, asker));
        }
    }

    /// The worker is gone, and its successor will know nothing.
    pub fn lost(&mut self) {
        if matches!(self.out.take(), Some(Out::Analysis)) {
            self.deaths += 1;
        }
        self.unsent = Unsent::Everything;
        self.drop_stale_questions();
    }

    /// Whether this text has killed two workers. It is not sent to a third until it changes.
    pub fn has_given_up(&self) -> bool {
        self.deaths >= 2
    }

    /// The message to send now, if any.
    pub fn next(&mut self, project: &Project, view: &View, previewing: bool) -> Option<Vec<u8>> {
        if self.out.is_some() {
            return None;
        }
        // What needs no analysis goes first, since it tends to bring new text.
        let can_wait = self.questions.front().is_some_and(|(request, _)| !request.is_about_analysis());
        let (request, out) = match if can_wait { None } else { self.take_update(project) } {
            Some(update) => (Request::Analyse { update, view: view.clone(), previewing }, Out::Analysis),
            None => {
                let (request, asker) = self.questions.pop_front()?;
                let is_about_analysis = request.is_about_analysis();
                (request, Out::Question { asker, is_about_analysis })
            }
        };
        self.out = Some(out);
        self.number += 1;
        Some(protocol::encode(self.number, &request))
    }

    /// `None` if this is not the reply to the request that is out.
    pub fn receive(&mut self, message: &[u8]) -> Option<Received<T>> {
        let (_, response) = protocol::decode(message).filter(|(number, _)| *number == self.number)?;
        Some(match (self.out.take()?, response) {
            (Out::Analysis, Response::Analysis(analysis)) => self.analysed(*analysis),
            (Out::Question { asker, .. }, response) => Received::Answer(asker, response),
            _ => Received::Stale,
        })
    }

    fn analysed(&mut self, analysis: Analysis) -> Received<T> {
        self.deaths = 0;
        let Analysis { report, diagram } = mem::take(&mut self.unshown);
        let latest = Analysis { report: analysis.report.or(report), diagram: analysis.diagram.or(diagram) };
        if matches!(self.unsent, Unsent::Nothing) {
            return Received::Analysis(Box::new(latest));
        }
        self.unshown = latest;
        Received::Stale
    }

    fn take_update(&mut self, project: &Project) -> Option<Update> {
        if self.has_given_up() {
            return None;
        }
        match mem::replace(&mut self.unsent, Unsent::Nothing) {
            Unsent::Nothing => None,
            Unsent::View => Some(Update::Unchanged),
            Unsent::Edits(splices) => Some(Update::Edited { splices, settings: project.settings.clone() }),
            Unsent::Everything => Some(Update::Replaced(project.workspace())),
        }
    }

    fn drop_stale_questions(&mut self) {
        self.questions.retain(|(request, _)| !request.is_about_analysis());
        if matches!(self.out, Some(Out::Question { is_about_analysis: true, .. })) {
            self.out = Some(Out::Stale);
        }
    }
}
