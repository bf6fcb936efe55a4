//! What can be done with the selected node, and the answers to questions about it.

use leptos::prelude::*;

use super::finder::finder;
use super::{Answer, Pane, Question, State, shown};
use crate::diagram::{Focus, Reach};
use crate::report::Step;
use crate::ui::browser;
use crate::ui::widgets::{button, icon_button, icons, prose};

/// How much of a chain is listed. One can have 50,000 steps.
pub const MOST_STEPS: usize = 100;

impl State {
    /// Whether a question still lacks its second node.
    pub fn is_picking(&self) -> bool {
        matches!(&*self.question.read(), Some(Question::Why { to, .. } | Question::WaitFor { to, .. }) if to.is_empty())
    }

    /// Completes the question, and asks it.
    pub fn pick(&self, address: String) {
        let Some(mut question) = self.question.get_untracked() else { return };
        // A chain joins two blocks, so for a module the user has yet to say which.
        if let (Question::Why { .. }, Some(is_open)) = (&question, untrack(|| self.diagram.get().is_open(&address))) {
            return if is_open { self.show(&[address]) } else { self.toggle(&address) };
        }
        let (Question::Why { to, .. } | Question::WaitFor { to, .. }) = &mut question;
        *to = address;
        self.pose(Some(question.clone()));
        browser::focus_soon(".graph-stage");
        self.on_ask.run(question);
    }

    pub fn pose(&self, question: Option<Question>) {
        self.answer.maybe_update(|answer| answer.take().is_some());
        self.question.set(question);
    }

    pub fn select(&self, address: Option<String>) {
        self.pose(None);
        self.on_select.run(address);
    }

    pub fn focus(&self, address: Option<String>, reach: Reach) {
        self.change_view(&|view| {
            address.iter().for_each(|address| view.reveal(address));
            view.focus = address.clone().map(|address| Focus { address, reach });
        });
    }

    /// Takes back the latest of a question, a selection and a focus. Says whether there was any.
    pub fn dismiss(&self) -> bool {
        if self.is_picking() || self.answer.read().is_some() {
            self.pose(None);
        } else if self.selected.read().is_some() || self.selected_finding.read().is_some() {
            self.select(None);
        } else if self.diagram.read().focus.is_some() {
            self.focus(None, Reach::Both);
        } else {
            return false;
        }
        browser::focus_soon(".graph-stage");
        true
    }
}

pub fn inspector(pane: Pane) -> AnyView {
    // The selected address, if the graph has it, and whether it is an open or a closed module.
    let subject = Memo::new(move |_| {
        let (address, diagram) = (pane.selected.get()?, pane.diagram.read());
        diagram.rect_of(&address).map(|_| (diagram.is_open(&address), address))
    });
    let content = move || {
        let body = match (pane.question.get(), pane.answer.get()) {
            (Some(question), Some(answer)) => answered(pane, question, answer),
            (Some(question), None) if pane.is_picking() => picking(pane, question),
            _ => subject.get().map(|(is_open, address)| actions(pane, address, is_open))?,
        };
        let close = icon_button(icons::CLOSE, "Dismiss", move || _ = untrack(|| pane.dismiss()));
        Some(view! { <div class="graph-inspector graph-card">{body}{close}</div> })
    };
    view! { <div class="graph-foot" aria-live="polite">{content}</div> }.into_any()
}

fn actions(pane: Pane, address: String, is_open: Option<bool>) -> AnyView {
    let action = |label: &'static str, act: fn(Pane, String)| {
        let address = address.clone();
        button("button quiet", label, move || act(pane, address.clone()))
    };
    fn ask(pane: Pane, question: Question) {
        pane.pose(Some(question));
        browser::focus_soon("#graph-pick");
    }
    let toggle = |pane: Pane, address: String| {
        pane.toggle(&address);
        browser::focus_soon(".graph-stage");
    };
    let buttons = [
        is_open.map(|is_open| action(if is_open { "Close module" } else { "Open module" }, toggle)),
        Some(action("Focus", |pane, address| pane.focus(Some(address), Reach::Both))),
        is_open.is_none().then(|| {
            action("Why does it wait for…", |pane, from| ask(pane, Question::Why { from, to: String::new() }))
        }),
        (!pane.readonly.get()).then(|| {
            action("Make it wait for…", |pane, from| ask(pane, Question::WaitFor { from, to: String::new() }))
        }),
    ];
    let buttons: Vec<_> = buttons.into_iter().flatten().collect();
    view! { <div class="row"><code class="subject" title=shown(&address)>{shown(&address)}</code>{buttons}</div> }
        .into_any()
}

fn picking(pane: Pane, question: Question) -> AnyView {
    let lead = match question {
        Question::Why { from, .. } => format!("Why does `{from}` wait for"),
        Question::WaitFor { from, .. } => format!("Make `{from}` wait for"),
    };
    let finder = finder(pane, "graph-pick", "Click a node, or type its name", |pane, address| pane.pick(address));
    view! { <div class="row"><p>{prose(&lead)}</p>{finder}</div> }.into_any()
}

fn answered(pane: Pane, question: Question, answer: Answer) -> AnyView {
    let (Question::Why { from, to } | Question::WaitFor { from, to }) = question;
    let (verdict, steps) = match &answer {
        Answer::Chain(Some(steps)) => (format!("`{from}` waits for `{to}` because of:"), &steps[..]),
        Answer::Chain(None) => (format!("`{from}` does not wait for `{to}`."), &[][..]),
        Answer::Refused(declined) => (declined.reason.clone(), &declined.cycle[..]),
    };
    let remedy = (answer == Answer::Chain(None) && from != to && !pane.readonly.get()).then(|| {
        button("button", "Make it wait", move || {
            pane.pose(Some(Question::WaitFor { from: from.clone(), to: String::new() }));
            pane.pick(to.clone());
        })
    });
    let line = |step: &Step| {
        let place = step.place;
        let content = view! {
            <span class="location">{pane.locate.run(place)}</span>
            <code>{shown(&step.line)}</code>
            <span class="label">{prose(&format!("waits for `{}`", step.to))}</span>
        };
        view! { <li>{button("excerpt", content, move || pane.on_show.run(place))}</li> }
    };
    let rest = steps.len().checked_sub(MOST_STEPS + 1).map(|rest| format!("And {} more.", rest + 1));
    view! {
        <div class="answer">
            <div class="row"><p>{prose(&verdict)}</p>{remedy}</div>
            <ol>{steps.iter().take(MOST_STEPS).map(line).collect_view()}</ol>
            {rest}
        </div>
    }
    .into_any()
}
