use std::fs;
use std::process::Command;

use unknot::export::patch;

use crate::project;

/// Applies the patch with Git, from a subfolder of a repository, and requires the new text byte for byte.
#[track_caller]
fn check(path: &str, old: &str, new: &str) {
    let repository = tempfile::tempdir().unwrap();
    let folder = repository.path().join("infra");
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), old).unwrap();
    let patch = patch::render(&project(&[(path, old), ("same.tf", "")]), &project(&[(path, new), ("same.tf", "")]));
    fs::write(folder.join("fix.patch"), &patch).unwrap();
    for arguments in [["init", ".."], ["apply", "fix.patch"]] {
        let git = Command::new("git").args(["-c", "core.autocrlf=false"]).args(arguments).current_dir(&folder).output();
        let git = git.unwrap();
        assert!(git.status.success(), "{}\n{patch}", String::from_utf8_lossy(&git.stderr));
    }
    assert_eq!(fs::read_to_string(folder.join(path)).unwrap(), new, "{patch}");
}

#[test]
fn line_endings_and_a_byte_order_mark_survive() {
    check("main.tf", "a\r\nb\r\n", "a\r\nc\r\nb\r\n");
    check("main.tf", "\u{feff}a\nb\n", "\u{feff}c\nb\n");
    check("main.tf", "a\rb\nc\r\n", "a\rb\nd\r\n");
}

#[test]
fn a_final_newline_may_be_absent_on_either_side() {
    check("main.tf", "a\nb", "c\nb");
    check("main.tf", "a\nb", "a\nb\nc\n");
    check("main.tf", "a\nb\n", "a\nc");
    check("main.tf", "", "a\n");
}

#[test]
fn distant_changes_are_separate_hunks() {
    let middle = "-- x\n".repeat(20);
    check("modules/vault/main.tf", &format!("a\n{middle}b\n"), &format!("a\nnew\n{middle}"));
}

#[test]
#[cfg(unix)]
fn odd_file_names_are_quoted() {
    for path in ["my vault/main 2.tf", "größe.tf", "a\"b\\c.tf", "tab\there\n.tf", "-rf.tf"] {
        check(path, "a\n", "b\n");
    }
}
