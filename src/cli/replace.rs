//! Writing a rewrite back to disk.
//!
//! A rewrite is verified as a set, so every new file is first written in full beside the old one.
//! Only then is each renamed into place, which is atomic. What can be foreseen to fail does so
//! before anything has changed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Failure;
use super::load::Disk;
use crate::report::Change;
use crate::source::Workspace;

/// Replaces every changed file, keeping its mode, its owner and any link that leads to it.
pub fn all(workspace: &Workspace, disk: &Disk, changes: &[Change]) -> Result<(), Failure> {
    let paths = disk.paths();
    let staged = stage_all(workspace, disk, &paths, changes)
        .map_err(|Failure(cause)| Failure(format!("{cause} No file was changed.")))?;
    let mut written = Vec::new();
    for (file, target, replacement) in staged {
        if let Err(failed) = replacement.persist(target) {
            let Failure(cause) = Failure::io("replace", &paths[file], &failed.error);
            let written = if written.is_empty() { "none".to_owned() } else { written.join(", ") };
            return Err(Failure(format!("{cause} Files already rewritten: {written}.")));
        }
        written.push(paths[file].as_str());
    }
    Ok(())
}

/// For each file to replace: its index, the real file behind any link, and its replacement.
fn stage_all(
    workspace: &Workspace,
    disk: &Disk,
    paths: &[String],
    changes: &[Change],
) -> Result<Vec<(usize, PathBuf, TempPath)>, Failure> {
    let changed: BTreeMap<usize, &str> = changes.iter().map(|change| (change.file as usize, &*change.text)).collect();
    let mut first_names = BTreeMap::new();
    let mut staged = Vec::new();
    for (file, origin) in disk.origins.iter().enumerate() {
        let (path, text) = (&paths[file], changed.get(&file));
        let target = match origin.location.as_deref().map(fs::canonicalize) {
            Some(Ok(target)) => target,
            Some(Err(cause)) if text.is_some() => return Err(Failure::io("write", path, &cause)),
            _ => continue,
        };
        let first = *first_names.entry(target.clone()).or_insert(file);
        if changed.get(&first) != text {
            let other = &paths[first];
            return Err(Failure(format!("{other} and {path} are links to one file, and need different rewrites.")));
        }
        let Some(text) = text.filter(|_| first == file) else { continue };
        if !origin.exact {
            return Err(Failure(format!("{path} is not saved as UTF-8, and rewriting it would change other bytes.")));
        }
        if !target.is_file() {
            return Err(Failure(format!("{path} is not a regular file.")));
        }
        let unwritable = |cause| Failure::io("write", path, &cause);
        if fs::read(&target).map_err(unwritable)? != workspace.files[file].text.as_bytes() {
            return Err(Failure(format!("{path} has changed since it was read.")));
        }
        // A rename would get past the file's own permissions, so ask whether it may be written.
        let old =
            fs::OpenOptions::new().write(true).open(&target).and_then(|old| old.metadata()).map_err(unwritable)?;
        let replacement = stage(&target, &old, text)
            .map_err(|cause| Failure(format!("Cannot write in the folder of {path}: {}.", cause.kind())))?;
        staged.push((file, target, replacement));
    }
    Ok(staged)
}

fn stage(target: &Path, old: &fs::Metadata, text: &str) -> io::Result<TempPath> {
    let mut new = tempfile::Builder::new().prefix(".unknot-").tempfile_in(target.parent().unwrap_or(target))?;
    new.write_all(text.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. Anyone else becomes its owner, as with any editor's save.
        let _ = fchown(&new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&new, None, Some(old.gid())));
    }
    new.as_file().set_permissions(old.permissions())?;
    new.as_file().sync_all()?;
    Ok(new.into_temp_path())
}
