//! The page's and the worker's logic, without a browser.

mod archive;
mod conversation;
mod diff;
mod document;
mod examples;
mod manual;
mod project;

use unknot::source::{File, Workspace};

fn workspace(files: &[(&str, &str)]) -> Workspace {
    let files = files.iter().map(|&(path, text)| File { path: path.into(), text: text.into() });
    Workspace { files: files.collect(), ..Workspace::default() }
}
