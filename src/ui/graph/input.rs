//! What the mouse, fingers and keys do on the stage.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::{Pane, State};
use crate::diagram::{Reach, Rect};
use crate::export::text::visible;
use crate::ui::browser;

/// How far a pointer may stray and still click.
const SLOP: f64 = 5.0;

/// The pointers that are down.
#[derive(Default)]
pub struct Gesture {
    pointers: Vec<(i32, f64, f64)>,
    is_drag: bool,
}

pub fn listen(pane: Pane) {
    pane.stage.on_load(move |stage| {
        let on = |name: &'static str, handle: fn(Pane, &Event)| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&stage, name, options, move |event| untrack(|| handle(pane, event)))
                .forget();
        };
        on("pointerdown", |pane, event| pane.press(event.unchecked_ref()));
        on("pointermove", |pane, event| pane.drag(event.unchecked_ref()));
        on("pointerup", |pane, event| pane.release(event.unchecked_ref()));
        on("pointercancel", |pane, event| pane.release(event.unchecked_ref()));
        // A tile has no title of its own, which would double the elements of a distant view.
        on("pointerover", |pane, event| {
            let address =
                browser::closest(event, "rect[data-address]").and_then(|tile| tile.get_attribute("data-address"));
            _ = pane.stage.get().map(|stage| stage.set_title(&address.unwrap_or_default()));
        });
        on("click", |pane, event| pane.click(event.unchecked_ref()));
        on("wheel", |pane, event| pane.wheel(event.unchecked_ref()));
        on("keydown", |pane, event| pane.key(event.unchecked_ref()));
    });
}

impl State {
    pub fn zoom(&self, factor: f64) {
        let camera = self.camera.get_untracked();
        self.steer(camera.zoomed(factor, camera.width / 2.0, camera.height / 2.0, self.bounds()), true);
    }

    fn pan(&self, x: f64, y: f64, glide: bool) {
        self.steer(self.camera.get().panned(x, y).tethered(self.bounds()), glide);
    }

    fn position(&self, event: &MouseEvent) -> (f64, f64) {
        let Some(stage) = self.stage.get().map(|stage| stage.get_bounding_client_rect()) else { return (0.0, 0.0) };
        (f64::from(event.client_x()) - stage.left(), f64::from(event.client_y()) - stage.top())
    }

    fn press(&self, event: &PointerEvent) {
        let (x, y) = self.position(event);
        let mut gesture = self.gesture.write_value();
        if event.is_primary() {
            *gesture = Gesture::default();
        }
        if event.button() < 2 {
            gesture.pointers.push((event.pointer_id(), x, y));
        }
    }

    fn release(&self, event: &PointerEvent) {
        self.gesture.write_value().pointers.retain(|pointer| pointer.0 != event.pointer_id());
    }

    fn drag(&self, event: &PointerEvent) {
        if event.buttons() == 0 {
            return self.release(event);
        }
        let mut gesture = self.gesture.write_value();
        let Some(index) = gesture.pointers.iter().position(|pointer| pointer.0 == event.pointer_id()) else { return };
        let ((x, y), (id, was_x, was_y)) = (self.position(event), gesture.pointers[index]);
        let (dx, dy) = (x - was_x, y - was_y);
        if !gesture.is_drag && dx.abs() + dy.abs() < SLOP {
            return;
        }
        // Capturing any sooner would take the click away from the node.
        _ = self.stage.get().map(|stage| stage.set_pointer_capture(id));
        gesture.is_drag = true;
        gesture.pointers[index] = (id, x, y);
        match gesture.pointers.iter().find(|other| other.0 != id) {
            Some(&(_, other_x, other_y)) => {
                let span =
                    |x: f64, y: f64| ((x - other_x) * (x - other_x) + (y - other_y) * (y - other_y)).sqrt().max(1.0);
                let (middle_x, middle_y) = (f64::midpoint(x, other_x), f64::midpoint(y, other_y));
                let camera = self.camera.get().panned(dx / 2.0, dy / 2.0);
                let camera = camera.zoomed(span(x, y) / span(was_x, was_y), middle_x, middle_y, self.bounds());
                self.steer(camera.tethered(self.bounds()), false);
            }
            None => self.pan(dx, dy, false),
        }
    }

