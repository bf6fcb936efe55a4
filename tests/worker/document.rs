use unknot::worker::Document;

fn document(text: &str) -> Document {
    Document::new("main.tf".into(), text.into())
}

/// The text as CodeMirror holds it.
fn as_editor(text: &str) -> Vec<u16> {
    text.replace("\r\n", "\n").replace('\r', "\n").encode_utf16().collect()
}

#[test]
fn offsets_count_utf16_units_and_one_for_each_line_break() {
    let document = document("\u{feff}é\r\n😀x\n");
    assert_eq!(document.offsets(&[12, 0, 3, 5, 7, 11, 99]), [5, 0, 0, 1, 2, 4, 6]);
    assert_eq!([0, 1, 2, 4, 5, 6].map(|offset| document.byte(offset)), [3, 5, 7, 11, 12, 13]);
}

#[test]
fn an_edit_keeps_the_mark_and_every_other_line_ending() {
    let mut document = document("\u{feff}a\r\nb\nc\r\n");
    assert_eq!(document.edit(0, 1, "x\ny"), (3..4, "x\r\ny".to_owned()));
    assert_eq!(document.text(), "\u{feff}x\r\ny\r\nb\nc\r\n");
}

#[test]
fn a_typed_mark_is_a_character_like_any_other() {
    let mut document = document("a");
    document.edit(0, 0, "\u{feff}");
    document.edit(1, 2, "b");
    assert_eq!(document.text(), "\u{feff}b");
}

#[test]
fn any_run_of_edits_leaves_both_copies_alike() {
    const PIECES: [&str; 7] = ["\n", "é", "😀", "name = 1", "日本", "\r\n", "\r"];
    let mut seed = 7_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    for length in [0, 5, 40, 4_000].repeat(8) {
        let text: String = (0..length).map(|_| PIECES[below(7)]).collect();
        let (mut document, mut editor) = (document(&text), as_editor(&text));
        for _ in 0..40 {
            let whole =
                |at: usize| at + usize::from(editor.get(at).is_some_and(|unit| (0xdc00..0xe000).contains(unit)));
            let from = whole(below(editor.len() + 1));
            let to = whole((from + below(4)).min(editor.len()));
            let insert: String = (0..below(3)).map(|_| PIECES[below(5)]).collect();
            assert_eq!(document.offsets(&[document.byte(to as u32) as u32]), [to as u32]);

            document.edit(from as u32, to as u32, &insert);
            editor.splice(from..to, insert.encode_utf16());
            assert_eq!(as_editor(document.text()), editor);
        }
    }
}

#[test]
fn an_excerpt_is_its_line_and_never_long() {
    assert_eq!(document("a\r\n  b = 1\r\nc").line_at(7), "b = 1");
    assert_eq!(document(&"é".repeat(10_000)).line_at(9_001), format!("…{}", "é".repeat(110)));
    assert_eq!(document("\u{feff}a = 1").line_at(7), "a = 1");
    assert_eq!(document("a").line_at(50), "a");
}
