//! A workspace taken through every layer, up to its findings.

use self_cell::self_cell;

use super::Finding;
use crate::azure::Choice;
use crate::config::{self, Config};
use crate::graph::Graph;
use crate::source::{File, Kind, Refusal, Workspace, not_terraform};
use crate::syntax::{Cache, Parsed};

struct Input {
    workspace: Workspace,
    parsed: Parsed,
}

pub struct Results<'a> {
    pub config: Config<'a>,
    pub graph: Graph,
    pub choice: Choice,
    /// One for each scope that a fault occurs in, though a module called twice has only one text.
    pub findings: Vec<Finding>,
}

self_cell!(
    struct Cell {
        owner: Input,
        #[covariant]
        dependent: Results,
    }
);

pub struct Analysis(Cell);

impl Analysis {
    pub fn new(workspace: Workspace, cache: Cache) -> Result<Self, Refusal> {
        let mut parsed = Parsed::new(&workspace, cache)?;
        refuse_foreign(&workspace, &parsed)?;
        config::merge_overrides(&mut parsed);
        Cell::try_new(Input { workspace, parsed }, |input| {
            let config = Config::new(&input.workspace, &input.parsed)?;
            let graph = Graph::new(&config);
            let choice = Choice::new(&config)?;
            let findings = super::check(&config, &graph, &choice);
            Ok(Results { config, graph, choice, findings })
        })
        .map(Self)
    }

    pub fn results(&self) -> &Results<'_> {
        self.0.borrow_dependent()
    }

    pub fn workspace(&self) -> &Workspace {
        &self.0.borrow_owner().workspace
    }

    /// Its parsed blocks. They are copied when they move, for as long as this analysis lives.
    pub fn cache(&self) -> Cache {
        Cache::of(&self.0.borrow_owner().parsed)
    }
}

/// A verdict of "clean" on text that was never read would be a lie.
fn refuse_foreign(workspace: &Workspace, parsed: &Parsed) -> Result<(), Refusal> {
    let has_no_lines = |text: &str| !text.contains('\n') && text.trim_end().contains('\r') && !text.contains('\0');
    let mut files = parsed.units.iter().map(|unit| &workspace.files[unit.span.file as usize]);
    if let Some(File { path, .. }) = files.find(|file| has_no_lines(&file.text)) {
        return Err(Refusal(format!(
            "The lines of {path} end in a lone carriage return, which Terraform does not take for a line break. Save it with LF or CRLF."
        )));
    }
    let mut chunks = parsed.units.iter().flat_map(|unit| &unit.chunks);
    if !parsed.log.errors.is_empty() || chunks.any(|chunk| !chunk.body.blocks.is_empty() || chunk.error.is_some()) {
        return Ok(());
    }
    let text = workspace.files.iter().map(|file| file.text.as_str()).max_by_key(|text| text.len());
    Err(match text {
        None if workspace.kind == Kind::Project => {
            Refusal("There are no Terraform files here: nothing ends in .tf, .tf.json or .tofu.".into())
        }
        text => not_terraform(text.unwrap_or_default()),
    })
}
