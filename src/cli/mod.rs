//! The `unknot` command: arguments, files and streams around the library.
//!
//! Results go to standard output and all else to standard error. The exit status is 0 for a clean
//! configuration, 1 for errors or warnings, and 2 where the command could not run.

mod arguments;
mod fix;
mod help;
mod load;
mod output;
mod replace;

use std::mem::ManuallyDrop;
use std::{fmt, io, panic, process};

use arguments::{CheckFormat, Command, GraphFormat, Source};

use crate::diagram::{Drawer, Folding, View};
use crate::export::link::{self, Shared};
use crate::export::{json, redact, sarif, terminal};
use crate::report::{Detail, Report};
use crate::source::Refusal;

/// How a command that ran has ended.
#[derive(Clone, Copy)]
enum Status {
    Clean = 0,
    Findings = 1,
}

const COULD_NOT_RUN: i32 = 2;

/// Why the command could not run, as a sentence for the user.
struct Failure(String);

/// Runs the command that the process's arguments name, and exits.
pub fn main() -> ! {
    // An abort's status would not be one of the three that scripts are promised.
    panic::set_hook(Box::new(|panic| {
        output::remark(&format!("error: Unknot has a bug, and stopped: {}", panic.to_string().replace('\n', " ")));
        process::exit(COULD_NOT_RUN);
    }));
    process::exit(match arguments::parse().and_then(run) {
        Ok(status) => status as i32,
        Err(Failure(cause)) => {
            output::remark(&format!("error: {cause}"));
            COULD_NOT_RUN
        }
    })
}

fn run(command: Command) -> Result<Status, Failure> {
    match command {
        Command::Print(text) => output::print(&text).map(|()| Status::Clean),
        Command::Check(source, format) => check(&source, format),
        Command::Graph(source, format) => graph(&source, format),
        Command::Fix { source, options, write } => fix::run(&source, &options, write),
        Command::Link { source, base, keep_secrets } => share(&source, &base, keep_secrets),
    }
}

fn check(source: &Source, format: CheckFormat) -> Result<Status, Failure> {
    // Here and below, exiting frees the analysis faster than its destructors would.
    let (session, disk) = &*ManuallyDrop::new(load::analyse(source)?);
    let (workspace, report) = (session.workspace(), session.report());
    output::print(&match format {
        CheckFormat::Text => terminal::render(workspace, &disk.paths(), report, output::has_colour()),
        CheckFormat::Json => json::findings(workspace, report),
        CheckFormat::Sarif => sarif::render(workspace, &disk.paths(), report),
    })?;
    Ok(Status::of(report))
}

fn graph(source: &Source, format: GraphFormat) -> Result<Status, Failure> {
    let (session, _) = &*ManuallyDrop::new(load::analyse(source)?);
    output::print(&match format {
        GraphFormat::Json => json::graph(session.workspace(), &session.graph(Detail::Resources)),
        GraphFormat::Picture(render) => {
            // Nobody can open a module in a picture.
            let view = View { folding: Folding::Open, ..View::default() };
            render(&Drawer::default().draw(&session.graph(view.detail()), &session.report().findings, &view))
        }
    })?;
    Ok(Status::Clean)
}

fn share(source: &Source, base: &str, keep_secrets: bool) -> Result<Status, Failure> {
    let (workspace, ..) = load::read(source)?;
    let (workspace, replacements) = if keep_secrets { (workspace, Vec::new()) } else { redact::redact(&workspace) };
    let fragment = link::encode(&Shared { workspace, view: View::default() })?;
    for redact::Replacement { place, name, placeholder } in replacements {
        output::remark(&format!("replaced: {place}: {name} is now {placeholder}"));
    }
    output::print(&format!("{}{fragment}\n", base.split_once('#').map_or(base, |(page, _)| page)))?;
    Ok(Status::Clean)
}

impl Status {
    fn of(report: &Report) -> Self {
        if report.findings.iter().any(|finding| finding.is_loud()) { Self::Findings } else { Self::Clean }
    }
}

impl Failure {
    /// "Cannot read main.tf: Permission denied (os error 13)."
    fn io(action: &str, subject: impl fmt::Display, cause: &io::Error) -> Self {
        Self(format!("Cannot {action} {subject}: {cause}."))
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.0)
    }
}