    fn wheel(&self, event: &WheelEvent) {
        // A trackpad's pinch arrives as a wheel with Ctrl held.
        let is_pinch = event.ctrl_key() || event.meta_key();
        if self.embedded.get() && !is_pinch {
            return;
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 32.0 };
        let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
        if event.shift_key() || across.abs() > down.abs() {
            return self.pan(-across, -down, false);
        }
        let step = 1.0 + (down.abs() * if is_pinch { 0.01 } else { 0.002 }).min(0.3);
        let (x, y) = self.position(event);
        let camera = self.camera.get().zoomed(if down < 0.0 { step } else { 1.0 / step }, x, y, self.bounds());
        self.steer(camera.tethered(self.bounds()), false);
    }

    fn click(&self, event: &MouseEvent) {
        if self.gesture.read_value().is_drag {
            return;
        }
        let near = |name: &str| browser::closest(event, &format!("[{name}]"))?.get_attribute(name);
        // The document holds an address as it is shown, with signs for its control characters.
        let address = near("data-address").or_else(|| near("data-module")).and_then(|shown| {
            let diagram = self.diagram.get();
            let mut addresses = diagram.drawn().map(|(address, _)| address);
            addresses.find(|address| visible(address) == shown).cloned()
        });
        let is_double = event.detail() == 2;
        match (address, near("data-finding").and_then(|finding| finding.parse().ok())) {
            (Some(address), _) if near("data-toggle").is_some() => _ = (!is_double).then(|| self.toggle(&address)),
            (Some(address), _) if self.is_picking() => self.pick(address),
            (_, Some(finding)) => self.on_select_finding.run(finding),
            (Some(address), _) if is_double => {
                self.toggle(&address);
                self.show(&[address]);
            }
            (None, _) if is_double => {
                let (x, y) = self.position(event);
                self.steer(self.camera.get().zoomed(2.0, x, y, self.bounds()), true);
            }
            (address, None) => {
                self.clicked.set_value(address.clone());
                self.select(address);
            }
        }
    }

    fn key(&self, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let stride = if event.shift_key() { 320.0 } else { 80.0 };
        match (event.key().as_str(), self.selected.get()) {
            ("ArrowLeft", _) => self.pan(stride, 0.0, true),
            ("ArrowRight", _) => self.pan(-stride, 0.0, true),
            ("ArrowUp", _) => self.pan(0.0, stride, true),
            ("ArrowDown", _) => self.pan(0.0, -stride, true),
            ("+" | "=", _) => self.zoom(1.4),
            ("-", _) => self.zoom(1.0 / 1.4),
            ("0", _) => self.fit(true),
            ("/", _) => browser::focus_soon("#graph-search"),
            ("n" | "N", selected) => self.step(selected, 1),
            ("p" | "P", selected) => self.step(selected, -1),
            ("f" | "F", Some(address)) => {
                let is_focused = self.diagram.read().focus.as_ref() == Some(&address);
                self.focus((!is_focused).then_some(address), Reach::Both);
            }
            ("Enter", Some(address)) => self.toggle(&address),
            _ => return,
        }
        event.prevent_default();
    }

    /// Selects the next or previous node or open module in reading order.
    fn step(&self, selected: Option<String>, direction: i32) {
        let diagram = self.diagram.get();
        let key = |rect: Rect| (rect.y * direction, rect.x * direction);
        let here = selected.and_then(|address| diagram.rect_of(&address)).map(key);
        // Past the last, the first comes round again.
        let next = diagram.drawn().min_by_key(|&(_, rect)| (Some(key(rect)) <= here, key(rect)));
        self.select(next.map(|(address, _)| address.clone()));
    }
}
