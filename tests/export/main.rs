//! Each format, given text that could break out of it.

#![cfg(not(target_arch = "wasm32"))]

mod findings;
mod link;
mod patch;
mod redact;

use unknot::source::{File, Kind, Workspace};

fn project(files: &[(&str, &str)]) -> Workspace {
    let files = files.iter().map(|&(path, text)| File { path: path.into(), text: text.into() });
    Workspace { kind: Kind::Project, files: files.collect(), ..Workspace::default() }
}
