use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use unknot::diagram::{Focus, Folding, Mode, Reach, View};
use unknot::export::link::{self, Shared};
use unknot::source::{Settings, Workspace};

use crate::project;

/// Made by the first release, with every field in use. It must never be edited.
const STORED: &str = include_str!("stored-v1.txt");

fn everything() -> Shared {
    let mut workspace = project(&[
        ("live/main.tf", "\u{feff}# Größe 🔑\r\nmodule \"kv\" {\r\n  source = \"../vault\"\r\n}\r\n"),
        ("live/prod.tfvars", "name = \"kv\""),
        ("vault/main.tf", "resource \"azurerm_key_vault\" \"main\" {}\n"),
    ]);
    workspace.settings = Settings {
        root: Some("live".into()),
        var_files: vec!["live/prod.tfvars".into()],
        variables: [("public".into(), "false".into())].into(),
        provider_version: Some("3.62.1".into()),
    };
    let view = View {
        mode: Mode::ApplyOrder,
        everything: true,
        implied_edges: true,
        hub_edges: true,
        folding: Folding::Closed,
        modules: [("module.kv".into(), true)].into(),
        focus: Some(Focus { address: "module.kv".into(), reach: Reach::Before }),
    };
    Shared { workspace, view }
}

fn holding(json: &[u8]) -> String {
    format!("#v1={}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1)))
}

#[track_caller]
fn refused(fragment: &str, cause: &str) {
    let refusal = link::decode(fragment).unwrap_err().0;
    assert!(refusal.contains(cause), "{refusal}");
}

#[test]
fn a_stored_link_opens_whole() {
    assert_eq!(link::decode(STORED.trim()), Ok(everything()));
}

#[test]
fn a_link_opens_as_it_was_made() {
    for shared in [everything(), Shared { workspace: Workspace::paste("main.tf", ""), view: View::default() }] {
        assert_eq!(link::decode(&link::encode(&shared).unwrap()), Ok(shared));
    }
}

#[test]
fn a_link_survives_mail_and_chat() {
    let (head, tail) = STORED.trim().split_at(70);
    for mangled in [format!("{head}%0A%20{tail}"), format!("{head}{tail})."), STORED.trim().replace('=', "%3D")] {
        assert_eq!(link::decode(&mangled), Ok(everything()));
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    for length in "#v1".len()..STORED.trim().len() {
        refused(&STORED[..length], "cut short");
    }
}

#[test]
fn a_changed_link_is_refused() {
    let mut changed = STORED.trim().to_owned();
    changed.replace_range(changed.len() - 4..changed.len() - 2, "AA");
    refused(&changed, "damaged");
    refused("#v1=é!", "damaged");
    refused(&holding(b"[[[["), "damaged");
    refused(&holding(b"{}"), "at least one file");
}

#[test]
fn other_versions_and_anchors_are_told_apart() {
    refused("#v2=abc", "format v2");
    refused("#findings", "not an Unknot link");
    assert!(link::is_link("v12=") && !link::is_link("#view"));
}

#[test]
fn limits_hold_both_ways() {
    refused(&format!("#v1={}", "A".repeat(link::LONGEST)), "1,000,000 characters");
    refused(&holding(&vec![b' '; 41_000_000]), "20 MB");
    let numbers = std::iter::successors(Some(1_u64), |seed| Some(seed.wrapping_mul(6_364_136_223_846_793_005) ^ 1));
    let noise: String = numbers.take(150_000).map(|number| format!("{number:x}")).collect();
    let refusal = link::encode(&Shared { workspace: Workspace::paste("main.tf", noise), view: View::default() });
    assert!(refusal.unwrap_err().0.contains("1,000,000 characters"));
}

#[test]
fn paths_that_leave_the_workspace_are_refused() {
    for path in ["../x.tf", "a/../../x.tf", "/etc/x.tf", r"..\\x.tf", "C:/x.tf", ""] {
        refused(&holding(format!(r#"{{"files":[{{"path":"{path}","text":""}}]}}"#).as_bytes()), "outside");
    }
    refused(&holding(br#"{"files":[{"path":"a","text":""},{"path":"a","text":""}]}"#), "two files");
}

#[test]
fn modules_above_the_root_are_shared_below_the_top() {
    let mut workspace = project(&[("main.tf", ""), ("../root/a.tfvars", ""), ("../../modules/kv/main.tf", "")]);
    workspace.settings.var_files = vec!["../root/a.tfvars".into()];
    let opened = link::decode(&link::encode(&Shared { workspace, view: View::default() }).unwrap()).unwrap().workspace;
    let paths: Vec<&str> = opened.files.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(paths, ["_root/_root/main.tf", "_root/root/a.tfvars", "modules/kv/main.tf"]);
    assert_eq!(opened.settings.root.as_deref(), Some("_root/_root"));
    assert_eq!(opened.settings.var_files, ["_root/root/a.tfvars"]);
}
