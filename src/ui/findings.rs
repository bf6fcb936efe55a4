//! The list of findings.
//!
//! A long list is shown a page at a time, and a row is redrawn only if what it shows has changed.
//! So a keystroke costs the same however many findings there are.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::app::{App, Verdict, assign};
use super::browser;
use super::finding::Explanation;
use super::widgets::{button, flag, icon, icons, numbered, prose, severity_icon};
use crate::export::text::{self, counted};
use crate::report::{Finding, Safety, Severity};
use crate::worker::Wish;

/// Rows on a page.
const PAGE: usize = 120;
/// In a list this short, the first finding starts out open.
const FEW: usize = 3;

#[component]
pub fn FindingsPane(app: App) -> impl IntoView {
    let count = Memo::new(move |_| app.report().map_or(0, |report| report.findings.len()));
    let page = RwSignal::new(0);
    let first = Memo::new(move |_| page.get().min(count.get().saturating_sub(1) / PAGE) * PAGE);
    let is_folded = RwSignal::new(false);
    let open = Memo::new(move |_| app.finding.get().or((count.get() <= FEW && !is_folded.get()).then_some(0)));
    Effect::new(move || {
        if matches!(*app.verdict.read(), Verdict::Pending) {
            assign(is_folded, false);
            assign(page, 0);
        }
    });
    Effect::new(move || {
        if let Some(index) = app.finding.get() {
            assign(page, index / PAGE);
            request_animation_frame(scroll_to_selected);
        }
    });

    let headings = Memo::new(move |_| {
        let report = app.report().unwrap_or_default();
        report.findings.iter().skip(first.get()).take(PAGE).map(|finding| Heading::of(app, finding)).collect::<Vec<_>>()
    });
    let listed = move || headings.read().len();
    let row = move |row: usize| view! { <Row app row first headings open is_folded /> }.into_any();
    let pager = move || {
        let (first, count) = (first.get(), count.get());
        let turn = |label: &'static str, to: usize| {
            button("button", label, move || {
                page.set(to / PAGE);
                browser::focus_soon(".finding .heading");
            })
        };
        (count > PAGE).then(|| {
            view! {
                <nav class="actions pager" aria-label="Pages of findings">
                    <span class="muted">{format!("{} to {} of {count}", first + 1, count.min(first + PAGE))}</span>
                    {first.checked_sub(PAGE).map(|to| turn("Previous", to))}
                    {(first + PAGE < count).then(|| turn("Next", first + PAGE))}
                </nav>
            }
        })
    };
    view! {
        <section class="pane findings-pane" aria-labelledby="findings-title" aria-busy=move || flag(app.stale.get())>
            <Summary app />
            <div class="findings" on:keydown=move_focus>
                <Outcome app />
                <ul>{numbered(listed, row)}</ul>
                {pager}
            </div>
        </section>
    }
}

#[component]
fn Summary(app: App) -> impl IntoView {
    let counts = Memo::new(move |_| {
        let report = app.report().unwrap_or_default();
        [Severity::Error, Severity::Warning, Severity::Note]
            .map(|severity| (severity, report.findings.iter().filter(|finding| finding.severity == severity).count()))
    });
    let chip = |(severity, count): (Severity, usize)| {
        let word = text::severity(severity);
        (count > 0).then(
            || view! { <span class=format!("chip {word}")>{severity_icon(severity)}{counted(count, word)}</span> },
        )
    };
    let safe = Memo::new(move |_| {
        let is_safe = |finding: &&Finding| {
            finding.is_loud()
                && finding.rule != "error-log"
                && finding.fixes.iter().any(|fix| fix.safety == Safety::Safe)
        };
        app.report().map_or(0, |report| report.findings.iter().filter(is_safe).count())
    });
    let fix_all = move || {
        button("button", format!("Preview all safe fixes ({})", safe.get()), move || app.preview(Wish::AllSafe))
    };
    view! {
        <div class="toolbar">
            <h2 id="findings-title">"Findings"</h2>
            <span class="counts" role="status">{move || counts.get().into_iter().map(chip).collect_view()}</span>
            <span class="spacer"></span>
            {move || (safe.get() > 1).then(fix_all)}
        </div>
    }
}

