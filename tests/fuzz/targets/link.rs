//! Any fragment is opened or refused, and what opens can be shared again unchanged.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use unknot::export::link::{decode, encode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Random text never inflates, so the bytes are also tried as what a link holds.
    let packed = format!("v1={}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0)));
    for fragment in [&packed, &*String::from_utf8_lossy(bytes)] {
        if let Ok(shared) = decode(fragment)
            && let Ok(again) = encode(&shared)
        {
            assert_eq!(decode(&again).map(|opened| opened.workspace), Ok(shared.workspace));
        }
    }
});
