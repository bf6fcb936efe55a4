//! `unknot fix`: show the rewrite, or write it, and say what is left.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;

use annotate_snippets::renderer::{AnsiColor, Style};

use super::arguments::Source;
use super::load::{self, Disk};
use super::{Failure, Status, output, replace};
use crate::engine::Session;
use crate::export::{patch, text};
use crate::report::{FixOptions, Report, Rewrite, Safety};

pub fn run(source: &Source, options: &FixOptions, write: bool) -> Result<Status, Failure> {
    let (session, disk) = load::analyse(source)?;
    let session = ManuallyDrop::new(session);
    let rewrite = session.fix_all(options);
    let before = Status::of(session.report());
    if !write {
        show(&session, &disk, &rewrite)?;
    } else if disk.origins[0].location.is_none() {
        filter(&session, &disk, &rewrite)?;
    } else {
        replace::all(session.workspace(), &disk, &rewrite.changes)?;
    }

    for fix in &rewrite.applied {
        let safety = if fix.safety == Safety::Safe { "safe" } else { "review" };
        output::remark(&format!("fix ({safety}): {}", text::fix(fix)));
    }
    for reason in &rewrite.declined {
        output::remark(&format!("declined: {reason}"));
    }
    if rewrite.changes.is_empty() {
        output::remark("Nothing to rewrite.");
        tell_what_is_left(session.report(), options);
        return Ok(before);
    }
    let files = text::counted(rewrite.changes.len(), "file");
    output::remark(&if write { format!("Rewrote {files}.") } else { format!("--write would rewrite {files}.") });
    let after = session.after(&rewrite);
    let after = ManuallyDrop::new(Session::with_cache(after, ManuallyDrop::into_inner(session).into_cache())?);
    tell_what_is_left(after.report(), options);
    Ok(if write { Status::of(after.report()) } else { before })
}

fn show(session: &Session, disk: &Disk, rewrite: &Rewrite) -> Result<(), Failure> {
    let paths = disk.paths();
    let mut diff = String::new();
    for change in &rewrite.changes {
        let file = change.file as usize;
        diff += &patch::file(&paths[file], Some(&session.workspace().files[file].text), &change.text);
        if paths[file].starts_with("../") {
            output::remark(&format!("note: Git will not patch {}. Run this from a folder above it.", paths[file]));
        }
        if !disk.origins[file].exact {
            output::remark(&format!("note: {} is not saved as UTF-8, so its diff will not apply.", paths[file]));
        }
    }
    // A pipe gets the exact bytes, for `git apply`.
    output::print(&if io::stdout().is_terminal() { for_terminal(&diff, output::has_colour()) } else { diff })
}

fn for_terminal(diff: &str, colour: bool) -> String {
    let lines = diff.lines().map(|line| {
        let style = match line.as_bytes() {
            _ if !colour => Style::new(),
            [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => Style::new().bold(),
            [b'-', ..] => AnsiColor::Red.on_default(),
            [b'+', ..] => AnsiColor::Green.on_default(),
            [b'@', ..] => AnsiColor::Cyan.on_default(),
            _ => Style::new(),
        };
        format!("{style}{}{style:#}\n", text::visible(line))
    });
    lines.collect()
}

/// Standard input cannot be written back, so its whole text is printed, changed or not.
fn filter(session: &Session, disk: &Disk, rewrite: &Rewrite) -> Result<(), Failure> {
    if !disk.origins[0].exact {
        return Err(Failure("Standard input is not UTF-8, and rewriting it would change other bytes.".to_owned()));
    }
    if rewrite.changes.iter().any(|change| change.file != 0) {
        return Err(Failure("The rewrite changes a file besides standard input. Leave out --write to see it.".into()));
    }
    output::print(rewrite.changes.first().map_or(&session.workspace().files[0].text, |change| &change.text))
}

fn tell_what_is_left(report: &Report, options: &FixOptions) {
    let left: Vec<_> = report.findings.iter().filter(|finding| finding.is_loud()).collect();
    if left.is_empty() {
        return;
    }
    output::remark(&format!("That leaves {}, which `unknot check` explains.", text::counted(left.len(), "finding")));
    let costly = left.iter().filter(|finding| finding.fixes.iter().any(|fix| fix.safety == Safety::Review)).count();
    if costly > 0 && !options.review {
        output::remark(&format!("--review takes a fix that has a cost for {}.", text::counted(costly, "finding")));
    }
}
