//! The list of findings.
//!
//! A row is known by its position and redrawn only if what it shows has changed, so a keystroke
//! touches few. A long list is drawn a little at a time, between frames.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::app::{App, Verdict};
use super::browser;
use super::finding::Explanation;
use super::widgets::{button, flag, icon, icons, numbered, prose, severity_icon};
use crate::export::text::{self, counted};
use crate::report::{Finding, Safety, Severity};
use crate::worker::Wish;

/// Rows added in one go.
const STEP: usize = 40;
/// Rows listed before the user has to ask for more.
const PAGE: usize = 1_000;
/// In a list this short, the first finding starts out open.
const FEW: usize = 3;

#[component]
pub fn FindingsPane(app: App) -> impl IntoView {
    let count = Memo::new(move |_| app.report().map_or(0, |report| report.findings.len()));
    let (drawn, page) = (RwSignal::new(STEP), RwSignal::new(PAGE));
    let listed = move || count.get().min(page.get().max(app.finding.get().map_or(0, |index| index + 1)));
    Effect::new(move |_: Option<Option<Timeout>>| {
        let (listed, now) = (listed(), drawn.get());
        if now > listed + STEP {
            drawn.set(listed.max(STEP));
        }
        (now < listed).then(|| Timeout::new(20, move || drawn.set(now + STEP)))
    });
    let is_folded = RwSignal::new(false);
    Effect::new(move || is_folded.set(matches!(*app.verdict.read(), Verdict::Ready(_)) && is_folded.get_untracked()));
    let open = Memo::new(move |_| app.finding.get().or((count.get() <= FEW && !is_folded.get()).then_some(0)));

    let is_drawn = Memo::new(move |_| app.finding.get().filter(|&index| index < drawn.get()));
    Effect::new(move || _ = is_drawn.get().map(|_| request_animation_frame(scroll_to_selected)));

    let row = move |index| view! { <Row app index open is_folded /> }.into_any();
    let more = move || {
        let left = count.get() - listed();
        (left > 0).then(|| button("button more", format!("List more ({left} left)"), move || *page.write() += PAGE))
    };
    view! {
        <section class="pane findings-pane" aria-labelledby="findings-title" aria-busy=move || flag(app.stale.get())>
            <Summary app />
            <div class="findings" on:keydown=move_focus>
                <Outcome app />
                <ul>{numbered(move || listed().min(drawn.get()), row)}</ul>
                {more}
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
        let is_safe =
            |finding: &&Finding| finding.is_loud() && finding.fixes.iter().any(|fix| fix.safety == Safety::Safe);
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

#[component]
fn Row(app: App, index: usize, open: Memo<Option<usize>>, is_folded: RwSignal<bool>) -> impl IntoView {
    let heading = Memo::new(move |_| {
        let report = app.report()?;
        let Finding { rule, severity, message, fixes, .. } = report.findings.get(index)?;
        Some(Heading { rule: rule.clone(), severity: *severity, message: message.clone(), has_fix: !fixes.is_empty() })
    });
    let location = Memo::new(move |_| Some(app.location(app.report()?.findings.get(index)?.place())));
    let is_open = Memo::new(move |_| open.get() == Some(index));
    let toggle = move |_| {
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
            aria-current=move || (app.finding.get() == Some(index)).then_some("true")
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
