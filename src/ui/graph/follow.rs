//! How the camera follows new diagrams and new selections.

use std::sync::Arc;

use leptos::prelude::*;

use super::camera::Camera;
use super::{Pane, State};
use crate::diagram::{Diagram, Rect, View};

/// How many of a finding's addresses are brought into view. A finding can involve thousands.
const MOST_SHOWN: usize = 8;

/// During a glide the browser paints all that the far end shows at the near end's scale: this squared, in screens.
const STEEPEST_GLIDE: f64 = 3.0;

pub fn follow(pane: Pane) {
    Effect::new(move |before: Option<(Arc<Diagram>, View)>| {
        let diagram = pane.diagram.get();
        let view = pane.view.get_untracked();
        untrack(|| match before {
            Some((old, old_view)) => pane.adjust(&old, &diagram, old_view != view),
            None => pane.fit(false),
        });
        (diagram, view)
    });

    // A finding is known by its addresses, since its index changes as the user types.
    let involved = Memo::new(move |_| pane.diagram.read().involved.get(pane.selected_finding.get()?).cloned());
    Effect::new(move |before: Option<(Option<String>, Option<Vec<String>>)>| {
        let (before, now) = (before.unwrap_or_default(), (pane.selected.get(), involved.get()));
        let is_new = now.0 != before.0;
        // What the user has just clicked in the picture is in view already.
        if !(is_new && pane.clicked.try_update_value(Option::take).flatten() == now.0) {
            untrack(|| match &now {
                (_, Some(addresses)) if now.1 != before.1 => pane.reveal(addresses),
                (Some(address), _) if is_new => pane.show(std::slice::from_ref(address)),
                _ => {}
            });
        }
        now
    });
}

impl State {
    pub fn fit(&self, glide: bool) {
        self.steer(self.camera.get_untracked().fitting(self.bounds()), glide);
        self.fitted.set_value(true);
    }

    pub fn bounds(&self) -> Rect {
        self.diagram.read_untracked().bounds()
    }

    pub fn steer(&self, camera: Camera, glide: bool) {
        let before = self.camera.get_untracked();
        if camera != before {
            self.fitted.set_value(false);
            self.gliding
                .set_value(glide && (1.0 / STEEPEST_GLIDE..STEEPEST_GLIDE).contains(&(camera.scale / before.scale)));
            self.camera.set(camera);
        }
    }

    /// Brings addresses into view, opening modules and leaving the focus if that is what it takes.
    pub fn reveal(&self, addresses: &[String]) {
        let addresses = &addresses[..addresses.len().min(MOST_SHOWN)];
        let diagram = self.diagram.get_untracked();
        let unseen: Vec<_> = addresses.iter().filter(|address| diagram.unseen.contains(address)).collect();
        if unseen.is_empty() {
            return self.show(addresses);
        }
        self.awaited.set_value(addresses.to_vec());
        self.change_view(&|view| {
            view.focus.take_if(|_| unseen.iter().any(|address| diagram.node_for(address).is_none()));
            unseen.iter().for_each(|address| view.reveal(address));
        });
    }

    /// Opens a closed module, or closes an open one.
    pub fn toggle(&self, address: &str) {
        let diagram = self.diagram.get_untracked();
        if let Some(is_open) = diagram.is_open(address) {
            self.awaited.set_value(vec![address.to_owned()]);
            self.change_view(&|view| _ = view.modules.insert(address.to_owned(), !is_open));
        }
    }

    pub fn change_view(&self, change: &dyn Fn(&mut View)) {
        self.view.update(change);
    }

    pub fn show(&self, addresses: &[String]) {
        let diagram = self.diagram.get_untracked();
        if let Some(rect) = addresses.iter().filter_map(|address| diagram.rect_of(address)).reduce(Rect::union) {
            self.steer(self.camera.get_untracked().showing(rect), true);
        }
    }

    fn adjust(&self, old: &Diagram, new: &Diagram, view_changed: bool) {
        let awaited = self.awaited.try_update_value(std::mem::take).unwrap_or_default();
        let (camera, fitted) = (self.camera.get_untracked(), self.fitted.get_value());
        let is_other = old.nodes.is_empty() || !resembles(old, new) || !resembles(new, old);
        if is_other || old.mode != new.mode || old.focus != new.focus {
            self.fit(false);
        } else if fitted && (awaited.is_empty() || new.nodes.len() <= 40) {
            // Until the user takes the camera, it keeps the whole picture in view.
            if view_changed || !camera.sees(8.0).contains(new.bounds()) {
                self.fit(true);
            }
        } else {
            // Whatever the user is looking at stays where it is on screen.
            let (sight, selected) = (camera.sees(0.0), self.selected.get_untracked());
            let distance =
                |rect: Rect| (rect.centre().x - sight.centre().x).abs() + (rect.centre().y - sight.centre().y).abs();
            let nearest = old.nodes.iter().min_by_key(|node| distance(node.rect)).map(|node| &node.address);
            let mut anchors = [awaited.first(), selected.as_ref(), nearest].into_iter().flatten();
            let moved = anchors
                .find_map(|address| old.rect_of(address).filter(|rect| rect.overlaps(sight)).zip(new.rect_of(address)));
            let (x, y) = moved.map_or((0, 0), |(was, is)| (was.x - is.x, was.y - is.y));
            self.steer(
                camera.panned(f64::from(x) * camera.scale, f64::from(y) * camera.scale).tethered(new.bounds()),
                false,
            );
        }
        self.show(&awaited);
    }
}

/// Whether most of a sample of one diagram's addresses are in the other.
fn resembles(one: &Diagram, other: &Diagram) -> bool {
    let sample = one.nodes.iter().step_by(one.nodes.len() / 12 + 1);
    sample.clone().filter(|node| other.rect_of(&node.address).is_some()).count() * 2 >= sample.count()
}
