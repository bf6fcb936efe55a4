//! One finding, opened: what happens, what can be done, the evidence, and what it rests on.

use leptos::prelude::*;

use super::app::App;
use super::dialogs::Modal;
use super::widgets::{button, excerpt, flag, icon, icons, prose};
use crate::report::{Finding, Fix, Safety};
use crate::worker::Wish;

/// Pieces of evidence that are listed. A loop can have thousands; the editor highlights them all.
const EVIDENCE: usize = 50;

#[component]
pub fn Explanation(app: App, index: usize) -> impl IntoView {
    let finding = Memo::new(move |_| app.finding_at(index));
    move || {
        let Finding { rule, story, fixes, advice, evidence, assumptions, .. } = finding.get()?;
        let choice = if fixes.len() > 1 { "Ways to fix it, best first" } else { "The fix" };
        let fixes: Vec<_> = fixes.into_iter().enumerate().map(|(at, fix)| alternative(app, index, at, fix)).collect();
        let mut lines: Vec<_> =
            evidence.iter().take(EVIDENCE).map(|item| excerpt(app, item.place, &item.label)).collect();
        if evidence.len() > EVIDENCE {
            lines.extend(sentences(&[format!("and {} more", evidence.len() - EVIDENCE)]));
        }
        let about = view! { "About " <code>{rule.clone()}</code> };
        Some(view! {
            <div class="explanation">
                <ol class="story">{sentences(&story)}</ol>
                {section(choice, "alternatives", fixes)}
                {section("Advice", "sentences", sentences(&advice))}
                {section("Evidence", "excerpts", lines)}
                {section("Assumed", "sentences", sentences(&assumptions))}
                {button("link", about, move || app.modal.set(Some(Modal::Manual(rule.clone()))))}
            </div>
        })
    }
}

fn sentences(sentences: &[String]) -> Vec<AnyView> {
    sentences.iter().map(|sentence| view! { <li>{prose(sentence)}</li> }.into_any()).collect()
}

fn section(title: &'static str, class: &'static str, items: Vec<AnyView>) -> Option<impl IntoView> {
    (!items.is_empty()).then(|| view! { <h3>{title}</h3><ul class=class>{items}</ul> })
}

fn alternative(app: App, finding: usize, at: usize, fix: Fix) -> AnyView {
    let wish = move || Wish::Fix { finding, fix: at };
    let is_previewed = move || flag(app.offer.read().as_ref().is_some_and(|offer| offer.wish == wish()));
    view! {
        <li class="alternative">
            <h4>{prose(&fix.title)}</h4>
            <p>{cost(&fix)}</p>
            <div class="actions">
                <button type="button" class="button" aria-pressed=is_previewed on:click=move |_| app.preview(wish())>
                    "Preview"
                </button>
                {safety(fix.safety)}
            </div>
        </li>
    }
    .into_any()
}

pub fn cost(fix: &Fix) -> AnyView {
    prose(if fix.cost.is_empty() { "Nothing that reaches the cloud changes." } else { &fix.cost })
}

pub fn safety(safety: Safety) -> AnyView {
    let (class, sign, word) = match safety {
        Safety::Safe => ("chip ok", icons::CHECK, "Safe"),
        Safety::Review => ("chip", icons::NOTE, "Needs review"),
    };
    view! { <span class=class>{icon(sign)}{word}</span> }.into_any()
}
