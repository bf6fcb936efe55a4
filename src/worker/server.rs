//! The worker's end: answers requests about the workspace that it was last given.

use std::sync::Arc;

use super::protocol::{self, Analysis, Preview, Request, Response, Update, Wish};
use super::{archive, manual};
use crate::diagram::{Diagram, Drawer, View};
use crate::engine::Session;
use crate::export::{link, markdown, patch, redact};
use crate::manual::entry;
use crate::report::{Declined, FixOptions, Graph, NodeKind, Place, Report};
use crate::source::{Refusal, Workspace};

#[derive(Default)]
pub struct Server {
    /// Kept apart from the session, since edits go on while the engine refuses it.
    workspace: Workspace,
    session: Option<Session>,
    /// The workspace as the latest previewed rewrite would leave it.
    previewed: Option<Session>,
    drawer: Drawer,
    /// The graph behind `sent`.
    graph: Graph,
    /// The diagram that the page has.
    sent: Option<Arc<Diagram>>,
}

impl Server {
    /// Answers one encoded request.
    pub fn reply(&mut self, message: &[u8]) -> Vec<u8> {
        let (number, request) = protocol::decode(message).expect("the page is of the same build");
        protocol::encode(number, &self.answer(request))
    }

    fn answer(&mut self, request: Request) -> Response {
        match (request, &self.session) {
            (Request::Analyse { update, view, previewing }, _) => {
                let report = self.analyse(update);
                if !previewing {
                    self.previewed = None;
                }
                Response::Analysis(Box::new(Analysis { report, diagram: self.draw(&view) }))
            }
            (Request::Patch(before), _) => Response::Text(patch::render(&before, &self.workspace)),
            (Request::Manual(rule), _) => Response::Text(entry(&rule).map(manual::html).unwrap_or_default()),
            (Request::Zip(files), _) => archive::pack(&files).map_or_else(Response::Refused, Response::Bytes),
            (Request::Unzip(bytes), _) => archive::unpack(&bytes).map_or_else(Response::Refused, Response::Files),
            (Request::OpenLink(fragment), _) => {
                link::decode(&fragment).map(Box::new).map_or_else(Response::Refused, Response::Shared)
            }
            (Request::MakeLink { view, redact }, _) => {
                let (workspace, replacements) =
                    if redact { redact::redact(&self.workspace) } else { (self.workspace.clone(), Vec::new()) };
                let fragment = link::encode(&link::Shared { workspace, view });
                fragment.map_or_else(Response::Refused, |fragment| Response::Link(fragment, replacements))
            }
            (_, None) => Response::Refused(Refusal("The text has not been analysed.".into())),
            (Request::NodeAt { file, offset }, _) => Response::Node(self.node_at(file, offset)),
            (Request::Locate(address), _) => Response::Place(self.locate(&address)),
            (Request::Why { from, to }, Some(session)) => {
                Response::Chain(self.previewed.as_ref().unwrap_or(session).why(&from, &to))
            }
            (Request::Preview(wish), Some(session)) => {
                Response::Preview(preview(session, &wish).map(|(preview, after)| {
                    self.previewed = Some(after);
                    preview
                }))
            }
            (Request::Definition { file, offset }, Some(session)) => Response::Place(session.definition(file, offset)),
            (Request::References { file, offset }, Some(session)) => Response::Places(session.references(file, offset)),
            (Request::Hover { file, offset }, Some(session)) => Response::Hover(session.hover(file, offset)),
            (Request::Complete { file, offset }, Some(session)) => {
                Response::Completions(session.completions(file, offset))
            }
            (Request::Markdown, Some(session)) => {
                Response::Text(markdown::render(session.workspace(), session.report()))
            }
        }
    }

    fn analyse(&mut self, update: Update) -> Option<Result<Arc<Report>, Refusal>> {
        match update {
            Update::Unchanged => return None,
            Update::Edited { splices, settings } => {
                self.workspace.settings = settings;
                for splice in splices {
                    let text = &mut self.workspace.files[splice.file as usize].text;
                    text.replace_range(splice.start as usize..splice.end as usize, &splice.text);
                }
            }
            Update::Replaced(workspace) => (self.workspace, self.sent) = (workspace, None),
        }
        // Applying a rewrite brings the very text that was previewed.
        let previewed = self.previewed.take().filter(|session| *session.workspace() == self.workspace);
        let cache = self.session.take().map(Session::into_cache).unwrap_or_default();
        let session = previewed.map_or_else(|| Session::with_cache(self.workspace.clone(), cache), Ok);
        Some(session.map(|session| Arc::clone(self.session.insert(session).report())))
    }

    fn draw(&mut self, view: &View) -> Option<Arc<Diagram>> {
        let session = self.previewed.as_ref().or(self.session.as_ref())?;
        self.graph = session.graph(view.detail());
        let diagram = self.drawer.draw(&self.graph, &session.report().findings, view);
        (self.sent.as_deref() != Some(&diagram)).then(|| Arc::clone(self.sent.insert(diagram.into())))
    }

    /// Nodes and modules, each with its place. A placeholder's is only a mention, unless it stands for a module.
    fn declarations(&self, with_mentions: bool) -> impl Iterator<Item = (&String, Place)> {
        let nodes = self.graph.nodes.iter();
        let nodes =
            nodes.filter(move |node| with_mentions || node.kind != NodeKind::Placeholder || node.type_name == "module");
        let modules = self.graph.modules.iter().map(|module| (&module.address, module.place));
        nodes.map(|node| (&node.address, node.place)).chain(modules)
    }

    fn node_at(&self, file: u32, offset: u32) -> Option<String> {
        self.declarations(false)
            .filter(|(_, place)| place.file == file && (place.start..=place.end).contains(&offset))
            .min_by_key(|(_, place)| place.end - place.start)
            .map(|(address, _)| address.clone())
    }

    fn locate(&self, address: &str) -> Option<Place> {
        self.declarations(true).find(|(declared, _)| *declared == address).map(|(_, place)| place)
    }
}

fn preview(session: &Session, wish: &Wish) -> Result<(Preview, Session), Declined> {
    let rewrite = match wish {
        Wish::Fix { finding, fix } => session.preview(*finding, *fix)?,
        Wish::AllSafe => session.fix_all(&FixOptions::default()),
        Wish::WaitFor { from, to } => session.wait_for(from, to)?,
        Wish::Rename { file, offset, name } => session.rename(*file, *offset, name)?,
    };
    if rewrite.changes.is_empty() {
        return Err(format!("Nothing would change. {}", rewrite.declined.join(" ")).into());
    }
    let after = session.rewritten(&rewrite).map_err(|refusal| refusal.0)?;
    let patches = rewrite.changes.iter().map(|change| {
        let old = &session.workspace().files[change.file as usize];
        patch::file(&old.path, Some(&old.text), &change.text)
    });
    let remaining = after.report().findings.iter().filter(|finding| finding.is_loud()).count();
    Ok((Preview { patches: patches.collect(), remaining, rewrite }, after))
}