/// What stands in for the list when it is empty. Only an analysis of some resources counts as clean.
#[component]
fn Outcome(app: App) -> impl IntoView {
    let outcome = Memo::new(move |_| match app.verdict.get() {
        Verdict::Pending => None,
        _ if app.project.read().is_blank() => {
            Some(("outcome", icons::NOTE, "Nothing to check yet".to_owned(), String::new()))
        }
        Verdict::Refused(reason) => Some(("outcome refusal", icons::ERROR, "Not analysed".into(), reason)),
        Verdict::Ready(report) if !report.findings.is_empty() => None,
        Verdict::Ready(report) if report.resources == 0 => Some((
            "outcome",
            icons::NOTE,
            "No resources in view".into(),
            "There is nothing here to put in order.".into(),
        )),
        Verdict::Ready(report) => {
            let title = format!("No findings in {}", counted(report.resources as usize, "resource"));
            Some((
                "outcome clean",
                icons::CHECK,
                title,
                "Unknot judges only what is in view, and has not asked Azure.".into(),
            ))
        }
    });
    move || {
        let (class, sign, title, text) = outcome.get()?;
        Some(view! { <div class=class role="status">{icon(sign)}<h3>{title}</h3><p>{prose(&text)}</p></div> })
    }
}

/// All that a closed row shows, but for its place, which changes far more often.
#[derive(Clone, PartialEq)]
struct Heading {
    rule: String,
    severity: Severity,
    message: String,
    has_fix: bool,
}

impl Heading {
    /// With the finding's place.
    fn of(app: App, finding: &Finding) -> (Self, String) {
        let Finding { rule, severity, message, fixes, .. } = finding;
        let heading =
            Self { rule: rule.clone(), severity: *severity, message: message.clone(), has_fix: !fixes.is_empty() };
        (heading, app.location(finding.place()))
    }
}

#[component]
fn Row(
    app: App,
    row: usize,
    first: Memo<usize>,
    headings: Memo<Vec<(Heading, String)>>,
    open: Memo<Option<usize>>,
    is_folded: RwSignal<bool>,
) -> impl IntoView {
    let index = move || first.get() + row;
    let heading = Memo::new(move |_| Some(headings.read().get(row)?.0.clone()));
    let location = Memo::new(move |_| Some(headings.read().get(row)?.1.clone()));
    let is_open = Memo::new(move |_| open.get() == Some(index()));
    let toggle = move |_| {
        let index = untrack(index);
        if app.finding.get_untracked() == Some(index) {
            is_folded.set(true);
            app.select_node(None);
            app.finding.set(None);
        } else {
            app.select_finding(index);
        }
    };
    let title = move || {
        let Heading { severity, message, rule, .. } = heading.get()?;
        Some(view! {
            {severity_icon(severity)}
            <span class="message">{prose(&message)}</span>
            <span class="meta">
                <b>{text::severity(severity)}</b>
                <span>{rule}</span>
                <span>{move || location.get()}</span>
            </span>
        })
    };
    let rest = move || {
        let index = index();
        let has_fix = heading.read().as_ref().is_some_and(|heading| heading.has_fix);
        let class = if is_open.get() { "button primary quick-fix" } else { "button quick-fix" };
        let fix =
            has_fix.then(|| button(class, "Preview fix", move || app.preview(Wish::Fix { finding: index, fix: 0 })));
        (fix, is_open.get().then(|| view! { <Explanation app index /> }))
    };
    view! {
        <li
            class="finding"
            data-rule=move || heading.get().map(|heading| heading.rule)
            data-severity=move || heading.get().map(|heading| text::severity(heading.severity))
            aria-current=move || (app.finding.get() == Some(index())).then_some("true")
        >
            <button type="button" class="heading" aria-expanded=move || flag(is_open.get()) on:click=toggle>
                {title}
            </button>
            {rest}
        </li>
    }
}

/// Scrolls the list alone: `scrollIntoView` would move a page that frames this one, too.
fn scroll_to_selected() {
    let (Some(list), Some(row)) = (browser::find(".findings"), browser::find(".finding[aria-current]")) else { return };
    let top = row.offset_top();
    list.set_scroll_top(list.scroll_top().max(top + row.offset_height() - list.client_height()).min(top));
}

fn move_focus(event: KeyboardEvent) {
    let Some(row) = browser::closest(&event, ".heading").and_then(|heading| heading.parent_element()) else { return };
    let next = match event.key().as_str() {
        "ArrowDown" => row.next_element_sibling(),
        "ArrowUp" => row.previous_element_sibling(),
        _ => return,
    };
    event.prevent_default();
    let _ =
        next.and_then(|row| row.first_element_child()).map(|heading| heading.unchecked_into::<HtmlElement>().focus());
}
