use unknot::manual::{ENTRIES, Entry, entry};

use crate::check::{paste, shown, summary};

fn example(entry: &Entry, heading: &str) -> &'static str {
    let section = entry.text.split_once(&format!("## {heading}\n")).unwrap().1;
    section.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}

#[test]
fn each_failing_example_gives_its_rule() {
    for entry in ENTRIES {
        let session = paste(example(entry, "Failing"));
        let own = summary(&session, |it| it.rule == entry.id);
        let always_a_note = ["sleep-ordering", "legacy-syntax", "duplicate-declaration", "undeclared-reference"];
        let grave_enough = |it: &String| !it.starts_with("Note") || always_a_note.contains(&entry.id);
        assert!(own.iter().any(grave_enough), "{}: {}", entry.id, shown(&session));
    }
}

#[test]
fn each_mended_example_is_quiet() {
    for entry in ENTRIES {
        let session = paste(example(entry, "Mended"));
        assert!(
            summary(&session, |it| it.rule == entry.id || it.is_loud()).is_empty(),
            "{}: {}",
            entry.id,
            shown(&session)
        );
    }
}

#[test]
fn the_index_and_the_folder_hold_the_same_entries() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules");
    let index = std::fs::read_to_string(folder.join("README.md")).unwrap();
    for Entry { id, title, .. } in ENTRIES {
        assert!(index.contains(&format!("| [`{id}`]({id}.md) | {title} |")), "{id}");
    }
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), ENTRIES.len() + 1);
    assert_eq!(entry("early-read").map(|it| it.id), Some("early-read"));
    assert_eq!(entry("README"), None);
}
