//! A rewrite before it is applied: its diff in place of the editor, and the graph that it would give.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::{App, State};
use super::browser::focus_soon;
use super::changes::Change;
use super::finding::{cost, safety};
use super::graph::Answer;
use super::selection::Spotlight;
use super::widgets::{button, icon, icons, prose, tail};
use crate::export::text::{counted, visible};
use crate::report::{Place, Rewrite, Safety};
use crate::worker::diff::{self, Row, Sign};
use crate::worker::{Outbox, Preview, Request, Response, Wish};

/// Lines of diff that are drawn. The patch holds them all.
const ROWS: usize = 2_000;

/// A verified rewrite of the present text.
pub struct Offer {
    pub wish: Wish,
    preview: Preview,
}

impl State {
    pub fn preview(self: App, wish: Wish) {
        if let Wish::Fix { finding, .. } = wish {
            // Findings are known by index, and those on show are about to be replaced.
            if !self.is_current() {
                return self.done("The text has just changed. Choose the fix again.");
            }
            self.finding.set(Some(finding));
        }
        self.working("Checking the rewrite", None);
        self.ask(Request::Preview(wish.clone()), move |response| {
            self.stop_working();
            match response {
                Response::Preview(Ok(preview)) => {
                    self.offer.set(Some(Arc::new(Offer { wish, preview })));
                    self.tell(Outbox::redraw);
                    self.show_code();
                    focus_soon(".preview");
                }
                Response::Preview(Err(declined)) if matches!(wish, Wish::WaitFor { .. }) => {
                    self.answer.set(Some(Answer::Refused(declined)));
                }
                Response::Preview(Err(declined)) => self.problem(format!("No rewrite is offered. {}", declined.reason)),
                Response::Refused(refusal) => self.problem(refusal.0),
                _ => {}
            }
        });
    }

    pub fn close_preview(self: App) {
        if self.offer.read_untracked().is_some() {
            self.offer.set(None);
            self.answer.set(None);
            self.tell(Outbox::redraw);
        }
    }

    /// Closes the preview, and gives the focus that it held to the editor.
    pub fn cancel_preview(self: App) {
        if self.offer.read_untracked().is_some() {
            self.close_preview();
            request_animation_frame(move || self.editor().focus());
        }
    }

    fn apply(self: App, Preview { rewrite, patches, .. }: &Preview) {
        let mut project = self.project.get_untracked();
        let open = self.open.get_untracked();
        let shown = rewrite.changes.iter().find(|change| change.file as usize == open).unwrap_or(&rewrite.changes[0]);
        let old = project.documents[shown.file as usize].text();
        let start = old.bytes().zip(shown.text.bytes()).take_while(|(old, new)| old == new).count() as u32;
        project.rewrite(&rewrite.changes);

        self.change("the rewrite".into(), Change::Rewrite, project, shown.file as usize);
        let mut lines = Vec::new();
        for (change, patch) in rewrite.changes.iter().zip(patches) {
            lines.extend(
                diff::rows(patch).iter().filter(|row| row.sign == Sign::Added).map(|row| (change.file, row.line)),
            );
        }
        self.spotlight.set(Spotlight::Rewritten(lines));
        self.go_to(Place { file: shown.file, start, ..Place::default() });
        self.done(format!("Rewrote {}.", counted(rewrite.changes.len(), "file")));
        focus_soon(".undo");
    }
}

#[component]
pub fn PreviewPane(app: App, offer: Arc<Offer>) -> impl IntoView {
    let Preview { rewrite, patches, remaining } = &offer.preview;
    let mut budget = ROWS;
    let mut files = Vec::new();
    for (change, patch) in rewrite.changes.iter().zip(patches) {
        if budget == 0 {
            break;
        }
        let rows: Vec<_> = diff::rows(patch).iter().take(budget).map(row).collect();
        budget -= rows.len();
        let (path, text) = (untrack(|| app.path(change.file as usize)), change.text.clone());
        let title = tail(&path);
        let copy = move || {
            let (what, text) = (format!("the rewritten `{path}`"), text.clone());
            spawn_local(async move { _ = app.copy(text.trim_start_matches('\u{feff}'), &what).await });
        };
        files.push(view! {
            <section class="diff">
                <div class="toolbar">
                    <h3 class="path">{icon(icons::FILE)}{title}</h3>
                    <span class="spacer"></span>
                    {button("button quiet", "Copy the result", copy)}
                </div>
                <div class="lines">{rows}</div>
            </section>
        });
    }
    let cut =
        (budget == 0).then(|| view! { <p class="cut">"The rest is too long to show. The patch holds it all."</p> });

    let before = untrack(|| app.report()).map_or(0, |report| report.findings.iter().filter(|it| it.is_loud()).count());
    let checked = format!("Analysed again. Errors and warnings: {before} now, {remaining} after.");
    let patch = patches.concat();
    let download = move || _ = app.download("unknot.patch", &patch.as_str().into());
    let about = about(rewrite);
    let apply = move || {
        let offer = offer.clone();
        (!app.readonly.get()).then(|| button("button primary", "Apply", move || app.apply(&offer.preview)))
    };
    view! {
        <section class="preview" tabindex="-1" aria-label="Preview of the rewrite">
            <div class="about">
                {about}
                <p class="checked">{icon(icons::CHECK)}{checked}</p>
                <div class="actions">
                    {apply}
                    {button("button", "Cancel", move || app.cancel_preview())}
                    <span class="spacer"></span>
                    {button("button quiet", "Download patch", download)}
                </div>
            </div>
            <div class="diffs">{files}{cut}</div>
        </section>
    }
}

/// The title, what it costs, and what was left out.
fn about(Rewrite { applied, declined, .. }: &Rewrite) -> impl IntoView + use<> {
    let title = match &applied[..] {
        [] => "The rewrite".into(),
        [fix] => fix.title.clone(),
        _ => format!("{} fixes together", applied.len()),
    };
    let gravest = applied.iter().max_by_key(|fix| fix.safety);
    let left_out = declined.iter().map(|reason| view! { <li>{prose(reason)}</li> }).collect_view();
    view! {
        <div class="title"><h2>{prose(&title)}</h2>{safety(gravest.map_or(Safety::Review, |fix| fix.safety))}</div>
        <p>{gravest.map(cost)}</p>
        {(!declined.is_empty()).then(|| view! {
            <details>
                <summary>{format!("{} left out", declined.len())}</summary>
                <ul class="sentences">{left_out}</ul>
            </details>
        })}
    }
}

fn row(row: &Row<'_>) -> impl IntoView + use<> {
    let (class, sign) = match row.sign {
        Sign::Gap => ("gap", "⋯"),
        Sign::Same => ("same", ""),
        Sign::Removed => ("removed", "−"),
        Sign::Added => ("added", "+"),
    };
    let number = if row.sign == Sign::Gap { String::new() } else { row.line.to_string() };
    let [before, differing, after] = row.pieces.map(|piece| visible(piece).into_owned());
    view! {
        <div class=class>
            <span class="number">{number}</span>
            <span class="sign">{sign}</span>
            <code>{before}{(!differing.is_empty()).then(|| view! { <mark>{differing}</mark> })}{after}</code>
        </div>
    }
}
