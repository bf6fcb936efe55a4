//! A constraint allows nothing below its floor, and a version reads back as it is written.

#![no_main]

use unknot::config::{Constraint, Version};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(constraint) = Constraint::parse(text) else { return };
    for version in constraint.bounds() {
        assert!(!constraint.allows(version) || version >= constraint.floor());
        assert_eq!(Version::parse(&version.to_string()), Some(version));
    }
});
