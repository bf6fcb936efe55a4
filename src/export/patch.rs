//! A rewrite as a unified diff that `git apply` and `patch -p1` take.
//!
//! Lines are written byte for byte, with their carriage returns and byte-order mark. There is no
//! `diff --git` header: with one, Git silently skips the patch when it is applied from a subfolder.

use std::collections::BTreeMap;
use std::fmt::Write;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

use crate::sorting::gather;
use crate::source::Workspace;

/// The patch for every file of `after` that differs from the file of that path in `before`.
pub fn render(before: &Workspace, after: &Workspace) -> String {
    let old: BTreeMap<&str, &str> = gather(before.files.iter().map(|old| (old.path.as_str(), old.text.as_str())));
    after.files.iter().map(|new| file(&new.path, old.get(new.path.as_str()).copied(), &new.text)).collect()
}

/// The patch for one file, which is new if it has no `old` text. Empty where nothing changes.
pub fn file(path: &str, old: Option<&str>, new: &str) -> String {
    if old.unwrap_or_default() == new {
        return String::new();
    }
    let source = if old.is_some() { name("a", path) } else { "/dev/null".to_owned() };
    let mut patch = format!("--- {source}\n+++ {}\n", name("b", path));
    // Only a line feed ends a line for Git, whereas `similar` would split at a lone carriage return too.
    let [old, new] = [old.unwrap_or_default(), new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    for hunk in similar::group_diff_ops(similar::capture_diff_slices(Algorithm::Myers, &old, &new), 3) {
        let _ = writeln!(patch, "{}", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            patch.push(match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            patch.push_str(change.value());
            if !patch.ends_with('\n') {
                patch.push_str("\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// A path as Git writes it in a header.
fn name(side: &str, path: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !matches!(byte, b'"' | b'\\');
    if path.bytes().all(is_plain) {
        return format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let escape = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{side}/{}\"", path.bytes().map(escape).collect::<String>())
}
