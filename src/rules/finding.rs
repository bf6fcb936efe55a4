//! What a rule says. It speaks of nodes and spans; the engine turns those into addresses and lines.

use super::Remedy;
use crate::config::{Config, NodeId};
use crate::eval::Assumed;
use crate::report::{LinkKind, Severity};
use crate::source::Span;

/// Something that a finding is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Party {
    Node(NodeId),
    /// A resource that only an error log names, with that error's first line.
    Logged(String, Span),
}

impl From<NodeId> for Party {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl Party {
    pub fn address(&self, config: &Config<'_>) -> String {
        match self {
            Self::Node(node) => config.address(*node),
            Self::Logged(address, _) => address.clone(),
        }
    }

    pub fn node(&self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(*node) } else { None }
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The subject first.
    pub parties: Vec<Party>,
    /// The first is where the finding is reported.
    pub evidence: Vec<(Span, String)>,
    pub story: Vec<String>,
    pub assumed: Assumed,
    /// Assumptions that are not variables' values.
    pub caveats: Vec<String>,
    pub advice: Vec<String>,
    /// Best first.
    pub remedies: Vec<Remedy>,
    pub links: Vec<(Party, Party, LinkKind)>,
    /// A pasted error shows it happening, so it is reported as an error whatever the text alone suggests.
    pub logged: bool,
    /// For a pasted error, the index of the finding that explains it.
    pub explained_by: Option<usize>,
}

impl Finding {
    pub fn new(severity: Severity, message: impl Into<String>, at: Span, label: impl Into<String>) -> Self {
        Self {
            rule: "",
            severity,
            message: message.into(),
            parties: Vec::new(),
            evidence: vec![(at, label.into())],
            story: Vec::new(),
            assumed: Assumed::default(),
            caveats: Vec::new(),
            advice: Vec::new(),
            remedies: Vec::new(),
            links: Vec::new(),
            logged: false,
            explained_by: None,
        }
    }

    pub fn span(&self) -> Span {
        self.evidence[0].0
    }

    pub fn subject(&self) -> Option<NodeId> {
        self.parties.first()?.node()
    }

    pub fn reported_severity(&self) -> Severity {
        if self.logged { Severity::Error } else { self.severity }
    }

    /// Whether the text alone makes it an error or a warning.
    pub fn is_loud(&self) -> bool {
        self.severity != Severity::Note
    }

    #[must_use]
    pub fn about<P: Into<Party>>(mut self, parties: impl IntoIterator<Item = P>) -> Self {
        for party in parties.into_iter().map(Into::into) {
            if !self.parties.contains(&party) {
                self.parties.push(party);
            }
        }
        self
    }

    #[must_use]
    pub fn showing(mut self, at: Span, label: impl Into<String>) -> Self {
        if self.evidence.iter().all(|(shown, _)| *shown != at) {
            self.evidence.push((at, label.into()));
        }
        self
    }

    #[must_use]
    pub fn telling(mut self, sentence: impl Into<String>) -> Self {
        self.story.push(sentence.into());
        self
    }

    #[must_use]
    pub fn assuming(mut self, assumed: Assumed) -> Self {
        self.assumed |= assumed;
        self
    }

    #[must_use]
    pub fn provided(mut self, caveats: impl IntoIterator<Item = String>) -> Self {
        self.caveats.extend(caveats);
        self
    }

    #[must_use]
    pub fn advising(mut self, advice: impl Into<String>) -> Self {
        self.advice.push(advice.into());
        self
    }

    #[must_use]
    pub fn mended_by(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.remedies.extend(remedies);
        self
    }

    #[must_use]
    pub fn linking(mut self, from: impl Into<Party>, to: impl Into<Party>, kind: LinkKind) -> Self {
        self.links.push((from.into(), to.into(), kind));
        self
    }
}

impl Severity {
    /// A warning if the fault is plain to see, else a note.
    pub(super) fn warning_if(certain: bool) -> Self {
        if certain { Self::Warning } else { Self::Note }
    }
}
