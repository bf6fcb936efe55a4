//! Any text is read as a log, and each error's place can be cut from it.

#![no_main]

use unknot::source::log::Log;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut log = Log::default();
    log.read(0, text, 0..text.len());
    for span in log.errors.iter().map(|error| error.span).chain(log.version.map(|(_, span)| span)) {
        assert!(text.get(span.range()).is_some());
    }
});
