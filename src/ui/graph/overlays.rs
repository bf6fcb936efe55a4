//! What lies over the picture: notices, the legend, the zoom buttons and the minimap.

use leptos::prelude::*;
use leptos::svg;
use web_sys::PointerEvent;

use super::{PALETTE, Pane, switch};
use crate::diagram::{Point, Reach};
use crate::export::svg::{Key, thumbnail};
use crate::ui::browser;
use crate::ui::widgets::{button, icon_button, icons, prose};

/// Below this many nodes, nobody gets lost.
const MAPPED: usize = 25;

/// The focus, and the diagram's caveat.
pub fn notices(pane: Pane) -> AnyView {
    let focused = Memo::new(move |_| pane.diagram.read().focus.clone());
    let focus = move || {
        let address = focused.get()?;
        let reach = |label, reach| {
            let is_on = move || pane.view.read().focus.as_ref().is_some_and(|focus| focus.reach == reach);
            switch(label, is_on, move || pane.focus(focused.get_untracked(), reach))
        };
        let leave = move || {
            pane.focus(None, Reach::Both);
            browser::focus_soon(".graph-stage");
        };
        Some(view! {
            <div class="graph-notice">
                <p>{prose(&format!("Focus on `{address}`"))}</p>
                <div class="graph-switches" role="group" aria-label="What the focus keeps">
                    {reach("It waits for", Reach::Before)}
                    {reach("Waits for it", Reach::After)}
                    {reach("Both", Reach::Both)}
                </div>
                {button("button quiet", "Show all", leave)}
            </div>
        })
    };
    let caveat = move || {
        let diagram = pane.diagram.read();
        let empty = diagram.nodes.is_empty().then(|| "There is no resource or data source to draw.".to_owned());
        empty.or_else(|| diagram.caveat.clone()).map(|caveat| view! { <p class="graph-notice muted">{caveat}</p> })
    };
    view! { <div role="status">{focus}{caveat}</div> }.into_any()
}

/// The lines are always explained, and the badges and glyphs on request.
pub fn legend(pane: Pane) -> AnyView {
    let is_open = RwSignal::new(false);
    let keys = Memo::new(move |_| {
        let diagram = pane.diagram.read();
        [Key::lines(&diagram), if is_open.get() { Key::signs(&diagram) } else { Vec::new() }].concat()
    });
    let entry = |key: Key| view! { <li><span inner_html=key.swatch(&PALETTE) />{key.meaning()}</li> };
    view! {
        <div class=move || if is_open.get() { "graph-legend graph-card open" } else { "graph-legend" }>
            {switch("Legend", move || is_open.get(), move || is_open.set(!is_open.get_untracked()))}
            <ul>{move || keys.get().into_iter().map(entry).collect_view()}</ul>
        </div>
    }
    .into_any()
}

pub fn navigator(pane: Pane) -> AnyView {
    let helps = Memo::new(move |_| {
        let diagram = pane.diagram.read();
        diagram.nodes.len() >= MAPPED && !pane.camera.get().sees(40.0).contains(diagram.bounds())
    });
    view! {
        <div class="graph-navigator">
            {move || helps.get().then(|| minimap(pane))}
            <div class="graph-card zoom">
                {icon_button(icons::ADD, "Zoom in", move || pane.zoom(1.4))}
                {icon_button("M3 8h10", "Zoom out", move || pane.zoom(1.0 / 1.4))}
                {icon_button("M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10", "Fit the graph", move || pane.fit(true))}
            </div>
        </div>
    }
    .into_any()
}

/// For pointers only: the keys and the search go everywhere that it does.
fn minimap(pane: Pane) -> AnyView {
    let map = NodeRef::<svg::Svg>::new();
    let go = move |event: PointerEvent| {
        let Some(map) = map.get_untracked().filter(|_| event.buttons() == 1) else { return };
        _ = map.set_pointer_capture(event.pointer_id());
        let (area, bounds) = (map.get_bounding_client_rect(), pane.bounds());
        let scale = (f64::from(bounds.width) / area.width()).max(f64::from(bounds.height) / area.height());
        let along = |at: i32, start: f64, length: f64| ((f64::from(at) - start - length / 2.0) * scale) as i32;
        let x = bounds.centre().x + along(event.client_x(), area.left(), area.width());
        let y = bounds.centre().y + along(event.client_y(), area.top(), area.height());
        pane.steer(pane.camera.get_untracked().centred(Point { x, y }).tethered(bounds), false);
    };
    let sight = move || {
        let sight = pane.camera.get().sees(0.0);
        format!("M{} {}H{}V{}H{}z", sight.x, sight.y, sight.right(), sight.bottom(), sight.x)
    };
    let view_box = move || format!("0 0 {} {}", pane.diagram.read().width, pane.diagram.read().height);
    // Two layers, so that moving the frame does not paint the thumbnail again.
    view! {
        <div class="graph-card graph-minimap" aria-hidden="true">
            <svg viewBox=view_box inner_html=move || thumbnail(&pane.diagram.read(), &PALETTE) />
            <svg viewBox=view_box node_ref=map on:pointerdown=go on:pointermove=go><path class="sight" d=sight /></svg>
        </div>
    }
    .into_any()
}
