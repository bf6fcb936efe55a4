//! What `fix` does to files.

use std::fs;

use crate::{Folder, NETWORK, Outcome, SUBNET, mended};

fn second_subnet() -> String {
    SUBNET.replace("endpoints", "second")
}

#[test]
fn without_write_there_is_only_a_diff() {
    let folder = Folder::with(&[("infra/network.tf", NETWORK), ("infra/subnet.tf", SUBNET)]);
    let shown = folder.run("fix infra");
    assert!(shown.status == 1 && shown.out.starts_with("--- a/infra/subnet.tf\n+++ b/infra/subnet.tf\n"), "{shown:?}");
    assert!(shown.out.contains("\n+  virtual_network_name = azurerm_virtual_network.hub.name\n"), "{shown:?}");
    assert_eq!(folder.read("infra/subnet.tf"), SUBNET);
    assert_eq!(folder.run("fix infra --rule access-race").out, "");
}

#[test]
fn write_keeps_the_mark_and_the_line_endings_and_leaves_nothing_behind() {
    let saved = format!("\u{feff}{}", SUBNET.trim_end().replace('\n', "\r\n"));
    let folder = Folder::with(&[("network.tf", NETWORK), ("subnet.tf", &saved)]);
    let written = folder.run("fix . --write");
    assert_eq!((written.status, written.out.as_str()), (0, ""), "{written:?}");
    assert_eq!(folder.read("subnet.tf"), mended(&saved));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn standard_input_comes_back_whole() {
    let folder = Folder::with(&[]);
    for subnet in [SUBNET.to_owned(), mended(SUBNET)] {
        let filtered = Outcome::of(&mut folder.command("fix - --write"), [NETWORK, &subnet].concat().as_bytes());
        assert_eq!(filtered.out, [NETWORK, &mended(SUBNET)].concat());
    }
}

#[test]
fn a_file_that_is_not_utf8_stops_the_whole_set() {
    let latin1 = [b"# caf\xe9\n", second_subnet().as_bytes()].concat();
    let utf16 = format!("\u{feff}{}", second_subnet()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [latin1, utf16] {
        let folder = Folder::faulty();
        folder.write("z.tf", &bytes);
        folder.run("fix . --write").could_not_run(&["z.tf", "UTF-8", "No file was changed"]);
        assert_eq!((folder.read("subnet.tf").as_str(), fs::read(folder.path("z.tf")).unwrap()), (SUBNET, bytes));
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
    }
}

#[test]
#[cfg(unix)]
fn write_keeps_modes_and_links() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("infra/network.tf", NETWORK), ("shared/subnet.tf", SUBNET)]);
    folder.link("infra/subnet.tf", "../shared/subnet.tf");
    folder.set_mode("shared/subnet.tf", 0o640);
    assert_eq!(folder.run("fix infra --write").status, 0);
    assert!(folder.path("infra/subnet.tf").is_symlink());
    assert_eq!(folder.read("shared/subnet.tf"), mended(SUBNET));
    assert_eq!(fs::metadata(folder.path("shared/subnet.tf")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
#[cfg(unix)]
fn a_file_that_another_module_links_to_is_not_rewritten_for_one_alone() {
    let folder = Folder::faulty();
    folder.write("call.tf", "module \"m\" {\n  source = \"./m\"\n}\n");
    folder.write("m/main.tf", NETWORK.replace("\"hub\"", "\"own\"").replace("vnet-hub", "vnet-own"));
    folder.link("m/subnet.tf", "../subnet.tf");
    folder.run("fix . --write").could_not_run(&["links to one file", "No file was changed"]);
    assert_eq!(folder.read("subnet.tf"), SUBNET);
}

#[test]
#[cfg(unix)]
fn a_read_only_folder_or_file_stops_the_whole_set() {
    for (folder_mode, file_mode) in [(0o555, 0o666), (0o777, 0o444)] {
        let folder = Folder::with(&[("a/network.tf", NETWORK), ("a/subnet.tf", SUBNET), ("b/z.tf", &second_subnet())]);
        folder.link("a/z.tf", "../b/z.tf");
        for (path, mode) in [("a", 0o777), ("a/subnet.tf", 0o666), ("b", folder_mode), ("b/z.tf", file_mode)] {
            folder.set_mode(path, mode);
        }
        folder.run_unprivileged("fix a --write").could_not_run(&["z.tf", "ermission denied", "No file was changed"]);
        assert_eq!((folder.read("a/subnet.tf").as_str(), folder.read("b/z.tf")), (SUBNET, second_subnet()));
        assert_eq!(fs::read_dir(folder.path("a")).unwrap().count(), 3);
        folder.set_mode("b", 0o755);
    }
}
