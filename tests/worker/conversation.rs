//! An outbox and a server, joined by their bytes as the page and the worker are.

use unknot::diagram::View;
use unknot::worker::{Analysis, Outbox, Project, Received, Request, Response, Server, Splice, Wish};

use crate::workspace;

const TEXT: &str = "resource \"a_b\" \"one\" {\n}\nresource \"a_b\" \"two\" {\n  x = a_b.one.id\n}\n";

struct Pair {
    project: Project,
    outbox: Outbox<&'static str>,
    server: Server,
}

impl Pair {
    /// Already analysed once.
    fn new(text: &str) -> Self {
        let project = workspace(&[("main.tf", text)]).into();
        let mut pair = Self { project, outbox: Outbox::default(), server: Server::default() };
        pair.analysis();
        pair
    }

    fn insert(&mut self, at: u32, text: &str) {
        let (range, text) = self.project.documents[0].edit(at, at, text);
        self.outbox.edited(Some(Splice { file: 0, start: range.start as u32, end: range.end as u32, text }));
    }

    fn next(&mut self) -> Option<Vec<u8>> {
        self.outbox.next(&self.project, &View::default(), false)
    }

    fn deliver(&mut self, message: &[u8]) -> Received<&'static str> {
        self.outbox.receive(&self.server.reply(message)).unwrap()
    }

    fn analysis(&mut self) -> Analysis {
        let message = self.next().unwrap();
        let Received::Analysis(analysis) = self.deliver(&message) else { panic!("not an analysis") };
        *analysis
    }

    fn ask(&mut self, request: Request) -> Response {
        self.outbox.ask(request, "asker");
        let message = self.next().unwrap();
        let Received::Answer("asker", response) = self.deliver(&message) else { panic!("not an answer") };
        response
    }
}

#[test]
fn a_keystroke_sends_a_few_bytes_and_gets_no_diagram_back() {
    let mut pair = Pair::new(&format!("{TEXT}{}", "# filler\n".repeat(1_000)));
    pair.insert(0, "\n");
    let message = pair.next().unwrap();
    assert!(message.len() < 40, "{}", message.len());
    let Received::Analysis(analysis) = pair.deliver(&message) else { panic!("not an analysis") };
    assert_eq!(analysis.report.unwrap().unwrap().resources, 2);
    assert_eq!(analysis.diagram, None);
    assert_eq!(pair.next(), None);

    let Response::Place(Some(place)) = pair.ask(Request::Locate("a_b.two".into())) else { panic!("not found") };
    assert_eq!(place.line, 4);
    assert_eq!(pair.ask(Request::NodeAt { file: 0, offset: place.start + 30 }), Response::Node(Some("a_b.two".into())));
}

#[test]
fn a_preview_stands_in_for_the_analysis_of_its_own_text_only() {
    for (is_applied, name) in [(true, "a_b.uno"), (false, "a_b.one")] {
        let mut pair = Pair::new(TEXT);
        let wish = Wish::Rename { file: 0, offset: 17, name: "uno".into() };
        let Response::Preview(Ok(preview)) = pair.ask(Request::Preview(wish)) else { panic!("no preview") };
        if is_applied {
            pair.project.rewrite(&preview.rewrite.changes);
        }
        pair.outbox.replaced();
        assert_eq!(pair.analysis().diagram.unwrap().nodes[0].address, name);
    }
}

#[test]
fn an_overtaken_reply_is_not_shown_but_its_diagram_is_kept() {
    let mut pair = Pair::new(TEXT);
    pair.insert(0, "resource \"a_b\" \"three\" {}\n");
    let first = pair.next().unwrap();
    pair.insert(0, "#");
    pair.insert(1, "\n");
    assert_eq!(pair.next(), None, "one request is out at a time");
    assert!(matches!(pair.deliver(&first), Received::Stale));
    assert_eq!(pair.analysis().diagram.unwrap().nodes.len(), 3);
}

#[test]
fn questions_about_old_text_are_dropped() {
    let mut pair = Pair::new(TEXT);
    pair.outbox.ask(Request::Markdown, "out");
    pair.outbox.ask(Request::Markdown, "queued");
    let out = pair.next().unwrap();
    pair.insert(0, " ");
    assert!(matches!(pair.deliver(&out), Received::Stale));
    pair.analysis();
    assert_eq!(pair.next(), None);
}

#[test]
fn a_new_worker_gets_everything_and_the_old_one_is_not_heard() {
    let mut pair = Pair::new(TEXT);
    pair.insert(0, "resource \"a_b\" \"three\" {}\n");
    let message = pair.next().unwrap();
    let late = std::mem::take(&mut pair.server).reply(&message);
    pair.outbox.lost();

    let message = pair.next().unwrap();
    assert!(pair.outbox.receive(&late).is_none());
    let Received::Analysis(analysis) = pair.deliver(&message) else { panic!("not an analysis") };
    assert_eq!(analysis.diagram.unwrap().nodes.len(), 3);
}

#[test]
fn text_that_kills_two_workers_waits_for_an_edit_and_can_still_be_saved() {
    let mut pair = Pair::new(TEXT);
    pair.insert(0, " ");
    for _ in 0..2 {
        assert!(pair.next().is_some());
        pair.outbox.lost();
    }
    pair.server = Server::default();
    assert_eq!(pair.next(), None);
    assert!(matches!(pair.ask(Request::Zip(pair.project.workspace().files)), Response::Bytes(_)));
    pair.insert(0, " ");
    assert_eq!(pair.analysis().report.unwrap().unwrap().resources, 2);
}

#[test]
fn edits_go_on_through_a_refusal() {
    let mut pair = Pair::new(TEXT);
    let excess = " ".repeat(20_000_000);
    pair.insert(0, &excess);
    assert!(pair.analysis().report.unwrap().unwrap_err().0.contains("20 MB"));
    assert!(matches!(pair.ask(Request::Markdown), Response::Refused(_)));

    pair.outbox.edited(Some(Splice { file: 0, start: 0, end: excess.len() as u32, text: String::new() }));
    assert_eq!(pair.analysis().report.unwrap().unwrap().resources, 2);
}
