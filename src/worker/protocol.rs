//! What the page may ask, and what the worker answers.
//!
//! A message is a number and a body, in postcard's encoding; a reply repeats its request's number.
//! Both ends always come from one build, so nothing here is versioned. Offsets count bytes.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::diagram::{Diagram, View};
use crate::export::link::Shared;
use crate::export::redact::Replacement;
use crate::report::{Completions, Declined, Hover, Place, Report, Rewrite, Step};
use crate::source::{File, Refusal, Settings, Workspace};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// With `previewing`, the diagram shows the result of the latest [`Request::Preview`].
    Analyse {
        update: Update,
        view: View,
        previewing: bool,
    },
    /// Which node is declared here?
    NodeAt {
        file: u32,
        offset: u32,
    },
    /// Where is this node or module declared?
    Locate(String),
    Why {
        from: String,
        to: String,
    },
    Preview(Wish),
    Definition {
        file: u32,
        offset: u32,
    },
    References {
        file: u32,
        offset: u32,
    },
    Hover {
        file: u32,
        offset: u32,
    },
    Complete {
        file: u32,
        offset: u32,
    },
    Markdown,
    /// A rule's entry in the manual.
    Manual(String),
    /// The changes since this earlier workspace.
    Patch(Workspace),
    Zip(Vec<File>),
    Unzip(Vec<u8>),
    OpenLink(String),
    MakeLink {
        view: View,
        redact: bool,
    },
}

/// How the workspace differs from the one that the worker last saw.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Update {
    Unchanged,
    Edited { splices: Vec<Splice>, settings: Settings },
    Replaced(Workspace),
}

/// Puts `text` in place of a stretch of one file.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    pub file: u32,
    pub start: u32,
    pub end: u32,
    pub text: String,
}

/// A rewrite that the user would like to see.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wish {
    Fix { finding: usize, fix: usize },
    AllSafe,
    WaitFor { from: String, to: String },
    Rename { file: u32, offset: u32, name: String },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Analysis(Box<Analysis>),
    Node(Option<String>),
    Place(Option<Place>),
    Places(Vec<Place>),
    Chain(Option<Vec<Step>>),
    Preview(Result<Preview, Declined>),
    Hover(Option<Hover>),
    Completions(Completions),
    Text(String),
    Bytes(Vec<u8>),
    Files(Vec<File>),
    Shared(Box<Shared>),
    /// A fragment, and the secrets that were taken out of it.
    Link(String, Vec<Replacement>),
    Refused(Refusal),
}

/// Each part is absent where it has not changed.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub report: Option<Result<Arc<Report>, Refusal>>,
    /// Its places are blank, or each keystroke would change it. [`Request::Locate`] gives them.
    pub diagram: Option<Arc<Diagram>>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preview {
    pub rewrite: Rewrite,
    /// A unified diff for each of the rewrite's changes.
    pub patches: Vec<String>,
    /// Errors and warnings that remain afterwards.
    pub remaining: usize,
}

impl Request {
    /// Whether the answer would be wrong once the text has changed.
    pub(super) fn is_about_analysis(&self) -> bool {
        !matches!(self, Self::Manual(_) | Self::Zip(_) | Self::Unzip(_) | Self::OpenLink(_))
    }
}

pub(super) fn encode(number: u32, body: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(&(number, body)).expect("messages hold only plain data of known length")
}

pub(super) fn decode<T: DeserializeOwned>(message: &[u8]) -> Option<(u32, T)> {
    postcard::from_bytes(message).ok()
}
