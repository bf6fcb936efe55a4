use unknot::report::{Part, Place};
use unknot::worker::{Project, clean_path, decode_file, is_wanted, tree};

use crate::workspace;

fn project(files: &[(&str, &str)]) -> Project {
    workspace(files).into()
}

#[test]
fn a_path_may_not_leave_the_folder() {
    assert_eq!(clean_path("./a\\b//c.tf").unwrap(), "a/b/c.tf");
    for path in ["../a.tf", "a/../../b.tf", "/etc/a.tf", "\\a.tf", "C:\\a.tf", "..\\a.tf"] {
        assert!(clean_path(path).unwrap_err().0.contains("leads outside"), "{path}");
    }
}

#[test]
fn a_new_path_clashes_with_no_file_or_folder() {
    let project = project(&[("main.tf", ""), ("kv/main.tf", "")]);
    for path in ["main.tf", "./main.tf", "kv", "main.tf/a.tf", "", "kv/"] {
        assert!(project.vacant(path).is_err(), "{path}");
    }
    assert_eq!(project.vacant(" kv/outputs.tf ").unwrap(), "kv/outputs.tf");
}

#[test]
fn hidden_files_are_passed_over_but_for_the_lock_file() {
    assert!(["a/main.tf", ".terraform.lock.hcl", ".terraform/modules/kv/main.tf"].into_iter().all(is_wanted));
    assert!(!["__MACOSX/a/._main.tf", ".#main.tf", "README.md"].into_iter().any(is_wanted));
}

#[test]
fn a_file_that_is_not_utf8_is_named() {
    assert!(decode_file("a.tf".into(), vec![0xff, 0xfe, b'a', 0]).unwrap_err().0.starts_with("`a.tf` is not UTF-8"));
}

#[test]
fn a_chosen_variable_file_follows_its_file() {
    let mut project = project(&[("main.tf", ""), ("a.tfvars", "")]);
    project.settings.var_files.push("a.tfvars".into());
    project.rename(1, "b.tfvars");
    assert_eq!(project.settings.var_files, ["b.tfvars"]);
    project.remove(1);
    assert!(project.settings.var_files.is_empty());
}

#[test]
fn removing_the_last_file_leaves_an_empty_one() {
    let mut project = project(&[("a.tf", "x")]);
    project.remove(0);
    assert_eq!(project.workspace(), workspace(&[("main.tf", "")]));
}

#[test]
fn only_a_folder_that_holds_everything_is_unwrapped() {
    for (before, after) in
        [(["r/a.tf", "r/m/b.tf"], ["a.tf", "m/b.tf"]), (["r/a.tf", "rr/b.tf"], ["r/a.tf", "rr/b.tf"])]
    {
        let mut project = project(&before.map(|path| (path, "")));
        project.unwrap_folder();
        assert_eq!(project.workspace(), workspace(&after.map(|path| (path, ""))));
    }
}

#[test]
fn splitting_a_paste_loses_no_text() {
    let part = |path: &str, start, end| Part { path: path.into(), place: Place { start, end, ..Place::default() } };
    let mut project = project(&[("main.tf", "Help!\nAA\nBB\nCC\n"), ("other.tf", "")]);
    project.split(&[part("a.tf", 6, 9), part("m/b.tf", 9, 12), part("a.tf", 12, 15)]).unwrap();
    let expected = [("a.tf", "AA\nCC\n"), ("m/b.tf", "BB\n"), ("main.tf", "Help!\n"), ("other.tf", "")];
    assert_eq!(project.workspace(), workspace(&expected));
}

#[test]
fn the_tree_lists_files_before_folders_and_hides_what_is_closed() {
    let paths = ["m/kv/main.tf", "z.tf", "m/a.tf", "a.tf", "m-2/b.tf", "m/net/main.tf"].map(String::from);
    let rows = tree::rows(&paths, &["m/".into(), "m/net/".into()]);
    let lines: Vec<String> = rows.iter().map(|row| " ".repeat(row.depth) + row.name()).collect();
    assert_eq!(lines, ["a.tf", "z.tf", "m-2", "m", " a.tf", " kv", " net", "  main.tf"]);
    assert_eq!(rows[7].file, Some(5));
}
