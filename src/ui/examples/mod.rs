//! Worked examples. `tests/examples.rs` holds each to the finding that it is there to show.

use super::app::{App, State};
use super::changes::{Incoming, Origin};
use crate::diagram::View;
use crate::source::Workspace;

pub struct Example {
    pub title: &'static str,
    /// What the user would see go wrong.
    pub symptom: &'static str,
    text: &'static str,
}

/// The first is what a first visit shows.
pub const ALL: [Example; 6] = [
    Example {
        title: "A vault and its endpoint",
        symptom: "Each needs the other, and Terraform cannot see it",
        text: include_str!("vault-loop.tf"),
    },
    Example {
        title: "Every plan times out",
        symptom: "Prose, an error log and code, pasted together",
        text: include_str!("refresh-times-out.txt"),
    },
    Example {
        title: "Policies before their vault",
        symptom: "ParentResourceNotFound, on some runs only",
        text: include_str!("policies-before-vault.tf"),
    },
    Example {
        title: "An ACL that never settles",
        symptom: "The same change in every plan",
        text: include_str!("acl-never-settles.tf"),
    },
    Example {
        title: "A key before its grant",
        symptom: "“Root resource was present, but now absent”",
        text: include_str!("key-before-grant.tf"),
    },
    Example {
        title: "An endpoint inside its vault",
        symptom: "A block that was proposed and never shipped",
        text: include_str!("inline-endpoint.tf"),
    },
];

impl State {
    pub fn open_example(self: App, example: &Example) {
        self.offer_project(Incoming {
            label: "the example",
            project: Workspace::paste("main.tf", example.text).into(),
            view: View::default(),
            origin: Origin::Example,
            can_join: false,
        });
    }
}
