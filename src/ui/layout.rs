//! How the panes fit together, and what lies over them.

use gloo::timers::callback::Timeout;
use leptos::ev;
use leptos::prelude::*;
use web_sys::{DragEvent, Element, KeyboardEvent, PointerEvent};

use super::app::{App, Notice, Panes, Verdict, assign};
use super::browser;
use super::code::CodePane;
use super::dialogs::Dialogs;
use super::findings::FindingsPane;
use super::graph::{Answer, GraphPane, Question};
use super::header::{Header, PaneSwitch};
use super::widgets::{icon, icon_button, icons, prose};
use crate::worker::{Outbox, Request, Response, Wish};

#[component]
pub fn Page(app: App) -> impl IntoView {
    let is_over = accept_drops(app);
    let (across, down) = (RwSignal::new(44), RwSignal::new(51));
    let shares = move || format!("--across:{}%;--down:{}%", across.get(), down.get());
    let panes = move || match app.panes.get() {
        Panes::Both => "both",
        Panes::Code => "code",
        Panes::Graph => "graph",
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        _ if event.default_prevented() => {}
        "Escape" => app.cancel_preview(),
        // A text field has its own undo.
        "z" if (event.ctrl_key() || event.meta_key()) && browser::closest(&event, "input, .cm-editor").is_none() => {
            app.undo();
        }
        _ => {}
    };
    view! {
        <div class=if app.options.embed { "page embed" } else { "page" } data-panes=panes>
            {(!app.options.embed).then(|| view! { <Header app /> })}
            <PaneSwitch app />
            <main class="panes" style=shares on:keydown=on_key>
                <CodePane app />
                <Splitter share=across upright=true label="Width of the editor" />
                <Picture app />
                <Splitter share=down upright=false label="Height of the graph" />
                <FindingsPane app />
            </main>
            <Notices app />
            <Dialogs app />
            {move || is_over.get().then(|| view! { <div class="drop-target">"Drop files, a folder or a zip"</div> })}
        </div>
    }
}

/// The graph pane, wired to the worker.
#[component]
fn Picture(app: App) -> impl IntoView {
    Effect::watch(move || app.view.track(), move |_, _, _| app.tell(Outbox::redraw), false);
    let on_ask = move |question| match question {
        Question::WaitFor { from, to } => app.preview(Wish::WaitFor { from, to }),
        Question::Why { from, to } => app.ask(Request::Why { from, to }, move |response| {
            if let Response::Chain(chain) = response {
                app.answer.set(Some(Answer::Chain(chain)));
            }
        }),
    };
    let is_previewing = Memo::new(move |_| app.offer.read().is_some());
    // The graph of a preview has findings and places of its own.
    let unless_previewing = move |action: &dyn Fn()| {
        if !is_previewing.get_untracked() {
            action();
        }
    };
    let cover = Memo::new(move |_| match app.verdict.get() {
        Verdict::Pending => Some(("cover waiting", "Analysing…", String::new())),
        _ if app.project.read().is_blank() => {
            Some(("cover", "The graph appears here", "Paste Terraform, drop a folder, or try an example.".into()))
        }
        Verdict::Refused(reason) => Some(("cover refusal", "There is no graph", reason)),
        Verdict::Ready(_) => None,
    });
    let show_cover = |(class, title, text): (&'static str, &'static str, String)| {
        view! { <div class=class role="status"><h2>{title}</h2><p>{prose(&text)}</p></div> }
    };
    view! {
        <section class="pane picture-pane" aria-label="Graph">
            <div class="picture" inert=move || cover.read().is_some()>
                <GraphPane
                    diagram=app.diagram
                    view=app.view
                    selected=app.address
                    selected_finding=Signal::derive(move || app.finding.get().filter(|_| !is_previewing.get()))
                    on_select=Callback::new(move |address| app.select_node(address))
                    on_select_finding=Callback::new(move |index| unless_previewing(&|| app.select_finding(index)))
                    on_show=Callback::new(move |place| unless_previewing(&|| app.visit(place)))
                    locate=Callback::new(move |place| app.location(place))
                    on_problem=Callback::new(move |text: String| app.problem(text))
                    on_ask=Callback::new(on_ask)
                    answer=app.answer
                    embedded=app.options.guest
                    readonly=Signal::derive(move || app.readonly.get() || is_previewing.get())
                />
            </div>
            {move || is_previewing.get().then(|| view! { <p class="after">"After the rewrite"</p> })}
            {move || cover.get().map(show_cover)}
        </section>
    }
}

