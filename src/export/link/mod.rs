//! A workspace and a view in a URL's fragment, which browsers never send to a server.
//!
//! A fragment is `#v1=`, then JSON, compressed by zlib, in URL-safe base64. A link that was once made
//! must open in every later release, so what is stored has its own types, one module for each version.
//! Nothing here hides secrets: see [`redact`](super::redact).

mod v1;

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::inflate::{self, TINFLStatus};
use serde::{Deserialize, Serialize};

use crate::diagram::View;
use crate::source::{Refusal, Workspace, limits};

/// Characters in a fragment. Firefox opens no address of more than 1,048,576.
pub const LONGEST: usize = 1_000_000;

/// Bytes of JSON: the largest workspace, with room for its escapes and paths.
const INFLATED: usize = 2 * limits::BYTES;

/// A link that was cut short can end in the middle of a byte.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// What a link holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shared {
    pub workspace: Workspace,
    pub view: View,
}

/// The fragment, `#` included, that opens this workspace.
pub fn encode(shared: &Shared) -> Result<String, Refusal> {
    let workspace = below_top(shared.workspace.clone());
    check(&workspace)?;
    let json = serde_json::to_vec(&v1::Link::new(workspace, shared.view.clone())).expect("every key is a string");
    let fragment = format!("#v1={}", BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 6)));
    if fragment.len() > LONGEST || json.len() > INFLATED {
        return Err(Refusal(
            "This is too much for a link, whose limit is 1,000,000 characters. Share fewer files, or the files themselves."
                .into(),
        ));
    }
    Ok(fragment)
}

/// Whether a fragment, with or without its `#`, is meant as a link of any version rather than as an anchor.
pub fn is_link(fragment: &str) -> bool {
    let rest = fragment.strip_prefix('#').unwrap_or(fragment).strip_prefix('v');
    rest.is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// What a fragment, with or without its `#`, holds.
pub fn decode(fragment: &str) -> Result<Shared, Refusal> {
    let refusal = |message: &str| Refusal(message.to_owned());
    let truncated = || refusal("This link is cut short, as chat and mail programs do to long ones. Ask for all of it.");
    let damaged = || refusal("This link is damaged: some of its characters have changed. Ask for a fresh copy.");
    if !is_link(fragment) {
        return Err(refusal("This is not an Unknot link, which has #v1= after the page's address."));
    }
    if fragment.len() > LONGEST {
        return Err(refusal("This link is longer than 1,000,000 characters, which is the limit."));
    }
    // On its way a link may be percent-encoded, wrapped over lines, or given a sentence's full stop.
    let fragment = percent_encoding::percent_decode_str(fragment.trim_start_matches('#')).decode_utf8_lossy();
    let (version, data) = fragment.split_once('=').ok_or_else(truncated)?;
    if version != "v1" {
        let version = super::text::clipped(version, 12);
        return Err(Refusal(format!(
            "This link is in format {version}, and this copy of Unknot reads only v1. Open it in a newer one."
        )));
    }
    let mut data: String = data.trim_end_matches(['.', ',', ')', '>', '=']).split_whitespace().collect();
    if data.len() % 4 == 1 {
        data.pop();
    }
    let compressed = BASE64.decode(data).map_err(|_| damaged())?;
    let json =
        inflate::decompress_to_vec_zlib_with_limit(&compressed, INFLATED).map_err(|cause| match cause.status {
            TINFLStatus::HasMoreOutput => refusal("This link unpacks to more than 20 MB, which is the limit."),
            TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => truncated(),
            _ => damaged(),
        })?;
    let shared = serde_json::from_slice::<v1::Link>(&json).map_err(|_| damaged())?.open();
    check(&shared.workspace)?;
    Ok(shared)
}

/// Refuses too much text, and paths that would leave their folder if the files were ever saved.
fn check(workspace: &Workspace) -> Result<(), Refusal> {
    Refusal::check_size(workspace.files.len(), workspace.files.iter().map(|file| file.text.len()).sum())?;
    if workspace.files.is_empty() {
        return Err(Refusal("A link needs at least one file, and this has none.".into()));
    }
    let mut seen = BTreeSet::new();
    for path in workspace.files.iter().map(|file| file.path.as_str()) {
        let on_a_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
        let fault = if on_a_drive || path.split(['/', '\\']).any(|part| matches!(part, "" | "..")) {
            "leads outside the workspace"
        } else if !seen.insert(path) {
            "names two files"
        } else {
            continue;
        };
        return Err(Refusal(format!("The path \"{}\" in this link {fault}.", super::text::clipped(path, 200))));
    }
    Ok(())
}

/// Moves the root module down into folders until no path, such as `../modules/vault/main.tf`, starts above the top.
fn below_top(mut workspace: Workspace) -> Workspace {
    let climbs = |path: &str| path.split('/').take_while(|&part| part == "..").count();
    let depth = workspace.files.iter().map(|file| climbs(&file.path)).max().unwrap_or(0);
    if depth == 0 {
        return workspace;
    }
    let mut folder = "root/".to_owned();
    while workspace.files.iter().any(|file| file.path.trim_start_matches("../").starts_with(&folder)) {
        folder.insert(0, '_');
    }
    let settings = &mut workspace.settings;
    let paths = workspace.files.iter_mut().map(|file| &mut file.path).chain(&mut settings.var_files);
    for path in paths.chain([settings.root.get_or_insert_default()]) {
        let moved = folder.repeat(depth.saturating_sub(climbs(path))) + path.trim_start_matches("../");
        moved.trim_end_matches('/').clone_into(path);
    }
    workspace
}
