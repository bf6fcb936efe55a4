//! Whole projects under `tests/cases`: `broken/` gives the findings in `case.json`, and `mended/` none.
//!
//! The expected findings are model-labelled. Each case names the public report that it was rewritten from.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use unknot::engine::Session;
use unknot::report::Finding;
use unknot::source::{File, Kind, Workspace};

use crate::check::summary;

#[derive(Deserialize)]
struct Case {
    expect: Vec<Expected>,
}

#[derive(Deserialize)]
struct Expected {
    rule: String,
    between: Vec<String>,
    #[serde(default)]
    may_be_note: bool,
}

fn files(folder: &Path, prefix: &str) -> Vec<File> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.unwrap();
        let path = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            files(&entry.path(), &format!("{path}/"))
        } else {
            vec![File { path, text: fs::read_to_string(entry.path()).unwrap() }]
        }
    };
    fs::read_dir(folder).unwrap().flat_map(read).collect()
}

fn analyse(folder: &Path) -> Session {
    Session::new(Workspace { kind: Kind::Project, files: files(folder, ""), ..Workspace::default() }).unwrap()
}

#[test]
fn broken_is_told_from_mended() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let folder = entry.unwrap().path();
        let case: Case = serde_json::from_str(&fs::read_to_string(folder.join("case.json")).unwrap()).unwrap();
        let broken = analyse(&folder.join("broken"));
        for wanted in &case.expect {
            let fits = |it: &Finding| {
                it.rule == wanted.rule
                    && (it.is_loud() || wanted.may_be_note)
                    && wanted.between.iter().all(|address| it.addresses.contains(address))
            };
            assert!(broken.report().findings.iter().any(fits), "{folder:?} lacks {}", wanted.rule);
        }
        let alarms = summary(&broken, |it| it.is_loud() && case.expect.iter().all(|wanted| wanted.rule != it.rule));
        assert_eq!(alarms, [""; 0], "{folder:?}");
        assert_eq!(summary(&analyse(&folder.join("mended")), Finding::is_loud), [""; 0], "{folder:?}");
    }
}

#[test]
fn whatever_has_a_rewrite_is_mended_by_it_in_one_run() {
    let options = unknot::report::FixOptions { review: true, rule: None };
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let folder = entry.unwrap().path();
        let broken = analyse(&folder.join("broken"));
        let fixed = Session::new(broken.after(&broken.fix_all(&options))).unwrap();
        assert_eq!(summary(&fixed, |it| it.is_loud() && !it.fixes.is_empty()), [""; 0], "{folder:?}");
    }
}
