//! The picture itself. Only what is near the screen is in the document.

use leptos::prelude::*;
use leptos::{html, svg};
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use super::camera::Camera;
use super::{Answer, PALETTE, Pane, input};
use crate::diagram::Rect;
use crate::export::svg::{Viewing, excerpt, steady_scale};

/// How far past the stage the picture is drawn, so that a short pan draws nothing.
const OVERSCAN: f64 = 140.0;

const KEYS: &str = "Arrow keys pan, plus and minus zoom, and 0 fits. N and P choose the next and previous node, \
    Enter opens or closes a module, F focuses, and slash searches. The Outline button lists the graph as text.";

pub fn stage(pane: Pane) -> AnyView {
    let world = NodeRef::<svg::G>::new();
    watch_size(pane, pane.stage);

    let drawn = Memo::new(move |before: Option<&(Rect, f64)>| {
        let (diagram, camera) = (pane.diagram.read(), pane.camera.get());
        if let Some(scale) = steady_scale(&diagram, camera.scale) {
            return (diagram.bounds(), scale);
        }
        let serves = |&(window, scale): &(Rect, f64)| {
            window.contains(camera.sees(0.0)) && (0.85..1.18).contains(&(camera.scale / scale))
        };
        before.copied().filter(serves).unwrap_or((camera.sees(OVERSCAN), camera.scale))
    });
    let (shown, is_due) = (StoredValue::new(String::new()), StoredValue::new(false));
    let paint = move || {
        is_due.set_value(false);
        let markup = untrack(|| markup(pane, drawn.get()));
        if let Some(world) = world.get_untracked().filter(|_| *shown.read_value() != markup) {
            // The painter escapes all of the user's text. One parse is several times faster than a call for each attribute.
            world.set_inner_html(&markup);
            shown.set_value(markup);
        }
    };
    Effect::new(move || {
        _ = (drawn.get(), world.get(), pane.selected.get(), pane.selected_finding.get());
        pane.answer.track();
        pane.question.track();
        // A large picture waits for the frame, so that it does not lengthen the task that brought it.
        if steady_scale(&pane.diagram.get(), 1.0).is_some() {
            paint();
        } else if !std::mem::replace(&mut *is_due.write_value(), true) {
            request_animation_frame(paint);
        }
    });

    let transform = move || {
        let Camera { x, y, scale, .. } = pane.camera.get();
        let transition = if pane.gliding.get_value() { "var(--glide)" } else { "none" };
        // Whole numbers only, since printing a float costs the page kilobytes.
        format!(
            "transform:translate({}px,{}px) scale({}e-6);transition:{transition}",
            x as i32,
            y as i32,
            (scale * 1e6) as i32
        )
    };
    input::listen(pane);
    view! {
        <div class="graph-stage" node_ref=pane.stage tabindex="0" role="application" aria-label="Dependency graph" aria-describedby="graph-keys">
            <svg aria-hidden="true"><g class="graph-world" node_ref=world style=transform /></svg>
            <p id="graph-keys" hidden>{KEYS}</p>
        </div>
    }
    .into_any()
}

fn markup(pane: Pane, (window, scale): (Rect, f64)) -> String {
    let (diagram, selected) = (pane.diagram.get(), pane.selected.get());
    let steps = match pane.answer.get().filter(|_| pane.question.read().is_some()) {
        Some(Answer::Chain(steps)) => steps.unwrap_or_default(),
        Some(Answer::Refused(declined)) => declined.cycle,
        None => Vec::new(),
    };
    let ends = steps.iter().take(super::inspector::MOST_STEPS).flat_map(|step| [&step.from, &step.to]);
    let chain: Vec<usize> = ends.filter_map(|address| diagram.node_for(address)).collect();
    let finding = pane.selected_finding.get();
    excerpt(&diagram, &PALETTE, Viewing { window, scale, selected: selected.as_deref(), finding, chain: &chain })
}

fn watch_size(pane: Pane, stage: NodeRef<html::Div>) {
    stage.on_load(move |stage| {
        let element = stage.clone();
        let resized = Closure::<dyn Fn()>::new(move || {
            let (width, height) = (element.client_width().into(), element.client_height().into());
            pane.gliding.set_value(false);
            pane.camera.set(Camera { width, height, ..pane.camera.get_untracked() });
            if pane.fitted.get_value() {
                pane.fit(false);
            }
        });
        if let Ok(observer) = ResizeObserver::new(resized.into_js_value().unchecked_ref()) {
            observer.observe(&stage);
        }
    });
}
