//! Arguments, formats and exit statuses.

use serde_json::json;
use unknot::export::link;

use crate::{Folder, NETWORK, Outcome, SUBNET, mended};

#[test]
fn check_exits_with_one_only_for_errors_and_warnings() {
    let folder = Folder::faulty();
    let faulty = folder.run("check .");
    assert!(faulty.status == 1 && faulty.out.contains("[missing-reference]"), "{faulty:?}");
    assert!(faulty.out.contains("--> subnet.tf:4:26") && faulty.out.contains("Judged for azurerm"), "{faulty:?}");
    folder.write("subnet.tf", mended(SUBNET));
    let clean = folder.run("check .");
    assert!(clean.status == 0 && clean.out.starts_with("No findings in 2 resources."), "{clean:?}");
}

#[test]
fn json_names_files_from_the_root_and_sarif_from_the_working_folder() {
    let folder = Folder::with(&[("infra/network.tf", NETWORK), ("infra/subnet.tf", SUBNET)]);
    let finding = &folder.run("check infra --format json").json()["findings"][0];
    assert_eq!(
        json!([finding["rule"], finding["file"], finding["line"], finding["addresses"], finding["fixes"][0]["safety"]]),
        json!([
            "missing-reference",
            "subnet.tf",
            4,
            ["azurerm_subnet.endpoints", "azurerm_virtual_network.hub"],
            "safe"
        ])
    );
    let log = folder.run("check ./infra/ --format=sarif").json();
    let location = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "infra/subnet.tf");
}

#[test]
fn the_graph_lists_placeholders_apart() {
    let text =
        "module \"far\" {\n  source = \"org/far/azurerm\"\n}\nresource \"a_b\" \"c\" {\n  x = module.far.id\n}\n";
    let graph = Folder::with(&[("main.tf", &[text, NETWORK, &mended(SUBNET)].concat())]).run("graph . --format json");
    assert_eq!(graph.column("nodes", "address").len(), 3);
    assert_eq!(
        graph.json()["edges"],
        json!([{"from": "azurerm_subnet.endpoints", "to": "azurerm_virtual_network.hub", "kind": "reference"}])
    );
    assert_eq!(graph.column("placeholders", "address"), ["module.far"]);
    assert_eq!(graph.column("placeholder_edges", "from"), ["a_b.c"]);
}

#[test]
fn the_graph_comes_as_a_picture_too() {
    for (format, sign) in [("svg", "<svg"), ("mermaid", "flowchart"), ("dot", "digraph")] {
        let picture = Folder::faulty().run(&format!("graph . --format {format}"));
        assert!(picture.status == 0 && picture.out.contains(sign) && picture.out.contains("endpoints"), "{picture:?}");
    }
}

#[test]
fn the_chosen_provider_version_is_taken() {
    let checked = Folder::faulty().run("check . --format json --provider-version azurerm=3.73.0");
    assert_eq!(checked.json()["provider"]["version"], "3.73.0");
}

#[test]
fn a_link_holds_the_project_without_its_secrets() {
    let folder = Folder::with(&[("main.tf", NETWORK), ("terraform.tfvars", "password = \"hunter2\"\n")]);
    let open = |made: &Outcome| {
        let fragment = made.out.trim().strip_prefix("https://example.com/unknot/").unwrap();
        link::decode(fragment).unwrap().workspace.files.into_iter().map(|file| file.text).collect::<Vec<_>>()
    };
    let made = folder.run("link . --base https://example.com/unknot/#old");
    assert_eq!(open(&made), [NETWORK, "password = \"REDACTED-1\"\n"]);
    assert_eq!((made.status, made.err.as_str()), (0, "replaced: terraform.tfvars:1: password is now REDACTED-1\n"));
    assert!(open(&folder.run("link . --keep-secrets --base https://example.com/unknot/"))[1].contains("hunter2"));
}

#[test]
fn explain_lists_the_rules_and_prints_one() {
    let folder = Folder::with(&[]);
    let list = folder.run("explain");
    assert!(unknot::manual::ENTRIES.iter().all(|entry| list.out.contains(entry.id)), "{list:?}");
    assert!(folder.run("explain endpoint-cycle").out.contains("azurerm_private_endpoint"));
}

#[test]
fn every_command_has_help() {
    for command in ["", "check", "graph", "fix", "link", "explain"] {
        let help = Folder::with(&[]).run(&format!("{command} --help"));
        assert!(help.status == 0 && help.out.contains(&format!("unknot {command}")), "{help:?}");
    }
}

#[test]
fn misuse_names_its_cause() {
    for (arguments, cause) in [
        ("", "No command"),
        ("chekc .", "`chekc` is not a command"),
        ("check", "PATH is missing"),
        ("check . extra", "extra"),
        ("check . --write", "--write"),
        ("check . --format svg", "text, json, sarif"),
        ("check . --var nothing", "NAME=VALUE"),
        ("check . --provider-version azurerm=new", "`new` is not a version"),
        ("check . --provider-version aws=5.0.0", "`aws`"),
        ("fix . --rule missing-refrence", "missing-reference"),
        ("explain nothing", "`nothing` is not a rule"),
    ] {
        Folder::faulty().run(arguments).could_not_run(&[cause]);
    }
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let folder = Folder::with(&[]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let outcome = Outcome::of(folder.command("check -").stdout(writer), [NETWORK, SUBNET].concat().as_bytes());
    assert_eq!((outcome.status, outcome.err.as_str()), (1, ""));
}
