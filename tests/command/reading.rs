//! Which files are read, and what happens when they cannot be.

use std::fs;

use crate::{Folder, NETWORK, Outcome, SUBNET};

fn call(source: &str) -> String {
    format!("module \"m\" {{\n  source = \"{source}\"\n}}\n")
}

fn make_huge(folder: &Folder, path: &str) {
    folder.write(path, "");
    fs::File::create(folder.path(path)).unwrap().set_len(20_000_001).unwrap();
}

#[test]
fn only_the_folders_that_modules_name_are_read() {
    let folder = Folder::with(&[
        ("live/prod/main.tf", &call("../../modules/outer")),
        ("modules/outer/main.tf", &call("../inner")),
        ("modules/inner/main.tf", NETWORK),
    ]);
    for unread in ["live/prod/examples/main.tf", "modules/other/main.tf", "live/prod/.hidden.tf"] {
        make_huge(&folder, unread);
    }
    let graph = folder.run("graph live/prod");
    assert_eq!(graph.column("nodes", "address"), ["module.m.module.m.azurerm_virtual_network.hub"]);
    assert_eq!(graph.column("nodes", "file"), ["../../modules/inner/main.tf"]);
}

#[test]
fn installed_modules_are_read_and_absent_ones_are_placeholders() {
    let manifest = r#"{"Modules":[{"Key":"m","Source":"org/net/azurerm","Dir":".terraform/modules/m"}]}"#;
    let folder = Folder::with(&[("main.tf", &call("org/net/azurerm")), (".terraform/modules/modules.json", manifest)]);
    assert_eq!(folder.run("graph .").column("placeholders", "address"), ["module.m"]);
    folder.write(".terraform/modules/m/main.tf", NETWORK);
    assert_eq!(folder.run("graph .").column("nodes", "address"), ["module.m.azurerm_virtual_network.hub"]);
}

#[test]
fn variables_come_from_files_anywhere_and_from_arguments() {
    let subnet = SUBNET.replace("\"vnet-hub\"", "var.network");
    let folder = Folder::with(&[
        ("infra/main.tf", &[NETWORK, &subnet, "variable \"network\" {}\n"].concat()),
        ("infra/hub.tfvars", "network = \"vnet-hub\"\n"),
        ("values/hub.vars", "network = \"vnet-hub\"\n"),
    ]);
    for (choice, status) in [
        ("", 0),
        ("--var-file infra/hub.tfvars", 1),
        ("--var-file hub.tfvars", 1),
        ("--var-file values/hub.vars", 1),
        ("--var network=vnet-hub", 1),
        ("--var-file hub.tfvars --var network=other", 0),
    ] {
        let checked = folder.run(&format!("check infra {choice}"));
        assert_eq!(checked.status, status, "{choice}: {checked:?}");
    }
    folder.run("check infra --var-file absent.tfvars").could_not_run(&["absent.tfvars"]);
}

#[test]
fn a_paste_is_read_as_powershell_or_an_old_editor_saved_it() {
    let text = format!("It fails, café:\r\n\r\n{NETWORK}{SUBNET}");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    let folder = Folder::with(&[]);
    for bytes in [text.into_bytes(), utf16, latin1] {
        folder.write("paste.txt", &bytes);
        assert_eq!(folder.run("check paste.txt --format json").column("findings", "rule"), ["missing-reference"]);
        let piped = Outcome::of(&mut folder.command("check - --format json"), &bytes);
        assert_eq!(piped.column("findings", "rule"), ["missing-reference"]);
    }
}

#[test]
fn a_log_is_explained_beside_its_project() {
    let folder = Folder::faulty();
    folder.write("run", "Error: Cycle: azurerm_subnet.endpoints, azurerm_virtual_network.hub\n");
    assert!(folder.run("check . --log run --format json").column("findings", "rule").contains(&"error-log".into()));
}

#[test]
fn nothing_to_read_is_no_clean_verdict() {
    let folder = Folder::with(&[("infra/main.tf", NETWORK), ("terraform.tfvars", "")]);
    folder.run("check .").could_not_run(&["no .tf file"]);
    folder.run("check absent").could_not_run(&["Cannot read absent"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::faulty();
    make_huge(&folder, "huge.tf");
    folder.run("check .").could_not_run(&["20 MB"]);
    Outcome::of(&mut folder.command("check -"), &vec![b' '; 21_000_000]).could_not_run(&["20 MB"]);
    for number in 0..=20_000 {
        fs::File::create(folder.path(&format!("{number}.tf"))).unwrap();
    }
    folder.run("check .").could_not_run(&["20,000 files"]);
}

#[test]
#[cfg(unix)]
fn loops_of_links_are_named() {
    let folder = Folder::faulty();
    folder.link("again", ".");
    folder.link(".#subnet.tf", "an editor's lock");
    assert_eq!(folder.run("check .").status, 1);
    folder.write("call.tf", call("./again"));
    folder.run("check .").could_not_run(&["again", "leads back to itself"]);

    let folder = Folder::faulty();
    folder.link("loop.tf", "loop.tf");
    folder.run("check .").could_not_run(&["loop.tf", "symbolic links"]);
}

#[test]
#[cfg(unix)]
fn an_unreadable_file_is_named() {
    let folder = Folder::faulty();
    folder.set_mode("subnet.tf", 0);
    folder.run_unprivileged("check .").could_not_run(&["subnet.tf", "Permission denied"]);
}