/// A border that can be dragged, or moved with the arrow keys. `share` is in percent.
#[component]
fn Splitter(share: RwSignal<i32>, upright: bool, label: &'static str) -> impl IntoView {
    let set = move |percent: i32| assign(share, percent.clamp(15, 85));
    let grab = |event: PointerEvent| _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
    let on_move = move |event: PointerEvent| {
        let handle = event_target::<Element>(&event);
        let Some(panes) = handle.parent_element().filter(|_| handle.has_pointer_capture(event.pointer_id())) else {
            return;
        };
        let panes = panes.get_bounding_client_rect();
        set(if upright {
            (event.client_x() - panes.x() as i32) * 100 / (panes.width() as i32).max(1)
        } else {
            (event.client_y() - panes.y() as i32) * 100 / (panes.height() as i32).max(1)
        });
    };
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => -4,
            "ArrowRight" | "ArrowDown" => 4,
            _ => return,
        };
        event.prevent_default();
        set(share.get_untracked() + step);
    };
    view! {
        <div
            class=if upright { "splitter upright" } else { "splitter level" }
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if upright { "vertical" } else { "horizontal" }
            aria-valuenow=move || share.get().to_string()
            on:pointerdown=grab
            on:pointermove=on_move
            on:keydown=on_key
        ></div>
    }
}

#[component]
fn Notices(app: App) -> impl IntoView {
    Effect::new(move |_: Option<Option<Timeout>>| {
        let goes = matches!(*app.notice.read(), Some(Notice::Done(_)));
        goes.then(|| Timeout::new(5_000, move || app.notice.set(None)))
    });
    let show = move |notice| match notice {
        Notice::Done(text) => view! { <div class="notice">{icon(icons::CHECK)}<p>{prose(&text)}</p></div> }.into_any(),
        Notice::Problem(text) => view! {
            <div class="notice problem" role="alert">
                {icon(icons::ERROR)}
                <p>{prose(&text)}</p>
                {icon_button(icons::CLOSE, "Dismiss", move || app.notice.set(None))}
            </div>
        }
        .into_any(),
        Notice::Working(text, progress) => {
            let (done, all) = progress.map(|(done, all)| (done.to_string(), all.to_string())).unzip();
            let bar = view! { <progress aria-label=text value=done max=all></progress> };
            view! { <div class="notice working"><p>{text}"…"</p>{bar}</div> }.into_any()
        }
    };
    view! { <div class="notices" role="status">{move || app.notice.get().map(show)}</div> }
}

/// Takes files that are dropped anywhere. Returns whether some are being held over the page.
fn accept_drops(app: App) -> RwSignal<bool> {
    let is_over = RwSignal::new(false);
    let files = |event: &DragEvent| event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragover, move |event| {
        if files(&event).is_some() {
            // Else the browser would leave the page for the file.
            event.prevent_default();
            assign(is_over, !app.readonly.get_untracked());
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if browser::closest(&event, ".drop-target").is_some() || event.related_target().is_none() {
            assign(is_over, false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        let Some(dropped) = files(&event) else { return };
        event.prevent_default();
        is_over.set(false);
        if !app.readonly.get_untracked() {
            app.forget_source();
            app.import_dropped(&dropped);
        }
    });
    is_over
}
