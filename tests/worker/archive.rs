use std::io::Write;

use rawzip::{CompressionMethod, ZipArchiveWriter};
use unknot::worker::archive::{pack, unpack};

use crate::workspace;

/// A zip whose one entry inflates to `content`, and declares that it inflates to `declared`.
fn deflated(content: &[u8], declared: &[u8]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    let (mut entry, config) =
        archive.new_file("main.tf").compression_method(CompressionMethod::DEFLATE).start().unwrap();
    entry.write_all(&miniz_oxide::deflate::compress_to_vec(content, 1)).unwrap();
    let mut counter = config.wrap(std::io::sink());
    counter.write_all(declared).unwrap();
    entry.finish(counter.finish().unwrap().1).unwrap();
    archive.finish().unwrap()
}

fn refusal(zip: &[u8]) -> String {
    unpack(zip).unwrap_err().0
}

/// The writer mends bad paths, so they are put in afterwards.
fn replacing(mut zip: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    while let Some(at) = memchr::memmem::find(&zip, old.as_bytes()) {
        zip[at..at + new.len()].copy_from_slice(new.as_bytes());
    }
    zip
}

#[test]
fn files_come_back_byte_for_byte() {
    let files = workspace(&[("main.tf", "\u{feff}a\r\n"), ("módulos/kv/main.tf", ""), ("README.md", "b")]).files;
    assert_eq!(unpack(&pack(&files).unwrap()).unwrap(), files[..2]);
    for text in ["", "locals {}"] {
        assert_eq!(unpack(&deflated(text.as_bytes(), text.as_bytes())).unwrap()[0].text, text);
    }
}

#[test]
fn a_zip_that_inflates_past_the_limit_is_refused() {
    let huge = vec![b' '; 20_000_001];
    assert!(refusal(&deflated(b" ", &huge)).contains("larger than 20 MB"));
}

#[test]
fn an_entry_may_not_inflate_past_what_it_declares() {
    assert!(refusal(&deflated(&[b' '; 100_000], &[b' '; 1_000])).contains("more than it declares"));
}

#[test]
fn paths_that_climb_or_repeat_are_refused() {
    let zip = pack(&workspace(&[("aa/main.tf", ""), ("bb/main.tf", "")]).files).unwrap();
    assert!(refusal(&replacing(zip.clone(), "aa/", "../")).contains("`../main.tf` leads outside"));
    assert!(refusal(&replacing(zip, "aa/", "bb/")).contains("twice"));
}

#[test]
fn damage_is_noticed() {
    let zip = pack(&workspace(&[("main.tf", "locals {}")]).files).unwrap();
    assert!(refusal(&zip[..zip.len() / 2]).contains("damaged"));
    assert!(refusal(&replacing(zip, "locals", "vocals")).contains("damaged"));
}
